// Sets of small numbers: elements, variables, goals. Release one with free().
// Sets that meet in one call have the same size.
#ifndef CORE_SYSTEM_BITSET_H
#define CORE_SYSTEM_BITSET_H

#include "core/system/memory.h"

typedef struct {
    size_t size;
    uint64_t words[];
} bitset_t;

typedef VEC(bitset_t *) bitset_list_t;

__attribute__((returns_nonnull)) bitset_t *bitset_new(size_t size);
__attribute__((returns_nonnull)) bitset_t *bitset_clone(const bitset_t *set);

// A null set is empty, and no set has NONE.
static inline bool bitset_has(const bitset_t *set, size_t member) {
    return set && member < set->size && (set->words[member / 64] >> (member % 64) & 1);
}

static inline void bitset_add(bitset_t *set, size_t member) {
    set->words[member / 64] |= (uint64_t)1 << (member % 64);
}

static inline void bitset_remove(bitset_t *set, size_t member) {
    set->words[member / 64] &= ~((uint64_t)1 << (member % 64));
}

void bitset_clear(bitset_t *set);
void bitset_fill(bitset_t *set);
void bitset_assign(bitset_t *set, const bitset_t *other);
void bitset_unite(bitset_t *set, const bitset_t *other);
void bitset_intersect(bitset_t *set, const bitset_t *other);
void bitset_subtract(bitset_t *set, const bitset_t *other);
// A new set: the members of `set` that `other` lacks.
__attribute__((returns_nonnull)) bitset_t *bitset_minus(const bitset_t *set, const bitset_t *other);

size_t bitset_count(const bitset_t *set);
size_t bitset_count_outside(const bitset_t *set, const bitset_t *other);
bool bitset_within(const bitset_t *set, const bitset_t *other);
bool bitset_meets(const bitset_t *set, const bitset_t *other);
bool bitset_equal(const bitset_t *set, const bitset_t *other);
uint64_t bitset_hash(const bitset_t *set);

// The least member that is at least `from`, or NONE.
uint32_t bitset_next(const bitset_t *set, size_t from);
#define BITSET_EACH(member, set)                                                                   \
    for (uint32_t member = bitset_next(set, 0); member != NONE;                                    \
         member = bitset_next(set, (size_t)member + 1))

// Smaller sets first, then by least differing member, so that output has one order.
void bitset_list_sort(bitset_list_t *list);
void bitset_list_free(bitset_list_t *list);

#endif
