// Finds successors by simulation. The solver gives one step out of a state; the same step with
// other inputs gives more, each for a small share of what a query costs.
#ifndef CORE_ABSTRACT_SAMPLER_H
#define CORE_ABSTRACT_SAMPLER_H

#include "core/prove/task.h"

typedef struct sampler sampler_t;

// Copies the list of predicates to evaluate. `known` must hold at each step.
sampler_t *sampler_new(const task_t *task, const term_list_t *predicates, term_t known);
void sampler_free(sampler_t *sampler);

// The step whose inputs are varied: 1, or 0 where that is the first of a run.
void sampler_aim(sampler_t *sampler, size_t step);

// After ANSWER_SAT up to that step: appends valuations of the predicates that it can also have and
// that `found` lacks, until that has `most`.
void sampler_look(sampler_t *sampler, solver_t *solver, size_t most, bitset_list_t *found);

#endif
