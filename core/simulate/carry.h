// Takes runs and scenarios over to an edited model. Variables, functions and the constants of
// enumerations are matched by name, and whatever has no match takes its default.
#ifndef CORE_SIMULATE_CARRY_H
#define CORE_SIMULATE_CARRY_H

#include "core/simulate/scenario.h"

run_t *run_carry(run_t *old, const system_t *system);

// Gives the condition that a text now stands for, or one without a term.
typedef struct {
    condition_t (*read)(void *context, const char *text);
    void *context;
} rereader_t;

// What the old scenario fixes, leaves open and asks, about `run`, which run_carry made of its
// witness. The run may break the new constraints, so the result is only fit for simulator_retake.
// The texts of the rules that are no conditions are copied into `system`, which is the run's.
scenario_t *scenario_carry(const scenario_t *old, const run_t *run, system_t *system,
                           rereader_t rereader);

#endif
