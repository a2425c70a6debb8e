#include "tui/features/set/summary.h"

#include <string.h>

enum { INDENT = 4, NAMED_FAILURES = 3, NAMED_MEMBERS = 3 };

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

static void add_column_name(line_t *line, style_t style, const set_t *set, uint32_t column) {
    char *name = column_name(set, column);
    line_add(line, style, name);
    free(name);
}

// Adds nothing at the start of a list, and a comma later.
static void separate(line_t *line, size_t *items) {
    line_add(line, STYLE_PLAIN, (*items)++ ? ", " : "");
}

void line_add_answer(line_t *line, const set_t *set, const cell_t *cell) {
    const goal_t *goal = &set->columns.items[cell->column].goal;
    line_add(line, verdict_style(goal, cell->verdict), verdict_word(goal, cell->verdict));
    if (cell->verdict == VERDICT_FALSIFIED) {
        line_add(line, STYLE_PLAIN, " in ");
        line_add_count(line, STYLE_PLAIN, cell->steps, "step");
    }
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
            separate(line, &items);
            line_format(line, kinds[i].style, "%zu %s", counts[kinds[i].status], kinds[i].word);
        }
    }
    if (to_go) {
        separate(line, &items);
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
        add_column_name(line, STYLE_PLAIN, set, cell->column);
        if (cell->verdict == VERDICT_FALSIFIED)
            line_format(line, STYLE_PLAIN, " at step %u", cell->steps - 1);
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
    add_column_name(line, STYLE_STRONG, set, column);
    line_add(line, STYLE_STRONG, ": ");
    size_t items = 0, present = 0;
    for (size_t i = 0; i < COUNT(verdict_order); i++) {
        verdict_t verdict = verdict_order[i];
        present += counts[verdict];
        if (!counts[verdict])
            continue;
        separate(line, &items);
        line_format(line, verdict_style(goal, verdict), "%s in %zu", verdict_word(goal, verdict),
                    counts[verdict]);
    }
    if (present < set->members.count)
        line_format(line, STYLE_DIM, ", not checked in %zu", set->members.count - present);
}

void summarise_verdicts(const set_t *set, page_t *page) {
    size_t(*verdicts)[COUNT(verdict_order)] = xcalloc(set->columns.count, sizeof *verdicts);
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

// ---- Cores across the set

// The members in which one property is explained.
typedef struct {
    const set_t *set;
    const column_t *column;
    VEC(const member_t *) members;
    VEC(const cell_t *) cells;
    size_t (*counts)[CLASS_KINDS]; // by element
} survey_t;

// An undecided class is no evidence of a change.
static bool changes(const size_t *counts) {
    size_t kinds = 0;
    for (unsigned kind = CLASS_MUST; kind < CLASS_KINDS; kind++)
        kinds += counts[kind] > 0;
    return kinds > 1;
}

// Lists the elements that have the class throughout; or, for CLASS_UNDECIDED, that may yet.
static void add_steady(page_t *page, const survey_t *survey, element_class_t element_class) {
    line_t *line = NULL;
    size_t items = 0;
    for (size_t element = 0; element < survey->column->elements.count; element++) {
        const size_t *counts = survey->counts[element];
        if (element_class == CLASS_UNDECIDED ? !counts[CLASS_UNDECIDED] || changes(counts)
                                             : counts[element_class] < survey->cells.count)
            continue;
        if (!line) {
            line = page_format(page, STYLE_PLAIN, "  ");
            line_format(line, class_style(element_class), "%s in %s: ", class_name(element_class),
                        element_class == CLASS_UNDECIDED ? "some" : "all");
            line->gutter = INDENT;
        }
        separate(line, &items);
        line_add(line, STYLE_PLAIN, survey->column->elements.items[element]);
    }
}

static void add_holders(line_t *line, const survey_t *survey, uint32_t element, unsigned kind) {
    size_t named = 0;
    for (size_t i = 0; i < survey->cells.count && named <= NAMED_MEMBERS; i++) {
        if (cell_class(survey->cells.items[i], element) != kind)
            continue;
        line_add(line, STYLE_DIM, named ? "; " : " (");
        line_add(line, STYLE_DIM,
                 named++ < NAMED_MEMBERS ? member_name(survey->set, survey->members.items[i])
                                         : "...");
    }
    line_add(line, STYLE_DIM, ")");
}

static void add_change(page_t *page, const survey_t *survey, uint32_t element) {
    static const unsigned kinds[] = {CLASS_MUST, CLASS_MAY, CLASS_IRRELEVANT, CLASS_ABSENT,
                                     CLASS_UNDECIDED};
    page_format(page, STYLE_PLAIN, "  %s changes class:", survey->column->elements.items[element]);
    for (size_t i = 0; i < COUNT(kinds); i++) {
        size_t count = survey->counts[element][kinds[i]];
        if (!count)
            continue;
        bool absent = kinds[i] == CLASS_ABSENT;
        line_t *line = page_format(page, STYLE_PLAIN, "%*s", INDENT, "");
        line_format(line, absent ? STYLE_DIM : class_style(kinds[i]), "%s in %zu",
                    absent ? "absent" : class_name(kinds[i]), count);
        line->gutter = INDENT + 2;
        add_holders(line, survey, element, kinds[i]);
    }
}

static void add_survey(page_t *page, survey_t *survey, uint32_t column) {
    size_t elements = survey->column->elements.count;
    survey->counts = xcalloc(elements, sizeof *survey->counts);
    for (size_t i = 0; i < survey->cells.count; i++)
        for (uint32_t element = 0; element < elements; element++)
            survey->counts[element][cell_class(survey->cells.items[i], element)]++;
    line_t *line = page_format(page, STYLE_HEADING, "Cores of ");
    add_column_name(line, STYLE_HEADING, survey->set, column);
    line_add(line, STYLE_PLAIN, ", over the ");
    line_add_count(line, STYLE_PLAIN, survey->cells.count, "model");
    line_add(line, STYLE_PLAIN, " where it is proved");
    add_steady(page, survey, CLASS_MUST);
    add_steady(page, survey, CLASS_MAY);
    add_steady(page, survey, CLASS_IRRELEVANT);
    add_steady(page, survey, CLASS_UNDECIDED);
    for (uint32_t element = 0; element < elements; element++)
        if (changes(survey->counts[element]))
            add_change(page, survey, element);
    page_add(page, NONE);
    free(survey->counts);
}

void summarise_cores(const set_t *set, page_t *page) {
    for (uint32_t column = 0; column < set->columns.count; column++) {
        survey_t survey = {set, .column = &set->columns.items[column]};
        for (size_t i = 0; survey.column->elements.count && i < set->members.count; i++) {
            const cell_t *cell = member_cell(&set->members.items[i], column);
            if (cell && cell->explained) {
                vec_push(&survey.members, &set->members.items[i]);
                vec_push(&survey.cells, cell);
            }
        }
        if (survey.cells.count)
            add_survey(page, &survey, column);
        vec_free(&survey.members);
        vec_free(&survey.cells);
    }
}
