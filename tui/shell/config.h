// The user's config file.
#ifndef TUI_SHELL_CONFIG_H
#define TUI_SHELL_CONFIG_H

#include "tui/shell/options.h"
#include "tui/text/line.h"

// As key_bind.
typedef char *(*binder_t)(const char *view, const char *key, const char *line);

typedef struct {
    bool mouse;
    bool reload; // when the file changes
} config_t;

// Reads the file, if there is one, and takes up the theme that it or --theme names. Bindings go to
// `bind`, unless that is null. What is wrong goes to `problems`, and is left out.
config_t config_load(const options_t *options, binder_t bind, page_t *problems);

#endif
