#include "core/family/order.h"

#include "core/system/map.h"

// Comparisons of hashes, in all. Where they do not suffice, only the next few models are looked at.
static const double EFFORT = 1e8;

static int ascending(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static void normalise(profile_t *profile) {
    if (profile->count)
        qsort(profile->items, profile->count, sizeof *profile->items, ascending);
    size_t kept = 0;
    for (size_t i = 0; i < profile->count; i++)
        if (!kept || profile->items[kept - 1] != profile->items[i])
            profile->items[kept++] = profile->items[i];
    profile->count = kept;
}

profile_t profile_of(const char *text, size_t length) {
    profile_t profile = {0};
    uint64_t hash = 0;
    for (size_t i = 0; i <= length; i++) {
        unsigned char byte = i < length ? (unsigned char)text[i] : '\n';
        if (byte > ' ') {
            hash = hash_mix(hash, byte);
        } else if (byte == '\n' && hash) {
            vec_push(&profile, (uint32_t)hash);
            hash = 0;
        }
    }
    normalise(&profile);
    return profile;
}

// Counts the hashes that only one of the two has, and appends them to `apart` unless that is null.
static size_t distance(const profile_t *a, const profile_t *b, profile_t *apart) {
    size_t i = 0, j = 0, count = 0;
    while (i < a->count || j < b->count) {
        int order = i == a->count ? 1 : j == b->count ? -1 : ascending(a->items + i, b->items + j);
        if (order && apart)
            vec_push(apart, order < 0 ? a->items[i] : b->items[j]);
        count += order != 0;
        i += order <= 0;
        j += order >= 0;
    }
    return count;
}

// Replaces each profile by how it differs from what most have, which is short and keeps distances.
// Returns their total length.
static size_t centre(profile_t *profiles, size_t count) {
    map_t holders = {0};
    profile_t usual = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < profiles[i].count; j++) {
            uint32_t hash = profiles[i].items[j];
            uint64_t before = map_get(&holders, hash);
            map_put(&holders, hash, before + 1);
            if (before == count / 2)
                vec_push(&usual, hash);
        }
    }
    normalise(&usual);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        profile_t apart = {0};
        total += distance(&profiles[i], &usual, &apart);
        vec_free(&profiles[i]);
        profiles[i] = apart;
    }
    vec_free(&usual);
    map_free(&holders);
    return total;
}

index_list_t order_by_similarity(profile_t *profiles, size_t count) {
    size_t window = 2 + (size_t)(EFFORT / (double)(2 * centre(profiles, count) + count + 1));
    index_list_t order = {0};
    for (uint32_t i = 0; i < count; i++)
        vec_push(&order, i);
    for (size_t at = 1; at < count; at++) {
        const profile_t *last = &profiles[order.items[at - 1]];
        size_t best = at, least = SIZE_MAX;
        for (size_t i = at; i < count && i < at + window && least; i++) {
            size_t apart = distance(last, &profiles[order.items[i]], NULL);
            best = apart < least ? i : best;
            least = apart < least ? apart : least;
        }
        uint32_t chosen = order.items[best];
        for (; best > at; best--)
            order.items[best] = order.items[best - 1];
        order.items[at] = chosen;
    }
    for (size_t i = 0; i < count; i++)
        vec_free(&profiles[i]);
    return order;
}

void order_snake(const size_t *sizes, size_t axes, size_t place, size_t *point) {
    for (size_t axis = axes; axis-- > 0;) {
        size_t along = place % sizes[axis];
        place /= sizes[axis];
        point[axis] = place % 2 ? sizes[axis] - 1 - along : along;
    }
}
