// Where each pane goes.
#ifndef TUI_SCREEN_LAYOUT_H
#define TUI_SCREEN_LAYOUT_H

#include "tui/screen/terminal.h"
#include "tui/session/session.h"

typedef struct {
    view_t *view;       // or null, where the pane takes no room
    rectangle_t inside; // its border runs round this, and is shared with its neighbours
} frame_box_t;

typedef struct {
    frame_box_t panes[PANE_COUNT];
} layout_t;

// Builds the visible views, and fits them and their borders into the area.
layout_t layout_of(session_t *session, rectangle_t area);

// How many lines of a pane a line takes, and where the part after the one at `from` starts.
size_t line_parts(const view_t *view, const line_t *line);
size_t line_part_end(const view_t *view, const line_t *line, size_t from);
// The cells at the left of a pane that are its line's gutter, unless that is too wide to keep.
size_t line_margin(const view_t *view, const line_t *line);

#endif
