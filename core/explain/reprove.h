// Proves a goal again in a weaker copy of its system, such as one that is cut down to a core.
#ifndef CORE_EXPLAIN_REPROVE_H
#define CORE_EXPLAIN_REPROVE_H

#include "core/prove/prove.h"

// A prover for the copy, whose store has all that `prover` knows as mere hints. Release it with
// store_free(prover.store).
prover_t prover_for_copy(const prover_t *prover, const system_t *copy);

// The earlier, valid result if its proof still stands; otherwise a new one.
result_t reprove(const prover_t *prover, term_t goal, const result_t *earlier);

#endif
