// The list of keys and commands.
#ifndef TUI_FEATURES_FRAME_HELP_H
#define TUI_FEATURES_FRAME_HELP_H

#include "tui/session/session.h"

extern const view_class_t help_view;

bool help_run(session_t *session, const char *argument);

#endif
