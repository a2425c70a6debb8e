// One view in its pane: scrolling, drawing and the mouse.
#ifndef TUI_SCREEN_PANE_H
#define TUI_SCREEN_PANE_H

#include "tui/screen/layout.h"

// Draws the rows, and on the border the title, the place and the cursor's mark.
void pane_draw(const frame_box_t *box, bool focused);
void pane_click(const frame_box_t *box, int x, int y, bool twice);
void pane_scroll(const frame_box_t *box, int rows);

#endif
