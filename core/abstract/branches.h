// Candidate facts that hold right after a branch of an `if`, and perhaps for as long as its effect
// lasts. They are guesses: confirm them by induction.
#ifndef CORE_ABSTRACT_BRANCHES_H
#define CORE_ABSTRACT_BRANCHES_H

#include "core/prove/store.h"

// Appends candidates of origin "branch" about the given variables.
void branch_candidates(const system_t *system, const bitset_t *variables, lemma_list_t *candidates);

#endif
