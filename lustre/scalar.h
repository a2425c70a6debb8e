// The types of scalars: their bounds, and their widths as machine integers.
#ifndef LUSTRE_SCALAR_H
#define LUSTRE_SCALAR_H

#include "lustre/lustre.h"

static inline type_t type_without_subrange(const type_t *type) {
    return type->inherent ? *type : (type_t){.sort = type->sort};
}

// Lowers the upper bound of an integer type, or raises the lower one.
void type_narrow(type_t *type, bool upper, value_t bound);
// How many values an integer type has, up to one more than `limit`.
uint32_t type_count(const type_t *type, uint32_t limit);
value_t power_of_two(uint32_t exponent);
// The width of a machine integer's type, or 0 for any other type.
uint32_t type_bits(const type_t *type);

#endif
