// Which key runs which command: the user's bindings, over the commands' defaults.
#ifndef TUI_SESSION_KEYS_H
#define TUI_SESSION_KEYS_H

#include "tui/session/command.h"

// Is this how a key is written?
bool key_is_valid(const char *key);
// Binds a key to a command line, or to nothing for "none". `view` is null for all views.
// Returns null, or a message for the caller to free.
char *key_bind(const char *view, const char *key, const char *line);
void keys_free(void);

// Which of the commands on one key goes first.
typedef enum { RANK_VIEW, RANK_CONDITIONAL, RANK_GENERAL, RANK_COUNT } key_rank_t;

key_rank_t key_rank(const command_t *command);
// Do the default keys of the command apply as things stand?
bool keys_work(session_t *session, const command_t *command);
// The command line that the key runs as things stand, or null.
const char *key_lookup(session_t *session, const char *key);
// The keys that are bound to a command, with spaces between them. The caller frees them.
char *keys_of(const command_t *command);
// Does what the key does. False if that failed, or if it does nothing.
bool key_press(session_t *session, const char *key);

#endif
