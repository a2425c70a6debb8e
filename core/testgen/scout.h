// Asks one solver for many goals at once. A model of a large system costs as much as hundreds of
// refutations, so each is made to meet as many goals as it can.
#ifndef CORE_TESTGEN_SCOUT_H
#define CORE_TESTGEN_SCOUT_H

#include "core/testgen/plan.h"

typedef struct scout scout_t;

// For the plan's goals that are still unknown whenever it looks. The prover is for the plan's
// system. Borrows both.
scout_t *scout_new(const plan_t *plan, const prover_t *prover, double patience);
void scout_free(scout_t *scout);

// `trace` meets the goals at its last step, if their promises are taken on trust.
typedef struct {
    void (*found)(void *context, const index_list_t *goals, const trace_t *trace);
    void *context;
} scout_observer_t;

// Tries the runs that are one step longer than at the last call, and at first those of one step.
// It does nothing once the solver has given up.
void scout_deepen(scout_t *scout, scout_observer_t observer);

// The goals that no step meets, in order, given only which Boolean memories never change. Sets the
// proof of all of them together, which a fresh solver has checked.
index_list_t scout_refute(scout_t *scout, proof_t *proof);

#endif
