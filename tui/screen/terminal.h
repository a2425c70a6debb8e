// The terminal: the only code that sees curses. It is given back on every way out.
#ifndef TUI_SCREEN_TERMINAL_H
#define TUI_SCREEN_TERMINAL_H

#include "tui/text/line.h"

typedef struct {
    int x, y, width, height;
} rectangle_t;

// Returns null, or why there is no usable terminal.
const char *terminal_open(bool mouse);
void terminal_close(void);
// Lends the terminal to another program, and takes it back.
void terminal_leave(void);
void terminal_resume(void);
// Has it hung up, or has a signal asked the program to end?
bool terminal_lost(void);

typedef enum {
    INPUT_NONE, // nothing is waiting
    INPUT_KEY,
    INPUT_CLICK,
    INPUT_WHEEL,
    INPUT_OTHER, // such as a resize: draw again
} input_kind_t;

typedef struct {
    input_kind_t kind;
    char key[16];       // as in command_t.keys
    uint32_t character; // if the key is one, controls included; else 0
    int x, y, direction;
} input_t;

// Never waits.
input_t terminal_read(void);

rectangle_t terminal_area(void);
void terminal_begin_frame(void);
// The cursor is hidden for a negative x.
void terminal_end_frame(int cursor_x, int cursor_y);
void terminal_repaint(void);

// Draws the bytes [from, to) of a line in at most `width` cells, and returns how many it took.
// `ground` is a style under the text's own, such as the cursor's, or STYLE_PLAIN.
int terminal_draw(int x, int y, int width, const line_t *line, size_t from, size_t to,
                  style_t ground);
void terminal_put(int x, int y, const char *text, style_t style, style_t ground);
void terminal_fill(int x, int y, int width, style_t ground);

#endif
