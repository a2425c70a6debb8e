// Cubes of states, in literals that a person can read: `y1 <= y2` and `mode <> Off` rather than
// bounds on sums.
#ifndef CORE_PROVE_LITERALS_H
#define CORE_PROVE_LITERALS_H

#include "core/prove/task.h"

// From the solver's model of steps 0 and 1, in which `target` holds at step 1: a cube that holds at
// step 0, and from each state of which some step leads to the target. Its literals are as small as
// can be, so that dropping one widens it a little: `x > 0` is `x <> 0` and `x >= 0`. False if the
// model is irrational or does not replay.
bool cube_before(solver_t *solver, const task_t *task, term_t target, term_list_t *cube);

// Joins literals where one says the same, and drops what the others plainly imply.
void cube_tidy(const system_t *system, term_list_t *cube);

// The one way to write a comparison of numbers, or its negation. Any other literal stays as it is.
term_t literal_canonical(terms_t *terms, term_t literal);

#endif
