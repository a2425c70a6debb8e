#include "tui/features/simulate/simulation.h"

#include <string.h>

enum { UNDO_LIMIT = 200 };

void simulation_clear_obstacle(simulation_t *simulation) {
    page_free(&simulation->obstacle);
    free(simulation->lit);
    simulation->obstacle = (page_t){0};
    simulation->lit = NULL;
}

// Nothing that was worked out for the scenario before holds any longer.
static void start_afresh(tracer_t *tracer) {
    simulation_t *simulation = tracer->simulation;
    size_t width = tracer->system->variables.count;
    free(simulation->outlooks);
    free(simulation->asked);
    simulation->outlooks = xcalloc(width + 1, sizeof *simulation->outlooks);
    simulation->asked = bitset_new(width);
    simulation->surveyed = SIZE_MAX;
    simulation->survey = simulation->serial + 1;
    job_cancel(tracer->job);
    tracer->reasons.count = 0;
    view_close(view_find(tracer->session, &causes_view));
    tracer_go_to(tracer, (long)tracer->step);
    signals_list(tracer);
}

void simulation_show(tracer_t *tracer) {
    free(tracer->title);
    tracer->title = xstrdup("Simulation");
    start_afresh(tracer);
    view_show(tracer->session, &simulator_view);
    view_focus(tracer->session, &trace_view);
}

static void take_over(tracer_t *tracer, simulation_t *simulation) {
    tracer->simulation = simulation;
    run_free(tracer->run);
    tracer->run = NULL;
    tracer->followed = NONE;
    tracer_set_broken(tracer, NULL, 0);
    simulation_show(tracer);
}

void simulation_retake(tracer_t *tracer, scenario_t *original, size_t step) {
    simulation_t *simulation = xcalloc(1, sizeof *simulation);
    *simulation =
        (simulation_t){scenario_clone(original), .original = original, .original_step = step};
    scenario_truncate(simulation->scenario, 0);
    take_over(tracer, simulation);
    simulation_request(tracer, REQUEST_RETAKE, 0, NULL);
}

void simulation_begin(tracer_t *tracer, size_t length) {
    uint32_t broken = run_broken_step(tracer->run, NULL);
    length = broken < length ? broken : length;
    simulation_t *simulation = xcalloc(1, sizeof *simulation);
    simulation->scenario = scenario_new(tracer_circuit(tracer), tracer->run, length);
    // The steps that are left behind are one undo away.
    size_t whole = broken < run_length(tracer->run) ? broken : run_length(tracer->run);
    if (length < whole)
        vec_push(&simulation->undo,
                 (moment_t){scenario_new(tracer->circuit, tracer->run, whole), tracer->step});
    take_over(tracer, simulation);
}

static void history_free(history_t *history) {
    while (history->count)
        scenario_free(vec_pop(history).scenario);
    vec_free(history);
}

void simulation_free(simulation_t *simulation) {
    if (!simulation)
        return;
    simulation_clear_obstacle(simulation);
    scenario_free(simulation->scenario);
    scenario_free(simulation->original);
    vec_free(&simulation->senseless);
    history_free(&simulation->undo);
    history_free(&simulation->redo);
    free(simulation->outlooks);
    free(simulation->asked);
    free(simulation);
}

// Each scenario is widened when its turn comes.
static void fit_system(tracer_t *tracer) {
    scenario_t *scenario = tracer->simulation->scenario;
    if (run_start(scenario->witness)->width != tracer->system->variables.count)
        scenario_widen(scenario, tracer_circuit(tracer));
}

void simulation_widen(tracer_t *tracer) {
    simulation_lose_worker(tracer);
    fit_system(tracer);
    start_afresh(tracer);
}

void simulation_replace(tracer_t *tracer, scenario_t *scenario) {
    simulation_t *simulation = tracer->simulation;
    history_t *undo = &simulation->undo;
    if (undo->count == UNDO_LIMIT) {
        scenario_free(undo->items[0].scenario);
        memmove(undo->items, undo->items + 1, --undo->count * sizeof *undo->items);
    }
    vec_push(undo, (moment_t){simulation->scenario, tracer->step});
    history_free(&simulation->redo);
    simulation->scenario = scenario;
    simulation_clear_obstacle(simulation);
    start_afresh(tracer);
}

void simulation_travel(tracer_t *tracer, history_t *from, history_t *to) {
    simulation_t *simulation = tracer->simulation;
    moment_t moment = vec_pop(from);
    vec_push(to, (moment_t){simulation->scenario, tracer->step});
    simulation->scenario = moment.scenario;
    tracer->step = moment.step;
    fit_system(tracer);
    simulation_clear_obstacle(simulation);
    start_afresh(tracer);
}
