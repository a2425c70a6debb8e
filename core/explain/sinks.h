// States that a search for a counterexample need not enter, such as "the assumption has failed".
#ifndef CORE_EXPLAIN_SINKS_H
#define CORE_EXPLAIN_SINKS_H

#include "core/system/slice.h"

// Appends the Boolean state variables, or their negations, that plainly stay true once they are,
// and then make the goal true.
void sinks_find(const system_t *system, const slice_t *slice, term_t goal, term_list_t *sinks);

#endif
