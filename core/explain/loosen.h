// A copy of a system in which operands are elements, so that a cut frees one operand.
#ifndef CORE_EXPLAIN_LOOSEN_H
#define CORE_EXPLAIN_LOOSEN_H

#include "core/system/system.h"

typedef struct {
    system_t *system;
    size_t first_operand; // element
    index_list_t sites;   // of the operands, in the order of their elements; children first
    bitset_t *opaque;     // sites through which a change below cannot be followed
} loosened_t;

// Cuts `cut`, and loosens the operands of `and`, `or`, `=>`, `->` and `if` in the statements of
// `core`. With no operand cut, the variables of `system` behave as before.
loosened_t loosen(const system_t *system, const bitset_t *cut, const bitset_t *core);
void loosened_free(loosened_t *loosened);

// Does all that the site's value bears on read it through its operand's element?
bool loosened_follows(const loosened_t *loosened, uint32_t site);

#endif
