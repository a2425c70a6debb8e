// Proves that a value has no bound. Two runs give a direction; if going on in it changes no
// comparison that the constraints or the value rest on, then every run along it is one of the
// scenario's, and the value grows without end.
#ifndef CORE_SIMULATE_RAY_H
#define CORE_SIMULATE_RAY_H

#include "core/simulate/scenario.h"

// `near` and `far` are a solver's runs of the scenario's steps from `start` on; only the values
// that differ by more than `least` make the direction. Returns 1 if that proves the variable to
// have no upper bound at `step`, -1 if no lower, and else 0.
int ray_direction(const scenario_t *scenario, circuit_t *circuit, size_t start, const trace_t *near,
                  const trace_t *far, value_t least, size_t step, uint32_t variable);

#endif
