#include "core/system/map.h"

#include <string.h>

struct map_entry {
    uint64_t key_plus_one, value;
};

struct name_entry {
    const char *name;
    uint32_t length, index;
    uint64_t hash; // so that probing and growing need not fetch the names
};

uint64_t hash_bytes(const void *bytes, size_t length) {
    const char *next = bytes;
    uint64_t hash = length;
    for (size_t done = 0; done < length; done += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, next + done, length - done < sizeof word ? length - done : sizeof word);
        hash = hash_mix(hash_mix(hash, word), 0);
    }
    return hash;
}

static struct map_entry *find_key(const map_t *map, uint64_t key) {
    for (size_t at = hash_mix(hash_mix(0, key), 0);; at++) {
        struct map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key_plus_one || entry->key_plus_one == key + 1)
            return entry;
    }
}

uint64_t map_get(const map_t *map, uint64_t key) {
    return map->count ? find_key(map, key)->value : 0;
}

void map_put(map_t *map, uint64_t key, uint64_t value) {
    if (2 * map->count >= map->capacity) {
        map_t old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 32;
        map->entries = xcalloc(map->capacity, sizeof *map->entries);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key_plus_one)
                *find_key(map, old.entries[i].key_plus_one - 1) = old.entries[i];
        free(old.entries);
    }
    struct map_entry *entry = find_key(map, key);
    map->count += !entry->key_plus_one;
    *entry = (struct map_entry){key + 1, value};
}

void map_clear(map_t *map) {
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

map_t map_clone(const map_t *map) {
    return (map_t){xmemdup(map->entries, map->capacity * sizeof *map->entries), map->count,
                   map->capacity};
}

void map_free(map_t *map) {
    free(map->entries);
    *map = (map_t){0};
}

static struct name_entry make_entry(const char *name, size_t length, uint32_t index) {
    return (struct name_entry){name, (uint32_t)length, index, hash_bytes(name, length)};
}

static struct name_entry *find_name(const name_map_t *map, struct name_entry key) {
    for (size_t at = key.hash;; at++) {
        struct name_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->name || (entry->hash == key.hash && entry->length == key.length &&
                             memcmp(entry->name, key.name, key.length) == 0))
            return entry;
    }
}

uint32_t name_map_get(const name_map_t *map, const char *name, size_t length) {
    const struct name_entry *entry =
        map->count ? find_name(map, make_entry(name, length, NONE)) : NULL;
    return entry && entry->name ? entry->index : NONE;
}

void name_map_put(name_map_t *map, const char *name, size_t length, uint32_t index) {
    if (2 * map->count >= map->capacity) {
        name_map_t old = *map;
        map->capacity = old.capacity ? 2 * old.capacity : 16;
        map->entries = xcalloc(map->capacity, sizeof *map->entries);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].name)
                *find_name(map, old.entries[i]) = old.entries[i];
        free(old.entries);
    }
    struct name_entry added = make_entry(name, length, index), *entry = find_name(map, added);
    map->count += !entry->name;
    *entry = added;
}

name_map_t name_map_clone(const name_map_t *map) {
    return (name_map_t){xmemdup(map->entries, map->capacity * sizeof *map->entries), map->count,
                        map->capacity};
}

void name_map_free(name_map_t *map) {
    free(map->entries);
    *map = (name_map_t){0};
}
