#include "core/family/archive.h"

#include <string.h>

enum { MOST_BYTES = 16 << 20, FARTHEST_LOOK = 1000 };

void archive_free(archive_t *archive) {
    for (size_t i = 0; i < archive->dossiers.count; i++)
        dossier_free(archive->dossiers.items[i]);
    vec_free(&archive->dossiers);
    map_free(&archive->slices);
    map_free(&archive->labels);
}

static uint64_t label_key(const char *label, const char *node) {
    return hash_mix(hash_bytes(label, strlen(label)), hash_bytes(node, strlen(node))) >> 1;
}

// A slice's entry holds the dossier's place plus one in its upper half, and the ruling's below.
static void enter(archive_t *archive, size_t place) {
    const dossier_t *dossier = archive->dossiers.items[place];
    archive->bytes += dossier_bytes(dossier);
    if (!dossier->is_forecast)
        map_put(&archive->labels, label_key(dossier->parts[PART_LABEL], dossier->parts[PART_NODE]),
                place + 1);
    for (size_t i = 0; i < dossier->rulings.count; i++) {
        uint64_t key = digest_key(&dossier->rulings.items[i].slice);
        if (!map_get(&archive->slices, key))
            map_put(&archive->slices, key, (uint64_t)(place + 1) << 32 | i);
    }
}

static void drop_older_half(archive_t *archive) {
    size_t dropped = 0, count = archive->dossiers.count;
    for (; dropped < count && archive->bytes > MOST_BYTES / 2; dropped++) {
        archive->bytes -= dossier_bytes(archive->dossiers.items[dropped]);
        dossier_free(archive->dossiers.items[dropped]);
    }
    map_clear(&archive->slices);
    map_clear(&archive->labels);
    archive->bytes = 0;
    archive->dossiers.count = count - dropped;
    for (size_t i = 0; i < archive->dossiers.count; i++) {
        archive->dossiers.items[i] = archive->dossiers.items[i + dropped];
        enter(archive, i);
    }
}

void archive_add(archive_t *archive, dossier_t *dossier) {
    if (archive->bytes > MOST_BYTES)
        drop_older_half(archive);
    for (size_t i = 0; i <= dossier->forecasts.count; i++) {
        vec_push(&archive->dossiers,
                 i < dossier->forecasts.count ? dossier->forecasts.items[i] : dossier);
        enter(archive, archive->dossiers.count - 1);
    }
    vec_free(&dossier->forecasts);
}

const dossier_t *archive_twin(const archive_t *archive, const digest_t *slice,
                              const ruling_t **ruling) {
    uint64_t entry = map_get(&archive->slices, digest_key(slice));
    if (!entry)
        return NULL;
    const dossier_t *dossier = archive->dossiers.items[(entry >> 32) - 1];
    *ruling = &dossier->rulings.items[(uint32_t)entry];
    return digest_equal(&(*ruling)->slice, slice) ? dossier : NULL;
}

const dossier_t *archive_own(const archive_t *archive, const char *label, const char *node) {
    uint64_t entry = map_get(&archive->labels, label_key(label, node));
    return entry ? archive->dossiers.items[entry - 1] : NULL;
}

static bool repeats(const dossier_list_t *list, const dossier_t *dossier, part_t part) {
    for (size_t i = 0; i < list->count; i++) {
        const char *text = list->items[i]->parts[part];
        if (text && strcmp(text, dossier->parts[part]) == 0)
            return true;
    }
    return false;
}

void archive_latest(const archive_t *archive, const char *node, part_t part, size_t most,
                    dossier_list_t *list) {
    size_t count = archive->dossiers.count, look = count < FARTHEST_LOOK ? count : FARTHEST_LOOK;
    bool known = false;
    for (size_t i = 1; i <= look && !known; i++)
        known = strcmp(archive->dossiers.items[count - i]->parts[PART_NODE], node) == 0;
    for (size_t i = 1; i <= look && list->count < most; i++) {
        const dossier_t *dossier = archive->dossiers.items[count - i];
        if (dossier->parts[part] && !dossier->is_forecast &&
            (!known || strcmp(dossier->parts[PART_NODE], node) == 0) &&
            !repeats(list, dossier, part))
            vec_push(list, dossier);
    }
}
