#include "tui/session/session.h"

#include <stdarg.h>
#include <string.h>

#include "tui/feature.h"
#include "tui/session/reader.h"

enum { CHANGE_ALL = CHANGE_SYSTEM | CHANGE_RESULTS | CHANGE_GOAL | CHANGE_ELEMENT };

static session_t *top;

session_t *session_top(void) {
    return top;
}

session_t *session_root(session_t *session) {
    while (session->parent)
        session = session->parent;
    return session;
}

// ---- The user

__attribute__((format(printf, 3, 0))) static void set_message(session_t *session, bool failed,
                                                              const char *format, va_list list) {
    char *text;
    if (vasprintf(&text, format, list) < 0)
        abort();
    // A script prints what is said at once, and must not lose an error to it.
    if (session->scripted && !failed) {
        page_t page = {0};
        page_format(&page, STYLE_PLAIN, "%s", text);
        shell_print_page(&page);
    } else {
        line_clear(&session->message);
        line_add(&session->message, failed ? STYLE_ERROR : STYLE_PLAIN, text);
        session->failed = failed;
    }
    free(text);
}

void session_say(session_t *session, const char *format, ...) {
    va_list list;
    va_start(list, format);
    set_message(session, false, format, list);
    va_end(list);
}

bool session_fail(session_t *session, const char *format, ...) {
    va_list list;
    va_start(list, format);
    set_message(session, true, format, list);
    va_end(list);
    return false;
}

bool session_fail_text(session_t *session, const text_error_t *error) {
    return session_fail(session, "column %u: %s", error->start + 1, error->message);
}

void session_complain(session_t *session, page_t *problems) {
    if (problems->count)
        session_fail(session, "%s%s", line_text(&problems->items[0].line),
                     problems->count > 1 ? " (:errors lists more)" : "");
    page_free(&session->problems);
    session->problems = *problems;
    *problems = (page_t){0};
}

void session_prompt(session_t *session, const char *text) {
    free(session->prompt);
    session->prompt = xstrdup(text);
}

// ---- Features

void *session_state(session_t *session, const feature_t *feature) {
    size_t index = 0;
    while (features[index] != feature)
        index++;
    if (!session->states[index])
        session->states[index] = xcalloc(1, feature->state_size);
    return session->states[index];
}

void session_refresh(session_t *session) {
    for (; session; session = session->parent)
        for (size_t i = 0; i < session->views.count; i++)
            session->views.items[i]->stale = true;
}

void session_notify(session_t *session, unsigned changes) {
    session->notifying++;
    session_refresh(session);
    reader_changed(session, changes);
    EACH_FEATURE (feature)
        if (feature->changed)
            feature->changed(session, changes);
    session_refresh(session);
    session->notifying--;
}

static double deadline_of(const session_t *session) {
    double seconds = option_number(session->options, "timeout", 0);
    if (session->scripted || seconds == 0)
        return options_deadline(session->options);
    return clock_seconds() + seconds;
}

void session_start_job(session_t *session, job_t **slot, const job_class_t *kind, void *context) {
    job_start(slot, kind, context, kind->serve && !session->scripted ? 0 : deadline_of(session));
    job_set_owner(*slot, session);
}

// ---- The selection

vintage_t session_vintage(const session_t *session) {
    return (vintage_t){session->edition, session->news, session->goal, session->call};
}

const outcome_t *session_outcome(const session_t *session) {
    return session->goal == NONE ? NULL : &session->subject->outcomes.items[session->goal];
}

static void adopt_subject(session_t *session, subject_t *subject, uint32_t goal) {
    jobs_cancel(session);
    session->subject = subject;
    session->system = subject->system;
    session->goal = goal;
    session->edition++;
}

static void prefer_selection(session_t *session) {
    analysis_prefer(session->analysis,
                    (uint32_t)(session->subject - session->analysis->subjects.items),
                    session->goal);
}

void session_select_goal(session_t *session, uint32_t subject, uint32_t goal) {
    subject_t *wanted = &session->analysis->subjects.items[subject];
    unsigned changes = CHANGE_GOAL;
    if (wanted != session->subject) {
        adopt_subject(session, wanted, goal);
        session->element = session->call = NONE;
        changes = CHANGE_ALL | CHANGE_INDICES;
    } else if (goal == session->goal) {
        return;
    }
    session->goal = goal;
    prefer_selection(session);
    session_notify(session, changes);
}

static void select_place(session_t *session, uint32_t element, uint32_t call) {
    if (element == session->element && call == session->call)
        return;
    session->element = element;
    session->call = call;
    session_notify(session, CHANGE_ELEMENT);
}

void session_select_element(session_t *session, uint32_t element) {
    select_place(session, element,
                 element == NONE ? session->call : session->system->elements.items[element].call);
}

void session_point_at(session_t *session, uint32_t element) {
    select_place(session, element, session->call);
}

void session_select_call(session_t *session, uint32_t call) {
    uint32_t shown = session->call;
    session->call = call;
    uint32_t element = reader_element(session);
    session->call = shown;
    select_place(session, element, call);
}

uint32_t session_element_named(session_t *session, const char *name) {
    if (!*name) {
        if (session->element == NONE)
            session_fail(session, "move the cursor to an equation first, or name one");
        return session->element;
    }
    uint32_t element = system_find_element(session->system, name);
    if (element == NONE && session->call != NONE) {
        char *whole = xformat("%s%s", session->system->calls.items[session->call].prefix, name);
        element = system_find_element(session->system, whole);
        free(whole);
    }
    if (element == NONE)
        session_fail(session, "there is no element '%s'", name);
    return element;
}

// ---- Starting the analysis

static uint32_t first_wanted(const subject_t *subject) {
    for (uint32_t goal = 0; goal < subject->outcomes.count; goal++)
        if (subject->outcomes.items[goal].wanted)
            return goal;
    return NONE;
}

static uint32_t find_call(const system_t *system, const char *prefix) {
    for (uint32_t call = 0; call < system->calls.count; call++)
        if (strcmp(system->calls.items[call].prefix, prefix) == 0)
            return call;
    return NONE;
}

// Selects in the new analysis what has the names of the old selection.
static void carry_selection(session_t *session) {
    const system_t *old = session->system;
    const analysis_t *analysis = session->analysis;
    subject_t *subject = old ? analysis_find_subject(analysis, old->name) : NULL;
    if (!subject) {
        subject = analysis->subjects.items;
        for (size_t i = analysis->subjects.count; i-- > 0;)
            if (first_wanted(&analysis->subjects.items[i]) != NONE)
                subject = &analysis->subjects.items[i];
        session->goal = session->element = session->call = NONE;
    }
    const system_t *system = subject->system;
    uint32_t goal = session->goal;
    if (old && goal != NONE)
        goal = system_find_goal(system, old->goals.items[goal].name);
    if (old && session->element != NONE)
        session->element = system_find_element(system, old->elements.items[session->element].name);
    if (old && session->call != NONE)
        session->call = find_call(system, old->calls.items[session->call].prefix);
    adopt_subject(session, subject, goal == NONE ? first_wanted(subject) : goal);
}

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
    carry_selection(session);
    prefer_selection(session);
    // In a script, a goal that stays unknown must leave time for the commands that ask about it.
    double deadline = deadline_of(session);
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

static model_t *read_model(const session_t *session) {
    if (session->text)
        return model_load_text(session->path, session->text, strlen(session->text),
                               &session->loading);
    return model_load(session->path, &session->loading);
}

static bool take_model(session_t *session, model_t *model) {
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
    return take_model(session, read_model(session));
}

// ---- Sessions over sessions

static session_t *session_new(const options_t *options, bool scripted) {
    size_t count = 0;
    while (features[count])
        count++;
    session_t *session = xcalloc(1, sizeof *session);
    *session = (session_t){options, top, scripted, .goal = NONE, .element = NONE, .call = NONE};
    session->loading = options_for_loading(options);
    session->states = xcalloc(count, sizeof *session->states);
    return top = session;
}

static void name_session(session_t *session, opening_t opening) {
    const char *title = opening.title ? opening.title : opening.path;
    session->path = opening.path ? xstrdup(opening.path) : NULL;
    session->title = title ? xstrdup(title) : NULL;
    session->text = opening.text ? xstrdup(opening.text) : NULL;
    if (opening.loading)
        session->loading = *opening.loading;
}

session_t *session_open(session_t *parent, opening_t opening) {
    session_t *session = session_new(parent->options, parent->scripted);
    name_session(session, opening);
    if (opening.path)
        session_reload(session);
    return session;
}

void session_close(session_t *session) {
    for (session_t *over = top; over && !session->closing; over = over->parent)
        over->closing = true;
}

static void session_free(session_t *session) {
    jobs_cancel(session);
    while (session->views.count)
        view_close(vec_last(&session->views));
    EACH_FEATURE (feature)
        if (feature->close)
            feature->close(session);
    for (size_t i = 0; features[i]; i++)
        free(session->states[i]);
    free(session->states);
    reader_free(session);
    retire(session->previous, session->analysis);
    retire(session->analysis, NULL);
    if (session->broken)
        model_free(session->broken);
    vec_free(&session->views);
    line_free(&session->message);
    page_free(&session->problems);
    pattern_free(session->search);
    free(session->path);
    free(session->title);
    free(session->text);
    free(session->prompt);
    free(session);
}

// A session that is closed takes with it those that were over it at the time, and no later ones.
static void drop_closed(void) {
    for (session_t **link = &top; *link;) {
        session_t *session = *link;
        if (!session->closing) {
            link = &session->parent;
            continue;
        }
        *link = session->parent;
        session_free(session);
        session_refresh(top);
    }
}

static void tell_news(session_t *session) {
    const analysis_t *analysis = session->analysis;
    if (!analysis || session->news == analysis->news)
        return;
    session->news = analysis->news;
    if (analysis->died)
        session_fail(session, "%s; what was settled stays, and :reload starts again",
                     analysis->trouble);
    session_notify(session, CHANGE_RESULTS);
}

void sessions_settle(void) {
    drop_closed();
    for (session_t *session = top; session; session = session->parent)
        tell_news(session);
    drop_closed();
}

static bool open_operand(session_t *session) {
    const options_t *options = session->options;
    EACH_FEATURE (feature)
        if (feature->start && feature->start(session))
            return true;
    if (options->files.count != 1) {
        shell_fail("name one Lustre file; see 'gloss --help'");
        return false;
    }
    name_session(session, (opening_t){.path = options->files.items[0]});
    model_t *model = read_model(session);
    // On the screen, warnings are in the errors view and would only litter the terminal.
    bool quiet = !session->scripted && !model_failed(model) && !option_given(options, "property");
    if (quiet || shell_diagnose(options, model))
        return take_model(session, model);
    model_free(model);
    return false;
}

session_t *session_begin(const options_t *options, bool scripted, bool (*start)(session_t *)) {
    session_t *session = session_new(options, scripted);
    if ((start ? start : open_operand)(session) && !session->closing)
        return session;
    if (session->failed)
        shell_fail("%s", line_text(&session->message));
    session_close(session);
    drop_closed();
    return NULL;
}
