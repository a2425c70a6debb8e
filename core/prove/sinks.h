// States that neither a counterexample nor a lemma need consider, such as "the assumption has
// failed".
#ifndef CORE_PROVE_SINKS_H
#define CORE_PROVE_SINKS_H

#include "core/system/slice.h"

// Appends the Boolean state variables, or their negations, that plainly stay true once they are,
// and then make the goal true. `cut` may be null.
void sinks_find(const system_t *system, const bitset_t *cut, const slice_t *slice, term_t goal,
                term_list_t *sinks);

// Does one of them hold in this row of a trace?
bool sinks_hold(const term_list_t *sinks, const value_t *row);

#endif
