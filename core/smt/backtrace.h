// Inside core/smt: follows a wrong value down the gates, to a free one whose change may right it
// (after Niemetz, Preiner and Biere's propagation-based local search, CAV 2016). The ranges keep
// it off the ways that cannot help.
#ifndef CORE_SMT_BACKTRACE_H
#define CORE_SMT_BACKTRACE_H

#include "core/smt/bounds.h"
#include "core/system/random.h"

typedef struct {
    uint32_t gate; // free, or switched and then to be switched off; NONE for no move
    value_t value;
} move_t;

// `values` has every gate's, and the Boolean gate has the wrong one. Counts the gates on its way.
move_t backtrace_move(const bounds_t *bounds, const value_t *values, uint32_t gate,
                      random_t *random, size_t *visits);

#endif
