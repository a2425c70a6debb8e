// Inside core/family: one system while old results are tried on it.
#ifndef CORE_FAMILY_HEIR_H
#define CORE_FAMILY_HEIR_H

#include "core/family/drift.h"
#include "core/family/family.h"

typedef struct {
    archive_t *archive;
    const assignment_t *assignment;
    const system_t *system;
    const dossier_t *own; // of this model, from the cache or an earlier spell; or null
    task_t *task;         // over all the goals
    constant_list_t constants;

    // By goal.
    lineage_t *lineages;
    digest_t *slices;
    const dossier_t **twins; // that settled the same slice in this run, or null
    bitset_t *vouched;       // valid by a twin's word, and so open in the task
    bitset_t *doomed;        // broken by an old trace, though perhaps not by a shortest one

    lemma_list_t broken;     // old lemmas that are not inductive here
    const dossier_t *mentor; // whose lemmas were tried first
    forecast_list_t forecasts;
} heir_t;

const goal_t *heir_goal(const heir_t *heir, size_t goal);
// The model's own ruling on a goal, if its slice has not changed since; else null.
const ruling_t *heir_ruling(const heir_t *heir, size_t goal);
// Does every one of its own rulings still stand?
bool heir_is_unchanged(const heir_t *heir);
// Fills `goals` with those that may yet be proved.
void heir_hopeful_goals(const heir_t *heir, index_list_t *goals);
// Up to `most` dossiers that have the part: its own, those of its twins, and then the latest.
dossier_list_t heir_sources(const heir_t *heir, part_t part, size_t most);

// Runs old counterexamples. One that breaks a goal goes into the store, where BMC finds it.
void replay_old_traces(heir_t *heir);
// Tries old invariants, and then Houdini, whose survivors go into the store.
void inherit_old_lemmas(heir_t *heir);

#endif
