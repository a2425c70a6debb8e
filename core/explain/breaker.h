// Finds cut sets by simulation alone, starting from a trace that breaks the goal: it restores the
// equations that the trace can do with, and moves the fault to neighbouring equations (model
// rotation: Marques-Silva and Lynce, SAT 2011). Every cut set that it reports has been replayed.
#ifndef CORE_EXPLAIN_BREAKER_H
#define CORE_EXPLAIN_BREAKER_H

#include "core/explain/ledger.h"
#include "core/system/slice.h"

typedef struct breaker breaker_t;

// Borrows its arguments. `slice` is the goal's.
breaker_t *breaker_new(const system_t *system, term_t goal, const slice_t *slice, ledger_t *ledger);
void breaker_free(breaker_t *breaker);

// Replays the trace, shortens it to the failure and shrinks its cut. False if it breaks nothing.
bool breaker_shrink(breaker_t *breaker, trace_t *trace);

// Adds to the ledger the cut sets that follow from a trace that breaker_shrink has accepted.
void breaker_rotate(breaker_t *breaker, const trace_t *trace, const stop_t *stop);

#endif
