// Bounded model checking: one unrolling from the first step, asked about all open goals at once.
#include "core/prove/engine.h"

typedef struct {
    task_t *task;
    solver_t *solver;
    unsigned step;
    index_list_t open;
    size_t traces_tried; // of the store's, at this step
    bitset_t *beyond;    // goals that the solver cannot decide at their depth
    bool singly;         // ask about one goal at a time, to find which those are
} bmc_t;

static void *bmc_start(task_t *task, smt_t *smt) {
    bmc_t *bmc = xcalloc(1, sizeof *bmc);
    bmc->task = task;
    bmc->solver = solver_new(smt, task->system, (solver_setup_t){START_INITIAL, task->cut, NULL});
    if (task->tentative)
        solver_allow_resuming(bmc->solver);
    bmc->beyond = bitset_new(task->count);
    return bmc;
}

static void bmc_finish(void *state) {
    bmc_t *bmc = state;
    solver_free(bmc->solver);
    vec_free(&bmc->open);
    free(bmc->beyond);
    free(bmc);
}

// Leaves in `open` the goals that are cleared least far, and moves the step there.
static void choose_goals(bmc_t *bmc) {
    task_open_goals(bmc->task, &bmc->open);
    unsigned least = UINT32_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < bmc->open.count; i++) {
        uint32_t goal = bmc->open.items[i];
        unsigned cleared = task_cleared(bmc->task, goal);
        if (cleared > least || bitset_has(bmc->beyond, goal))
            continue;
        kept = cleared < least ? 0 : kept;
        least = cleared;
        bmc->open.items[kept++] = goal;
    }
    bmc->open.count = bmc->singly && kept ? 1 : kept;
    if (least != bmc->step)
        bmc->traces_tried = 0;
    bmc->step = least;
}

// A stored trace of just this length may spare the query.
static bool replay_stored(bmc_t *bmc) {
    task_t *task = bmc->task;
    for (const trace_t *trace; (trace = store_trace(task->store, bmc->traces_tried));) {
        bmc->traces_tried++;
        if (trace->length == bmc->step + 1 && trace->width == task->system->variables.count &&
            !(trace->cut && !task->cut) && task_falsify(task, trace_clone(trace), "replay"))
            return true;
    }
    return false;
}

static progress_t bmc_advance(void *state, const stop_t *stop) {
    bmc_t *bmc = state;
    task_t *task = bmc->task;
    terms_t *terms = task->system->terms;
    choose_goals(bmc);
    if (!bmc->open.count)
        return ENGINE_DONE;
    if (replay_stored(bmc))
        return ENGINE_WORKING;

    term_list_t goals = {0};
    for (size_t i = 0; i < bmc->open.count; i++)
        vec_push(&goals, task->goals[bmc->open.items[i]]);
    term_t all = term_at(terms, term_all(terms, goals.items, goals.count), (int)bmc->step);
    vec_free(&goals);
    solver_assert(bmc->solver, solver_reach(bmc->solver, bmc->step));
    answer_t answer = solver_check(bmc->solver, &(term_t){term_not(terms, all)}, 1, stop);
    if (answer == ANSWER_UNSAT) {
        solver_assert(bmc->solver, all);
        for (size_t i = 0; i < bmc->open.count; i++)
            task_clear(task, bmc->open.items[i], bmc->step + 1);
        return ENGINE_WORKING;
    }
    if (answer == ANSWER_SAT) {
        task_falsify(task, solver_trace(bmc->solver, bmc->step + 1), bmc_engine.name);
        for (size_t i = 0; i < bmc->open.count; i++)
            if (!task_is_open(task, bmc->open.items[i]))
                return ENGINE_WORKING;
    } else if (stop_due(stop)) {
        return ENGINE_WORKING;
    }
    // Z3 gave up, or its model does not replay.
    if (bmc->open.count == 1)
        bitset_add(bmc->beyond, bmc->open.items[0]);
    bmc->singly = bmc->open.count > 1;
    return ENGINE_WORKING;
}

const engine_t bmc_engine = {"bmc", bmc_start, bmc_advance, bmc_finish};
