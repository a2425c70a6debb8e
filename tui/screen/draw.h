// The whole screen: the top bar, the panes in their borders, and the bottom line.
#ifndef TUI_SCREEN_DRAW_H
#define TUI_SCREEN_DRAW_H

#include "tui/screen/layout.h"

// The line being typed, and what Tab could complete it to.
typedef struct {
    line_t text, choices;
    size_t cursor; // in cells
} typing_t;

// `typing` is null unless the prompt is open. Returns where the panes went.
layout_t draw_screen(session_t *session, const typing_t *typing);

#endif
