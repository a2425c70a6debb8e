// Solves constraints for free variables. Architecture models wire their components together by
// asserting equations between inputs; as definitions, these cost nothing outside a goal's cone.
#ifndef CORE_SYSTEM_REDUCE_H
#define CORE_SYSTEM_REDUCE_H

#include "core/system/system.h"

// A clone with the same runs, in which some free variables have gained definitions; null if there
// is none to gain. It has the same runs also when any of the `fragile` elements (which may be null)
// are cut.
system_t *system_reduce(const system_t *system, const bitset_t *fragile);

#endif
