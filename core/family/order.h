// Orders in which each model is much like the one before.
#ifndef CORE_FAMILY_ORDER_H
#define CORE_FAMILY_ORDER_H

#include "core/system/memory.h"

// The hashes of a text's lines without their white space, sorted, each once.
typedef index_list_t profile_t;

profile_t profile_of(const char *text, size_t length);

// A greedy path from the first profile, always to the nearest of those left; ties go to the
// earlier. It depends on nothing but the profiles, which it uses up.
index_list_t order_by_similarity(profile_t *profiles, size_t count);

// Point number `place` on a walk through a grid that takes one step along one axis at a time,
// and along the last axis most often.
void order_snake(const size_t *sizes, size_t axes, size_t place, size_t *point);

#endif
