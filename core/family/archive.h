// The dossiers of the models checked so far, in bounded memory: the oldest make way.
#ifndef CORE_FAMILY_ARCHIVE_H
#define CORE_FAMILY_ARCHIVE_H

#include "core/family/drift.h"

typedef VEC(const dossier_t *) dossier_list_t;

// All zeroes is the empty one.
typedef struct {
    VEC(dossier_t *) dossiers; // oldest first
    size_t bytes;
    map_t slices, labels; // to dossiers
    double credit;        // seconds that attempts at reuse may still waste
    follow_t follow;      // how the bounds of invariants have lately had to move
    size_t come_true;     // systems that were as forecast
    size_t chances;       // to forecast, since the last of those
} archive_t;

void archive_free(archive_t *archive);
// Takes the dossier and its forecasts. What was found in the archive before may be gone after this.
void archive_add(archive_t *archive, dossier_t *dossier);

// The first dossier that settled a goal with this slice, and its ruling; or null.
const dossier_t *archive_twin(const archive_t *archive, const digest_t *slice,
                              const ruling_t **ruling);
// The latest dossier of this very system, or null.
const dossier_t *archive_own(const archive_t *archive, const char *label, const char *node);

// Appends the latest dossiers that have the part, until the list has `most`. It passes over
// forecasts, one whose part is in the list already, and those of other nodes if this one has any.
void archive_latest(const archive_t *archive, const char *node, part_t part, size_t most,
                    dossier_list_t *list);

#endif
