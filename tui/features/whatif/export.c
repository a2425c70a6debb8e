#include "tui/features/whatif/export.h"

#include <errno.h>
#include <string.h>

#include "core/explain/argument.h"
#include "core/explain/reprove.h"
#include "tui/features/cores/choice.h"
#include "tui/session/writing.h"

enum { PATIENCE_SECONDS = 10 };

// The lemmas go along as further properties: the proof may have borrowed one from the user or from
// another property, and any k-induction can check it with them.
static void send_text(job_t *job, system_t *reduced, goal_t goal, const lemma_list_t *lemmas) {
    reduced->goals.count = 0;
    vec_push(&reduced->goals, goal);
    for (size_t i = 0; i < lemmas->count; i++) {
        char *name = xformat("lemma%zu", i + 1);
        vec_push(&reduced->goals, (goal_t){.name = system_text(reduced, name),
                                           .kind = "property",
                                           .term = lemmas->items[i].term,
                                           .site = NONE});
        free(name);
    }
    char *text = lustre_export(reduced, NULL, NONE);
    packet_t event = {0};
    packet_put_text(&event, text);
    packet_put(&event, lemmas->count);
    job_send(job, &event);
    free(text);
}

static void work(job_t *job, void *context) {
    const export_t *export = context;
    const session_t *session = export->session;
    system_t *reduced = system_clone(session->system);
    system_cut(reduced, export->cut);
    prover_t whole = subject_prover(session->subject, session->options, job);
    prover_t prover = prover_for_copy(&whole, reduced);
    stop_t stop = STOP_AFTER(PATIENCE_SECONDS, whole.stop);
    prover.stop = &stop;
    goal_t goal = reduced->goals.items[session->goal];
    result_t result = reprove(&prover, goal.term, &session_outcome(session)->result);
    if (result.verdict == VERDICT_VALID)
        proof_make_least(&prover, goal.term, &result.proof);
    if (result.proof.lemmas.count)
        send_text(job, reduced, goal, &result.proof.lemmas);
    result_free(&result);
    store_free(prover.store);
    store_free(whole.store);
    system_free(reduced);
}

static void receive(void *context, packet_t *event) {
    export_t *export = context;
    free(export->text);
    export->text = xstrdup(packet_get_text(event));
    line_add(&export->about, STYLE_PLAIN, ", with ");
    line_add_count(&export->about, STYLE_PLAIN, packet_get(event), "lemma");
    line_add(&export->about, STYLE_PLAIN, ",");
}

void export_finish(export_t *export) {
    if (!export->path)
        return;
    job_cancel(export->job);
    if (!file_write(export->path, export->text, strlen(export->text)))
        session_fail(export->session, "cannot write %s: %s", export->path, strerror(errno));
    else if (strcmp(export->path, "-") != 0)
        session_say(export->session, "wrote %s to %s", line_text(&export->about), export->path);
    free(export->path);
    free(export->cut);
    free(export->text);
    line_free(&export->about);
    *export = (export_t){0};
}

static void ended(void *export, job_end_t end, const char *reason) {
    (void)end;
    (void)reason;
    export_finish(export);
}

bool export_start(export_t *export, session_t *session, const char *path, const bitset_t *core,
                  bitset_t *cut) {
    static const job_class_t kind = {
        .title = "exporting", .run = work, .receive = receive, .ended = ended};
    if (!command_may_write(session, path, DESTINATION_LUSTRE)) {
        free(cut);
        return false;
    }
    export_finish(export);
    *export = (export_t){.session = session,
                         .path = xstrdup(path),
                         .cut = cut,
                         .text = lustre_export(session->system, cut, session->goal)};
    line_add(&export->about, STYLE_PLAIN, "the model reduced to ");
    line_add_core(&export->about, STYLE_PLAIN, session, core);
    session_start_job(session, &export->job, &kind, export);
    return true;
}
