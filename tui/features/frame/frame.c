// The commands of every view: moving, searching, panes and housekeeping.
#include <string.h>

#include "tui/feature.h"
#include "tui/features/frame/help.h"
#include "tui/screen/screen.h"
#include "tui/session/keys.h"
#include "tui/session/reader.h"
#include "tui/text/theme.h"

enum { SIDEWAYS_CELLS = 8, RESIZE_CELLS = 4 };

// ---- Moving

static bool move_by(session_t *session, long rows) {
    view_t *view = session_view(session);
    if (!view)
        return true;
    // A row that is taller than its pane scrolls by before the cursor leaves it.
    size_t distance = (size_t)labs(rows), position = view_position(view);
    size_t within = rows > 0 ? view->hidden_parts : view->skipped;
    if (within) {
        within = distance < within ? distance : within;
        view->skipped += rows > 0 ? within : -within;
    } else {
        view_move_to(view, rows > 0              ? position + distance
                           : position > distance ? position - distance
                                                 : 0);
    }
    view->hidden_parts = 0;
    return true;
}

static long page_of(const session_t *session) {
    const view_t *view = session_view(session);
    long rows = view ? (long)view->height - (long)view->heading.count - 1 : 1;
    return rows > 1 ? rows : 1;
}

static bool turn_page(session_t *session, long rows) {
    view_t *view = session_view(session);
    if (view)
        view->top = (long)view->top + rows < 0 ? 0 : view->top + (size_t)rows;
    return move_by(session, rows);
}

static bool move_to(session_t *session, size_t position) {
    if (session_view(session))
        view_move_to(session_view(session), position);
    return true;
}

static bool move_sideways(session_t *session, int direction) {
    view_t *view = session_view(session);
    if (!view || (view->kind->sideways && view->kind->sideways(view, direction)) ||
        !view_length(view))
        return true;
    line_t line = {0};
    size_t widest = 0;
    for (size_t i = view->top; i < view_length(view) && i < view->top + view->height; i++) {
        view_line(view, view_row_at(view, i), &line);
        widest = line_width(&line) > widest ? line_width(&line) : widest;
    }
    line_free(&line);
    if (direction < 0)
        view->left -= view->left < SIDEWAYS_CELLS ? view->left : SIDEWAYS_CELLS;
    else if (!view->wraps && view->left + view->width < widest)
        view->left += SIDEWAYS_CELLS;
    return true;
}

static bool move_focus(session_t *session, int direction) {
    const view_t *focused = session_view(session);
    int pane = focused ? (int)focused->kind->pane : 0;
    do
        pane = (pane + direction + PANE_BANNER) % PANE_BANNER;
    while (focused && !view_visible(view_on_top(session, (pane_t)pane)));
    session->focus = (pane_t)pane;
    return true;
}

static bool resize_side(session_t *session, int cells) {
    const view_t *narrowed = view_on_top(session, cells > 0 ? PANE_MAIN : PANE_SIDE);
    if (narrowed && narrowed->width > 4 * RESIZE_CELLS)
        session->side_width += cells;
    return true;
}

SIMPLE_COMMAND(run_down, move_by(session, 1))
SIMPLE_COMMAND(run_up, move_by(session, -1))
SIMPLE_COMMAND(run_page_down, turn_page(session, page_of(session)))
SIMPLE_COMMAND(run_page_up, turn_page(session, -page_of(session)))
SIMPLE_COMMAND(run_half_down, turn_page(session, (page_of(session) + 1) / 2))
SIMPLE_COMMAND(run_half_up, turn_page(session, -(page_of(session) + 1) / 2))
SIMPLE_COMMAND(run_top, move_to(session, 0))
SIMPLE_COMMAND(run_bottom, move_to(session, SIZE_MAX))
SIMPLE_COMMAND(run_left, move_sideways(session, -1))
SIMPLE_COMMAND(run_right, move_sideways(session, 1))
SIMPLE_COMMAND(run_next_pane, move_focus(session, 1))
SIMPLE_COMMAND(run_previous_pane, move_focus(session, -1))
SIMPLE_COMMAND(run_widen, resize_side(session, -RESIZE_CELLS))
SIMPLE_COMMAND(run_narrow, resize_side(session, RESIZE_CELLS))

static bool run_enter(session_t *session, const char *argument) {
    (void)argument;
    view_t *view = session_view(session);
    if (view && view->kind->enter && view_length(view))
        view->kind->enter(view, view_row_at(view, view_position(view)));
    return !session->failed;
}

// ---- Search and filter

static pattern_t *read_pattern(session_t *session, const char *text) {
    char *error = NULL;
    pattern_t *pattern = pattern_new(text, &error);
    if (!pattern)
        session_fail(session, "%s", error);
    free(error);
    return pattern;
}

static bool refuse_pattern(session_t *session, const pattern_t *pattern) {
    return session_fail(session,
                        pattern_gave_up(pattern) ? "the pattern '%s' is too costly to match"
                                                 : "nothing matches '%s'",
                        pattern_text(pattern));
}

static bool search(session_t *session, bool backward) {
    if (!session->search)
        return session_fail(session, "there has been no search yet");
    view_t *view = session_view(session);
    return (view && view_search(view, session->search, backward)) ||
           refuse_pattern(session, session->search);
}

static bool run_search(session_t *session, const char *argument) {
    pattern_t *pattern = read_pattern(session, argument);
    if (!pattern)
        return false;
    pattern_free(session->search);
    session->search = pattern;
    return search(session, false);
}

SIMPLE_COMMAND(run_search_next, search(session, false))
SIMPLE_COMMAND(run_search_previous, search(session, true))

static bool run_filter(session_t *session, const char *argument) {
    view_t *view = session_view(session);
    pattern_t *pattern = view ? read_pattern(session, argument) : NULL;
    if (!pattern)
        return false;
    view_set_filter(view, pattern);
    view_update(view);
    if (view_length(view) && !pattern_gave_up(pattern))
        return move_to(session, view_position(view));
    refuse_pattern(session, pattern);
    view_set_filter(view, NULL);
    return false;
}

// ---- Panes

static bool run_close(session_t *session, const char *argument) {
    (void)argument;
    view_t *view = session_view_to_close(session);
    if (view)
        view_close(view);
    else
        session_close(session);
    return true;
}

static bool run_cancel(session_t *session, const char *argument) {
    (void)argument;
    view_t *view = session_view(session);
    if (session->search) {
        pattern_free(session->search);
        session->search = NULL;
    } else if (view && view->filter) {
        view_set_filter(view, NULL);
    } else if (session->zoomed) {
        session->zoomed = false;
    } else {
        view_close(session_view_to_close(session));
    }
    return true;
}

static bool run_zoom(session_t *session, const char *argument) {
    (void)argument;
    session->zoomed = !session->zoomed;
    return true;
}

static bool run_wrap(session_t *session, const char *argument) {
    (void)argument;
    view_t *view = session_view(session);
    if (view) {
        view->wraps = !view->wraps;
        view->left = 0;
    }
    return true;
}

// A view is opened by its own command, which knows what it should show.
static view_t *open_view_named(session_t *session, const char *name) {
    const view_class_t *kind = view_class_find(name);
    view_t *view = !*name ? session_view(session) : kind ? view_find(session, kind) : NULL;
    if (!view)
        session_fail(session, kind ? "the view '%s' is not open" : "there is no view '%s'", name);
    return view;
}

static bool run_view(session_t *session, const char *argument) {
    const view_t *view = open_view_named(session, argument);
    if (view)
        view_focus(session, view->kind);
    session->shown = NULL;
    return view != NULL;
}

static bool run_print(session_t *session, const char *argument) {
    if (!session->scripted)
        return session_fail(session, "print is for 'gloss script'");
    const view_t *view = open_view_named(session, argument);
    session->shown = view ? view->kind : NULL;
    return view != NULL;
}

static bool run_errors(session_t *session, const char *argument) {
    (void)argument;
    return view_focus(session, &errors_view);
}

// ---- Housekeeping

static bool run_quit(session_t *session, const char *argument) {
    (void)argument;
    session_close(session_root(session));
    return true;
}

static bool run_prompt(session_t *session, const char *argument) {
    session_prompt(session, argument);
    return true;
}

static bool run_stop(session_t *session, const char *argument) {
    // Seconds: enough to send what has been learnt, and too few to notice.
    static const double GRACE = 0.03;
    (void)argument;
    session_say(session, jobs_activity() ? "Stopped. What was settled stays; :reload goes on."
                                         : "Nothing is running. :quit leaves gloss.");
    jobs_interrupt(GRACE);
    return true;
}

static bool on_screen(session_t *session, void (*act)(void)) {
    if (!session->scripted)
        act();
    return true;
}

SIMPLE_COMMAND(run_suspend, on_screen(session, screen_suspend))
SIMPLE_COMMAND(run_repaint, on_screen(session, screen_repaint))

static bool run_theme(session_t *session, const char *argument) {
    page_t problems = {0};
    bool clean = theme_use(argument, &problems) && !problems.count;
    session_complain(session, &problems);
    return clean;
}

static bool run_bind(session_t *session, const char *argument) {
    size_t length = strcspn(argument, " ");
    char *key = xformat("%.*s", (int)length, argument);
    char *problem = key_bind(NULL, key, argument + length + strspn(argument + length, " "));
    bool bound = !problem || session_fail(session, "%s", problem);
    free(problem);
    free(key);
    return bound;
}

static bool run_key(session_t *session, const char *argument) {
    static bool pressing;
    if (pressing)
        return session_fail(session, "a key that is pressed this way cannot press others");
    char *keys = xstrdup(argument), *rest;
    bool done = pressing = true;
    for (char *key = strtok_r(keys, " ", &rest); key && done; key = strtok_r(NULL, " ", &rest))
        done = key_is_valid(key) ? key_press(session_top(), key)
                                 : session_fail(session, "there is no key '%s'", key);
    pressing = false;
    free(keys);
    return done;
}

static bool run_echo(session_t *session, const char *argument) {
    session_say(session, "%s", argument);
    return true;
}

static bool run_open(session_t *session, const char *argument) {
    return session_open(session, (opening_t){.path = argument})->model != NULL;
}

#define ANYWHERE .modelless = true

static const command_t commands[] = {
    {"help", "[COMMAND]", "? F1", "List the keys and commands", help_run, ANYWHERE},
    {"down", NULL, "j Down", "Move down a row", run_down, ANYWHERE},
    {"up", NULL, "k Up", "Move up a row", run_up, ANYWHERE},
    {"left", NULL, "h Left", "Go to the name on the left, or scroll left", run_left, ANYWHERE},
    {"right", NULL, "l Right", "Go to the name on the right, or scroll right", run_right, ANYWHERE},
    {"page-down", NULL, "PgDn C-f", "Move down a page", run_page_down, ANYWHERE},
    {"page-up", NULL, "PgUp C-b", "Move up a page", run_page_up, ANYWHERE},
    {"half-page-down", NULL, "C-d", "Move down half a page", run_half_down, ANYWHERE},
    {"half-page-up", NULL, "C-u", "Move up half a page", run_half_up, ANYWHERE},
    {"top", NULL, "g Home", "Go to the first row", run_top, ANYWHERE},
    {"bottom", NULL, "G End", "Go to the last row", run_bottom, ANYWHERE},
    {"enter", NULL, "Enter", "Open what is under the cursor", run_enter, ANYWHERE},
    {"next-pane", NULL, "Tab", "Move the focus to the next pane", run_next_pane, .hint = "pane",
     ANYWHERE},
    {"previous-pane", NULL, "S-Tab", "Move the focus back", run_previous_pane, ANYWHERE},
    {"view", "VIEW", NULL, "Move the focus to an open view", run_view, ANYWHERE},
    {"search", "PATTERN", "/", "Search for a regular expression", run_search, .hint = "search",
     ANYWHERE},
    {"search-next", NULL, "n", "Go to the next match", run_search_next, ANYWHERE},
    {"search-previous", NULL, "N", "Go to the previous match", run_search_previous, ANYWHERE},
    {"filter", "PATTERN", "&", "Show only the rows that match", run_filter, ANYWHERE},
    {"cancel", NULL, "Esc", "End the search, the filter or the zoom, or close the view", run_cancel,
     ANYWHERE},
    {"wrap", NULL, "W", "Wrap long lines, or stop", run_wrap, ANYWHERE},
    {"zoom", NULL, "z", "Give the pane the whole screen, or stop", run_zoom, ANYWHERE},
    {"widen", NULL, "=", "Widen the left panes", run_widen, ANYWHERE},
    {"narrow", NULL, "-", "Narrow the left panes", run_narrow, ANYWHERE},
    {"prompt", "[TEXT]", ":", "Type a command", run_prompt, .hint = "command", ANYWHERE},
    {"errors", NULL, "!", "List errors and warnings", run_errors, ANYWHERE},
    {"open", "FILE", NULL, "Open another model over this one", run_open, ANYWHERE},
    {"theme", "THEME", NULL, "Change the colours", run_theme, ANYWHERE},
    {"bind", "KEY COMMAND", NULL, "Bind a key to a command, or to 'none'", run_bind, ANYWHERE},
    {"key", "KEY...", NULL, "Do what these keys do", run_key, ANYWHERE},
    {"print", "[VIEW]", NULL, "In a script, print a view", run_print, ANYWHERE},
    {"echo", "[TEXT]", NULL, "Show a message", run_echo, ANYWHERE},
    {"stop", NULL, "C-c", "Stop the solvers, and keep what is settled", run_stop, ANYWHERE},
    {"repaint", NULL, "C-l", "Draw the screen afresh", run_repaint, ANYWHERE},
    {"suspend", NULL, "C-z", "Go back to the shell for now", run_suspend, ANYWHERE},
    {"close", NULL, "q", "Close the view, or else the model", run_close, ANYWHERE},
    {"quit", NULL, "Q", "Leave gloss", run_quit, ANYWHERE},
    {0},
};

static const view_class_t *const views[] = {&help_view, &errors_view, NULL};

const feature_t frame_feature = {"Every view", .commands = commands, .views = views};
