// From one concrete step to a set of states that can all take a step like it.
#ifndef CORE_PROVE_PREIMAGE_H
#define CORE_PROVE_PREIMAGE_H

#include "core/system/machine.h"

// The machine has just computed a step that is not the first, at which the constraints and the
// watched `targets` hold. Fills `cube` with literals that hold one step earlier, such that each
// state in which they do has inputs that take the same branches to the targets. The literals read
// the state's variables as TERM_VAR: each is a Boolean variable, its negation, or an inequality in
// the shape of linear_compare. `choices`, unless null, gets the Boolean inputs that this rests on.
// Finitely many cubes arise from one set of targets, unless integer inputs are scaled or terms are
// nonlinear: those inputs keep their values.
void preimage(const system_t *system, const bitset_t *cut, const machine_t *machine,
              const term_list_t *targets, term_list_t *cube, term_list_t *choices);

#endif
