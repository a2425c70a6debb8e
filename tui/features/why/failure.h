// Counterexamples to the selected goal with some elements cut, found in a job and remembered.
#ifndef TUI_FEATURES_WHY_FAILURE_H
#define TUI_FEATURES_WHY_FAILURE_H

#include "tui/feature.h"

typedef struct {
    bitset_t *cut;
    trace_t *trace; // null until one is found
    bool shortest;
    bool abandoned; // the search ended without settling it
} failure_t;

typedef struct {
    session_t *session;
    VEC(failure_t) known;
    job_t *job;
    size_t sought;  // by the job
    bool opening;   // that one is to be shown as soon as it is found
    bitset_t *cone; // the elements that the goal or an assertion depends on; null until needed
} failures_t;

extern const feature_t why_feature;

// Null if it has not been asked for.
const failure_t *failure_find(session_t *session, const bitset_t *cut);
// Starts to look for it, unless that is done, or one is waiting to be shown.
void failure_seek(session_t *session, const bitset_t *cut);
// Opens it in the trace view, now or when it is found.
void failure_open(session_t *session, const bitset_t *cut);
// Can the element bear on the goal at all? The explanation tells only once its search pauses.
bool within_cone(session_t *session, uint32_t element);
void failures_forget(session_t *session);

#endif
