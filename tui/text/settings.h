// Settings files: `name = value` lines under `[section]` lines. Themes and the config are such.
#ifndef TUI_TEXT_SETTINGS_H
#define TUI_TEXT_SETTINGS_H

#include "tui/text/line.h"

// Returns null, or what is wrong with the setting, which is then freed.
typedef char *(*setting_reader_t)(void *context, const char *section, const char *name,
                                  const char *value);

// Reads every good line, and adds "path:line: message" to `problems` for each bad one.
void settings_read(const char *path, const char *text, setting_reader_t read, void *context,
                   page_t *problems);

// `name` in gloss's own folder under an XDG variable, or under `fallback` in the home folder; null
// where there is neither. The caller frees it.
char *settings_path(const char *variable, const char *fallback, const char *name);

#endif
