// Cores inside equations: the branches and operands that a proof can do without.
#ifndef CORE_EXPLAIN_OPERANDS_H
#define CORE_EXPLAIN_OPERANDS_H

#include "core/prove/prove.h"

// Told a set of sites, none below another, that can all take any value at once. A later call
// replaces an earlier one, and may come from any of the prover's threads.
typedef struct {
    void (*unneeded)(void *context, const bitset_t *sites);
    void *context;
} operands_observer_t;

// Looks into the equations of `core`, with the rest of `elements` cut; `valid` is the goal's result
// on the whole system. The operands of `and`, `or`, `=>`, `->` and `if` are weighed, wherever a
// change to them can be followed. Returns true if no other of these could be added to the last set
// told, and false if it was stopped first.
bool operands_unneeded(const prover_t *prover, const goal_t *goal, const result_t *valid,
                       const bitset_t *elements, const bitset_t *core,
                       const operands_observer_t *observer);

#endif
