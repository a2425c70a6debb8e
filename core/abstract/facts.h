// What is known to hold of a system: finding it, and making a short list of it.
#ifndef CORE_ABSTRACT_FACTS_H
#define CORE_ABSTRACT_FACTS_H

#include "core/prove/prove.h"

// Adds to the store what the invariant generator finds, and the facts about branches: of all that
// bears on the terms, or for null of the whole system. False if it was stopped first.
bool facts_generate(const prover_t *prover, const term_list_t *about);

// The store's facts without those that the others and the types imply, whatever the equations.
// Those among `kept` always stay. Returns false if it was stopped: more could then go.
bool facts_list(const prover_t *prover, const term_list_t *kept, lemma_list_t *facts);

// A least set of the listed facts that proves the goal, which must be a fact, by induction. Null
// if it was stopped.
bitset_t *facts_needed(const prover_t *prover, const lemma_list_t *facts, term_t goal);

#endif
