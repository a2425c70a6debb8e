// What came of trying to take a step, and why it could not be taken.
#ifndef CORE_SIMULATE_ATTEMPT_H
#define CORE_SIMULATE_ATTEMPT_H

#include "core/simulate/window.h"

typedef enum { ATTEMPT_DONE, ATTEMPT_BLOCKED, ATTEMPT_UNDECIDED } attempt_kind_t;

typedef struct {
    attempt_kind_t kind;
    size_t step; // that could not be taken
    // If it is blocked: these cannot hold together. `elements` is null if time ran out first.
    size_t start; // of the window that the premises are about
    premise_list_t premises;
    bitset_t *elements;
    bool minimal;
} attempt_t;

void attempt_free(attempt_t *attempt);

// Explains a scenario whose window from `start` has no run, even without guesses.
attempt_t attempt_blocked(simulator_t *simulator, scenario_t *scenario, size_t start,
                          const stop_t *stop);

#endif
