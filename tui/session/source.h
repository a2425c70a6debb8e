// The source pane, as other features see it: they move it, and decorate its lines.
#ifndef TUI_SESSION_SOURCE_H
#define TUI_SESSION_SOURCE_H

#include "tui/session/session.h"

// One line about to be drawn, already in its syntax and class colours.
typedef struct {
    span_t span; // its bytes
    // The call that is shown of the line's node, or NONE outside any. With `together`, all calls of
    // that node are shown at once, and this is the first.
    uint32_t call;
    bool together;
    index_list_t elements; // of that call, whose statements touch the line
    index_list_t goals;    // likewise

    // For decorators to change.
    line_t mark;     // the margin, of 4 cells: "MUST"
    line_t beside;   // shown after the text; begin what you add with two spaces
    uint8_t *styles; // a style_t for each byte; see source_paint
} source_line_t;

// Restyles the part of `span` that is on the line.
void source_paint(source_line_t *line, span_t span, style_t style);
// The statement on the line of one of its elements, which a block may give several.
further_equation_t source_equation(const session_t *session, const source_line_t *line,
                                   uint32_t element);
// Appends the sites of the line's elements and goals that touch it, parents before children.
void source_sites(const session_t *session, const source_line_t *line, index_list_t *sites);

// Brings the source to the top of its pane, with the cursor at the span; `back` returns. `call` is
// the one to show there, or NONE to leave that as it is. The focus stays where it is.
void source_reveal(session_t *session, span_t span, uint32_t call);
// The line under the cursor.
span_t source_cursor(session_t *session);

extern const view_class_t source_view, split_view;

#endif
