// Measures which goals of a plan a run meets. Generating and rerunning a suite both use it.
#ifndef CORE_TESTGEN_METER_H
#define CORE_TESTGEN_METER_H

#include "core/simulate/run.h"
#include "core/testgen/plan.h"

typedef struct {
    uint32_t goal, step;
} hit_t;

typedef VEC(hit_t) hit_list_t;
typedef struct meter meter_t;

// Borrows the plan, which must have all its goals.
meter_t *meter_new(const plan_t *plan);
void meter_free(meter_t *meter);

// Appends the goals that a run of the base system meets before it breaks a constraint, each with
// its first step; but for those of CRITERION_MUST.
void meter_read(meter_t *meter, run_t *run, hit_list_t *hits);

// Appends the goals of CRITERION_MUST that are not covered yet and that the run's first
// FAULT_STEPS steps meet. That takes a solver, to choose the wrong values. False if it gave up.
enum { FAULT_STEPS = 256 };
bool meter_read_faults(const meter_t *meter, const prover_t *prover, run_t *run, hit_list_t *hits);

// Marks the goals that the runs meet as covered, by the first that does. False if some goal could
// not be measured.
bool plan_measure(plan_t *plan, const prover_t *prover, run_t *const *runs, size_t count);

#endif
