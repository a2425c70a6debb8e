// The Checker's rounds as text.
#include <string.h>

#include "tui/features/checker/rounds.h"

enum { CONJUNCT_INDENT = 2, CASE_INDENT = 7, DETAIL_INDENT = 11 };

// The rest of a long line hangs under what follows the label.
static line_t *add_labelled(page_t *page, size_t indent, style_t style, const char *label) {
    line_t *line = page_indent(page, indent);
    line_add(line, style, label);
    line->gutter = line_width(line);
    return line;
}

static void add_values(page_t *page, const char *label, const json_t *values) {
    if (!json_array_size(values))
        return;
    line_t *line = add_labelled(page, DETAIL_INDENT, STYLE_DIM, label);
    for (size_t i = 0; i < json_array_size(values); i++) {
        line_add(line, STYLE_PLAIN, i ? ", " : "");
        line_add_lustre(line, json_string_value(json_array_get(values, i)));
    }
}

static void add_lemma(page_t *page, const json_t *lemma) {
    line_t *line = add_labelled(page, DETAIL_INDENT, STYLE_DIM, "lemma ");
    const json_t *place = json_object_get(lemma, "line");
    line_add_lustre(line, json_text_of(lemma, "text"));
    line_format(line, STYLE_DIM, "  -- %s", json_text_of(lemma, "origin"));
    if (place)
        line_format(line, STYLE_DIM, " at line %lld", json_integer_value(place));
}

static void add_condition(page_t *page, const json_t *condition) {
    const json_t *holds = json_object_get(condition, "holds"), *item;
    verdict_t verdict = json_is_true(holds)    ? VERDICT_VALID
                        : json_is_false(holds) ? VERDICT_FALSIFIED
                                               : VERDICT_UNKNOWN;
    const char *branches = json_text_of(condition, "case");
    size_t index;
    line_t *line = page_indent(page, CASE_INDENT);
    line->gutter += 2;
    line_format(line, verdict_style(&(goal_t){0}, verdict), "%s ",
                verdict_glyph(&(goal_t){0}, verdict));
    if (!*branches || strcmp(branches, "true") == 0) {
        line_add(line, STYLE_PLAIN, *branches ? "any step" : "any other step");
    } else {
        line_add(line, STYLE_DIM, "when ");
        line_add_lustre(line, branches);
    }
    json_array_foreach (json_object_get(condition, "conjuncts"), index, item)
        line_format(line, STYLE_DIM, "%sQ%lld", index ? ", " : "  by ", json_integer_value(item));
    json_array_foreach (json_object_get(condition, "lemmas"), index, item)
        add_lemma(page, item);
    add_values(page, "from  ", json_object_get(condition, "state"));
    add_values(page, "with  ", json_object_get(condition, "inputs"));
}

static void add_round(page_t *page, size_t number, const json_t *round) {
    const json_t *conjuncts = json_object_get(round, "conjuncts"), *conjunct, *condition;
    size_t heading = page->count, conditions = 0, held = 0, i, j;
    line_format(page_add(page, (uint32_t)number), STYLE_HEADING, "Round %zu", number);
    json_array_foreach (conjuncts, i, conjunct) {
        line_t *line = page_indent(page, CONJUNCT_INDENT);
        line->gutter = CASE_INDENT;
        line_format(line, STYLE_STRONG, "Q%-3lld ",
                    json_integer_value(json_object_get(conjunct, "id")));
        line_add_lustre(line, json_text_of(conjunct, "text"));
        if (json_object_get(conjunct, "fails_initially"))
            line_add(page_indent(page, CASE_INDENT), STYLE_FALSIFIED,
                     "can be false at the first step");
        json_array_foreach (json_object_get(conjunct, "conditions"), j, condition) {
            add_condition(page, condition);
            conditions++;
            held += json_is_true(json_object_get(condition, "holds"));
        }
    }
    line_t *line = &page->items[heading].line;
    line_add(line, STYLE_PLAIN, number ? ": " : ": the property");
    if (number)
        line_add_count(line, STYLE_PLAIN, json_array_size(conjuncts), "new conjunct");
    if (conditions)
        line_format(line, STYLE_PLAIN, "; conditions that hold: %zu of %zu", held, conditions);
}

void rounds_page(const rounds_t *rounds, page_t *page) {
    for (size_t i = 0; i < json_array_size(rounds->rounds); i++)
        add_round(page, i, json_array_get(rounds->rounds, i));
}

static void add_unfinished(const rounds_t *rounds, line_t *line) {
    const inquiry_t *inquiry = &rounds->inquiry;
    size_t done = json_array_size(rounds->rounds);
    line_add(line, STYLE_UNKNOWN, "Not converged after ");
    line_add_count(line, STYLE_UNKNOWN, done, "round");
    if (done < rounds->allowed)
        line_format(line, STYLE_UNKNOWN, " (%s)",
                    inquiry->trouble ? inquiry->trouble : "stopped or out of time");
}

void rounds_summary(const rounds_t *rounds, line_t *line) {
    size_t last = json_array_size(rounds->rounds) - 1;
    if (rounds->status == CHECKER_INDUCTIVE) {
        line_format(line, STYLE_VALID, "Inductive at round %zu", last);
        line_add(line, STYLE_PLAIN, ": the conjuncts hold at first, and each step keeps them.");
    } else if (rounds->status == CHECKER_FAILS) {
        line_format(line, STYLE_FALSIFIED, "Fails at round %zu", last);
        line_add(line, STYLE_PLAIN, ": a run breaks the property in ");
        line_add_count(line, STYLE_PLAIN, last + 1, "step");
        line_add(line, STYLE_PLAIN, ".");
    } else if (rounds->status == CHECKER_WORKING && job_busy(rounds->inquiry.job)) {
        line_format(line, STYLE_UNKNOWN, "Working on round %zu.", last + 1);
    } else {
        if (rounds->status == CHECKER_TOO_LARGE)
            line_format(line, STYLE_UNKNOWN, "Not converged within %d conjuncts",
                        CHECKER_MAX_CONJUNCTS);
        else if (rounds->status == CHECKER_GAVE_UP)
            line_format(line, STYLE_UNKNOWN, "The solver gave up in round %zu", last);
        else
            add_unfinished(rounds, line);
        line_add(line, STYLE_PLAIN, ": neither proved nor falsified.");
    }
}
