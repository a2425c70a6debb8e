#include "core/explain/trial.h"

enum { MOST_KEPT = 24 };

void offer_as_hints(store_t *from, store_t *to, const slice_t *slice, size_t most) {
    lemma_list_t lemmas = {0};
    store_hints(from, 0, &lemmas);
    for (size_t i = 0; lemmas.count <= most && i < lemmas.count; i++)
        if (slice_covers(slice, lemmas.items[i].term))
            store_add_hint(to, lemmas.items[i]);
    vec_free(&lemmas);
}

trial_t *trial_new(const prover_t *prover, smt_t *smt, const term_t *goal, const bitset_t *cut,
                   unsigned cleared) {
    static const engine_t *const engines[] = {&pdr_engine, &invariant_engine, &bmc_engine,
                                              &induction_engine};
    // The shallow steps have been searched already.
    static const double head_starts[] = {0, 0.003, 0.01, 0.01};
    trial_t *trial = xcalloc(1, sizeof *trial);
    trial->cut = bitset_clone(cut);
    trial->prover = *prover;
    trial->prover.store = store_new();
    task_t *task = task_new(&trial->prover, trial->cut, goal, 1, NULL, &trial->result);
    task->tentative = true;
    offer_as_hints(prover->store, trial->prover.store, &task->slice, SIZE_MAX);
    task_clear(task, 0, cleared);
    trial->roster = (roster_t){.task = task, .smt = smt};
    for (size_t i = 0; i < COUNT(engines); i++)
        roster_add(&trial->roster, engines[i], head_starts[i]);
    return trial;
}

void trial_free(trial_t *trial) {
    roster_free(&trial->roster);
    task_free(trial->roster.task);
    store_free(trial->prover.store);
    result_free(&trial->result);
    free(trial->cut);
    free(trial);
}

void trials_keep(trial_list_t *trials, trial_t *trial) {
    if (trials->count < MOST_KEPT)
        vec_push(trials, trial);
    else
        trial_free(trial);
}

trial_t *trials_take(trial_list_t *trials, const bitset_t *cut) {
    for (size_t i = 0; i < trials->count; i++) {
        trial_t *trial = trials->items[i];
        if (bitset_equal(trial->cut, cut)) {
            trials->items[i] = vec_last(trials);
            trials->count--;
            return trial;
        }
    }
    return NULL;
}

void trials_free(trial_list_t *trials) {
    while (trials->count)
        trial_free(vec_pop(trials));
    vec_free(trials);
}
