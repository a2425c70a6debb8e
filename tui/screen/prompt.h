// The `:` prompt. libedit edits the line; all reading and drawing stay with the screen.
#ifndef TUI_SCREEN_PROMPT_H
#define TUI_SCREEN_PROMPT_H

#include "tui/screen/draw.h"

// Shows the line and waits for a key; INPUT_NONE abandons the line.
typedef input_t (*key_source_t)(const typing_t *typing);

// The line that the user typed after `start`, for the caller to free; null if they gave up.
char *prompt_read(session_t *session, const char *start, key_source_t next_key);
void prompt_close(void);

#endif
