// The engines at work on one subset. Trials that run out of time are kept, to go on later.
#ifndef CORE_EXPLAIN_TRIAL_H
#define CORE_EXPLAIN_TRIAL_H

#include "core/prove/roster.h"

typedef struct {
    bitset_t *cut;
    prover_t prover;
    result_t result; // its proof and its trace are yet to be checked
    roster_t roster;
} trial_t;

typedef VEC(trial_t *) trial_list_t;

// Starts from the hints in the prover's store. No run of `cleared` steps breaks the goal, which is
// borrowed.
trial_t *trial_new(const prover_t *prover, smt_t *smt, const term_t *goal, const bitset_t *cut,
                   unsigned cleared);
void trial_free(trial_t *trial);

// Takes the trial, and frees it if many are kept already.
void trials_keep(trial_list_t *trials, trial_t *trial);
// Removes and returns the trial that has this cut, or null.
trial_t *trials_take(trial_list_t *trials, const bitset_t *cut);
void trials_free(trial_list_t *trials);

// Copies the hints that speak of the slice alone, unless there are more than `most` in all.
void offer_as_hints(store_t *from, store_t *to, const slice_t *slice, size_t most);

#endif
