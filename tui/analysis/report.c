// The words for results, and the report for people.
#include "tui/analysis/report.h"

#include "core/system/slice.h"
#include "tui/text/number.h"

enum { INDENT = 4, LABEL_WIDTH = 12, CORES_LISTED = 20, TABLE_WIDTH = 80 };

const char *verdict_name(verdict_t verdict) {
    static const char *const names[] = {"unknown", "valid", "falsified"};
    return names[verdict];
}

verdict_t verdict_asked(const goal_t *goal, verdict_t verdict) {
    if (!goal->witness || verdict == VERDICT_UNKNOWN)
        return verdict;
    return verdict == VERDICT_VALID ? VERDICT_FALSIFIED : VERDICT_VALID;
}

const char *verdict_word(const goal_t *goal, verdict_t verdict) {
    static const char *const words[] = {"unknown", "unreachable", "reachable"};
    return goal->witness ? words[verdict] : verdict_name(verdict);
}

const char *verdict_glyph(const goal_t *goal, verdict_t verdict) {
    static const char *const marks[][2] = {{"?", "?"}, {"✓", "+"}, {"✗", "x"}};
    const char *const *mark = marks[verdict_asked(goal, verdict)];
    return glyph(mark[0], mark[1]);
}

style_t verdict_style(const goal_t *goal, verdict_t verdict) {
    static const style_t styles[] = {STYLE_UNKNOWN, STYLE_VALID, STYLE_FALSIFIED};
    return styles[verdict_asked(goal, verdict)];
}

status_t verdict_status(const goal_t *goal, verdict_t verdict) {
    static const status_t statuses[] = {STATUS_UNKNOWN, STATUS_OK, STATUS_FALSIFIED};
    return statuses[verdict_asked(goal, verdict)];
}

const char *class_name(element_class_t element_class) {
    static const char *const names[] = {"undecided", "MUST", "MAY", "irrelevant"};
    return names[element_class];
}

style_t class_style(element_class_t element_class) {
    static const style_t styles[] = {STYLE_UNDECIDED, STYLE_MUST, STYLE_MAY, STYLE_IRRELEVANT};
    return styles[element_class];
}

void line_add_elements(line_t *line, style_t style, const system_t *system, const bitset_t *set) {
    const char *separator = "";
    BITSET_EACH (element, set) {
        line_add(line, STYLE_PLAIN, separator);
        line_add(line, style, system->elements.items[element].name);
        separator = ", ";
    }
}

void line_add_classes(line_t *line, const size_t counts[]) {
    line_format(line, STYLE_MUST, "%zu", counts[CLASS_MUST]);
    line_add(line, STYLE_PLAIN, " + ");
    line_format(line, STYLE_MAY, "%zu", counts[CLASS_MAY]);
    line_format(line, STYLE_PLAIN, " / %zu",
                counts[CLASS_MUST] + counts[CLASS_MAY] + counts[CLASS_IRRELEVANT] +
                    counts[CLASS_UNDECIDED]);
    if (counts[CLASS_UNDECIDED])
        line_format(line, STYLE_UNDECIDED, " %zu?", counts[CLASS_UNDECIDED]);
}

void line_add_flags(line_t *line, const outcome_t *outcome) {
    size_t index;
    json_t *flag;
    json_array_foreach (json_object_get(outcome->notes, "flags"), index, flag) {
        line_add(line, STYLE_PLAIN, " ");
        line_add(line, STYLE_WARNING, json_string_value(flag));
    }
}

void line_add_evidence(line_t *line, const result_t *result) {
    if (result->verdict == VERDICT_VALID)
        line_format(line, STYLE_PLAIN, "%s, k=%u", result->engine ? result->engine : "proof",
                    result->proof.k);
    else if (result->trace)
        line_add_count(line, STYLE_PLAIN, result->trace->length, "step");
    else if (result->cleared)
        line_format(line, STYLE_PLAIN, "holds to step %u", result->cleared - 1);
    else
        line_add(line, STYLE_PLAIN, "no step checked");
}

typedef struct {
    size_t goals, by_verdict[3], to_explain, explained, cores;
    status_t status;
} tally_t;

static tally_t tally(const analysis_t *analysis) {
    tally_t sum = {0};
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        const subject_t *subject = &analysis->subjects.items[i];
        for (size_t index = 0; index < subject->outcomes.count; index++) {
            const outcome_t *outcome = &subject->outcomes.items[index];
            const goal_t *goal = &subject->system->goals.items[index];
            if (!outcome->wanted)
                continue;
            sum.goals++;
            sum.by_verdict[verdict_asked(goal, outcome->result.verdict)]++;
            sum.to_explain += outcome->explanation.must != NULL;
            sum.explained += outcome->explanation.finished;
            sum.cores += outcome->explanation.cores.count;
            sum.status = status_worst(sum.status, verdict_status(goal, outcome->result.verdict));
        }
    }
    return sum;
}

status_t analysis_status(const analysis_t *analysis) {
    tally_t sum = tally(analysis);
    return status_worst(sum.status, sum.explained < sum.to_explain ? STATUS_UNKNOWN : STATUS_OK);
}

void analysis_progress(void *analysis, line_t *line) {
    tally_t sum = tally(analysis);
    line_format(line, STYLE_PLAIN, "%zu of %zu settled",
                sum.goals - sum.by_verdict[VERDICT_UNKNOWN], sum.goals);
    if (!sum.to_explain)
        return;
    line_format(line, STYLE_PLAIN, ", %zu of %zu explained, ", sum.explained, sum.to_explain);
    line_add_count(line, STYLE_PLAIN, sum.cores, "core");
}

// ---- Counterexamples

static index_list_t signals_about(const system_t *system, term_t about) {
    slice_t slice = {0};
    if (about)
        slice = slice_of(system, NULL, &about, 1);
    index_list_t signals = {0};
    for (role_t role = ROLE_INPUT; role <= ROLE_LOCAL; role++) {
        for (uint32_t i = 0; i < system->variables.count; i++) {
            const variable_t *variable = &system->variables.items[i];
            bool is_it = about && about->op == TERM_VAR && about->payload == i;
            if (variable->role == role && (variable->call == 0 || is_it) &&
                (!about || bitset_has(slice.variables, i)))
                vec_push(&signals, i);
        }
    }
    if (about)
        slice_free(&slice);
    return signals;
}

// The column of one step, as wide as its widest cell; the first cell is its number.
static page_t step_column(const system_t *system, const trace_t *trace, const index_list_t *signals,
                          size_t step) {
    char **texts = xcalloc(signals->count + 1, sizeof *texts);
    size_t width = text_width(texts[0] = xformat("%zu", step));
    const value_t *now = trace_row(trace, (long)step), *before = trace_row(trace, (long)step - 1);
    for (size_t i = 0; i < signals->count; i++) {
        uint32_t signal = signals->items[i];
        texts[i + 1] = number_exact(&system->variables.items[signal].type, now[signal]);
        width = text_width(texts[i + 1]) > width ? text_width(texts[i + 1]) : width;
    }
    page_t column = {0};
    for (size_t i = 0; i <= signals->count; i++) {
        line_t *cell = page_add(&column, NONE);
        bool changed = i && step && now[signals->items[i - 1]] != before[signals->items[i - 1]];
        line_pad(cell, width + 2 - text_width(texts[i]));
        line_add(cell, !i ? STYLE_DIM : changed ? STYLE_CHANGED : STYLE_PLAIN, texts[i]);
        free(texts[i]);
    }
    free(texts);
    return column;
}

static void add_names(const system_t *system, const index_list_t *signals, page_t *page) {
    size_t first = page->count;
    size_t width = line_width(page_format(page, STYLE_DIM, "%*sstep", INDENT, ""));
    for (size_t i = 0; i < signals->count; i++) {
        const variable_t *variable = &system->variables.items[signals->items[i]];
        line_t *line = page_format(page, variable->role == ROLE_INPUT ? STYLE_INPUT : STYLE_PLAIN,
                                   "%*s%s", INDENT, "", variable->name);
        line_paint(line, 0, INDENT, STYLE_PLAIN);
        width = line_width(line) > width ? line_width(line) : width;
    }
    for (size_t i = first; i < page->count; i++)
        line_pad(&page->items[i].line, width);
}

void report_trace(const system_t *system, const trace_t *trace, term_t about, page_t *page) {
    index_list_t signals = signals_about(system, about);
    size_t block = 0;
    for (size_t step = 0; step < trace->length; step++) {
        page_t column = step_column(system, trace, &signals, step);
        if (step == 0 || line_width(&page->items[block].line) + line_width(&column.items[0].line) >=
                             TABLE_WIDTH) {
            if (step)
                page_add(page, NONE);
            block = page->count;
            add_names(system, &signals, page);
        }
        for (size_t i = 0; i < column.count; i++)
            line_append(&page->items[block + i].line, &column.items[i].line);
        page_free(&column);
    }
    vec_free(&signals);
}

// ---- Explanations

static line_t *add_labelled(page_t *page, style_t style, const char *label) {
    line_t *line = page_add(page, NONE);
    line_pad(line, INDENT);
    line_add_field(line, style, label, LABEL_WIDTH);
    line->gutter = INDENT + LABEL_WIDTH;
    return line;
}

static void add_class(page_t *page, const system_t *system, element_class_t element_class,
                      const bitset_t *set) {
    if (bitset_count(set))
        line_add_elements(add_labelled(page, class_style(element_class), class_name(element_class)),
                          STYLE_PLAIN, system, set);
}

static void add_core(line_t *line, const system_t *system, const bitset_t *core,
                     const bitset_t *must) {
    bitset_t *rest = bitset_minus(core, must);
    if (bitset_count(must))
        line_add(line, STYLE_DIM, bitset_count(rest) ? "MUST and " : "just MUST");
    else if (!bitset_count(rest))
        line_add(line, STYLE_DIM, "empty: it holds with every element cut");
    line_add_elements(line, STYLE_PLAIN, system, rest);
    free(rest);
}

static void add_cores(page_t *page, const system_t *system, const explanation_t *explanation) {
    size_t count = explanation->cores.count;
    for (size_t i = 0; i < count && i < CORES_LISTED; i++) {
        char label[32];
        snprintf(label, sizeof label, "core %zu", i + 1);
        add_core(add_labelled(page, STYLE_STRONG, label), system, explanation->cores.items[i],
                 explanation->must);
    }
    if (count > CORES_LISTED)
        line_format(add_labelled(page, STYLE_PLAIN, ""), STYLE_DIM,
                    "and %zu more, which --json lists", count - CORES_LISTED);
    if (!count && explanation->quick)
        add_core(add_labelled(page, STYLE_STRONG, "quick core"), system, explanation->quick,
                 explanation->must);
}

static void add_explanation(page_t *page, const analysis_t *analysis, const subject_t *subject,
                            const outcome_t *outcome) {
    const explanation_t *explanation = &outcome->explanation;
    bitset_t *undecided = outcome_undecided(subject, outcome);
    add_class(page, subject->system, CLASS_MUST, explanation->must);
    add_class(page, subject->system, CLASS_MAY, explanation->may);
    add_class(page, subject->system, CLASS_IRRELEVANT, explanation->irrelevant);
    if (analysis->mode == EXPLAIN_ALL || !explanation->finished)
        add_class(page, subject->system, CLASS_UNDECIDED, undecided);
    add_cores(page, subject->system, explanation);
    if (!explanation->finished)
        line_add(add_labelled(page, STYLE_UNKNOWN, "incomplete"), STYLE_PLAIN,
                 "what is listed is certain, but there may be more");
    free(undecided);
}

static void add_notes(page_t *page, const json_t *notes) {
    size_t index;
    json_t *note;
    json_array_foreach (json_object_get(notes, "notes"), index, note)
        page_format(page, STYLE_WARNING, "%*s%s", INDENT, "", json_string_value(note))->gutter =
            INDENT;
}

void report_outcome(const analysis_t *analysis, const subject_t *subject, uint32_t index,
                    page_t *page) {
    const goal_t *goal = &subject->system->goals.items[index];
    const outcome_t *outcome = &subject->outcomes.items[index];
    const result_t *result = &outcome->result;
    style_t style = verdict_style(goal, result->verdict);
    line_t *line = page_format(page, style, "%s ", verdict_glyph(goal, result->verdict));
    line->gutter = INDENT;
    line_format(line, STYLE_STRONG, "%s: ", goal->name);
    line_add(line, style, verdict_word(goal, result->verdict));
    line_add_flags(line, outcome);
    line_add(line, STYLE_PLAIN, " (");
    line_add_evidence(line, result);
    line_add(line, STYLE_PLAIN, ")");
    if (goal->span.end > goal->span.start) {
        const source_t *source = &analysis->model->sources.items[goal->span.file];
        line_format(line, STYLE_DIM, "  %s at %s:%u", goal->kind, source->path,
                    source_line(source, goal->span.start));
    }
    add_notes(page, outcome->notes);
    if (result->trace)
        report_trace(subject->system, result->trace, goal->term, page);
    if (outcome->explanation.must)
        add_explanation(page, analysis, subject, outcome);
}

static void add_summary(page_t *page, const analysis_t *analysis) {
    static const verdict_t order[] = {VERDICT_VALID, VERDICT_FALSIFIED, VERDICT_UNKNOWN};
    tally_t sum = tally(analysis);
    line_t *line = page_format(page, STYLE_STRONG, "%s: ", analysis->model->sources.items[0].path);
    for (size_t i = 0; i < COUNT(order); i++)
        if (sum.by_verdict[order[i]])
            line_format(line, verdict_style(&(goal_t){0}, order[i]), "%zu %s, ",
                        sum.by_verdict[order[i]], verdict_name(order[i]));
    if (!sum.goals)
        line_add(line, STYLE_PLAIN, "nothing to check, ");
    line_format(line, STYLE_PLAIN, "%.2f s", analysis->ended - analysis->started);
    if (analysis->trouble)
        line_format(line, STYLE_UNKNOWN, " (%s)", analysis->trouble);
}

void report_text(const analysis_t *analysis, page_t *page) {
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        const subject_t *subject = &analysis->subjects.items[i];
        bool headed = analysis->subjects.count == 1;
        for (uint32_t goal = 0; goal < subject->outcomes.count; goal++) {
            if (!subject->outcomes.items[goal].wanted)
                continue;
            if (!headed)
                page_format(page, STYLE_HEADING, "node %s", subject->system->name);
            headed = true;
            report_outcome(analysis, subject, goal, page);
        }
    }
    add_notes(page, analysis->notes);
    add_summary(page, analysis);
}
