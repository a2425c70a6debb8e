// What the files of a session share. For this folder only.
#ifndef TUI_SESSION_INNER_H
#define TUI_SESSION_INNER_H

#include "tui/session/session.h"

enum { CHANGE_ALL = CHANGE_SYSTEM | CHANGE_RESULTS | CHANGE_GOAL | CHANGE_ELEMENT };

// For a job that starts now, on clock_seconds; or 0.
double session_deadline(const session_t *session);

// Selects in the session's new analysis what has the names of the old selection.
void selection_carry(session_t *session);

model_t *revision_read(const session_t *session);
// Takes the model, and starts to analyse it. One with errors is only shown.
bool revision_take(session_t *session, model_t *model);
void revisions_free(session_t *session);

#endif
