#include "core/simulate/window.h"

#include "core/smt/least.h"

// A solver keeps an atom for each value that it was ever asked about, and slows down with them.
enum { LANE_CHECKS = 400 };

simulator_t *simulator_new(smt_t *smt, circuit_t *circuit) {
    simulator_t *simulator = xcalloc(1, sizeof *simulator);
    simulator->smt = smt;
    simulator->circuit = circuit;
    term_list_t roots = {0};
    for (size_t i = 0; i < circuit->gates.count; i++)
        vec_push(&roots, circuit->gates.items[i].term);
    slice_t slice = slice_of(circuit->system, circuit->cut, roots.items, roots.count);
    simulator->urn = urn_new(circuit->system, circuit->cut, &slice);
    slice_free(&slice);
    vec_free(&roots);
    return simulator;
}

void simulator_free(simulator_t *simulator) {
    if (!simulator)
        return;
    for (size_t i = 0; i < COUNT(simulator->lanes); i++)
        solver_free(simulator->lanes[i].solver);
    urn_free(&simulator->urn);
    free(simulator);
}

static solver_t *lane_for(simulator_t *simulator, size_t length) {
    size_t index = 0;
    while ((size_t)1 << index < length)
        index++;
    if (!simulator->lanes[index].solver || ++simulator->lanes[index].uses > LANE_CHECKS) {
        solver_free(simulator->lanes[index].solver);
        simulator->lanes[index].uses = 0;
        simulator->lanes[index].solver =
            solver_new(simulator->smt, simulator->circuit->system,
                       (solver_setup_t){.start = START_ANYWHERE, .cut = simulator->circuit->cut});
    }
    return simulator->lanes[index].solver;
}

term_t window_at(const window_t *window, const scenario_t *scenario, term_t term, size_t step) {
    return term_at(run_system(scenario->witness)->terms, term, (int)(step - window->start));
}

static void add_state(window_t *window, const circuit_t *circuit, scenario_t *scenario,
                      bool exact) {
    const system_t *system = circuit->system;
    long step = (long)window->start - 1;
    const value_t *row = run_row(scenario->witness, step);
    const note_t *note = scenario_note(scenario, step);
    BITSET_EACH (variable, circuit->state) {
        term_t is = term_is(system->terms, system_pre_var(system, variable), row[variable]);
        if (!note || !bitset_has(note->loose, variable))
            vec_push(&window->premises,
                     (premise_t){PREMISE_STATE, step, variable, row[variable], NULL, is});
        else if (!exact)
            vec_push(&window->guesses, is);
    }
}

static void add_step(window_t *window, const scenario_t *scenario, size_t step) {
    const system_t *system = run_system(scenario->witness);
    const index_list_t *given = run_given(scenario->witness);
    const note_t *note = scenario_note(scenario, (long)step);
    for (size_t i = 0; i < given->count; i++) {
        uint32_t variable = given->items[i];
        if (note && bitset_has(note->open, variable))
            continue;
        value_t value = run_given_at(scenario->witness, step)[i];
        term_t is = term_is(system->terms, system_var(system, variable), value);
        vec_push(&window->premises, (premise_t){PREMISE_FIXED, (long)step, variable, value, NULL,
                                                window_at(window, scenario, is, step)});
    }
    for (size_t i = 0; note && i < note->conditions.count; i++) {
        condition_t condition = note->conditions.items[i];
        vec_push(&window->premises,
                 (premise_t){PREMISE_CONDITION, (long)step, NONE, 0, condition.text,
                             window_at(window, scenario, condition.term, step)});
    }
}

void window_open(window_t *window, simulator_t *simulator, scenario_t *scenario, size_t start,
                 solver_t *solver) {
    terms_t *terms = simulator->circuit->system->terms;
    size_t length = scenario_length(scenario) - start;
    window_close(window);
    window->solver = solver ? solver : lane_for(simulator, length);
    window->start = start;
    vec_push(&window->frame, solver_reach(window->solver, (unsigned)length - 1));
    vec_push(&window->frame, term_is(terms, term_init(terms), start == 0));
    scenario_point_formulas(scenario, &window->frame);
    add_state(window, simulator->circuit, scenario, start == 0);
    for (size_t step = start; step < start + length; step++)
        add_step(window, scenario, step);
}

void window_close(window_t *window) {
    vec_free(&window->frame);
    vec_free(&window->premises);
    vec_free(&window->guesses);
}

answer_t window_check(window_t *window, const term_list_t *extra, const stop_t *stop) {
    term_list_t all = {0};
    term_list_append(&all, &window->frame);
    for (size_t i = 0; i < window->premises.count; i++)
        vec_push(&all, window->premises.items[i].formula);
    term_list_append(&all, &window->guesses);
    answer_t answer = solver_check_both(window->solver, &all, extra, stop);
    vec_free(&all);
    return answer;
}

static bool needs_guess(window_t *window) {
    for (size_t i = 0; i < window->guesses.count; i++)
        if (solver_needed(window->solver, window->guesses.items[i]))
            return true;
    return false;
}

answer_t window_ask(window_t *window, simulator_t *simulator, scenario_t *scenario, term_t question,
                    size_t step, size_t reach, const stop_t *stop) {
    const circuit_t *circuit = simulator->circuit;
    size_t furthest = step - scenario_independent_from(scenario, circuit, step);
    // A window's solver is free to choose points that earlier steps have read, so it must hold
    // them.
    for (size_t back = circuit->applications.count ? furthest : 0;; back = 2 * back + 1) {
        window_open(window, simulator, scenario, step - (back < furthest ? back : furthest), NULL);
        term_t asked = window_at(window, scenario, question, step);
        answer_t answer = window_check(window, &(term_list_t){&asked, 1, 1}, stop);
        if (answer != ANSWER_UNSAT || !needs_guess(window))
            return answer;
        window->guesses.count = 0;
        answer = window_check(window, &(term_list_t){&asked, 1, 1}, stop);
        if (answer != ANSWER_SAT)
            return answer;
        if (back >= reach || back >= furthest)
            return ANSWER_UNKNOWN;
    }
}

bool window_adopt(window_t *window, scenario_t *scenario) {
    trace_t *found = solver_trace(window->solver, scenario_length(scenario) - window->start);
    if (!found)
        return false;
    run_t *run = scenario_rebased(scenario, window->start, found);
    trace_free(found);
    bool keeps = run_broken_step(run, NULL) == NONE;
    run_free(keeps ? scenario->witness : run);
    if (keeps)
        scenario->witness = run;
    return keeps;
}
