// Views: rows of styled text in a pane. A view says what its rows are. The cursor, scrolling,
// wrapping, search, filter, mouse and printing under `gloss script` are done for it.
#ifndef TUI_SESSION_VIEW_H
#define TUI_SESSION_VIEW_H

#include "tui/text/line.h"
#include "tui/text/pattern.h"

typedef struct session session_t;
typedef struct view view_t;

// What a session's marks depend on; see session_vintage. All zeroes is that of no model.
typedef struct {
    uint64_t edition, news;
    uint32_t goal, call;
} vintage_t;

static inline bool vintage_equal(vintage_t a, vintage_t b) {
    return a.edition == b.edition && a.news == b.news && a.goal == b.goal && a.call == b.call;
}

// Each pane shows the top of a stack of views, and takes no room while that is empty.
typedef enum {
    PANE_MAIN,   // left: the source, or a large view over it
    PANE_SPLIT,  // under that: the second source pane
    PANE_SIDE,   // right, or in a narrow window below: the properties
    PANE_DETAIL, // under that, or else beside it: about the selection
    PANE_BOTTOM, // across the bottom: traces. As tall as its rows, within reason
    PANE_BANNER, // across the top, in all sessions: the first session's. Never has the focus
    PANE_COUNT,
} pane_t;

typedef struct {
    const char *name; // one word, for `:view NAME`, `:print NAME` and command_t.views
    pane_t pane;
    bool wraps;      // long rows wrap at first; else they scroll sideways
    bool wide;       // in PANE_MAIN: hides the side panes
    bool keeps_rows; // from one build to the next; see view_renew_rows

    // Sets the title and the rows, all empty on entry. Either add to `view->rows`, or, for a large
    // view, set `view->count` and give `draw`. Called before the view is next shown whenever
    // anything may have changed: after commands, job events, a new selection and resizing.
    void (*build)(view_t *view);

    // The others may be null. `row` counts all rows, whatever a filter hides.
    void (*draw)(view_t *view, size_t row, line_t *line);   // called only for rows that are needed
    void (*moved)(view_t *view, size_t row);                // the user put the cursor there
    void (*enter)(view_t *view, size_t row);                // Enter, or a double click
    void (*clicked)(view_t *view, size_t row, size_t cell); // after `moved`
    void (*closed)(view_t *view);
    // Left (-1) or right (1), in place of scrolling, which happens if it returns false.
    bool (*sideways)(view_t *view, int direction);
} view_class_t;

struct view {
    const view_class_t *kind;
    session_t *session;

    // For `build` to fill.
    line_t title;
    page_t heading; // lines that stay above the rows
    page_t rows;
    size_t count;

    // For it to read.
    size_t width, height; // of the pane's inside, in cells
    bool whole;           // the row is to be searched or printed: shorten nothing in it
    size_t cursor;        // a row, kept across builds; see view_select

    // For the frame.
    size_t top, skipped; // the first row shown, as a position, and its parts scrolled out of sight
    size_t hidden_parts; // of the row under the cursor, below the pane
    size_t left;         // cells scrolled sideways
    bool wraps, stale, centre, drawn;
    bool asked;    // for by the user; it did not just follow from a result
    pane_t opener; // where the focus goes back to
    pattern_t *filter;
    index_list_t passed; // the rows that the filter lets through
    uint64_t edition;    // of the rows that are kept
    vintage_t filtered;  // what `passed` was computed for, and on how many rows
    size_t filtered_count;
};

// Puts the session's view of this class on top of its pane, opening it if need be.
view_t *view_show(session_t *session, const view_class_t *kind);
// The same, and gives it the focus.
view_t *view_focus(session_t *session, const view_class_t *kind);
// Null unless it is open.
view_t *view_find(const session_t *session, const view_class_t *kind);
// Is it on top of its pane? A null view is none, here and in view_close.
bool view_visible(const view_t *view);
void view_close(view_t *view);

// Moves the cursor, without calling `moved`. May be called from `build`.
void view_select(view_t *view, size_t row);
// For the `build` of a view that keeps its rows: false if they are of this edition; else it empties
// them, to be made again.
bool view_renew_rows(view_t *view, uint64_t edition);
// For `build`: breaks the heading's lines to the pane's width.
void view_wrap_heading(view_t *view);
// The tag of the row under the cursor, or NONE.
uint32_t view_tag(view_t *view);

// ---- For the frame. A position counts only the rows that the filter lets through.

// Builds the view if it is stale.
void view_update(view_t *view);
void view_line(view_t *view, size_t row, line_t *line);
size_t view_length(const view_t *view);
size_t view_row_at(const view_t *view, size_t position);
size_t view_position(const view_t *view);
// Moves the cursor as the user does.
void view_move_to(view_t *view, size_t position);
// Takes the pattern, which may be null.
void view_set_filter(view_t *view, pattern_t *filter);
// Moves to the next row that matches, round the end. False if none does.
bool view_search(view_t *view, pattern_t *pattern, bool backward);
// Scrolls sideways until the bytes [from, to) of one of its lines are in sight.
void view_show_bytes(view_t *view, const line_t *line, size_t from, size_t to);
// Restyles what the pattern matches.
void view_mark_matches(line_t *line, pattern_t *pattern);
// Any feature's view of this name, or null.
const view_class_t *view_class_find(const char *name);
// The view on top of a pane, or null.
view_t *view_on_top(const session_t *session, pane_t pane);
// Writes the title and all rows to standard output.
void view_print(view_t *view);

#endif
