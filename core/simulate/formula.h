// A variable's value in a scenario as an expression over what is open.
#ifndef CORE_SIMULATE_FORMULA_H
#define CORE_SIMULATE_FORMULA_H

#include "core/simulate/scenario.h"

// The term is one of a new system, which the caller frees, and whose variables are the open ones:
// `x` for this step, and `x@3` for another. Null where the expression is too long to read.
term_t scenario_formula(scenario_t *scenario, size_t step, uint32_t variable, system_t **system);

#endif
