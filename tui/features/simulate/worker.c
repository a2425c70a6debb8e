// The simulator's process: it keeps the solvers alive, and answers one request after another.
//
// A request: its kind and serial, whether a patch follows, a number, and directives or variables.
// Each event starts with the same kind and serial.
#include "core/simulate/reach.h"
#include "core/simulate/simulator.h"
#include "tui/features/simulate/patch.h"
#include "tui/features/simulate/simulation.h"

// What is still open by then is shown as not known.
static const double SURVEY_SECONDS = 10;

typedef struct {
    job_t *job;
    tracer_t *tracer;
    request_kind_t kind;
    uint64_t serial;
    size_t number;
} errand_t;

static packet_t new_event(const errand_t *errand) {
    packet_t event = {0};
    packet_put(&event, errand->kind);
    packet_put(&event, errand->serial);
    return event;
}

static stop_t time_limit(const errand_t *errand, const stop_t *parent, double usual) {
    double seconds = option_number(errand->tracer->session->options, "timeout", usual);
    return seconds > 0 ? STOP_AFTER(seconds, parent) : (stop_t){.parent = parent};
}

static void send_outlook(void *context, uint32_t variable, const outlook_t *outlook) {
    packet_t event = new_event(context);
    packet_put(&event, variable);
    if (outlook)
        outlook_put(&event, outlook);
    job_send(((errand_t *)context)->job, &event);
}

static void survey(errand_t *errand, packet_t *request) {
    simulation_t *simulation = errand->tracer->simulation;
    index_list_t variables = {0};
    for (size_t count = packet_get(request); variables.count < count;)
        vec_push(&variables, (uint32_t)packet_get(request));
    stop_t stop = time_limit(errand, job_nudged(errand->job), SURVEY_SECONDS);
    if (errand->serial >= simulation->serial)
        outlook_survey(simulation->surveyor, simulation->mirror, errand->number, &variables,
                       (outlook_observer_t){send_outlook, errand}, &stop);
    send_outlook(errand, NONE, NULL);
    vec_free(&variables);
}

static void put_attempt(packet_t *event, const attempt_t *attempt) {
    packet_put(event, attempt->kind);
    packet_put(event, attempt->step);
    packet_put(event, attempt->minimal);
    packet_put_set(event, attempt->elements);
    packet_put(event, attempt->premises.count);
    for (size_t i = 0; i < attempt->premises.count; i++) {
        const premise_t *premise = &attempt->premises.items[i];
        packet_put(event, premise->kind);
        packet_put(event, (uint64_t)(premise->step + 1));
        packet_put(event, premise->variable);
        packet_put_value(event, premise->value);
        packet_put_text(event, premise->text);
    }
}

static void change(const errand_t *errand, const directive_list_t *directives) {
    tracer_t *tracer = errand->tracer;
    simulation_t *simulation = tracer->simulation;
    scenario_t *scenario = simulation->mirror, *old = scenario_clone(scenario);
    stop_t stop = time_limit(errand, job_stop(errand->job), 0);
    packet_t event = new_event(errand);
    if (errand->kind == REQUEST_REACH) {
        prover_t prover = {.smt = job_smt(errand->job),
                           .stop = &stop,
                           .jobs = (unsigned)option_number(tracer->session->options, "jobs", 0)};
        reach_t reach =
            scenario_reach(scenario, tracer->circuit, directives->items->condition, &prover);
        patch_put(&event, old, scenario);
        packet_put_text(&event, directives->items->condition.text);
        packet_put(&event, reach.kind);
        packet_put(&event, reach.steps);
        packet_put(&event, reach.minimal);
        packet_put_set(&event, reach.core);
        free(reach.core);
    } else {
        attempt_t attempt =
            errand->kind == REQUEST_RETAKE
                ? simulator_retake(simulation->simulator, scenario, simulation->original, &stop)
                : (errand->kind == REQUEST_EDIT ? simulator_edit : simulator_advance)(
                      simulation->simulator, scenario, errand->number, directives, &stop);
        patch_put(&event, old, scenario);
        put_attempt(&event, &attempt);
        attempt_free(&attempt);
    }
    job_send(errand->job, &event);
    scenario_free(old);
}

void simulation_serve(job_t *job, void *context, packet_t *request) {
    tracer_t *tracer = context;
    simulation_t *simulation = tracer->simulation;
    receiver_t receiver = {tracer->system, tracer_circuit(tracer)};
    if (!simulation->simulator) {
        simulation->simulator = simulator_new(job_smt(job), receiver.circuit);
        simulation->surveyor = simulator_new(job_smt(job), receiver.circuit);
    }
    uint64_t nudge;
    if (job_take_nudge(job, &nudge))
        simulation->serial = nudge;
    errand_t errand = {job, tracer, .kind = (request_kind_t)packet_get(request)};
    errand.serial = packet_get(request);
    if (packet_get(request))
        patch_apply(request, receiver, simulation->mirror);
    errand.number = packet_get(request);
    if (errand.kind == REQUEST_SURVEY) {
        survey(&errand, request);
        return;
    }
    directive_list_t directives = directives_get(request, receiver);
    change(&errand, &directives);
    vec_free(&directives);
}

void simulation_release(void *context) {
    simulation_t *simulation = ((tracer_t *)context)->simulation;
    simulator_free(simulation->simulator);
    simulator_free(simulation->surveyor);
    simulation->simulator = simulation->surveyor = NULL;
}
