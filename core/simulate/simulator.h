// The symbolic simulator: adds steps to a scenario and changes them. The solver is asked only when
// the witness cannot simply carry on.
#ifndef CORE_SIMULATE_SIMULATOR_H
#define CORE_SIMULATE_SIMULATOR_H

#include "core/simulate/attempt.h"

// Adds `count` steps, or as many as can be taken. Each has every given variable open, and then
// follows the scenario's rules and the directives.
attempt_t simulator_advance(simulator_t *simulator, scenario_t *scenario, size_t count,
                            const directive_list_t *directives, const stop_t *stop);

// Applies the directives to a step. If that step is then not to be taken, nothing changes; if a
// later one is not, the scenario ends before it.
attempt_t simulator_edit(simulator_t *simulator, scenario_t *scenario, size_t step,
                         const directive_list_t *directives, const stop_t *stop);

// Adds the later steps of another scenario, whose witness need not keep the constraints, or as many
// of them as can be taken.
attempt_t simulator_retake(simulator_t *simulator, scenario_t *scenario, const scenario_t *other,
                           const stop_t *stop);

#endif
