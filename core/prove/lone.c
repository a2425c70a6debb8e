// Plain induction for one goal at a time, each in solvers of its own cone. Where k-induction asks
// about all goals at once, a hard one holds up the rest.
#include "core/prove/engine.h"

typedef struct {
    task_t *task;
    smt_t *smt;
    index_list_t queue; // a goal whose try was stopped joins it again
    size_t next;
} lone_t;

static void *lone_start(task_t *task, smt_t *smt) {
    lone_t *lone = xcalloc(1, sizeof *lone);
    *lone = (lone_t){task, smt, .next = 0};
    task_open_goals(task, &lone->queue);
    return lone;
}

static void lone_finish(void *state) {
    lone_t *lone = state;
    vec_free(&lone->queue);
    free(lone);
}

static progress_t lone_advance(void *state, const stop_t *stop) {
    lone_t *lone = state;
    task_t *task = lone->task;
    while (lone->next < lone->queue.count && !task_is_open(task, lone->queue.items[lone->next]))
        lone->next++;
    if (lone->next == lone->queue.count)
        return ENGINE_DONE;
    uint32_t goal = lone->queue.items[lone->next++];
    proof_t proof = {.k = 1};
    answer_t answer =
        proof_check(lone->smt, task->system, task->cut, task->goals[goal], &proof, NULL, stop);
    proof_free(&proof);
    if (answer == ANSWER_UNSAT)
        task_validate(task, lone->smt, &(index_list_t){&goal, 1, 0}, NULL, 1, lone_engine.name);
    else if (answer == ANSWER_UNKNOWN && stop_due(stop))
        vec_push(&lone->queue, goal);
    return ENGINE_WORKING;
}

const engine_t lone_engine = {"k-induction", lone_start, lone_advance, lone_finish};
