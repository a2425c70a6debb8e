// Commands without a screen.
#include "tui/feature.h"
#include "tui/session/keys.h"
#include "tui/shell/config.h"
#include "tui/text/script_text.h"

// News can start jobs, and those can bring news.
static void settle(void) {
    do {
        shell_wait(NULL, NULL);
        session_refresh(session_top());
        sessions_settle();
    } while (jobs_activity());
}

static void print_shown(session_t *session) {
    const view_class_t *kind = session->shown;
    view_t *view = kind ? view_find(session, kind) : NULL;
    if (view) {
        // Some views start the work that fills them when they are first built.
        view_update(view);
        settle();
    }
    if (view && session_top() == session && view_find(session, kind))
        view_print(view);
}

// Reports and forgets what has failed in any session.
static bool report_failures(const char *name, unsigned number) {
    bool any = false;
    for (session_t *session = session_top(); session; session = session->parent) {
        if (session->failed) {
            line_t line = {0};
            line_format(&line, STYLE_PLAIN, "%s:%u: error: %s", name, number,
                        line_text(&session->message));
            fflush(stdout);
            fprintf(stderr, "%s\n", line_text(&line));
            line_free(&line);
        }
        any |= session->failed;
        session->failed = false;
        session->shown = NULL;
    }
    return any;
}

static status_t verdicts_status(void) {
    const session_t *session = session_top();
    return session && session->analysis ? analysis_status(session->analysis) : STATUS_OK;
}

static status_t run_lines(const char *name, const char *text) {
    settle();
    bool failed = report_failures(name, 1);
    status_t status = verdicts_status();
    script_text_t lines = {.rest = text};
    for (char *line; session_top() && !shell_interrupted() && (line = script_text_next(&lines));) {
        command_run(session_top(), line);
        free(line);
        settle();
        if (session_top())
            print_shown(session_top());
        failed |= report_failures(name, lines.number);
        status = session_top() ? verdicts_status() : status;
    }
    return failed ? STATUS_ERROR : status_worst(status, shell_interrupted() ? STATUS_UNKNOWN : 0);
}

status_t script_run(const options_t *options, bool (*start)(session_t *session), const char *name,
                    const char *text) {
    page_t problems = {0};
    config_load(options, key_bind, &problems);
    shell_warn_page(&problems);
    status_t status = session_begin(options, true, start) ? run_lines(name, text) : STATUS_ERROR;
    if (session_top())
        session_close(session_root(session_top()));
    sessions_settle();
    keys_free();
    return status;
}
