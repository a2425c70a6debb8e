#include "core/simulate/simulator.h"

#include <string.h>

enum {
    REDRAWS = 16,      // before the solver is asked for random values that keep the constraints
    SOLVED_DRAWS = 32, // more than these are too many to ask the solver for
};

// A step that is yet to be taken.
typedef struct {
    value_list_t values;    // by given variable
    bitset_t *open, *drawn; // by variable
    condition_list_t conditions;
} draft_t;

typedef struct {
    simulator_t *simulator;
    scenario_t *scenario;
    const stop_t *stop;
    draft_t draft;
    attempt_t attempt;
} stepper_t;

// ---- Drafts

static stepper_t stepper_new(simulator_t *simulator, scenario_t *scenario, const stop_t *stop) {
    size_t width = run_start(scenario->witness)->width;
    stepper_t stepper = {.simulator = simulator,
                         .scenario = scenario,
                         .stop = stop,
                         .draft = {.open = bitset_new(width), .drawn = bitset_new(width)}};
    vec_reserve(&stepper.draft.values, run_given(scenario->witness)->count);
    return stepper;
}

static attempt_t stepper_finish(stepper_t *stepper) {
    vec_free(&stepper->draft.values);
    vec_free(&stepper->draft.conditions);
    free(stepper->draft.open);
    free(stepper->draft.drawn);
    return stepper->attempt;
}

// Everything is open, and the witness keeps its inputs.
static void draft_new_step(draft_t *draft, const run_t *run) {
    const index_list_t *given = run_given(run);
    bitset_clear(draft->drawn);
    draft->conditions.count = 0;
    for (size_t i = 0; i < given->count; i++) {
        const variable_t *variable = &run_system(run)->variables.items[given->items[i]];
        draft->values.items[i] = run_length(run) ? run_given_at(run, run_length(run) - 1)[i]
                                                 : type_default(&variable->type);
        bitset_add(draft->open, given->items[i]);
    }
}

static void draft_old_step(draft_t *draft, const scenario_t *scenario, size_t step) {
    const note_t *note = scenario_note(scenario, (long)step);
    bitset_clear(draft->drawn);
    bitset_clear(draft->open);
    if (note && note->open)
        bitset_assign(draft->open, note->open);
    draft->conditions.count = 0;
    for (size_t i = 0; note && i < note->conditions.count; i++)
        vec_push(&draft->conditions, note->conditions.items[i]);
    for (size_t i = 0; i < run_given(scenario->witness)->count; i++)
        draft->values.items[i] = run_given_at(scenario->witness, step)[i];
}

static bool mentions(term_t term, term_t variable) {
    map_t seen = {0};
    term_list_t subterms = {0};
    term_subterms(term, &seen, &subterms);
    bool found = map_get(&seen, variable->id);
    map_free(&seen);
    vec_free(&subterms);
    return found;
}

static bool gives_value(term_t term, term_t variable) {
    if (term->op != TERM_EQ)
        return term == variable || (term->op == TERM_NOT && term->args[0] == variable);
    size_t side = term->args[1] == variable;
    return term->args[side] == variable && term->args[!side]->op == TERM_CONST;
}

static void drop_conditions(draft_t *draft, const system_t *system, uint32_t variable,
                            bool (*concerns)(term_t condition, term_t variable)) {
    size_t kept = 0;
    for (size_t i = 0; variable != NONE && i < draft->conditions.count; i++)
        if (!concerns(draft->conditions.items[i].term, system_var(system, variable)))
            draft->conditions.items[kept++] = draft->conditions.items[i];
    draft->conditions.count = kept;
}

static void direct_given(draft_t *draft, const run_t *run, const directive_t *directive,
                         uint32_t index) {
    uint32_t variable = run_given(run)->items[index];
    (directive->kind == DIRECT_OPEN ? bitset_add : bitset_remove)(draft->open, variable);
    (directive->kind == DIRECT_RANDOM ? bitset_add : bitset_remove)(draft->drawn, variable);
    if (directive->kind == DIRECT_FIX)
        draft->values.items[index] = directive->value;
}

static void direct(draft_t *draft, const run_t *run, const directive_t *directive) {
    if (directive->kind == DIRECT_CONDITION) {
        // One that names a variable fixes it, in place of an earlier value.
        if (directive->variable != NONE)
            drop_conditions(draft, run_system(run), directive->variable, gives_value);
        vec_push(&draft->conditions, directive->condition);
        return;
    }
    if (directive->kind == DIRECT_OPEN)
        drop_conditions(draft, run_system(run), directive->variable, mentions);
    uint32_t index = run_given_index(run, directive->variable);
    if (index != NONE)
        direct_given(draft, run, directive, index);
    for (uint32_t i = 0; directive->variable == NONE && i < run_given(run)->count; i++)
        direct_given(draft, run, directive, i);
}

static void direct_all(draft_t *draft, const run_t *run, const directive_list_t *directives) {
    for (size_t i = 0; directives && i < directives->count; i++)
        direct(draft, run, &directives->items[i]);
}

// ---- Random values

static value_t draw_value(stepper_t *stepper, uint32_t variable) {
    const urn_t *urn = &stepper->simulator->urn;
    return urn_draw(urn, &stepper->scenario->random, &urn->leeway[variable].type);
}

// Gives the value to the variable and to those tied to it, as far as they are not fixed.
static void set_tied(stepper_t *stepper, uint32_t variable, value_t value) {
    draft_t *draft = &stepper->draft;
    const run_t *run = stepper->scenario->witness;
    uint32_t member = variable;
    do {
        if ((bitset_has(draft->drawn, member) || bitset_has(draft->open, member)) &&
            type_admits(&run_system(run)->variables.items[member].type, value))
            draft->values.items[run_given_index(run, member)] = value;
        member = stepper->simulator->urn.leeway[member].tied;
    } while (member != variable);
}

static void draw(stepper_t *stepper) {
    BITSET_EACH (variable, stepper->draft.drawn)
        set_tied(stepper, variable, draw_value(stepper, variable));
}

// Moves the witness to as many of the drawn values as the constraints readily allow.
static void keep_draws(stepper_t *stepper, window_t *window, size_t step) {
    scenario_t *scenario = stepper->scenario;
    const system_t *system = run_system(scenario->witness);
    term_list_t draws = {0};
    BITSET_EACH (variable, stepper->draft.drawn) {
        value_t value = stepper->draft.values.items[run_given_index(scenario->witness, variable)];
        vec_push(&draws,
                 window_at(window, scenario,
                           term_is(system->terms, system_var(system, variable), value), step));
    }
    while (draws.count && draws.count <= SOLVED_DRAWS) {
        answer_t answer = window_check(window, &draws, stepper->stop);
        if (answer == ANSWER_SAT)
            window_adopt(window, scenario);
        if (answer != ANSWER_UNSAT)
            break;
        size_t kept = 0;
        for (size_t i = 0; i < draws.count; i++)
            if (!solver_needed(window->solver, draws.items[i]))
                draws.items[kept++] = draws.items[i];
        draws.count = kept < draws.count ? kept : 0;
    }
    vec_free(&draws);
}

// ---- Taking a step

static bool witness_holds(stepper_t *stepper, size_t step) {
    circuit_t *circuit = stepper->simulator->circuit;
    const condition_list_t *conditions = &stepper->draft.conditions;
    if (run_broken_step(stepper->scenario->witness, NULL) != NONE)
        return false;
    if (conditions->count)
        run_read(stepper->scenario->witness, circuit->machine, step);
    for (size_t i = 0; i < conditions->count; i++)
        if (!machine_value(circuit->machine, conditions->items[i].term))
            return false;
    return true;
}

// Makes the draft's values the witness's last step, and tells whether that keeps the constraints
// and conditions.
static bool try_values(stepper_t *stepper, size_t step) {
    run_truncate(stepper->scenario->witness, step);
    run_append(stepper->scenario->witness, stepper->draft.values.items);
    return witness_holds(stepper, step);
}

static bool carry_on(stepper_t *stepper, size_t step) {
    bool random = bitset_next(stepper->draft.drawn, 0) != NONE;
    for (size_t i = 0; i < stepper->draft.conditions.count; i++)
        circuit_gate(stepper->simulator->circuit, stepper->draft.conditions.items[i].term);
    for (unsigned tries = 0; tries < (random ? REDRAWS : 1); tries++) {
        draw(stepper);
        if (try_values(stepper, step))
            return true;
    }
    return false;
}

// From a step that holds, draws one variable at a time, and keeps each draw that it survives.
static void wander(stepper_t *stepper, size_t step) {
    run_t *run = stepper->scenario->witness;
    value_t *values = stepper->draft.values.items;
    size_t bytes = run_given(run)->count * sizeof *values;
    value_t *good = xmemdup(run_given_at(run, step), bytes);
    bitset_t *left = bitset_clone(stepper->draft.drawn);
    BITSET_EACH (variable, left) {
        memcpy(values, good, bytes);
        set_tied(stepper, variable, draw_value(stepper, variable));
        if (memcmp(values, good, bytes) != 0 && try_values(stepper, step))
            memcpy(good, values, bytes);
        for (uint32_t member = variable;
             (member = stepper->simulator->urn.leeway[member].tied) != variable;)
            bitset_remove(left, member);
    }
    memcpy(values, good, bytes);
    try_values(stepper, step);
    free(left);
    free(good);
}

static void note_step(stepper_t *stepper, size_t step, bool drawn_are_open) {
    const draft_t *draft = &stepper->draft;
    note_t note = {.step = (long)step};
    if (bitset_next(draft->open, 0) != NONE || drawn_are_open)
        note.open = bitset_clone(draft->open);
    if (drawn_are_open)
        bitset_unite(note.open, draft->drawn);
    if (draft->conditions.count)
        vec_copy(&note.conditions, &draft->conditions);
    if (note.open || note.conditions.count)
        vec_push(&stepper->scenario->notes, note);
}

static bool solve_step(stepper_t *stepper, size_t step) {
    scenario_t *scenario = stepper->scenario;
    note_step(stepper, step, true);
    window_t window = {0};
    answer_t answer = window_ask(&window, stepper->simulator, scenario,
                                 term_bool(run_system(scenario->witness)->terms, true), step,
                                 SIZE_MAX, stepper->stop);
    bool taken = answer == ANSWER_SAT && window_adopt(&window, scenario);
    if (taken) {
        keep_draws(stepper, &window, step);
        wander(stepper, step);
        taken = witness_holds(stepper, step);
    }
    if (taken) {
        bitset_assign(vec_last(&scenario->notes).open, stepper->draft.open);
    } else {
        stepper->attempt.kind = ATTEMPT_UNDECIDED;
        if (answer == ANSWER_UNSAT)
            stepper->attempt =
                attempt_blocked(stepper->simulator, scenario, window.start, stepper->stop);
        scenario_truncate(scenario, step);
    }
    window_close(&window);
    return taken;
}

static bool take_step(stepper_t *stepper) {
    size_t step = stepper->attempt.step = scenario_length(stepper->scenario);
    if (stop_due(stepper->stop)) {
        stepper->attempt.kind = ATTEMPT_UNDECIDED;
        return false;
    }
    if (carry_on(stepper, step))
        note_step(stepper, step, false);
    else if (!solve_step(stepper, step))
        return false;
    scenario_propagate(stepper->scenario, stepper->simulator->circuit);
    return true;
}

attempt_t simulator_advance(simulator_t *simulator, scenario_t *scenario, size_t count,
                            const directive_list_t *directives, const stop_t *stop) {
    stepper_t stepper = stepper_new(simulator, scenario, stop);
    for (bool taken = true; taken && count-- > 0;) {
        draft_new_step(&stepper.draft, scenario->witness);
        direct_all(&stepper.draft, scenario->witness, &scenario->rules);
        direct_all(&stepper.draft, scenario->witness, directives);
        taken = take_step(&stepper);
    }
    return stepper_finish(&stepper);
}

// Takes the old scenario's steps that the stepper's lacks, and the first of them with the
// directives.
static attempt_t retake(stepper_t stepper, const scenario_t *old,
                        const directive_list_t *directives) {
    for (bool taken = true; taken && scenario_length(stepper.scenario) < scenario_length(old);) {
        draft_old_step(&stepper.draft, old, scenario_length(stepper.scenario));
        direct_all(&stepper.draft, stepper.scenario->witness, directives);
        directives = NULL;
        taken = take_step(&stepper);
    }
    return stepper_finish(&stepper);
}

attempt_t simulator_retake(simulator_t *simulator, scenario_t *scenario, const scenario_t *other,
                           const stop_t *stop) {
    return retake(stepper_new(simulator, scenario, stop), other, NULL);
}

attempt_t simulator_edit(simulator_t *simulator, scenario_t *scenario, size_t step,
                         const directive_list_t *directives, const stop_t *stop) {
    scenario_t *old = scenario_clone(scenario);
    scenario_truncate(scenario, step);
    attempt_t attempt = retake(stepper_new(simulator, scenario, stop), old, directives);
    // Giving up is no reason to lose the later steps.
    if (attempt.kind == ATTEMPT_UNDECIDED ||
        (attempt.kind == ATTEMPT_BLOCKED && attempt.step == step)) {
        scenario_t edited = *scenario;
        *scenario = *old;
        *old = edited;
    }
    scenario_free(old);
    return attempt;
}
