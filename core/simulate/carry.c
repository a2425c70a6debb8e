#include "core/simulate/carry.h"

#include <string.h>

// The variable of `system` with this one's name and sort, or NONE.
static uint32_t namesake(const system_t *system, const variable_t *variable) {
    uint32_t index = system_find_variable(system, variable->name);
    return index != NONE && system->variables.items[index].type.sort == variable->type.sort ? index
                                                                                            : NONE;
}

// False if the value has no place in the new type.
static bool convert(const type_t *from, const type_t *to, value_t *value) {
    if (!from->enumeration || !to->enumeration)
        return type_admits(to, *value);
    for (uint32_t i = 0; type_admits(from, *value) && i < to->enumeration->count; i++)
        if (strcmp(to->enumeration->constants[i], from->enumeration->constants[*value]) == 0) {
            *value = i;
            return true;
        }
    return false;
}

static value_t carried(const system_t *old, const value_t *row, uint32_t source,
                       const type_t *type) {
    value_t value = source == NONE ? 0 : row[source];
    return source != NONE && convert(&old->variables.items[source].type, type, &value)
               ? value
               : type_default(type);
}

static uint32_t source_of(const run_t *old, const variable_t *variable) {
    uint32_t source = namesake(run_system(old), variable);
    return source < run_start(old)->width ? source : NONE;
}

static bool same_function(const function_t *a, const function_t *b) {
    bool same = strcmp(a->name, b->name) == 0 && a->arity == b->arity && a->result == b->result;
    for (size_t i = 0; same && i < a->arity; i++)
        same = a->parameters[i] == b->parameters[i];
    return same;
}

// Of the first `count` points of the old run.
static void carry_points(const run_t *old, size_t count, const system_t *system, trace_t *start) {
    const trace_t *from = run_start(old);
    for (size_t i = 0; i < count; i++) {
        const point_t *point = &from->points.items[i];
        for (uint32_t function = 0; function < system->functions.count; function++)
            if (same_function(&system->functions.items[function],
                              &run_system(old)->functions.items[point->function]))
                trace_define(start, function,
                             point->arity ? from->arguments.items + point->first_argument : NULL,
                             point->arity, point->result);
    }
}

run_t *run_carry(run_t *old, const system_t *system) {
    const variable_t *variables = system->variables.items;
    trace_t *start = trace_new(system, 0);
    uint32_t *sources = xcalloc(system->variables.count + 1, sizeof *sources);
    for (size_t i = 0; i < system->variables.count; i++) {
        sources[i] = source_of(old, &variables[i]);
        trace_row(start, -1)[i] =
            carried(run_system(old), run_row(old, -1), sources[i], &variables[i].type);
    }
    carry_points(old, run_start(old)->points.count, system, start);
    run_t *run = run_new(system, start);
    const index_list_t *given = run_given(run);
    value_t *values = xcalloc(given->count + 1, sizeof *values);
    for (size_t step = 0; step < run_length(old); step++) {
        const value_t *row = run_row(old, (long)step);
        for (size_t i = 0; i < given->count; i++)
            values[i] = carried(run_system(old), row, sources[given->items[i]],
                                &variables[given->items[i]].type);
        run_append(run, values);
    }
    free(values);
    free(sources);
    trace_free(start);
    return run;
}

// A variable that was not given before is open at the steps that had any open.
static bitset_t *carry_open(const run_t *old, const bitset_t *open, const run_t *run,
                            const index_list_t *sources) {
    bitset_t *carried_open = bitset_new(run_start(run)->width);
    for (size_t i = 0; i < sources->count; i++)
        if (bitset_has(open, sources->items[i]) || run_given_index(old, sources->items[i]) == NONE)
            bitset_add(carried_open, run_given(run)->items[i]);
    return carried_open;
}

static void carry_notes(const scenario_t *old, scenario_t *scenario, rereader_t rereader) {
    const run_t *run = scenario->witness;
    index_list_t sources = {0};
    for (size_t i = 0; i < run_given(run)->count; i++)
        vec_push(&sources, source_of(old->witness,
                                     &run_system(run)->variables.items[run_given(run)->items[i]]));
    for (size_t i = 0; i < old->notes.count; i++) {
        const note_t *was = &old->notes.items[i];
        note_t note = {.step = was->step};
        if (was->open)
            note.open = carry_open(old->witness, was->open, run, &sources);
        if (was->step < 0)
            bitset_fill(note.loose = bitset_new(run_start(run)->width));
        for (size_t j = 0; j < was->conditions.count; j++) {
            condition_t condition = rereader.read(rereader.context, was->conditions.items[j].text);
            if (condition.term)
                vec_push(&note.conditions, condition);
        }
        vec_push(&scenario->notes, note);
    }
    vec_free(&sources);
}

// False if the rule makes no sense any longer.
static bool carry_rule(const system_t *old, const run_t *run, system_t *system, rereader_t rereader,
                       directive_t *rule) {
    if (rule->kind != DIRECT_CONDITION)
        rule->condition.text = system_text(system, rule->condition.text);
    if (rule->variable != NONE && rule->kind != DIRECT_CONDITION) {
        const variable_t *was = &old->variables.items[rule->variable];
        rule->variable = namesake(system, was);
        if (rule->kind != DIRECT_FIX)
            return rule->variable != NONE;
        if (run_given_index(run, rule->variable) != NONE &&
            convert(&was->type, &system->variables.items[rule->variable].type, &rule->value))
            return true;
    } else if (rule->kind != DIRECT_CONDITION) {
        return true;
    }
    *rule = (directive_t){DIRECT_CONDITION, NONE, 0,
                          rereader.read(rereader.context, rule->condition.text)};
    return rule->condition.term;
}

scenario_t *scenario_carry(const scenario_t *old, const run_t *run, system_t *system,
                           rereader_t rereader) {
    scenario_t *scenario = xcalloc(1, sizeof *scenario);
    trace_t *pinned = trace_new(system, 0);
    carry_points(old->witness, old->pinned, system, pinned);
    *scenario = (scenario_t){run_clone(run), .pinned = pinned->points.count, .random = old->random};
    trace_free(pinned);
    carry_notes(old, scenario, rereader);
    for (size_t i = 0; i < old->rules.count; i++) {
        directive_t rule = old->rules.items[i];
        if (carry_rule(run_system(old->witness), run, system, rereader, &rule))
            vec_push(&scenario->rules, rule);
    }
    return scenario;
}
