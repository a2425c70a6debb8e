// k-induction over all open goals at once, with the store's facts as lemmas and its hints as
// further candidates. Its base is the depth to which other engines have cleared the goals.
#include "core/prove/engine.h"
#include "core/prove/houdini.h"

typedef struct {
    task_t *task;
    smt_t *smt;
    inductor_t inductor;
    unsigned k;
    unsigned tried, deepest; // the last k tried in full with these facts, and the greatest ever
    index_list_t open;
    lemma_list_t hints;      // those not known to fail, nor yet proved
    unsigned hint_steps;     // at which they are known to hold
    lemma_list_t candidates; // what is left of an attempt that was stopped
} induction_t;

static void *induction_start(task_t *task, smt_t *smt) {
    induction_t *induction = xcalloc(1, sizeof *induction);
    induction->task = task;
    induction->smt = smt;
    induction->inductor = inductor_new(smt, task->system, task->cut, NULL);
    lemma_list_t offered = {0}, facts = {0};
    store_hints(task->store, 0, &offered);
    store_facts(task->store, 0, &facts);
    for (size_t i = 0; i < offered.count; i++)
        if (!lemmas_have(&facts, offered.items[i].term) &&
            slice_covers(&task->slice, offered.items[i].term))
            vec_push(&induction->hints, offered.items[i]);
    vec_free(&offered);
    vec_free(&facts);
    return induction;
}

static void induction_finish(void *state) {
    induction_t *induction = state;
    inductor_free(&induction->inductor);
    vec_free(&induction->open);
    vec_free(&induction->hints);
    vec_free(&induction->candidates);
    free(induction);
}

// Picks the next k and its candidates; false if the base is not there yet.
static bool begin_attempt(induction_t *induction) {
    task_t *task = induction->task;
    // New facts may be all that a plain induction lacked. After that it goes back to its depth.
    bool again = inductor_take_facts(&induction->inductor, task->store);
    if (again && induction->deepest > 2) {
        inductor_free(&induction->inductor);
        induction->inductor = inductor_new(induction->smt, task->system, task->cut, NULL);
        inductor_take_facts(&induction->inductor, task->store);
    }
    induction->tried = again ? 0 : induction->tried;
    induction->k =
        induction->tried == 1 && induction->deepest > 1 ? induction->deepest : induction->tried + 1;
    task_open_goals(task, &induction->open);
    for (size_t i = 0; i < induction->open.count; i++) {
        uint32_t goal = induction->open.items[i];
        if (task_cleared(task, goal) >= induction->k)
            vec_push(&induction->candidates, (lemma_t){task->goals[goal], "property"});
    }
    return induction->candidates.count > 0;
}

// Adds to the candidates the hints that hold on the first k steps.
static bool join_hints(induction_t *induction, const stop_t *stop) {
    if (induction->hint_steps < induction->k &&
        !houdini_base(&induction->inductor, &induction->hints, induction->k, stop)) {
        if (stop_due(stop))
            return false;
        induction->hints.count = 0;
    }
    if (induction->k > induction->hint_steps)
        induction->hint_steps = induction->k;
    for (size_t i = 0; i < induction->hints.count; i++)
        vec_push(&induction->candidates, induction->hints.items[i]);
    return true;
}

// The candidates that are left are inductive.
static void conclude(induction_t *induction) {
    task_t *task = induction->task;
    const lemma_list_t *proved = &induction->candidates;
    size_t goals = 0, hints = 0;
    for (size_t i = 0; i < induction->open.count; i++)
        if (lemmas_have(proved, task->goals[induction->open.items[i]]))
            induction->open.items[goals++] = induction->open.items[i];
    induction->open.count = goals;
    for (size_t i = 0; i < induction->hints.count; i++)
        if (!lemmas_have(proved, induction->hints.items[i].term))
            induction->hints.items[hints++] = induction->hints.items[i];
    induction->hints.count = hints;
    if (!goals || task_validate(task, induction->smt, &induction->open, proved, induction->k,
                                induction_engine.name))
        store_add_facts(task->store, proved->items, proved->count, induction->k);
}

static progress_t induction_advance(void *state, const stop_t *stop) {
    induction_t *induction = state;
    if (!induction->candidates.count) {
        if (!begin_attempt(induction))
            return ENGINE_WAITING;
        if (!join_hints(induction, stop)) {
            induction->candidates.count = 0;
            return ENGINE_WORKING;
        }
    }
    if (houdini_step(&induction->inductor, &induction->candidates, induction->k, NULL, stop))
        conclude(induction);
    else if (stop_due(stop))
        return ENGINE_WORKING;
    induction->candidates.count = 0;
    induction->tried = induction->k;
    if (induction->k > induction->deepest)
        induction->deepest = induction->k;
    return ENGINE_WORKING;
}

const engine_t induction_engine = {"k-induction", induction_start, induction_advance,
                                   induction_finish};
