// Other runs that break a goal as a given one does: at the same step, and not before it.
#ifndef CORE_SIMULATE_COUNTEREXAMPLE_H
#define CORE_SIMULATE_COUNTEREXAMPLE_H

#include "core/simulate/run.h"
#include "core/smt/solver.h"

// How often a given variable differs from the step before, in the first `length` steps.
size_t run_input_changes(const run_t *run, size_t length);

// Each takes runs that first break `goal` at step `length` - 1, and replays what it finds.

// One with fewer changes of input, or null. `*least` tells that none has fewer still.
run_t *counterexample_smooth(smt_t *smt, run_t *run, term_t goal, size_t length, const stop_t *stop,
                             bool *least);

typedef enum {
    DIFFERENT_UNKNOWN,
    DIFFERENT_NONE,   // every such run is one of those known
    DIFFERENT_VALUES, // it fails as one of them does, with other values
    DIFFERENT_REASON, // some comparison or Boolean that each of them rests on goes the other way
} difference_t;

// One unlike all the `known` runs, of which there is at least one; or null.
run_t *counterexample_different(smt_t *smt, run_t *const *known, size_t count, term_t goal,
                                size_t length, const stop_t *stop, difference_t *difference);

#endif
