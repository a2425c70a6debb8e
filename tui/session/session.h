// A session: one model, what is known of it, the user's selection and the open views. It knows
// no terminal, so the screen and `gloss script` run the same commands on it.
#ifndef TUI_SESSION_SESSION_H
#define TUI_SESSION_SESSION_H

#include "tui/analysis/analysis.h"
#include "tui/session/command.h"
#include "tui/session/view.h"

// What feature_t.changed is told.
enum {
    // `system` is another, after opening, a reload, a cut, or selecting a goal of another main
    // node. The session's jobs are cancelled. Drop or remake all that points into the old system,
    // which lives until the hook returns. All flags below come with it.
    CHANGE_SYSTEM = 1,
    CHANGE_RESULTS = 2, // more is known of some goal
    CHANGE_GOAL = 4,
    CHANGE_ELEMENT = 8, // or the call
    // With CHANGE_SYSTEM: `subject->written` is another too, so indices hold no longer.
    CHANGE_INDICES = 16,
};

// Features read these fields, and change them through the functions below.
struct session {
    const options_t *options;
    session_t *parent; // that it was opened from, or null
    bool scripted;     // there is no screen

    // All null until a model has loaded, as in a session that only shows a menu.
    model_t *model;
    analysis_t *analysis;
    subject_t *subject;     // the main node of the selected goal
    const system_t *system; // the subject's, so with the user's cuts
    analysis_t *previous;   // before the last reload or cut, or null
    model_t *broken;        // the latest save, if it has errors: what is shown is then stale

    // The selection; each may be NONE.
    uint32_t goal;
    uint32_t element;
    uint32_t call; // whose equations the source shows; NONE for all calls of a node together

    // For the frame.
    char *path, *title, *text; // `text` is null where the model comes from the file
    load_options_t loading;
    VEC(view_t *) views; // the most recently shown last
    pane_t focus;
    bool zoomed, closing;
    int side_width; // cells more or fewer than usual
    line_t message;
    bool failed;               // the message is an error
    const view_class_t *shown; // by the command that is running
    unsigned notifying;        // depth of session_notify
    page_t problems;           // of the config and the theme
    char *prompt;              // what a command wants the prompt opened with
    pattern_t *search;
    uint64_t news, edition; // of the analysis as last told, and how many systems there have been
    void **states;          // by feature
    struct reader *reader;  // the source panes' own
};

// ---- The user

__attribute__((format(printf, 2, 3))) void session_say(session_t *session, const char *format, ...);
// Shows an error, and returns false.
__attribute__((format(printf, 2, 3))) bool session_fail(session_t *session, const char *format,
                                                        ...);
// The same for an expression that the user typed, with the column.
bool session_fail_text(session_t *session, const text_error_t *error);
// Opens the prompt with this text in it, once the command has returned.
void session_prompt(session_t *session, const char *text);

// ---- The selection

vintage_t session_vintage(const session_t *session);
// Of the selected goal, or null.
const outcome_t *session_outcome(const session_t *session);
void session_select_goal(session_t *session, uint32_t subject, uint32_t goal);
// Selects the element, which may be NONE, and its call. The source pane moves to it.
void session_select_element(session_t *session, uint32_t element);
// The same, but the call that is shown stays.
void session_point_at(session_t *session, uint32_t element);
void session_select_call(session_t *session, uint32_t call);
// For commands that take "[ELEMENT]": the one named, or for "" the selected one. Where there is
// none, it fails with a message and returns NONE.
uint32_t session_element_named(session_t *session, const char *name);
// The view with the focus; null only where none is open.
view_t *session_view(const session_t *session);
// What `close` closes: that view, or from the source and the properties the latest that the user
// opened. Null for the session itself.
view_t *session_view_to_close(const session_t *session);

// ---- What if. Each restarts the analysis from what it had learnt; a reload keeps their effect.

// Replaces the subject's cut elements and its offered lemmas. One that no longer reads is left out.
void session_suppose(session_t *session, const bitset_t *cut, const word_list_t *lemmas);
// Adds a goal that serves as a lemma once it is proved. Fails on a bad expression.
bool session_offer_lemma(session_t *session, const char *text);
// Reads the model again. If it has errors they are shown, and the old results stay.
bool session_reload(session_t *session);

// ---- Features

typedef struct feature feature_t;

// The feature's own zeroed block of feature_t.state_size bytes in this session. It never moves.
void *session_state(session_t *session, const feature_t *feature);
// job_start for a session: the job gets --timeout from now (unless it serves requests), is
// cancelled at CHANGE_SYSTEM and when the session closes, and has views rebuilt after its events.
// If it has no `ended` hook, its death is reported to the user.
void session_start_job(session_t *session, job_t **slot, const job_class_t *kind, void *context);
// Has the views rebuilt. Needed only outside commands, hooks and job events.
void session_refresh(session_t *session);

// ---- Sessions over sessions

typedef struct {
    const char *path;              // the file, or the name of the text
    const char *text;              // null to read the file
    const char *title;             // null for the path
    const load_options_t *loading; // null for the command line's; must outlive the session
} opening_t;

// Opens a model in a new session on top of all others; `q` comes back. The session is there, and
// shows the errors, even if the model has some. With a null path it has no model.
session_t *session_open(session_t *parent, opening_t opening);
// Closes it and those above it, once the running command has returned.
void session_close(session_t *session);
session_t *session_root(session_t *session);
// The one that the user sees, or null when all are closed.
session_t *session_top(void);

// ---- For the frame

// The first session, on the command line's files; null, with the reason on standard error, if they
// cannot be opened. `start`, if not null, sets it up in place of that.
session_t *session_begin(const options_t *options, bool scripted, bool (*start)(session_t *));
// Shows the first of some problems, keeps them for the errors view, and frees the page.
void session_complain(session_t *session, page_t *problems);
// Tells the features of new results, and frees the sessions that were closed.
void sessions_settle(void);
void session_notify(session_t *session, unsigned changes);

// ---- For subcommands

// Runs the screen. `start` is as for session_begin.
status_t screen_run(const options_t *options, bool (*start)(session_t *session));
// Runs lines of commands as `gloss script` does. `name` is for messages.
status_t script_run(const options_t *options, bool (*start)(session_t *session), const char *name,
                    const char *text);

#endif
