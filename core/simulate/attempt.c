#include "core/simulate/attempt.h"

#include "core/smt/least.h"

// How far, and for how long, a forced value is followed back to the constraints that force it.
enum { ROOT_STEPS = 16 };
static const double ROOT_SECONDS = 2;

void attempt_free(attempt_t *attempt) {
    vec_free(&attempt->premises);
    free(attempt->elements);
    *attempt = (attempt_t){0};
}

static void keep_least(attempt_t *attempt, const window_t *window, const term_list_t *least) {
    map_t kept = {0};
    for (size_t i = 0; i < least->count; i++) {
        map_put(&kept, least->items[i]->id, true);
        if (least->items[i]->op == TERM_SWITCH)
            bitset_add(attempt->elements, (size_t)least->items[i]->payload);
    }
    for (size_t i = 0; i < window->premises.count; i++) {
        premise_t premise = window->premises.items[i];
        if (map_get(&kept, premise.formula->id))
            vec_push(&attempt->premises, premise);
        map_put(&kept, premise.formula->id, false);
    }
    map_free(&kept);
}

static attempt_t explain_from(simulator_t *simulator, scenario_t *scenario, size_t start,
                              const stop_t *stop) {
    const circuit_t *circuit = simulator->circuit;
    const system_t *system = circuit->system;
    bitset_t *elements = bitset_new(system->elements.count);
    bitset_fill(elements);
    if (circuit->cut)
        bitset_subtract(elements, circuit->cut);
    solver_t *solver = solver_new(
        simulator->smt, system,
        (solver_setup_t){.start = START_ANYWHERE, .cut = circuit->cut, .switched = elements});
    window_t window = {0};
    window_open(&window, simulator, scenario, start, solver);
    term_list_t least = {0};
    BITSET_EACH (element, elements)
        vec_push(&least, term_switch(system->terms, element));
    for (size_t i = window.premises.count; i-- > 0;)
        vec_push(&least, window.premises.items[i].formula);
    size_t whole = least.count;
    attempt_t attempt = {
        .kind = ATTEMPT_BLOCKED, .step = scenario_length(scenario) - 1, .start = start};
    attempt.minimal = solver_least(solver, &window.frame, &least, stop) == ANSWER_UNSAT;
    if (attempt.minimal || least.count < whole) {
        attempt.elements = bitset_new(system->elements.count);
        keep_least(&attempt, &window, &least);
    }
    vec_free(&least);
    window_close(&window);
    solver_free(solver);
    free(elements);
    return attempt;
}

attempt_t attempt_blocked(simulator_t *simulator, scenario_t *scenario, size_t start,
                          const stop_t *stop) {
    attempt_t near = explain_from(simulator, scenario, start, stop);
    long first = scenario->notes.count ? scenario->notes.items[0].step : (long)start;
    size_t root = first < 0 ? 0 : (size_t)first;
    if (!near.premises.count || near.premises.items[0].kind != PREMISE_STATE || root >= start ||
        root + ROOT_STEPS < near.step)
        return near;
    attempt_t far = explain_from(simulator, scenario, root, &STOP_AFTER(ROOT_SECONDS, stop));
    attempt_free(far.minimal ? &near : &far);
    return far.minimal ? far : near;
}
