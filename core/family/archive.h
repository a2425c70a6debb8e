// The dossiers of the models checked so far, in bounded memory: the oldest make way.
#ifndef CORE_FAMILY_ARCHIVE_H
#define CORE_FAMILY_ARCHIVE_H

#include "core/family/dossier.h"

typedef VEC(const dossier_t *) dossier_list_t;

// All zeroes is the empty one.
typedef struct {
    VEC(dossier_t *) dossiers; // oldest first
    size_t bytes;
    map_t slices, labels; // to dossiers
    double credit;        // seconds that attempts at reuse may still waste
    bool shifting;        // invariants have lately needed their constants moved
} archive_t;

void archive_free(archive_t *archive);
// Takes the dossier. What was found in the archive before may be gone after this.
void archive_add(archive_t *archive, dossier_t *dossier);

// The first dossier that settled a goal with this slice, and its ruling; or null.
const dossier_t *archive_twin(const archive_t *archive, const digest_t *slice,
                              const ruling_t **ruling);
// The latest dossier of this very system, or null.
const dossier_t *archive_own(const archive_t *archive, const char *label, const char *node);

// Appends the latest dossiers that have the part, until the list has `most`. It passes over one
// whose part is in the list already, and over those of other nodes if this one has any.
void archive_latest(const archive_t *archive, const char *node, part_t part, size_t most,
                    dossier_list_t *list);

#endif
