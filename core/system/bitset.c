#include "core/system/bitset.h"

#include <string.h>

#include "core/system/map.h"

static size_t word_count(const bitset_t *set) {
    return (set->size + 63) / 64;
}

static size_t byte_count(const bitset_t *set) {
    return word_count(set) * sizeof *set->words;
}

bitset_t *bitset_new(size_t size) {
    bitset_t *set = xcalloc(1, sizeof *set + (size + 63) / 64 * sizeof *set->words);
    set->size = size;
    return set;
}

bitset_t *bitset_clone(const bitset_t *set) {
    return xmemdup(set, sizeof *set + byte_count(set));
}

void bitset_clear(bitset_t *set) {
    memset(set->words, 0, byte_count(set));
}

void bitset_fill(bitset_t *set) {
    memset(set->words, 0xff, byte_count(set));
    if (set->size % 64)
        set->words[set->size / 64] >>= 64 - set->size % 64;
}

void bitset_assign(bitset_t *set, const bitset_t *other) {
    memmove(set->words, other->words, byte_count(set));
}

void bitset_unite(bitset_t *set, const bitset_t *other) {
    for (size_t i = 0, words = word_count(set); i < words; i++)
        set->words[i] |= other->words[i];
}

void bitset_intersect(bitset_t *set, const bitset_t *other) {
    for (size_t i = 0, words = word_count(set); i < words; i++)
        set->words[i] &= other->words[i];
}

void bitset_subtract(bitset_t *set, const bitset_t *other) {
    for (size_t i = 0, words = word_count(set); i < words; i++)
        set->words[i] &= ~other->words[i];
}

bitset_t *bitset_minus(const bitset_t *set, const bitset_t *other) {
    bitset_t *rest = bitset_clone(set);
    bitset_subtract(rest, other);
    return rest;
}

size_t bitset_count(const bitset_t *set) {
    size_t count = 0;
    for (size_t i = 0, words = word_count(set); i < words; i++)
        if (set->words[i])
            count += (size_t)__builtin_popcountll(set->words[i]);
    return count;
}

size_t bitset_count_outside(const bitset_t *set, const bitset_t *other) {
    size_t count = 0;
    for (size_t i = 0, words = word_count(set); i < words; i++)
        count += (size_t)__builtin_popcountll(set->words[i] & ~other->words[i]);
    return count;
}

bool bitset_within(const bitset_t *set, const bitset_t *other) {
    for (size_t i = 0, words = word_count(set); i < words; i++)
        if (set->words[i] & ~other->words[i])
            return false;
    return true;
}

bool bitset_meets(const bitset_t *set, const bitset_t *other) {
    for (size_t i = 0, words = word_count(set); i < words; i++)
        if (set->words[i] & other->words[i])
            return true;
    return false;
}

bool bitset_equal(const bitset_t *set, const bitset_t *other) {
    return memcmp(set->words, other->words, byte_count(set)) == 0;
}

uint64_t bitset_hash(const bitset_t *set) {
    return hash_bytes(set->words, byte_count(set));
}

uint32_t bitset_next(const bitset_t *set, size_t from) {
    if (from >= set->size)
        return NONE;
    size_t at = from / 64;
    uint64_t word = set->words[at] & (UINT64_MAX << (from % 64));
    while (!word) {
        if (++at == word_count(set))
            return NONE;
        word = set->words[at];
    }
    return (uint32_t)(at * 64 + (size_t)__builtin_ctzll(word));
}

static int compare_sets(const void *left, const void *right) {
    const bitset_t *a = *(bitset_t *const *)left, *b = *(bitset_t *const *)right;
    size_t a_count = bitset_count(a), b_count = bitset_count(b);
    if (a_count != b_count)
        return a_count < b_count ? -1 : 1;
    for (size_t i = 0; i < word_count(a); i++) {
        uint64_t differing = a->words[i] ^ b->words[i];
        if (differing)
            return a->words[i] & differing & -differing ? -1 : 1;
    }
    return 0;
}

void bitset_list_sort(bitset_list_t *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_sets);
}

void bitset_list_free(bitset_list_t *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    vec_free(list);
}
