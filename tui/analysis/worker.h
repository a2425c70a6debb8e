// The worker's side of an analysis, and the events that it sends. For this folder only.
#ifndef TUI_ANALYSIS_WORKER_H
#define TUI_ANALYSIS_WORKER_H

#include "tui/analysis/analysis.h"

// Each event is one of these, a subject, a goal, and what is listed.
typedef enum {
    EVENT_CLEARED,    // steps
    EVENT_RESULT,     // a result
    EVENT_CLASSIFIED, // a class and a set
    EVENT_QUICK_CORE, // a set, as have the next two
    EVENT_CORE,
    EVENT_CUT_SET,
    EVENT_EXPLAINED, // a spell is over: the cone, finished, complete
    EVENT_NOTES,     // JSON
    EVENT_STORE,     // as store_save writes it, to the end
} event_t;

// The `run` of an analysis's job. A nudge is a subject times 2^32 plus the goal to prefer.
void worker_run(job_t *job, void *analysis);

#endif
