// Hash maps from numbers and from names. All zeroes is the empty map.
#ifndef CORE_SYSTEM_MAP_H
#define CORE_SYSTEM_MAP_H

#include "core/system/memory.h"

typedef struct {
    struct map_entry *entries;
    size_t count, capacity;
} map_t;

// A missing key reads as 0, so store indices plus one, or pointers. UINT64_MAX is no key.
uint64_t map_get(const map_t *map, uint64_t key);
void map_put(map_t *map, uint64_t key, uint64_t value);
map_t map_clone(const map_t *map);
void map_clear(map_t *map);
void map_free(map_t *map);

// Names to indices. The map borrows each name's bytes.
typedef struct {
    struct name_entry *entries;
    size_t count, capacity;
} name_map_t;

// NONE if the name is missing.
uint32_t name_map_get(const name_map_t *map, const char *name, size_t length);
void name_map_put(name_map_t *map, const char *name, size_t length, uint32_t index);
name_map_t name_map_clone(const name_map_t *map);
void name_map_free(name_map_t *map);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29);
}

uint64_t hash_bytes(const void *bytes, size_t length);

#endif
