#include "tui/features/trace/state.h"

#include <string.h>

#include "core/simulate/carry.h"
#include "tui/features/simulate/simulation.h"

tracer_t *tracer_of(session_t *session) {
    tracer_t *tracer = session_state(session, &trace_feature);
    if (!tracer->session)
        *tracer = (tracer_t){.session = session, .followed = NONE};
    return tracer;
}

run_t *tracer_run(const tracer_t *tracer) {
    return tracer->simulation ? tracer->simulation->scenario->witness : tracer->run;
}

circuit_t *tracer_circuit(tracer_t *tracer) {
    if (!tracer->circuit)
        tracer->circuit = circuit_new(tracer_run(tracer));
    return tracer->circuit;
}

bool tracer_applies(session_t *session) {
    run_t *run = tracer_run(tracer_of(session));
    return run && run_length(run);
}

bool tracer_needed(session_t *session) {
    return tracer_applies(session) ||
           session_fail(session, "no run is on show: select a falsified property, or use "
                                 ":simulate or :load-trace");
}

// ---- The tracer's own system

static void own_names(system_t *copy) {
    name_map_free(&copy->variable_names);
    name_map_free(&copy->element_names);
    copy->variable_names = copy->element_names = (name_map_t){0};
    for (uint32_t i = 0; i < copy->variables.count; i++) {
        const char **name = &copy->variables.items[i].name;
        *name = system_text(copy, *name);
        name_map_put(&copy->variable_names, *name, strlen(*name), i);
    }
    for (uint32_t i = 0; i < copy->elements.count; i++) {
        const char **name = &copy->elements.items[i].name;
        *name = system_text(copy, *name);
        name_map_put(&copy->element_names, *name, strlen(*name), i);
    }
    for (size_t i = 0; i < copy->goals.count; i++)
        copy->goals.items[i].name = system_text(copy, copy->goals.items[i].name);
}

// A saved run must say what is cut, so system_cut's work is undone and recorded in `cut`.
static void restore_cuts(system_t *copy, const system_t *written, bitset_t *cut) {
    for (size_t i = 0; i < written->variables.count; i++) {
        const variable_t *variable = &written->variables.items[i];
        if (variable->definition && !copy->variables.items[i].definition &&
            variable->element != NONE) {
            copy->variables.items[i] = *variable;
            bitset_add(cut, variable->element);
        }
    }
    for (size_t i = 0; i < written->constraints.count; i++) {
        const constraint_t *constraint = &written->constraints.items[i];
        if (constraint->term != copy->constraints.items[i].term && constraint->element != NONE) {
            copy->constraints.items[i] = *constraint;
            bitset_add(cut, constraint->element);
        }
    }
}

// The same run, on a system of the tracer's own.
static run_t *adopt(tracer_t *tracer, const run_t *run, system_t **copy) {
    const system_t *system = run_system(run);
    const model_t *model = tracer->session->model;
    trace_t *start = trace_clone(run_start(run));
    if (!start->cut)
        start->cut = bitset_new(system->elements.count);
    *copy = system_clone(system);
    for (size_t i = 0; i < model->systems.count; i++)
        if (strcmp(model->systems.items[i]->name, system->name) == 0)
            restore_cuts(*copy, model->systems.items[i], start->cut);
    own_names(*copy);
    run_t *adopted = run_moved(run, *copy, start);
    trace_free(start);
    return adopted;
}

static void forget_broken(tracer_t *tracer) {
    relevance_free(&tracer->relevance);
    tracer->broken = NULL;
}

void tracer_drop(tracer_t *tracer) {
    job_cancel(tracer->job);
    job_cancel(tracer->scan);
    if (tracer->simulation)
        simulation_park(tracer);
    forget_broken(tracer);
    run_list_free(&tracer->seen);
    circuit_free(tracer->circuit);
    machine_free(tracer->reader);
    run_free(tracer->run);
    system_free(tracer->system);
    free(tracer->title);
    vec_free(&tracer->watches);
    vec_free(&tracer->signals);
    vec_free(&tracer->reasons);
    vec_free(&tracer->placed);
    tracer->circuit = NULL;
    tracer->reader = NULL;
    tracer->run = NULL;
    tracer->system = NULL;
    tracer->title = NULL;
    tracer->followed = NONE;
    tracer->step = tracer->first_shown = 0;
}

void tracer_widen(tracer_t *tracer) {
    if (run_start(tracer_run(tracer))->width == tracer->system->variables.count)
        return;
    job_cancel(tracer->job);
    run_list_free(&tracer->seen);
    circuit_free(tracer->circuit);
    tracer->circuit = NULL;
    if (tracer->simulation) {
        simulation_widen(tracer);
        return;
    }
    run_t *narrow = tracer->run;
    tracer->run = run_widen(narrow, tracer->system);
    run_free(narrow);
}

term_t tracer_parse(tracer_t *tracer, const char *text) {
    text_error_t error;
    term_t term = lustre_parse_condition(tracer->session->model, tracer->system, text, &error);
    tracer_widen(tracer);
    if (!term)
        session_fail_text(tracer->session, &error);
    return term;
}

bool tracer_add_watch(tracer_t *tracer, const char *text, text_error_t *error) {
    signal_t watch = {.name = system_text(tracer->system, text)};
    watch.term =
        lustre_parse_term(tracer->session->model, tracer->system, text, &watch.enumeration, error);
    if (!watch.term)
        return false;
    // A plain name keeps its clock, and in a simulation its outlook.
    watch.variable = system_find_variable(tracer->system, text);
    vec_push(&tracer->watches, watch);
    return true;
}

void tracer_parse_watches(tracer_t *tracer) {
    text_error_t error;
    for (size_t i = 0; i < tracer->watched.count; i++)
        tracer_add_watch(tracer, tracer->watched.items[i], &error);
    tracer_widen(tracer);
}

void tracer_show(tracer_t *tracer, const char *title, run_t *run) {
    system_t *system;
    run_t *adopted = adopt(tracer, run, &system);
    char *own_title = xstrdup(title);
    run_free(run);
    tracer_drop(tracer);
    view_close(view_find(tracer->session, &causes_view));
    view_close(view_find(tracer->session, &simulator_view));
    tracer->system = system;
    tracer->run = adopted;
    tracer->title = own_title;
    tracer_parse_watches(tracer);
    signals_list(tracer);
    if (view_find(tracer->session, &trace_view))
        return;
    // A counterexample arrives in its own time, and must not cover what the user is reading.
    const view_t *in_use = session_view(tracer->session);
    view_show(tracer->session, &trace_view);
    if (in_use && in_use->kind->pane == trace_view.pane)
        view_show(tracer->session, in_use->kind);
}

void tracer_set_broken(tracer_t *tracer, term_t broken, size_t step) {
    forget_broken(tracer);
    tracer->broken = broken;
    tracer->broken_step = step;
    if (broken)
        tracer->relevance = relevance_of(tracer_circuit(tracer), tracer_run(tracer), broken, step);
    signals_list(tracer);
}

view_t *tracer_reveal(tracer_t *tracer) {
    view_t *view = view_find(tracer->session, &trace_view);
    return view_visible(view) ? view : view_show(tracer->session, &trace_view);
}

bool tracer_fits_source(const tracer_t *tracer) {
    const system_t *shown = tracer->session->system;
    return shown && strcmp(tracer->system->name, shown->name) == 0;
}

void tracer_point_at(tracer_t *tracer, span_t span, uint32_t call) {
    if (span.end > span.start && tracer_fits_source(tracer))
        source_reveal(tracer->session, span, call);
}

void tracer_go_to(tracer_t *tracer, long step) {
    long last = (long)run_length(tracer_run(tracer)) - 1;
    step = step > last ? last : step;
    tracer->step = step < 0 ? 0 : (size_t)step;
}

bool tracer_follow_goal(tracer_t *tracer) {
    session_t *session = tracer->session;
    const outcome_t *outcome = session_outcome(session);
    if (!outcome || !outcome->result.trace)
        return false;
    const trace_t *trace = outcome->result.trace;
    const goal_t *goal = &session->system->goals.items[session->goal];
    char *title = xformat("%s %s", goal->witness ? "Run to" : "Counterexample to", goal->name);
    tracer_show(tracer, title, run_from_trace(session->system, trace));
    free(title);
    tracer_set_broken(tracer, goal->term, trace->length - 1);
    tracer->step = trace->length - 1;
    tracer->followed = session->goal;
    return true;
}

void trace_open(session_t *session, trace_opening_t opening) {
    tracer_t *tracer = tracer_of(session);
    tracer_show(tracer, opening.title, run_from_trace(opening.system, opening.trace));
    size_t length = opening.trace->length;
    if (length && opening.broken)
        tracer_set_broken(tracer, opening.broken, length - 1);
    tracer_go_to(tracer, (long)(opening.step < length ? opening.step : length));
    view_select(view_focus(session, &trace_view), 0);
    if (opening.simulate)
        simulation_begin(tracer, length ? tracer->step + 1 : 0);
}

void tracer_carry_over(tracer_t *tracer) {
    size_t step = tracer->step;
    tracer_show(tracer, tracer->title, run_carry(tracer->run, tracer->session->system));
    tracer->step = step;
}
