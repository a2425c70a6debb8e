// The check before a result is written, with its message.
#ifndef TUI_SESSION_WRITING_H
#define TUI_SESSION_WRITING_H

#include "tui/session/session.h"
#include "tui/text/destination.h"

// May a result be written to the option's file, if it is given, or to the command's? If not, they
// say why. `flags` are for destination_refusal.
bool option_may_write(const analysis_t *analysis, const char *option, unsigned flags);
bool command_may_write(session_t *session, const char *path, unsigned flags);

#endif
