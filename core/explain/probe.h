// Does a subset of the elements prove the goal? A probe answers on one thread, from unrollings
// with a switch per element and the lemmas of earlier answers; only then does it start engines.
#ifndef CORE_EXPLAIN_PROBE_H
#define CORE_EXPLAIN_PROBE_H

#include "core/explain/breaker.h"

// What the probes of one explanation share.
typedef struct {
    const prover_t *prover;
    term_t goal;
    slice_t slice;
    ledger_t *ledger;
    store_t *lemmas; // as hints: those that have served in a proof of this goal
} inquiry_t;

typedef enum {
    FINDING_ADEQUATE,
    FINDING_BROKEN,
    FINDING_PENDING,  // more time may settle it
    FINDING_HOPELESS, // the engines have given up
} finding_t;

static inline bool finding_is_open(finding_t finding) {
    return finding == FINDING_PENDING || finding == FINDING_HOPELESS;
}

// For the engines on one subset, the first time that it is examined.
#define FIRST_TRIAL_SECONDS 0.1

// Each has its own habits, which the probe learns.
typedef enum { EXPECT_BROKEN, EXPECT_ADEQUATE, EXPECT_EITHER, EXPECTATIONS } expectation_t;

typedef struct probe probe_t;

probe_t *probe_new(inquiry_t *inquiry, smt_t *smt, const proof_t *proof);
void probe_free(probe_t *probe);

// Narrows `kept` to the elements that the probe's last proof uses. False if it was stopped.
bool probe_read_core(probe_t *probe, bitset_t *kept);

// Elements that the next subsets all hold need no switch, which makes every query cheaper. These
// name them: the MUST elements, or all outside the quick core. A subset that lacks one is still
// settled rightly, on new solvers.
void probe_fix_must(probe_t *probe);
void probe_fix_outside_quick(probe_t *probe);
// Every later subset lies inside the quick core, so the solvers leave out the rest.
void probe_drop_outside_quick(probe_t *probe);

// Enters the cut sets that the store's traces give, and takes up its hints.
void probe_replay_store(probe_t *probe);

// Settles `set` with about `seconds` of work by the engines (0 for none), and tells the ledger. It
// then leaves in `set` an adequate subset, or a cut set outside it. Asking again goes on from
// where it left off.
finding_t probe_examine(probe_t *probe, bitset_t *set, expectation_t expectation, double seconds);

#endif
