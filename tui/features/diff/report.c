// `gloss diff`: how an edit changed verdicts and classes.
#include <string.h>

#include "tui/features/diff/comparison.h"

enum { INDENT = 4 };

typedef enum { EDIT_NONE, EDIT_CHANGED, EDIT_ADDED, EDIT_REMOVED, EDIT_KINDS } edit_t;

static const char *const edit_words[] = {NULL, "edited", "added", "removed"};

static edit_t edit_of(pair_t element) {
    return element.index[OLD] == NONE   ? EDIT_ADDED
           : element.index[NEW] == NONE ? EDIT_REMOVED
           : element.edited             ? EDIT_CHANGED
                                        : EDIT_NONE;
}

// Both sides explain the goal, and the element changed class or is needed by one side alone.
static bool is_news(const node_pair_t *node, pair_t goal, pair_t element) {
    size_t classed = 0, needed = 0;
    for (unsigned side = OLD; side < SIDES; side++) {
        const outcome_t *outcome = pair_outcome(node, goal, side);
        element_class_t element_class;
        if (!outcome || !outcome->explanation.must)
            return false;
        if (pair_class(node, goal, element, side, &element_class)) {
            classed++;
            needed += element_class == CLASS_MUST || element_class == CLASS_MAY;
        }
    }
    return classed == 1 ? needed == 1 : pair_class_changed(node, goal, element);
}

static const char *class_word(const node_pair_t *node, pair_t goal, pair_t element, unsigned side,
                              style_t *style) {
    element_class_t element_class;
    bool classed = pair_class(node, goal, element, side, &element_class);
    *style = classed ? class_style(element_class) : STYLE_DIM;
    return classed ? class_name(element_class) : "absent";
}

static bool is_incomplete(const node_pair_t *node, pair_t goal) {
    const outcome_t *older = pair_outcome(node, goal, OLD), *newer = pair_outcome(node, goal, NEW);
    return (older && !outcome_finished(older)) || (newer && !outcome_finished(newer));
}

// ---- For people

typedef struct {
    size_t verdicts, classes, incomplete;
} totals_t;

static void add_edits(page_t *page, const node_pair_t *node, edit_t edit) {
    static const style_t styles[] = {STYLE_PLAIN, STYLE_CHANGED, STYLE_ADDED, STYLE_REMOVED};
    line_t *line = NULL;
    for (size_t i = 0; i < node->elements.count; i++) {
        if (edit_of(node->elements.items[i]) != edit)
            continue;
        if (line)
            line_add(line, STYLE_PLAIN, ", ");
        else
            line = page_format(page, styles[edit], "%s: ", edit_words[edit]);
        line->gutter = INDENT;
        line_add(line, STYLE_PLAIN, pair_element_name(node, node->elements.items[i]));
    }
}

static size_t add_classes(page_t *page, const node_pair_t *node, pair_t goal) {
    size_t count = 0;
    for (size_t i = 0; i < node->elements.count; i++) {
        pair_t element = node->elements.items[i];
        if (!is_news(node, goal, element))
            continue;
        count++;
        line_t *line =
            page_format(page, STYLE_PLAIN, "%*s%s: ", INDENT, "", pair_element_name(node, element));
        for (unsigned side = OLD; side < SIDES; side++) {
            style_t style;
            const char *word = class_word(node, goal, element, side, &style);
            line_add(line, STYLE_PLAIN, side == NEW ? glyph(" → ", " -> ") : "");
            line_add(line, style, word);
        }
    }
    return count;
}

static void add_goal(page_t *page, const node_pair_t *node, pair_t goal, totals_t *totals) {
    size_t head = page->count;
    line_t *line = page_format(page, STYLE_STRONG, "%s: ", pair_goal_name(node, goal));
    line_add(line, STYLE_CHANGED, goal.edited ? "edited, " : "");
    const outcome_t *older = pair_outcome(node, goal, OLD), *newer = pair_outcome(node, goal, NEW);
    bool changed = pair_verdict_changed(node, goal), incomplete = is_incomplete(node, goal);
    if (changed ||
        (older && newer && older->result.cleared != newer->result.cleared && newer->result.trace)) {
        line_add_side_verdict(line, node, goal, OLD);
        line_add(line, STYLE_PLAIN, glyph(" → ", " -> "));
    } else {
        line_add(line, STYLE_PLAIN, "still ");
    }
    line_add_side_verdict(line, node, goal, NEW);
    if (changed && newer && newer->result.trace)
        report_trace(node->subjects[NEW]->system, newer->result.trace,
                     pair_goal(node, goal, NEW)->term, page);
    size_t classes = add_classes(page, node, goal);
    if (incomplete)
        line_add(&page->items[head].line, STYLE_UNKNOWN, "; the comparison is incomplete");
    else if (!changed && !classes && newer && newer->explanation.must)
        line_add(&page->items[head].line, STYLE_DIM, ", with the same classes");
    totals->verdicts += !older || !newer || pair_verdicts_differ(node, goal);
    totals->classes += classes;
    totals->incomplete += incomplete;
}

static void print_text(const comparison_t *comparison) {
    page_t page = {0};
    totals_t totals = {0};
    page_format(&page, STYLE_REMOVED, "--- %s", comparison->models[OLD]->sources.items[0].path);
    page_format(&page, STYLE_ADDED, "+++ %s", comparison->models[NEW]->sources.items[0].path);
    for (size_t i = 0; i < comparison->nodes.count; i++) {
        const node_pair_t *node = &comparison->nodes.items[i];
        if (comparison->nodes.count > 1)
            page_format(&page, STYLE_HEADING, "node %s",
                        node->subjects[node->subjects[NEW] ? NEW : OLD]->system->name);
        for (edit_t edit = EDIT_CHANGED; edit < EDIT_KINDS; edit++)
            add_edits(&page, node, edit);
        for (size_t j = 0; j < node->goals.count; j++)
            add_goal(&page, node, node->goals.items[j], &totals);
    }
    line_t *line = page_add(&page, NONE);
    line_add_count(line, STYLE_STRONG, totals.verdicts, "verdict");
    line_format(line, STYLE_STRONG, " and %zu class%s changed", totals.classes,
                totals.classes == 1 ? "" : "es");
    if (totals.incomplete)
        line_add(line, STYLE_UNKNOWN, ", as far as is known");
    shell_print_page(&page);
}

// ---- For programs

static json_t *json_of_verdict(const node_pair_t *node, pair_t goal, unsigned side) {
    const outcome_t *outcome = pair_outcome(node, goal, side);
    return json_string(
        outcome ? verdict_name(verdict_asked(pair_goal(node, goal, side), outcome->result.verdict))
                : "absent");
}

static void add_json_changes(json_t *changes, const node_pair_t *node, const char *name,
                             pair_t goal) {
    json_t *classes = json_array();
    for (size_t i = 0; i < node->elements.count; i++) {
        pair_t element = node->elements.items[i];
        style_t style;
        if (is_news(node, goal, element))
            json_array_append_new(classes,
                                  json_pack("{sossss}", "element",
                                            json_of_text(pair_element_name(node, element)), "old",
                                            class_word(node, goal, element, OLD, &style), "new",
                                            class_word(node, goal, element, NEW, &style)));
    }
    if (json_array_size(classes) || goal.edited || pair_verdict_changed(node, goal))
        json_array_append_new(
            changes,
            json_pack("{sosososOsosb}", "name", json_of_text(pair_goal_name(node, goal)), "node",
                      json_of_text(name), "old", json_of_verdict(node, goal, OLD), "classes",
                      classes, "new", json_of_verdict(node, goal, NEW), "edited", goal.edited));
    json_decref(classes);
}

static void print_json(const comparison_t *comparison) {
    json_t *edits = json_array(), *changes = json_array();
    for (size_t i = 0; i < comparison->nodes.count; i++) {
        const node_pair_t *node = &comparison->nodes.items[i];
        const char *name = node->subjects[node->subjects[NEW] ? NEW : OLD]->system->name;
        for (size_t j = 0; j < node->elements.count; j++) {
            pair_t element = node->elements.items[j];
            if (edit_of(element) != EDIT_NONE)
                json_array_append_new(
                    edits,
                    json_pack("{sososs}", "element", json_of_text(pair_element_name(node, element)),
                              "node", json_of_text(name), "edit", edit_words[edit_of(element)]));
        }
        for (size_t j = 0; j < node->goals.count; j++)
            add_json_changes(changes, node, name, node->goals.items[j]);
    }
    json_t *json = report_json(comparison->analyses[NEW]);
    json_object_set_new(json, "old", report_json(comparison->analyses[OLD]));
    json_object_set_new(json, "edits", edits);
    json_object_set_new(json, "changes", changes);
    shell_print_json(json);
}

// ---- The subcommand

// The old model has half of the time at most, and the new one starts from what it taught.
static void analyse(comparison_t *comparison, const options_t *options) {
    analysis_t *older = comparison->analyses[OLD], *newer = comparison->analyses[NEW];
    double deadline = options_deadline(options);
    older->interactive = true;
    analysis_start(older, deadline > 0 ? (deadline + clock_seconds()) / 2 : 0);
    shell_wait(analysis_progress, older);
    for (size_t i = 0; i < comparison->nodes.count; i++) {
        subject_t **subjects = comparison->nodes.items[i].subjects;
        if (subjects[OLD] && subjects[NEW])
            subject_inherit(subjects[NEW], comparison->models[NEW], subjects[OLD], 0);
    }
    if (!shell_interrupted())
        analysis_start(newer, deadline);
    shell_wait(analysis_progress, newer);
}

// What the old model got wrong is no fault of the new one.
static status_t status_of(const comparison_t *comparison) {
    status_t status = analysis_status(comparison->analyses[NEW]);
    for (size_t i = 0; i < comparison->nodes.count; i++)
        for (size_t j = 0; j < comparison->nodes.items[i].goals.count; j++)
            if (is_incomplete(&comparison->nodes.items[i],
                              comparison->nodes.items[i].goals.items[j]))
                status = status_worst(status, STATUS_UNKNOWN);
    return status;
}

status_t comparison_report(const options_t *options) {
    // The property that is asked for may be one that the edit adds.
    options_t plain = {options->subcommand, .started = options->started};
    load_options_t loading = options_for_loading(options);
    model_t *older = model_load(options->files.items[OLD], &loading);
    model_t *newer = model_load(options->files.items[NEW], &loading);
    bool good = shell_diagnose(&plain, older);
    if (!shell_diagnose(options, newer) || !good) {
        if (option_given(options, "json"))
            shell_print_json(report_json_failure(good ? newer : older));
        model_free(older);
        model_free(newer);
        return STATUS_ERROR;
    }
    comparison_t comparison = comparison_new(older, newer, options);
    analyse(&comparison, options);
    (option_given(options, "json") ? print_json : print_text)(&comparison);
    status_t status = status_of(&comparison);
    comparison_free(&comparison);
    return status;
}
