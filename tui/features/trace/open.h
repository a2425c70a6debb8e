// The way into the one trace view and the one simulator, for every feature that has a run to show.
#ifndef TUI_FEATURES_TRACE_OPEN_H
#define TUI_FEATURES_TRACE_OPEN_H

#include "core/system/trace.h"

struct session;

typedef struct {
    const char *title;
    const system_t *system; // one of the session's, or a clone that extends or cuts one
    const trace_t *trace;   // only step -1, the free and cut variables, `cut` and the points count
    size_t step;            // for the cursor; past the end is the last
    term_t broken;          // a term that is false at the last step, or null: marks what matters
    bool simulate;          // go on from `step` in the simulator, rather than only look
} trace_opening_t;

// Copies all that it needs, and gives the view the focus. With no screen it becomes the trace that
// later commands work on.
void trace_open(struct session *session, trace_opening_t opening);

#endif
