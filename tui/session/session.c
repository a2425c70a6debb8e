#include "tui/session/session.h"

#include <stdarg.h>
#include <string.h>

#include "tui/feature.h"
#include "tui/session/inner.h"
#include "tui/session/reader.h"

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
    // A script prints what is said at once, and must not lose an error to it.
    if (session->scripted && !failed) {
        page_t page = {0};
        line_vformat(page_add(&page, NONE), STYLE_PLAIN, format, list);
        shell_print_page(&page);
    } else {
        // The arguments may point into the old message.
        line_t message = {0};
        line_vformat(&message, failed ? STYLE_ERROR : STYLE_PLAIN, format, list);
        line_free(&session->message);
        session->message = message;
        session->failed = failed;
    }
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

double session_deadline(const session_t *session) {
    double seconds = option_number(session->options, "timeout", 0);
    if (session->scripted || seconds == 0)
        return options_deadline(session->options);
    return clock_seconds() + seconds;
}

void session_start_job(session_t *session, job_t **slot, const job_class_t *kind, void *context) {
    job_start(slot, kind, context,
              kind->serve && !session->scripted ? 0 : session_deadline(session));
    job_set_owner(*slot, session);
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
    revisions_free(session);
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
    model_t *model = revision_read(session);
    // On the screen, warnings are in the errors view and would only litter the terminal.
    bool quiet = !session->scripted && !model_failed(model) && !option_given(options, "property");
    if (quiet || shell_diagnose(options, model))
        return revision_take(session, model);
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
