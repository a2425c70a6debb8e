// The conflicts of unreachable goals: the elements that rule each out. A large model has thousands.
#ifndef CORE_TESTGEN_BLAME_H
#define CORE_TESTGEN_BLAME_H

#include "core/testgen/plan.h"

typedef struct {
    test_goal_t *goal;
    term_t never; // what was proved
    proof_t proof;
    size_t size; // of its conflict, once that is found
} refutation_t;

typedef VEC(refutation_t) refutation_list_t;

// Gives each goal a conflict until the stop is due, spends up to `patience` seconds on making these
// minimal, and empties the list. It is quickest where neighbours in the list have like reasons.
void blame(const prover_t *prover, refutation_list_t *refutations, double patience);

#endif
