// k-induction over all open goals at once, with the store's facts as lemmas. Its base is the
// depth to which other engines have cleared the goals.
#include "core/prove/engine.h"
#include "core/prove/houdini.h"

typedef struct {
    task_t *task;
    smt_t *smt;
    inductor_t inductor;
    unsigned k;
    unsigned deepest; // the greatest k tried in full
    index_list_t open;
    lemma_list_t candidates; // what is left of an attempt that was stopped
} induction_t;

static void *induction_start(task_t *task, smt_t *smt) {
    induction_t *induction = xcalloc(1, sizeof *induction);
    induction->task = task;
    induction->smt = smt;
    induction->inductor = inductor_new(smt, task->system, task->cut, NULL);
    return induction;
}

static void induction_finish(void *state) {
    induction_t *induction = state;
    inductor_free(&induction->inductor);
    vec_free(&induction->open);
    vec_free(&induction->candidates);
    free(induction);
}

// Picks the next k and its candidates; false if the base is not there yet.
static bool begin_attempt(induction_t *induction) {
    task_t *task = induction->task;
    // New facts may be all that the last depth lacked.
    bool again = inductor_take_facts(&induction->inductor, task->store) && induction->deepest;
    induction->k = again ? induction->deepest : induction->deepest + 1;
    task_open_goals(task, &induction->open);
    for (size_t i = 0; i < induction->open.count; i++) {
        uint32_t goal = induction->open.items[i];
        if (task_cleared(task, goal) >= induction->k)
            vec_push(&induction->candidates, (lemma_t){task->goals[goal], "property"});
    }
    return induction->candidates.count > 0;
}

static progress_t induction_advance(void *state, const stop_t *stop) {
    induction_t *induction = state;
    task_t *task = induction->task;
    if (!induction->candidates.count && !begin_attempt(induction))
        return ENGINE_WAITING;
    bool decided =
        houdini_step(&induction->inductor, &induction->candidates, induction->k, NULL, stop);
    if (!decided && stop_due(stop))
        return ENGINE_WORKING;
    size_t proved = 0;
    for (size_t i = 0; decided && i < induction->open.count; i++)
        if (lemmas_have(&induction->candidates, task->goals[induction->open.items[i]]))
            induction->open.items[proved++] = induction->open.items[i];
    induction->open.count = proved;
    if (proved)
        task_validate(task, induction->smt, &induction->open, NULL, induction->k,
                      induction_engine.name);
    induction->candidates.count = 0;
    induction->deepest = induction->k;
    return ENGINE_WORKING;
}

const engine_t induction_engine = {"k-induction", induction_start, induction_advance,
                                   induction_finish};
