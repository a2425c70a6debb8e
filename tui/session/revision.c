// Each reload, cut or lemma starts a new analysis, which goes on from the one before.
#include <string.h>

#include "tui/session/inner.h"
#include "tui/session/reader.h"

// An analysis of the model that goes on from the session's; its selected subject inherits `what`.
static analysis_t *successor(const session_t *session, const model_t *model, unsigned what) {
    analysis_t *analysis = analysis_new(model, session->options);
    analysis->explains = analysis->interactive = true;
    for (size_t i = 0; i < analysis->subjects.count; i++) {
        subject_t *subject = &analysis->subjects.items[i];
        const subject_t *earlier = analysis_find_subject(session->analysis, subject->written->name);
        if (earlier)
            subject_inherit(subject, model, earlier,
                            earlier == session->subject ? what : INHERIT_CUT | INHERIT_LEMMAS);
    }
    return analysis;
}

// Frees an analysis, and its model unless a later one has that too.
static void retire(analysis_t *analysis, const analysis_t *later) {
    model_t *model = analysis ? (model_t *)analysis->model : NULL;
    analysis_free(analysis);
    if (model && (!later || later->model != model))
        model_free(model);
}

static void switch_to(session_t *session, model_t *model, analysis_t *analysis) {
    unsigned changes = CHANGE_ALL | (model == session->model ? 0 : CHANGE_INDICES);
    analysis_t *oldest = session->previous;
    session->previous = session->analysis;
    if (session->previous)
        job_cancel(session->previous->job);
    session->model = model;
    session->analysis = analysis;
    session->news = 0;
    selection_carry(session);
    // In a script, a goal that stays unknown must leave time for the commands that ask about it.
    double deadline = session_deadline(session);
    analysis_start(analysis,
                   session->scripted && deadline > 0 ? (clock_seconds() + deadline) / 2 : deadline);
    session_notify(session, changes);
    retire(oldest, session->previous);
}

static subject_t *same_subject(const session_t *session, const analysis_t *analysis) {
    return analysis_find_subject(analysis, session->system->name);
}

void session_suppose(session_t *session, const bitset_t *cut, const word_list_t *lemmas) {
    analysis_t *analysis = successor(session, session->model, 0);
    subject_t *subject = same_subject(session, analysis);
    subject_cut(subject, cut);
    text_error_t error;
    for (size_t i = 0; i < lemmas->count; i++)
        subject_add_lemma(subject, session->model, lemmas->items[i], &error);
    switch_to(session, session->model, analysis);
}

bool session_offer_lemma(session_t *session, const char *text) {
    analysis_t *analysis = successor(session, session->model, INHERIT_CUT | INHERIT_LEMMAS);
    text_error_t error;
    if (!subject_add_lemma(same_subject(session, analysis), session->model, text, &error)) {
        analysis_free(analysis);
        return session_fail_text(session, &error);
    }
    switch_to(session, session->model, analysis);
    return true;
}

model_t *revision_read(const session_t *session) {
    if (session->text)
        return model_load_text(session->path, session->text, strlen(session->text),
                               &session->loading);
    return model_load(session->path, &session->loading);
}

bool revision_take(session_t *session, model_t *model) {
    if (session->broken) {
        model_free(session->broken);
        view_close(view_find(session, &errors_view));
    }
    session->broken = model_failed(model) ? model : NULL;
    if (!session->broken) {
        switch_to(session, model, successor(session, model, INHERIT_CUT | INHERIT_LEMMAS));
        return true;
    }
    view_show(session, &errors_view);
    session_refresh(session);
    return session_fail(session, "%s has errors%s", session->path,
                        session->model ? "; these are the last good results" : "");
}

bool session_reload(session_t *session) {
    if (!session->path)
        return session_fail(session, "no file is open");
    return revision_take(session, revision_read(session));
}

void revisions_free(session_t *session) {
    retire(session->previous, session->analysis);
    retire(session->analysis, NULL);
    if (session->broken)
        model_free(session->broken);
}
