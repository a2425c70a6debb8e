// The oracle: answers about a small finite system, found by trying every state, input and subset.
// Every free or cut variable, and every one read under `pre`, must be Boolean or a bounded int; a
// variable that is cut must have inherent bounds. Each `cut` may be null.
#ifndef TESTS_SUPPORT_EXHAUSTIVE_H
#define TESTS_SUPPORT_EXHAUSTIVE_H

#include "core/explain/explain.h"
#include "core/system/machine.h"

// One step that some run takes, within the constraints.
typedef struct {
    const value_t *before, *now; // by variable
    const machine_t *machine;    // has the values of the watched terms
    unsigned step;               // the earliest at which a run takes it; only step 0 is a first one
    uint32_t from, to;           // states, numbered from 0; a step 0 leaves one that no step enters
} exhaustive_step_t;

// Returns whether to go on.
typedef bool (*exhaustive_visitor_t)(void *context, const exhaustive_step_t *step);

// Visits each reachable step, earliest first. Only the variables that the watched terms and the
// constraints depend on are meaningful, and only these tell states apart.
void exhaustive_visit(const system_t *system, const bitset_t *cut, const term_t *watched,
                      size_t count, exhaustive_visitor_t visit, void *context);

// The length of a shortest counterexample, or 0 if the goal is valid.
unsigned exhaustive_shortest(const system_t *system, const bitset_t *cut, term_t goal);

// The three classes, the minimal cores and the minimal cut sets of a valid goal, over at most 16
// elements. `cone` and `quick` stay null. Release it with explanation_free.
explanation_t exhaustive_explain(const system_t *system, term_t goal, const bitset_t *elements);

#endif
