// Proves the goals of one model of a set, reusing what the others taught. In rising order of cost:
//
//   an identical slice             family.c     no solver
//   a proof for a range of values   forecast.c   no solver; one check for the whole range
//   old counterexamples            replay.c     no solver, but BMC shows that none is shorter
//   an old invariant               inherit.c    one check, also with its constants moved (drift.c)
//   the inductive part of lemmas   inherit.c    Houdini
//   old frames, repaired           repair.c     inside the portfolio's PDR, if asked for
//
// A goal is settled without a check on the new system only if its slice is one that was proved.
#ifndef CORE_FAMILY_FAMILY_H
#define CORE_FAMILY_FAMILY_H

#include "core/family/archive.h"
#include "core/family/repair.h"

typedef enum {
    REUSE_NONE,
    REUSE_SLICE,
    REUSE_CACHE, // the model's own dossier, and its slice is as it was
    REUSE_INVARIANT,
    REUSE_TRACE,
    REUSE_LEMMAS,
    REUSE_SHIFTED, // old lemmas with other constants
    REUSE_FRAMES,
    REUSE_RANGE, // a proof for a range of constants
    REUSE_COUNT,
} reuse_t;

// "none", "same slice", "cache", ...
const char *reuse_name(reuse_t reuse);

typedef struct {
    const char *label;
    const prover_t *prover;    // with an empty store
    const index_list_t *goals; // of its system
    const dossier_t *cached;   // what an earlier run left under this label, or null
    repair_t repair;
    bool needs_proofs; // else a goal that is valid by an identical slice gets none
    size_t to_come;    // models after this one
} assignment_t;

typedef struct {
    reuse_t reuse;
    const dossier_t *source; // or null; it lasts until the archive next grows
} lineage_t;

// Fills one result and one lineage a goal. Returns the model's dossier, to add to the archive.
dossier_t *family_prove(archive_t *archive, const assignment_t *assignment, result_t *results,
                        lineage_t *lineages);

// Around a search for cores: fills the store from the search before, and notes the latest of what
// the store then holds.
void family_recall_cores(const archive_t *archive, const assignment_t *assignment);
void family_note_cores(dossier_t *dossier, const prover_t *prover);

#endif
