#include "tui/features/why/failure.h"

#include "core/explain/breakage.h"
#include "core/system/slice.h"
#include "tui/features/cores/listing.h"
#include "tui/features/trace/open.h"

static failures_t *failures_of(session_t *session) {
    failures_t *failures = session_state(session, &why_feature);
    failures->session = session;
    return failures;
}

static size_t place_of(const failures_t *failures, const bitset_t *cut) {
    size_t place = 0;
    while (place < failures->known.count && !bitset_equal(failures->known.items[place].cut, cut))
        place++;
    return place;
}

const failure_t *failure_find(session_t *session, const bitset_t *cut) {
    const failures_t *failures = failures_of(session);
    size_t place = place_of(failures, cut);
    return place < failures->known.count ? &failures->known.items[place] : NULL;
}

static void send_trace(job_t *job, const trace_t *trace, bool shortest) {
    if (!trace)
        return;
    packet_t event = {0};
    packet_put(&event, shortest);
    packet_put_trace(&event, trace);
    job_send(job, &event);
}

static void work(job_t *job, void *context) {
    const failures_t *failures = context;
    const session_t *session = failures->session;
    const bitset_t *cut = failures->known.items[failures->sought].cut;
    term_t goal = session->system->goals.items[session->goal].term;
    prover_t prover = subject_prover(session->subject, session->options, job);
    trace_t *known = breakage_recall(session->system, prover.store, goal, cut);
    send_trace(job, known, known && known->length == 1);
    if (!known || known->length > 1) {
        trace_t *shortest = breakage_shortest(&prover, goal, cut, known);
        send_trace(job, shortest, true);
        trace_free(shortest);
    }
    trace_free(known);
    store_free(prover.store);
}

static void show(session_t *session, const failure_t *failure) {
    const goal_t *goal = &session->system->goals.items[session->goal];
    line_t title = {0};
    line_format(&title, STYLE_PLAIN, "%s with ", goal->name);
    line_add_names(&title, STYLE_PLAIN, session->system, failure->cut, "and", 3);
    line_add(&title, STYLE_PLAIN, failure->shortest ? " cut" : " cut (maybe not the shortest)");
    trace_open(session, (trace_opening_t){.title = line_text(&title),
                                          .system = session->system,
                                          .trace = failure->trace,
                                          .step = failure->trace->length - 1,
                                          .broken = goal->term});
    line_free(&title);
}

static void receive(void *context, packet_t *event) {
    failures_t *failures = context;
    failure_t *failure = &failures->known.items[failures->sought];
    trace_free(failure->trace);
    failure->shortest = packet_get(event);
    failure->trace = packet_get_trace(event);
    if (failures->opening && failure->shortest) {
        failures->opening = false;
        show(failures->session, failure);
    }
}

static void ended(void *context, job_end_t end, const char *reason) {
    failures_t *failures = context;
    failure_t *failure = &failures->known.items[failures->sought];
    failure->abandoned = !failure->shortest;
    if (failures->opening && failure->trace)
        show(failures->session, failure);
    else if (failures->opening || end == JOB_DIED)
        session_fail(failures->session, "no counterexample was found: %s",
                     end == JOB_FINISHED ? "the search gave up" : reason);
    failures->opening = false;
}

// Returns the record, for which a job is then at work unless it is settled.
static failure_t *seek(failures_t *failures, const bitset_t *cut) {
    static const job_class_t kind = {
        .title = "finding a counterexample", .run = work, .receive = receive, .ended = ended};
    size_t place = place_of(failures, cut);
    if (place == failures->known.count)
        vec_push(&failures->known, (failure_t){.cut = bitset_clone(cut)});
    failure_t *failure = &failures->known.items[place];
    if (!failure->shortest && !(failures->job && failures->sought == place)) {
        failures->sought = place;
        failure->abandoned = false;
        session_start_job(failures->session, &failures->job, &kind, failures);
    }
    return failure;
}

void failure_seek(session_t *session, const bitset_t *cut) {
    failures_t *failures = failures_of(session);
    const failure_t *failure = failure_find(session, cut);
    if (!failures->opening && !(failure && failure->abandoned))
        seek(failures, cut);
}

void failure_open(session_t *session, const bitset_t *cut) {
    failures_t *failures = failures_of(session);
    const failure_t *failure = seek(failures, cut);
    // Someone who has been shown that there is one should not wait for a shorter.
    failures->opening = !failure->trace;
    if (failure->trace)
        show(session, failure);
}

bool within_cone(session_t *session, uint32_t element) {
    failures_t *failures = failures_of(session);
    if (!failures->cone) {
        const system_t *system = session->system;
        slice_t slice = slice_of(system, NULL, &system->goals.items[session->goal].term, 1);
        failures->cone = bitset_clone(slice.elements);
        slice_free(&slice);
    }
    return bitset_has(failures->cone, element);
}

void failures_forget(session_t *session) {
    failures_t *failures = failures_of(session);
    job_cancel(failures->job);
    for (size_t i = 0; i < failures->known.count; i++) {
        free(failures->known.items[i].cut);
        trace_free(failures->known.items[i].trace);
    }
    vec_free(&failures->known);
    free(failures->cone);
    *failures = (failures_t){0};
}
