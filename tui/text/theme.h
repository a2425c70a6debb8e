// Themes: how each style looks.
#ifndef TUI_TEXT_THEME_H
#define TUI_TEXT_THEME_H

#include "tui/text/line.h"

enum { LOOK_BOLD = 1, LOOK_DIM = 2, LOOK_ITALIC = 4, LOOK_UNDERLINE = 8, LOOK_REVERSE = 16 };
enum { COLOUR_DEFAULT = -1 };

typedef struct {
    int foreground, background; // 0 to 255, or COLOUR_DEFAULT
    unsigned attributes;
} look_t;

// Makes the named theme the current one: a file, one in the user's folder of themes, or a built-in
// one. Null is the default, which under NO_COLOR is monochrome. Styles that it leaves out look as
// in the default. Adds what is wrong with it to `problems`; false if there is no such theme.
bool theme_use(const char *name, page_t *problems);
// The look in the current theme on a terminal with this many colours.
look_t theme_look(style_t style, int colours);
// The name of built-in theme number `index`, or null past the last.
const char *theme_builtin(size_t index);

#endif
