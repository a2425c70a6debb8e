// The text of a script or a tour: a command a line, with blank lines and comments between them.
#ifndef TUI_TEXT_SCRIPT_TEXT_H
#define TUI_TEXT_SCRIPT_TEXT_H

// The file's text; or null, with a message in `*fault`. The caller frees either. "-" is standard
// input.
char *script_text_read(const char *path, char **fault);

typedef struct {
    const char *rest;
    unsigned number; // of the line that was last taken; 0 at the start
} script_text_t;

// The next line that says something, trimmed, for the caller to free; null at the end.
char *script_text_next(script_text_t *text);

#endif
