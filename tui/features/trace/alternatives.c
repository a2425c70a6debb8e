// Other counterexamples than the one on show: a smoother one, and a different one.
#include "core/simulate/counterexample.h"
#include "tui/features/trace/run_packet.h"
#include "tui/features/trace/state.h"

// The smoothest run found by then is shown.
static const double SMOOTHING_SECONDS = 20;

// Takes the run, which may be null, and the message.
static void send_run(job_t *job, run_t *run, char *message) {
    packet_t event = {0};
    packet_put_text(&event, message);
    packet_put(&event, run != NULL);
    if (run)
        packet_put_run(&event, run);
    job_send(job, &event);
    run_free(run);
    free(message);
}

static void take_run(void *context, packet_t *event) {
    tracer_t *tracer = context;
    session_say(tracer->session, "%s", packet_get_text(event));
    if (!packet_get(event))
        return;
    run_t *old = tracer->run;
    tracer->run = packet_get_run(event, tracer->system, old);
    run_free(old);
    tracer->reasons.count = 0;
    tracer_go_to(tracer, (long)tracer->step);
    tracer_set_broken(tracer, tracer->broken, tracer->broken_step);
    vec_push(&tracer->seen, run_clone(tracer->run));
}

static void find_smooth(job_t *job, void *context) {
    tracer_t *tracer = context;
    size_t length = tracer->broken_step + 1, before = run_input_changes(tracer->run, length);
    stop_t stop = STOP_AFTER(SMOOTHING_SECONDS, job_stop(job));
    bool least;
    run_t *run =
        counterexample_smooth(job_smt(job), tracer->run, tracer->broken, length, &stop, &least);
    const char *claim = least ? "the fewest possible" : "there may be a run with fewer";
    send_run(job, run,
             run ? xformat("input changes: %zu, down from %zu; %s", run_input_changes(run, length),
                           before, claim)
                 : xformat("input changes: %zu, as before; %s", before, claim));
}

static void find_different(job_t *job, void *context) {
    static const char *const messages[] = {
        [DIFFERENT_UNKNOWN] = "the solver gave up on finding another counterexample",
        [DIFFERENT_NONE] = "there is no other counterexample of this length",
        [DIFFERENT_VALUES] = "every counterexample of this length fails in a way already shown; "
                             "this one has other values",
        [DIFFERENT_REASON] = "this counterexample fails in another way",
    };
    tracer_t *tracer = context;
    difference_t difference;
    run_t *run = counterexample_different(job_smt(job), tracer->seen.items, tracer->seen.count,
                                          tracer->broken, tracer->broken_step + 1, job_stop(job),
                                          &difference);
    send_run(job, run, xstrdup(messages[difference]));
}

static bool start(session_t *session, const job_class_t *kind) {
    tracer_t *tracer = tracer_of(session);
    if (!tracer->broken)
        return session_fail(session, "no counterexample is on show");
    if (!tracer->seen.count)
        vec_push(&tracer->seen, run_clone(tracer->run));
    view_show(session, &trace_view);
    session_start_job(session, &tracer->job, kind, tracer);
    return true;
}

bool trace_smooth(session_t *session, const char *argument) {
    static const job_class_t kind = {"smoothing", .run = find_smooth, .receive = take_run};
    (void)argument;
    return start(session, &kind);
}

bool trace_different(session_t *session, const char *argument) {
    static const job_class_t kind = {"looking for another counterexample", .run = find_different,
                                     .receive = take_run};
    (void)argument;
    return start(session, &kind);
}
