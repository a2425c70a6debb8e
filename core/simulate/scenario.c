#include "core/simulate/scenario.h"

#include <string.h>

void note_free(note_t *note) {
    free(note->open);
    free(note->loose);
    vec_free(&note->conditions);
}

// Replaces the function points by exactly those that the witness reads, and pins them.
static void pin_points(scenario_t *scenario, circuit_t *circuit) {
    if (!circuit->applications.count)
        return;
    run_t *old = scenario->witness;
    trace_t *start = trace_clone(run_start(old));
    start->points.count = start->arguments.count = 0;
    value_list_t arguments = {0};
    for (size_t step = 0; step < run_length(old); step++) {
        run_read(old, circuit->machine, step);
        for (size_t i = 0; i < circuit->applications.count; i++) {
            uint32_t gate = circuit_application(circuit, i, &arguments);
            if (gate != NONE)
                trace_define(start, (uint32_t)circuit->gates.items[gate].term->payload,
                             arguments.items, arguments.count, circuit_value(circuit, gate));
        }
    }
    scenario->witness = run_anew(old, start);
    run_follow(scenario->witness, old, run_length(old));
    scenario->pinned = start->points.count;
    vec_free(&arguments);
    trace_free(start);
    run_free(old);
}

static bitset_t *all_variables(const run_t *run) {
    bitset_t *all = bitset_new(run_start(run)->width);
    bitset_fill(all);
    return all;
}

scenario_t *scenario_new(circuit_t *circuit, run_t *run, size_t length) {
    scenario_t *scenario = xcalloc(1, sizeof *scenario);
    scenario->witness = run_clone(run);
    run_truncate(scenario->witness, length);
    pin_points(scenario, circuit);
    if (!length)
        vec_push(&scenario->notes, (note_t){.step = -1, .loose = all_variables(run)});
    return scenario;
}

scenario_t *scenario_clone(const scenario_t *scenario) {
    scenario_t *clone = xmemdup(scenario, sizeof *scenario);
    clone->witness = run_clone(scenario->witness);
    vec_copy(&clone->rules, &scenario->rules);
    vec_copy(&clone->notes, &scenario->notes);
    for (size_t i = 0; i < clone->notes.count; i++) {
        note_t *note = &clone->notes.items[i];
        note->open = note->open ? bitset_clone(note->open) : NULL;
        note->loose = note->loose ? bitset_clone(note->loose) : NULL;
        vec_copy(&note->conditions, &scenario->notes.items[i].conditions);
    }
    return clone;
}

void scenario_free(scenario_t *scenario) {
    if (!scenario)
        return;
    while (scenario->notes.count)
        note_free(&vec_pop(&scenario->notes));
    vec_free(&scenario->notes);
    vec_free(&scenario->rules);
    run_free(scenario->witness);
    free(scenario);
}

note_t *scenario_note(const scenario_t *scenario, long step) {
    for (size_t low = 0, high = scenario->notes.count; low < high;) {
        size_t middle = (low + high) / 2;
        note_t *note = &scenario->notes.items[middle];
        if (note->step == step)
            return note;
        if (note->step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

bool scenario_is_open(const scenario_t *scenario, long step, uint32_t variable) {
    const note_t *note = scenario_note(scenario, step);
    return note && bitset_has(note->open, variable);
}

bool scenario_is_loose(const scenario_t *scenario, long step, uint32_t variable) {
    const note_t *note = scenario_note(scenario, step);
    return note && bitset_has(note->loose, variable);
}

void scenario_truncate(scenario_t *scenario, size_t length) {
    run_truncate(scenario->witness, length);
    while (scenario->notes.count && vec_last(&scenario->notes).step >= (long)length)
        note_free(&vec_pop(&scenario->notes));
}

void scenario_pick_witness(scenario_t *scenario, circuit_t *circuit) {
    size_t kept = 0;
    for (size_t i = 0; i < scenario->notes.count; i++) {
        note_t note = scenario->notes.items[i];
        free(note.open);
        free(note.loose);
        note.open = note.loose = NULL;
        for (size_t j = 0; j < note.conditions.count; j++)
            circuit_gate(circuit, note.conditions.items[j].term);
        if (note.conditions.count)
            scenario->notes.items[kept++] = note;
        else
            note_free(&note);
    }
    scenario->notes.count = kept;
    pin_points(scenario, circuit);
}

static bitset_t *widened(bitset_t *set, size_t width) {
    if (!set)
        return NULL;
    bitset_t *wider = bitset_new(width);
    BITSET_EACH (member, set)
        bitset_add(wider, member);
    free(set);
    return wider;
}

void scenario_widen(scenario_t *scenario, circuit_t *circuit) {
    scenario_t *narrow = scenario_clone(scenario);
    scenario_truncate(scenario, 0);
    run_free(scenario->witness);
    scenario->witness = run_new(circuit->system, run_start(narrow->witness));
    if (scenario->notes.count) {
        free(scenario->notes.items[0].loose);
        scenario->notes.items[0].loose = all_variables(scenario->witness);
    }
    for (size_t step = 0; step < scenario_length(narrow); step++) {
        run_follow(scenario->witness, narrow->witness, step + 1);
        note_t *note = scenario_note(narrow, (long)step);
        if (note) {
            for (size_t i = 0; i < note->conditions.count; i++)
                circuit_gate(circuit, note->conditions.items[i].term);
            vec_push(&scenario->notes,
                     (note_t){note->step, widened(note->open, circuit->system->variables.count),
                              NULL, note->conditions});
            note->open = NULL;
            memset(&note->conditions, 0, sizeof note->conditions);
        }
        scenario_propagate(scenario, circuit);
    }
    scenario_free(narrow);
}

size_t scenario_independent_from(const scenario_t *scenario, const circuit_t *circuit,
                                 size_t step) {
    // A function is the same at all steps, so it ties together all those that are not forced.
    for (size_t i = 0; circuit->applications.count && i < scenario->notes.count; i++) {
        const note_t *note = &scenario->notes.items[i];
        if (note->loose && note->step < (long)step)
            return note->step < 0 ? 0 : (size_t)note->step;
    }
    for (; step > 0; step--) {
        const note_t *before = scenario_note(scenario, (long)step - 1);
        if (!before || !before->loose || !bitset_meets(before->loose, circuit->state))
            break;
    }
    return step;
}

void scenario_point_formulas(const scenario_t *scenario, term_list_t *formulas) {
    const system_t *system = run_system(scenario->witness);
    const trace_t *start = run_start(scenario->witness);
    term_list_t arguments = {0};
    for (size_t i = 0; i < scenario->pinned; i++) {
        const point_t *point = &start->points.items[i];
        const function_t *function = &system->functions.items[point->function];
        arguments.count = 0;
        for (size_t j = 0; j < point->arity; j++)
            vec_push(&arguments, term_const(system->terms, function->parameters[j],
                                            start->arguments.items[point->first_argument + j]));
        term_t applied = term_make(system->terms, TERM_APPLY, function->result, point->function,
                                   arguments.items, arguments.count);
        vec_push(formulas, term_is(system->terms, applied, point->result));
    }
    vec_free(&arguments);
}

// The witness up to the step, on the solver's step -1 and points where those are open.
static run_t *new_beginning(const scenario_t *scenario, size_t step, const trace_t *found) {
    const trace_t *old = run_start(scenario->witness);
    bool opens = step == 0 && scenario_note(scenario, -1);
    if (!opens && !found->points.count) {
        run_t *run = run_clone(scenario->witness);
        run_truncate(run, step);
        return run;
    }
    trace_t *start = trace_clone(old);
    if (opens)
        memcpy(trace_row(start, -1), trace_row(found, -1), start->width * sizeof(value_t));
    start->points.count = scenario->pinned;
    for (size_t i = 0; i < found->points.count; i++) {
        const point_t *point = &found->points.items[i];
        trace_define(start, point->function,
                     point->arity ? found->arguments.items + point->first_argument : NULL,
                     point->arity, point->result);
    }
    run_t *run = run_anew(scenario->witness, start);
    run_follow(run, scenario->witness, step);
    trace_free(start);
    return run;
}

run_t *scenario_rebased(const scenario_t *scenario, size_t step, const trace_t *found) {
    run_t *run = new_beginning(scenario, step, found);
    run_extend(run, found);
    return run;
}
