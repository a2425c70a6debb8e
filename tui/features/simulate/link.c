// The session's side of the simulator's worker: requests, and what comes back. See worker.c.
#include <string.h>

#include "core/simulate/reach.h"
#include "core/simulate/simulator.h"
#include "tui/features/simulate/patch.h"
#include "tui/features/simulate/simulation.h"
#include "tui/text/number.h"

enum { USUAL_ROWS = 12 };

// ---- Obstacles

static void list_elements(tracer_t *tracer, bitset_t *elements) {
    simulation_t *simulation = tracer->simulation;
    simulation->lit = elements;
    for (uint32_t i = 0; elements && i < tracer->system->elements.count; i++) {
        const element_t *element = &tracer->system->elements.items[i];
        if (!bitset_has(elements, i))
            continue;
        line_t *line = page_add(&simulation->obstacle, i);
        line_format(line, STYLE_CONFLICT, "  %s", element->name);
        line_format(line, STYLE_DIM, "  %s, line %u",
                    element->kind == ELEMENT_EQUATION    ? "equation"
                    : element->kind == ELEMENT_ASSERTION ? "assertion"
                                                         : "contract",
                    source_line(&tracer->session->model->sources.items[element->span.file],
                                element->span.start));
    }
    uint32_t first = elements ? bitset_next(elements, 0) : NONE;
    if (first != NONE)
        tracer_point_at(tracer, tracer->system->elements.items[first].span,
                        tracer->system->elements.items[first].call);
    view_show(tracer->session, &simulator_view);
}

static void list_premise(tracer_t *tracer, packet_t *event) {
    premise_kind_t kind = (premise_kind_t)packet_get(event);
    long step = (long)packet_get(event) - 1;
    uint32_t index = (uint32_t)packet_get(event);
    value_t value = packet_get_value(event);
    const char *text = packet_get_text(event);
    line_t *line = page_add(&tracer->simulation->obstacle, NONE);
    if (kind == PREMISE_CONDITION) {
        line_format(line, STYLE_CONFLICT, "  %s", text);
    } else {
        const variable_t *variable = &tracer->system->variables.items[index];
        char *shown = number_exact(&variable->type, value);
        line_format(line, STYLE_CONFLICT, "  %s = %s", variable->name, shown);
        free(shown);
    }
    static const char *const words[] = {
        [PREMISE_STATE] = "forced", [PREMISE_FIXED] = "fixed", [PREMISE_CONDITION] = "asked"};
    line_format(line, STYLE_DIM, "  %s at step %ld", words[kind], step);
}

// `remedy` is for the steps that were lost, if any.
static void take_attempt(tracer_t *tracer, packet_t *event, const char *remedy) {
    attempt_kind_t kind = (attempt_kind_t)packet_get(event);
    size_t step = packet_get(event);
    bool minimal = packet_get(event);
    bitset_t *elements = packet_get_set(event);
    if (kind == ATTEMPT_UNDECIDED)
        session_fail(tracer->session, "the solver could not decide step %zu", step);
    if (kind != ATTEMPT_BLOCKED)
        return;
    session_fail(tracer->session, "step %zu cannot be taken%s", step, remedy);
    page_format(&tracer->simulation->obstacle, STYLE_STRONG, "Step %zu cannot be taken. %s", step,
                !elements ? "Time ran out before the reason was found."
                : minimal ? "These cannot all hold, and any fewer can:"
                          : "These cannot all hold:");
    for (size_t left = packet_get(event); left > 0; left--)
        list_premise(tracer, event);
    list_elements(tracer, elements);
}

static void take_reach(tracer_t *tracer, packet_t *event) {
    const char *text = packet_get_text(event);
    reach_kind_t kind = (reach_kind_t)packet_get(event);
    size_t steps = packet_get(event);
    bool minimal = packet_get(event);
    bitset_t *core = packet_get_set(event);
    if (kind == REACH_FOUND)
        session_say(tracer->session, "reached %s in %zu step%s, the fewest", text, steps,
                    steps == 1 ? "" : "s");
    if (kind == REACH_UNKNOWN)
        session_fail(tracer->session, "unknown whether %s can be reached; not within %zu steps",
                     text, steps);
    if (kind != REACH_NEVER)
        return;
    session_say(tracer->session, "proved: no continuation reaches %s", text);
    page_format(&tracer->simulation->obstacle, STYLE_STRONG, "No continuation reaches %s. %s", text,
                !core                 ? "Time ran out before a core was found."
                : !bitset_count(core) ? "That takes no equation or assertion."
                : minimal             ? "A minimal core:"
                                      : "A core:");
    list_elements(tracer, core);
}

// ---- Events

static void take_outlook(tracer_t *tracer, packet_t *event, uint64_t serial) {
    simulation_t *simulation = tracer->simulation;
    uint32_t variable = (uint32_t)packet_get(event);
    if (variable == NONE && serial == simulation->serial)
        simulation->surveying = false;
    if (variable == NONE || serial < simulation->survey || simulation->pending)
        return;
    outlook_t outlook = simulation->outlooks[variable] = outlook_get(event);
    // What is forced by the steps so far stays so, and spares later questions a long window.
    note_t *note = scenario_note(simulation->scenario, (long)simulation->surveyed);
    if (outlook.complete && outlook.count == 1 && note && note->loose &&
        simulation->surveyed + 1 == scenario_length(simulation->scenario))
        bitset_remove(note->loose, variable);
}

static void take_change(tracer_t *tracer, packet_t *event, request_kind_t kind) {
    simulation_t *simulation = tracer->simulation;
    size_t length = scenario_length(simulation->scenario);
    simulation->pending--;
    simulation_clear_obstacle(simulation);
    if (patch_apply(event, (receiver_t){tracer->system, tracer_circuit(tracer)},
                    simulation->mirror)) {
        simulation_replace(tracer, scenario_clone(simulation->mirror));
        if (kind == REQUEST_RETAKE)
            scenario_free(vec_pop(&simulation->undo).scenario);
        if (kind != REQUEST_EDIT)
            tracer_go_to(tracer,
                         kind == REQUEST_RETAKE ? (long)simulation->original_step : INT32_MAX);
    }
    if (kind == REQUEST_REACH)
        take_reach(tracer, event);
    else
        take_attempt(tracer, event,
                     kind == REQUEST_RETAKE
                         ? " in the edited model; it is back if you mend that first"
                     : scenario_length(simulation->scenario) < length
                         ? "; the run now ends before it, and :sim-undo returns"
                         : "");
    simulation_survey(tracer);
}

static void receive(void *context, packet_t *event) {
    request_kind_t kind = (request_kind_t)packet_get(event);
    uint64_t serial = packet_get(event);
    if (kind == REQUEST_SURVEY)
        take_outlook(context, event, serial);
    else
        take_change(context, event, kind);
}

void simulation_lose_worker(tracer_t *tracer) {
    simulation_t *simulation = tracer->simulation;
    job_cancel(simulation->worker);
    scenario_free(simulation->mirror);
    simulation->mirror = NULL;
    simulation->pending = 0;
    simulation->surveying = false;
}

static void ended(void *context, job_end_t end, const char *reason) {
    tracer_t *tracer = context;
    if (end == JOB_DIED || (end == JOB_INTERRUPTED && tracer->simulation->pending))
        session_fail(tracer->session, "%s (the simulation is as it was)", reason);
    simulation_lose_worker(tracer);
}

// ---- Requests

// Starts the worker if need be, and brings its scenario up to date.
static packet_t new_request(tracer_t *tracer, request_kind_t kind, size_t number) {
    static const job_class_t worker = {"simulating", .serve = simulation_serve,
                                       .release = simulation_release, .receive = receive,
                                       .ended = ended};
    simulation_t *simulation = tracer->simulation;
    simulation->serial++;
    if (!simulation->worker) {
        simulation_lose_worker(tracer);
        simulation->mirror = scenario_clone(simulation->scenario);
        session_start_job(tracer->session, &simulation->worker, &worker, tracer);
    }
    if (simulation->worker)
        job_nudge(simulation->worker, simulation->serial);
    packet_t request = {0};
    packet_put(&request, kind);
    packet_put(&request, simulation->serial);
    bool patched = !simulation->pending && simulation->mirror;
    packet_put(&request, patched);
    if (patched) {
        patch_put(&request, simulation->mirror, simulation->scenario);
        scenario_free(simulation->mirror);
        simulation->mirror = scenario_clone(simulation->scenario);
    }
    packet_put(&request, number);
    return request;
}

static bool send_request(simulation_t *simulation, packet_t *request) {
    if (simulation->worker)
        job_request(simulation->worker, request);
    else
        packet_free(request);
    return simulation->worker;
}

void simulation_request(tracer_t *tracer, request_kind_t kind, size_t number,
                        const directive_list_t *directives) {
    simulation_t *simulation = tracer->simulation;
    packet_t request = new_request(tracer, kind, number);
    directives_put(&request, tracer->system, directives);
    simulation->pending += send_request(simulation, &request);
    simulation->surveying = false;
    bitset_clear(simulation->asked);
}

// The variables in sight whose outlook is not settled.
static index_list_t wanted_variables(tracer_t *tracer, view_t *view) {
    simulation_t *simulation = tracer->simulation;
    view_update(view);
    size_t height = view->height ? view->height : USUAL_ROWS, cursor = view_position(view);
    size_t first = cursor < view->top             ? cursor
                   : cursor >= view->top + height ? cursor + 1 - height
                                                  : view->top;
    if (tracer->session->scripted) {
        bool whole = tracer->session->shown == &trace_view;
        first = whole ? 0 : cursor;
        height = whole ? view_length(view) : 1;
    }
    index_list_t wanted = {0};
    for (size_t at = first; at < first + height && at < view_length(view); at++) {
        uint32_t variable = tracer->signals.items[view_row_at(view, at)].variable;
        if (scenario_is_loose(simulation->scenario, (long)tracer->step, variable) &&
            !outlook_settled(&simulation->outlooks[variable],
                             &tracer->system->variables.items[variable].type))
            vec_push(&wanted, variable);
    }
    return wanted;
}

void simulation_survey(tracer_t *tracer) {
    simulation_t *simulation = tracer->simulation;
    view_t *view = view_find(tracer->session, &trace_view);
    if (!simulation || simulation->pending || !view_visible(view) ||
        !tracer_applies(tracer->session))
        return;
    // Nobody sees the views of a script until it prints them.
    const view_class_t *printed = tracer->session->shown;
    if (tracer->session->scripted && printed != &trace_view && printed != &simulator_view)
        return;
    if (simulation->surveyed != tracer->step) {
        memset(simulation->outlooks, 0, simulation->asked->size * sizeof *simulation->outlooks);
        bitset_clear(simulation->asked);
        simulation->surveyed = tracer->step;
        simulation->survey = simulation->serial + 1;
    }
    session_refresh(tracer->session);
    index_list_t wanted = wanted_variables(tracer, view);
    bool fresh = false;
    for (size_t i = 0; i < wanted.count; i++)
        fresh |= !bitset_has(simulation->asked, wanted.items[i]);
    if (fresh) {
        packet_t request = new_request(tracer, REQUEST_SURVEY, tracer->step);
        bitset_clear(simulation->asked);
        packet_put(&request, wanted.count);
        for (size_t i = 0; i < wanted.count; i++) {
            bitset_add(simulation->asked, wanted.items[i]);
            packet_put(&request, wanted.items[i]);
        }
        simulation->surveying = send_request(simulation, &request);
    }
    vec_free(&wanted);
}
