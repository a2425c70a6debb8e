// Commands: everything that a key, the prompt or a script can ask for.
#ifndef TUI_SESSION_COMMAND_H
#define TUI_SESSION_COMMAND_H

#include "core/system/memory.h"

typedef struct session session_t;

typedef struct {
    const char *name; // unique among all features: "next-property"
    // Null for none, "EXPR" for one that is required, "[EXPR]" for an optional one. A key that
    // lacks a required argument opens the prompt for it. Tab completes by this word: FILE, ELEMENT,
    // PROPERTY, VARIABLE, EXPR, CALL, VIEW, THEME, COMMAND, or "a|b|c".
    const char *argument;
    // Default keys, with spaces between them: "w", "C-r F5", "Enter", "Space", "S-Tab", "PgDn",
    // "Left", "S-Left". The frame's own are listed in docs/screen.md and by `?`.
    const char *keys;
    const char *help;
    // `argument` is the rest of the line, trimmed; "" if none. Return session_fail(...) on failure.
    bool (*run)(session_t *session, const char *argument);

    // The rest is optional. Of the commands on one key, one with `views` goes before one with
    // `applies`, which goes before one with neither.
    const char *views;                   // the keys work only with the focus on one of these
    bool (*applies)(session_t *session); // the keys work only while this holds
    const char *hint;                    // a word for the key bar, shown while the keys work
    bool modelless;                      // it can run in a session that has no model
} command_t;

// Defines the `run` of a command that takes no argument, and is one call on `session`.
#define SIMPLE_COMMAND(name, call)                                                                 \
    static bool name(session_t *session, const char *argument) {                                   \
        (void)argument;                                                                            \
        return call;                                                                               \
    }

// Null if there is none.
const command_t *command_find(const char *name);
// The one that a line begins with, or null.
const command_t *command_of_line(const char *line);
bool command_needs_argument(const command_t *command);
// Runs a line as typed at the prompt. False if it failed, which the session's message explains.
bool command_run(session_t *session, const char *line);

typedef VEC(char *) word_list_t;

// Lists what the last word of `line`, which starts at byte `*start`, could become.
word_list_t command_complete(session_t *session, const char *line, size_t *start);
void word_list_free(word_list_t *words);

#endif
