// The shortest continuation of a scenario to a condition, or a proof that there is none.
#ifndef CORE_SIMULATE_REACH_H
#define CORE_SIMULATE_REACH_H

#include "core/prove/prove.h"
#include "core/simulate/scenario.h"

typedef enum { REACH_UNKNOWN, REACH_FOUND, REACH_NEVER } reach_kind_t;

typedef struct {
    reach_kind_t kind;
    size_t steps;   // that were added; or if unknown, within which it is not reached
    bitset_t *core; // if never: the elements that the proof needs; null if time ran out first
    bool minimal;
} reach_t;

// The continuation has at least one step, and keeps the scenario's rules, but for the random ones.
// It is added with its inputs open and the condition on its last step. Of the prover, only the
// context, the stop and the number of jobs are used.
reach_t scenario_reach(scenario_t *scenario, circuit_t *circuit, condition_t condition,
                       const prover_t *prover);

#endif
