// Generalises one possible step to a region of states that can all take a step.
#ifndef CORE_EXPLAIN_CONSISTENCY_REGION_H
#define CORE_EXPLAIN_CONSISTENCY_REGION_H

#include "core/system/stop.h"
#include "core/system/trace.h"

// What a step other than the first must satisfy, over `pre` and free variables alone.
term_t step_condition(const system_t *system);

// Step 0 of `step` satisfies `condition`. Returns a term about one step, true of that trace's step
// -1, after which some inputs always satisfy the condition. Null if it was stopped.
term_t viable_region(const system_t *system, term_t condition, trace_t *step, const stop_t *stop);

#endif
