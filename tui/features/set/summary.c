#include "tui/features/set/summary.h"

#include <string.h>

enum { INDENT = 4, NAMED_FAILURES = 3 };

static const verdict_t verdict_order[] = {VERDICT_VALID, VERDICT_FALSIFIED, VERDICT_UNKNOWN};

const char *label_name(const set_t *set, const char *label) {
    const member_t *first = set->members.items;
    size_t length = strlen(first->path);
    bool one_file = first->override_count && first->path == vec_last(&set->members).path;
    return one_file && strncmp(label, first->path, length) == 0 && label[length] == ' '
               ? label + length + 1
               : label;
}

const char *member_name(const set_t *set, const member_t *member) {
    return label_name(set, member->label);
}

char *column_name(const set_t *set, uint32_t index) {
    const column_t *column = &set->columns.items[index];
    return xformat("%s%s%s", set->several_nodes ? column->node : "", set->several_nodes ? ": " : "",
                   column->goal.name);
}

void line_add_column(line_t *line, style_t style, const set_t *set, uint32_t column) {
    char *name = column_name(set, column);
    line_add(line, style, name);
    free(name);
}

void line_separate(line_t *line, size_t *items) {
    line_add(line, STYLE_PLAIN, (*items)++ ? ", " : "");
}

static void add_length(line_t *line, const cell_t *cell) {
    if (cell->verdict != VERDICT_FALSIFIED)
        return;
    line_add(line, STYLE_PLAIN, " in ");
    line_add_count(line, STYLE_PLAIN, cell->steps, "step");
}

void line_add_answer(line_t *line, const set_t *set, const cell_t *cell) {
    const goal_t *goal = &set->columns.items[cell->column].goal;
    line_add(line, verdict_style(goal, cell->verdict), verdict_word(goal, cell->verdict));
    add_length(line, cell);
    if (cell->verdict == VERDICT_UNKNOWN) {
        line_add(line, STYLE_PLAIN, ", ");
        line_add_evidence(line, &(result_t){.cleared = cell->steps});
    } else if (cell->reuse == REUSE_NONE) {
        line_format(line, STYLE_PLAIN, ", found afresh by %s",
                    cell->engine ? cell->engine : "the engines");
    } else if (cell->reuse == REUSE_CACHE) {
        line_add(line, STYLE_PLAIN, ", from the cache and checked again");
    } else {
        line_format(line, STYLE_PLAIN, ", by the %s", reuse_name(cell->reuse));
        if (cell->from)
            line_format(line, STYLE_PLAIN, " %s %s", cell->reuse == REUSE_SLICE ? "as" : "of",
                        label_name(set, cell->from));
    }
}

void line_add_set_tally(line_t *line, const set_t *set) {
    static const struct {
        status_t status;
        style_t style;
        const char *word;
    } kinds[] = {{STATUS_OK, STYLE_VALID, "valid"},
                 {STATUS_FALSIFIED, STYLE_FALSIFIED, "falsified"},
                 {STATUS_UNKNOWN, STYLE_UNKNOWN, "unknown"},
                 {STATUS_ERROR, STYLE_ERROR, "unreadable"}};
    size_t counts[COUNT(kinds)] = {0}, to_go = 0, items = 0;
    for (size_t i = 0; i < set->members.count; i++) {
        const member_t *member = &set->members.items[i];
        if (member->state == MEMBER_WAITING || member->state == MEMBER_WORKING)
            to_go++;
        else
            counts[member_status(set, member)]++;
    }
    line_add_count(line, STYLE_STRONG, set->members.count, "model");
    if (set->whole > set->members.count)
        line_format(line, STYLE_STRONG, " of %zu", set->whole);
    line_add(line, STYLE_STRONG, set->members.count ? ": " : "");
    for (size_t i = 0; i < COUNT(kinds); i++) {
        if (counts[kinds[i].status]) {
            line_separate(line, &items);
            line_format(line, kinds[i].style, "%zu %s", counts[kinds[i].status], kinds[i].word);
        }
    }
    if (to_go) {
        line_separate(line, &items);
        line_format(line, STYLE_PLAIN, "%zu to go", to_go);
    }
}

// Names the first few properties that have the verdict, as the user asked it.
static void add_group(line_t *line, const set_t *set, const member_t *member, verdict_t asked) {
    size_t count = 0;
    for (size_t i = 0; i < member->cells.count; i++) {
        const cell_t *cell = &member->cells.items[i];
        count += verdict_asked(&set->columns.items[cell->column].goal, cell->verdict) == asked;
    }
    if (count)
        line_format(line, verdict_style(&(goal_t){0}, asked), "  %zu %s", count,
                    verdict_name(asked));
    size_t named = 0;
    for (size_t i = 0; asked != VERDICT_VALID && i < member->cells.count; i++) {
        const cell_t *cell = &member->cells.items[i];
        if (verdict_asked(&set->columns.items[cell->column].goal, cell->verdict) != asked ||
            named == NAMED_FAILURES)
            continue;
        line_add(line, STYLE_PLAIN, named++ ? ", " : ": ");
        line_add_column(line, STYLE_PLAIN, set, cell->column);
        add_length(line, cell);
    }
    if (named && named < count)
        line_add(line, STYLE_PLAIN, ", ...");
}

static const char *reuse_word(reuse_t reuse) {
    return reuse == REUSE_NONE ? "afresh" : reuse_name(reuse);
}

void line_add_member(line_t *line, const set_t *set, const member_t *member, size_t width) {
    static const verdict_t verdicts[] = {[STATUS_OK] = VERDICT_VALID,
                                         [STATUS_FALSIFIED] = VERDICT_FALSIFIED,
                                         [STATUS_UNKNOWN] = VERDICT_UNKNOWN};
    if (member->state == MEMBER_BROKEN) {
        line_add(line, STYLE_ERROR, "! ");
    } else {
        verdict_t verdict = verdicts[member_status(set, member)];
        line_format(line, verdict_style(&(goal_t){0}, verdict), "%s ",
                    verdict_glyph(&(goal_t){0}, verdict));
    }
    line->gutter = INDENT;
    line_add(line, STYLE_STRONG, member_name(set, member));
    line_pad(line, width + 2);
    for (size_t i = 0; i < COUNT(verdict_order); i++)
        add_group(line, set, member, verdict_order[i]);
    if (member->trouble || !member->cells.count)
        line_format(line, member->state == MEMBER_BROKEN ? STYLE_ERROR : STYLE_UNKNOWN, "  %s",
                    member->trouble ? member->trouble : "nothing to check");
    if (!member->cells.count)
        return;
    bool used[REUSE_COUNT] = {0};
    for (size_t i = 0; i < member->cells.count; i++)
        used[member->cells.items[i].reuse] |= member->cells.items[i].verdict != VERDICT_UNKNOWN;
    line_add(line, STYLE_DIM, "  (");
    for (reuse_t reuse = 0; reuse < REUSE_COUNT; reuse++)
        if (used[reuse])
            line_format(line, STYLE_DIM, "%s, ", reuse_word(reuse));
    line_format(line, STYLE_DIM, "%.2f s)", member->seconds);
}

static void add_column_tally(page_t *page, const set_t *set, uint32_t column,
                             const size_t *counts) {
    const goal_t *goal = &set->columns.items[column].goal;
    line_t *line = page_add(page, NONE);
    line_add_column(line, STYLE_STRONG, set, column);
    line_add(line, STYLE_STRONG, ": ");
    size_t items = 0, present = 0;
    for (size_t i = 0; i < COUNT(verdict_order); i++) {
        verdict_t verdict = verdict_order[i];
        present += counts[verdict];
        if (!counts[verdict])
            continue;
        line_separate(line, &items);
        line_format(line, verdict_style(goal, verdict), "%s in %zu", verdict_word(goal, verdict),
                    counts[verdict]);
    }
    if (present < set->members.count)
        line_format(line, STYLE_DIM, ", not checked in %zu", set->members.count - present);
}

void summarise_verdicts(const set_t *set, page_t *page) {
    size_t (*verdicts)[COUNT(verdict_order)] = xcalloc(set->columns.count, sizeof *verdicts);
    size_t reused[REUSE_COUNT] = {0}, items = 0;
    for (size_t i = 0; i < set->members.count; i++) {
        for (size_t j = 0; j < set->members.items[i].cells.count; j++) {
            const cell_t *cell = &set->members.items[i].cells.items[j];
            verdicts[cell->column][cell->verdict]++;
            reused[cell->reuse] += cell->verdict != VERDICT_UNKNOWN;
        }
    }
    for (uint32_t column = 0; column < set->columns.count; column++)
        add_column_tally(page, set, column, verdicts[column]);
    line_t *line = NULL;
    for (reuse_t reuse = 0; reuse < REUSE_COUNT; reuse++) {
        if (!reused[reuse])
            continue;
        line = line ? line : page_format(page, STYLE_DIM, "Answers: ");
        line_format(line, STYLE_DIM, "%s%zu %s", items++ ? ", " : "", reused[reuse],
                    reuse_word(reuse));
    }
    free(verdicts);
}

status_t set_status(const set_t *set) {
    status_t status = STATUS_OK;
    for (size_t i = 0; i < set->members.count; i++)
        status = status_worst(status, member_status(set, &set->members.items[i]));
    return status;
}
