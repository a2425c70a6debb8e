// Opens a trace file in a session. A long one takes a while to run, so that is a job.
#include "tui/features/trace/run_packet.h"
#include "tui/features/trace/state.h"
#include "tui/features/trace/trace_file.h"

// What the user should hear of, or null; and where to look.
static char *remark_on(const trace_file_t *file, uint32_t *step) {
    if (!file->differing)
        return file->warnings.count ? xstrdup(file->warnings.items[0]) : NULL;
    const mismatch_t *first = file->mismatches.items;
    *step = first->step;
    return xformat("%zu of the expected values differ, first %s at step %u", file->differing,
                   run_system(file->run)->variables.items[first->variable].name, first->step);
}

static void run_file(job_t *job, void *context) {
    const tracer_t *tracer = context;
    const model_t *model = tracer->session->model;
    const loading_t *loading = &tracer->loading;
    trace_file_t file = trace_file_run(loading->path, loading->text, loading->length, model,
                                       tracer->session->subject->written);
    packet_t event = {0};
    packet_put_text(&event, file.error);
    if (file.run) {
        uint32_t node = 0, step = 0;
        while (model->systems.items[node] != run_system(file.run))
            node++;
        char *remark = remark_on(&file, &step);
        packet_put_text(&event, remark);
        packet_put(&event, step);
        packet_put(&event, node);
        packet_put_run(&event, file.run);
        free(remark);
    }
    job_send(job, &event);
    trace_file_free(&file);
}

// The property that the run breaks first, or null.
static const goal_t *first_failure(const run_t *run, uint32_t *step) {
    const system_t *system = run_system(run);
    const goal_t *failed = NULL;
    *step = NONE;
    for (uint32_t i = 0; i < system->goals.count; i++)
        if (run_failing_step(run, i) < *step && !system->goals.items[i].witness) {
            failed = &system->goals.items[i];
            *step = run_failing_step(run, i);
        }
    return failed;
}

static void take_file(void *context, packet_t *event) {
    tracer_t *tracer = context;
    session_t *session = tracer->session;
    const char *error = packet_get_text(event);
    if (error) {
        session_fail(session, "%s", error);
        return;
    }
    const char *remark = packet_get_text(event);
    uint32_t step = (uint32_t)packet_get(event), failing;
    const system_t *system = session->model->systems.items[packet_get(event)];
    tracer_show(tracer, tracer->loading.path, packet_get_run(event, system, NULL));
    const goal_t *failed = first_failure(tracer->run, &failing);
    if (failed)
        tracer_set_broken(tracer, failed->term, failing);
    tracer->step = failed && !remark ? failing : step;
    if (remark)
        session_say(session, "%s", remark);
    else if (failed)
        session_say(session, "%s fails at step %u", failed->name, failing);
    view_select(view_focus(session, &trace_view), 0);
}

bool trace_load(session_t *session, const char *path) {
    static const job_class_t kind = {"running the trace", .run = run_file, .receive = take_file};
    loading_t *loading = &tracer_of(session)->loading;
    char *error;
    loading->text = trace_file_text(path, &loading->length, &error);
    if (error) {
        session_fail(session, "%s", error);
        free(error);
        return false;
    }
    free(loading->path);
    loading->path = xstrdup(path);
    session_start_job(session, &loading->job, &kind, tracer_of(session));
    free(loading->text);
    loading->text = NULL;
    return true;
}
