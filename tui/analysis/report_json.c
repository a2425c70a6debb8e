// The report for programs. docs/command-line.md describes its fields.
#include "tui/analysis/report.h"

const char *json_text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *json_of_text(const char *text) {
    json_t *json = json_string(text);
    if (json)
        return json;
    line_t safe = {0};
    line_add(&safe, STYLE_PLAIN, text);
    json = json_string(line_text(&safe));
    line_free(&safe);
    return json;
}

// `names`, if not null, holds each element's string once it is made, for all sets to share.
static json_t *json_of_set(const system_t *system, const bitset_t *set, json_t **names) {
    json_t *array = json_array();
    BITSET_EACH (element, set) {
        json_t *name = names ? json_incref(names[element]) : NULL;
        name = name ? name : json_of_text(system->elements.items[element].name);
        json_array_append_new(array, name);
        if (names)
            names[element] = name;
    }
    return array;
}

json_t *json_of_elements(const system_t *system, const bitset_t *set) {
    return json_of_set(system, set, NULL);
}

static json_t *json_of_sets(const system_t *system, const bitset_list_t *sets, json_t **names) {
    json_t *array = json_array();
    for (size_t i = 0; i < sets->count; i++)
        json_array_append_new(array, json_of_set(system, sets->items[i], names));
    return array;
}

json_t *json_of_trace(const system_t *system, const trace_t *trace) {
    json_t *signals = json_object();
    for (size_t i = 0; i < system->variables.count && i < trace->width; i++) {
        const variable_t *variable = &system->variables.items[i];
        if (variable->role == ROLE_INTERNAL)
            continue;
        json_t *values = json_array();
        for (size_t step = 0; step < trace->length; step++) {
            value_t value = trace_row(trace, (long)step)[i];
            if (variable->type.sort == SORT_BOOL) {
                json_array_append_new(values, json_boolean(value));
                continue;
            }
            char *text = type_value_text(&variable->type, value);
            json_array_append_new(values, json_of_text(text));
            free(text);
        }
        json_object_set_new(signals, variable->name, values);
    }
    return json_pack("{sIso}", "length", (json_int_t)trace->length, "signals", signals);
}

static json_t *json_of_explanation(const analysis_t *analysis, const subject_t *subject,
                                   const outcome_t *outcome) {
    static const char *const modes[] = {"quick", "minimal", "must", "all"};
    const system_t *system = subject->system;
    const explanation_t *explanation = &outcome->explanation;
    json_t **names = xcalloc(system->elements.count, sizeof *names);
    bitset_t *undecided = outcome_undecided(subject, outcome), *quick = explanation->quick;
    bool only_quick = analysis->mode == EXPLAIN_QUICK && quick && !explanation->cores.count;
    const bitset_list_t *cores = only_quick ? &(bitset_list_t){&quick, 1, 1} : &explanation->cores;

    json_t *json = json_pack("{sbsssb}", "complete", explanation->complete, "mode",
                             modes[analysis->mode], "finished", explanation->finished);
    json_object_set_new(json, "cores", json_of_sets(system, cores, names));
    json_object_set_new(json, "must", json_of_set(system, explanation->must, names));
    json_object_set_new(json, "may", json_of_set(system, explanation->may, names));
    json_object_set_new(json, "irrelevant", json_of_set(system, explanation->irrelevant, names));
    json_object_set_new(json, "undecided", json_of_set(system, undecided, names));
    json_object_set_new(json, "cut_sets", json_of_sets(system, &explanation->cut_sets, names));
    if (quick)
        json_object_set_new(json, "quick_core", json_of_set(system, quick, names));
    free(undecided);
    free(names);
    return json;
}

json_t *json_of_outcome(const analysis_t *analysis, const subject_t *subject, uint32_t index) {
    const goal_t *goal = &subject->system->goals.items[index];
    const outcome_t *outcome = &subject->outcomes.items[index];
    const result_t *result = &outcome->result;
    bool settled = result->verdict != VERDICT_UNKNOWN;
    json_t *json = json_pack("{sososssssf}", "name", json_of_text(goal->name), "node",
                             json_of_text(subject->system->name), "kind", goal->kind, "verdict",
                             verdict_name(verdict_asked(goal, result->verdict)), "seconds",
                             settled ? result->seconds : analysis->ended - analysis->started);
    if (goal->span.end > goal->span.start) {
        const source_t *source = &analysis->model->sources.items[goal->span.file];
        json_object_set_new(json, "line", json_integer(source_line(source, goal->span.start)));
    }
    if (goal->witness)
        json_object_set_new(json, "witness", json_true());
    if (result->engine)
        json_object_set_new(json, "engine", json_string(result->engine));
    if (result->verdict == VERDICT_VALID)
        json_object_set_new(json, "k", json_integer(result->proof.k));
    if (!settled)
        json_object_set_new(json, "cleared", json_integer(result->cleared));
    if (result->trace)
        json_object_set_new(json, "trace", json_of_trace(subject->system, result->trace));
    if (outcome->explanation.must)
        json_object_set_new(json, "explanation", json_of_explanation(analysis, subject, outcome));
    if (outcome->notes)
        json_object_update_missing(json, outcome->notes);
    return json;
}

json_t *report_json(const analysis_t *analysis) {
    json_t *properties = json_array();
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        const subject_t *subject = &analysis->subjects.items[i];
        for (uint32_t goal = 0; goal < subject->outcomes.count; goal++)
            if (subject->outcomes.items[goal].wanted)
                json_array_append_new(properties, json_of_outcome(analysis, subject, goal));
    }
    json_t *json =
        json_pack("{sososf}", "file", json_of_text(analysis->model->sources.items[0].path),
                  "properties", properties, "seconds", analysis->ended - analysis->started);
    if (analysis->trouble)
        json_object_set_new(json, "stopped", json_of_text(analysis->trouble));
    if (analysis->notes)
        json_object_update_missing(json, analysis->notes);
    return json;
}

json_t *report_json_failure(const model_t *model) {
    json_t *errors = json_array();
    for (size_t i = 0; i < model->diagnostics.count; i++) {
        const diagnostic_t *diagnostic = &model->diagnostics.items[i];
        const source_t *source = &model->sources.items[diagnostic->span.file];
        if (diagnostic->severity != SEVERITY_ERROR)
            continue;
        json_t *error = json_pack("{soso}", "file", json_of_text(source->path), "message",
                                  json_of_text(diagnostic->message));
        if (diagnostic->placed) {
            position_t position = source_position(source, diagnostic->span.start);
            json_object_set_new(error, "line", json_integer(position.line));
            json_object_set_new(error, "column", json_integer(position.column));
        }
        json_array_append_new(errors, error);
    }
    return json_pack("{sos[]so}", "file", json_of_text(model->sources.items[0].path), "properties",
                     "errors", errors);
}
