// How a goal fails when some elements are cut.
#ifndef CORE_EXPLAIN_BREAKAGE_H
#define CORE_EXPLAIN_BREAKAGE_H

#include "core/prove/prove.h"

// Each trace is replayed, has `cut` as its own, and ends at the step where the goal fails.

// The shortest such run that the store's traces give, or null. It asks no solver.
trace_t *breakage_recall(const system_t *system, store_t *store, term_t goal, const bitset_t *cut);

// The shortest of all. `known`, which may be null, is one that is known already. Null if it was
// stopped or the solver gave up; without `known` it looks until then.
trace_t *breakage_shortest(const prover_t *prover, term_t goal, const bitset_t *cut,
                           const trace_t *known);

#endif
