// The search for MUST and for all minimal cores: which subset comes next, on which thread, and with
// how much time.
#ifndef CORE_EXPLAIN_ROUNDS_H
#define CORE_EXPLAIN_ROUNDS_H

#include "core/explain/probe.h"

// Fills the inquiry's ledger, which holds the quick core. For EXPLAIN_MINIMAL it makes one pass for
// MUST without the engines, and leaves the rest to the caller. `probe` is the calling thread's;
// other threads make their own from `proof`.
void rounds_run(inquiry_t *inquiry, probe_t *probe, const proof_t *proof, explain_mode_t mode);

#endif
