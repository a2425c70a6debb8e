// Going to a signal's change, or to a breakpoint. An expression must be computed at every step on
// the way, so that is a job.
#include "tui/features/trace/state.h"

static bool is_sought(tracer_t *tracer, long step) {
    value_t value = signal_value(tracer, &tracer->sought, step);
    return tracer->direction ? value != signal_value(tracer, &tracer->sought, step - 1) : value;
}

static void scan(job_t *job, void *context) {
    tracer_t *tracer = context;
    long length = (long)run_length(tracer_run(tracer)), stride = tracer->direction < 0 ? -1 : 1;
    uint32_t found = NONE;
    for (long step = (long)tracer->step + stride; found == NONE && step > 0 && step < length;
         step += stride) {
        if (stop_due(job_stop(job)))
            return;
        found = is_sought(tracer, step) ? (uint32_t)step : NONE;
    }
    packet_t event = {0};
    packet_put(&event, found);
    job_send(job, &event);
}

static bool arrive(tracer_t *tracer, uint32_t step) {
    const char *name = tracer->sought.name;
    if (step == NONE && tracer->direction)
        return session_fail(tracer->session, "%s does not change %s step %zu", name,
                            tracer->direction > 0 ? "after" : "before", tracer->step);
    if (step == NONE) {
        session_say(tracer->session, "%s is true at no later step of this run", name);
        return true;
    }
    if (!tracer->direction)
        session_say(tracer->session, "%s is true at step %u", name, step);
    tracer_go_to(tracer, step);
    tracer_reveal(tracer);
    return true;
}

static void take_step(void *context, packet_t *event) {
    arrive(context, (uint32_t)packet_get(event));
}

static bool seek(tracer_t *tracer, signal_t signal, int direction) {
    static const job_class_t kind = {"scanning the run", .run = scan, .receive = take_step};
    job_cancel(tracer->scan);
    tracer->sought = signal;
    tracer->direction = direction;
    if (signal.variable != NONE)
        return arrive(
            tracer, run_next_change(tracer_run(tracer), signal.variable, tracer->step, direction));
    session_start_job(tracer->session, &tracer->scan, &kind, tracer);
    return true;
}

bool trace_find_change(session_t *session, const char *name, int direction) {
    tracer_t *tracer = tracer_of(session);
    const signal_t *signal = tracer_needed(session) ? signal_named(tracer, name) : NULL;
    return signal && seek(tracer, *signal, direction);
}

bool trace_until(session_t *session, const char *condition) {
    tracer_t *tracer = tracer_of(session);
    if (!tracer_needed(session))
        return false;
    if (!*condition && !tracer->breakpoint) {
        session_prompt(session, "until ");
        return !session->scripted ||
               session_fail(session, "until needs a condition the first time");
    }
    const char *text = system_text(tracer->system, *condition ? condition : tracer->breakpoint);
    term_t term = tracer_parse(tracer, text);
    if (!term)
        return false;
    free(tracer->breakpoint);
    tracer->breakpoint = xstrdup(text);
    return seek(tracer, (signal_t){text, term, .variable = NONE}, 0);
}
