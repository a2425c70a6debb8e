// The inside of the source panes, for the frame and for the commands that move in them.
#ifndef TUI_SESSION_READER_H
#define TUI_SESSION_READER_H

#include "tui/session/places.h"
#include "tui/session/source.h"

// One source pane's place. Its rows are the file's lines, or under folding those in `folded`.
typedef struct {
    uint32_t file, offset; // of the cursor
    bool on_name;          // the user has picked the name there
    index_list_t folded;   // each row's first line, from 1
    vintage_t folded_for;
    uint32_t folded_file;
} window_t;

typedef struct {
    uint32_t file, offset, call;
} bookmark_t;

typedef struct reader {
    const model_t *model; // that the offsets are in
    places_t places;
    VEC(uint8_t *) colours; // by file: a syntax_t for each byte, once it is needed
    window_t windows[2];    // by pane
    VEC(bookmark_t) trail;  // for going back
    bool folds;
} reader_t;

extern const view_class_t errors_view;

void reader_changed(session_t *session, unsigned changes);
void reader_free(session_t *session);

// The source pane with the focus, else the first.
view_t *reader_view(session_t *session);
window_t *reader_window(session_t *session);
const uint8_t *reader_colours(const session_t *session, uint32_t file);
// The element under the cursor, or NONE.
uint32_t reader_element(session_t *session);
// Puts the cursor at a byte, and selects the element there.
void reader_move(session_t *session, uint32_t file, uint32_t offset);
// The name under the cursor, or else the next on its line; empty if there is none.
span_t reader_name(session_t *session, const window_t *window);
// Or the node, if the call has none.
span_t reader_first_equation(const session_t *session, uint32_t call);
uint32_t reader_last_line(const source_t *source);

// ---- In fold.c

// Brings `window->folded` up to date.
void reader_fold(const session_t *session, window_t *window);

// ---- In source_line.c

// Is the call one whose equations are shown, alone or together with others of its node?
bool reader_shows_call(const session_t *session, uint32_t call);
// Appends the elements or goals that touch a span, in the calls that are shown.
void reader_find(const session_t *session, place_kind_t kind, span_t span, index_list_t *found);
// The call that is shown of the node at a span, or the first of them; or NONE.
uint32_t reader_call_at(const session_t *session, span_t span);
// Of several elements, the one whose class stands for all; NONE for none.
uint32_t reader_foremost(const session_t *session, const index_list_t *elements);
// Draws a line, counted from 1. `name` is underlined, and `*name_at`, if given, becomes its byte.
void reader_draw_line(session_t *session, uint32_t file, uint32_t number, span_t name, line_t *line,
                      size_t *name_at);
// The gutter of a line that has no number.
size_t reader_gutter(const source_t *source);
// The offset in the file of what stands at a cell of a line, counted from the gutter's end.
uint32_t reader_offset_at(const source_t *source, uint32_t number, size_t cell);

#endif
