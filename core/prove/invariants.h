// The invariant generator, run by itself.
#ifndef CORE_PROVE_INVARIANTS_H
#define CORE_PROVE_INVARIANTS_H

#include "core/prove/prove.h"

// Adds to the prover's store the facts that the generator finds about the state
// variables behind the terms. False if it was stopped before its end.
bool invariants_generate(const prover_t *prover, const term_list_t *about);

#endif
