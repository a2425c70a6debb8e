// Generates a small suite that meets a plan's goals, and proves the others unreachable.
#ifndef CORE_TESTGEN_SUITE_H
#define CORE_TESTGEN_SUITE_H

#include "core/testgen/meter.h"

// Called, if not null, whenever more of the plan's goals are settled.
typedef struct {
    void (*progress)(void *context, const plan_t *plan);
    void *context;
} suite_observer_t;

// Returns runs of the base system, which the prover is for, and sets each goal's status. It gives
// up on the goals that `patience` seconds do not settle.
run_list_t suite_generate(plan_t *plan, const prover_t *prover, double patience,
                          suite_observer_t observer);

#endif
