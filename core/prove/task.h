// A task: some goals on one system, and how far the engines have come with each.
// Its functions may be called from several threads.
#ifndef CORE_PROVE_TASK_H
#define CORE_PROVE_TASK_H

#include <pthread.h>

#include "core/prove/prove.h"
#include "core/system/machine.h"
#include "core/system/slice.h"

typedef struct {
    // For engines to read.
    const system_t *system; // has the runs of the prover's, and its variables
    const bitset_t *cut;    // or null; pass it to each solver
    const term_t *goals;
    size_t count;
    store_t *store;
    const advisor_t *advisor;
    slice_t slice; // of all the goals
    // Set it where the caller checks a proof itself, and has no need for the shortest trace.
    bool tentative;
    stop_t stop; // due when the caller's is, or no goal is open

    // For the functions below.
    const system_t *written;
    const bitset_t *elements;
    system_t *reduced; // or null
    pthread_mutex_t lock;
    result_t *results;
    size_t open;
    const prove_observer_t *observer;
    machine_t *machine, *filler; // of the written system, and of the reduced one
    double started;
} task_t;

// Borrows all its arguments. `cut` and `observer` may be null.
task_t *task_new(const prover_t *prover, const bitset_t *cut, const term_t *goals, size_t count,
                 const prove_observer_t *observer, result_t *results);
void task_free(task_t *task);

bool task_is_open(task_t *task, size_t goal);
// Fills `goals` with the indices of the open goals.
void task_open_goals(task_t *task, index_list_t *goals);
unsigned task_cleared(task_t *task, size_t goal);

// Asserts that the store's facts about the slice held at step -1. `told` has those already seen.
void task_tell_facts(task_t *task, const slice_t *slice, solver_t *solver, lemma_list_t *told);

// No run of `steps` steps or fewer breaks the goal.
void task_clear(task_t *task, size_t goal, unsigned steps);

// Replays the trace, which it takes, and falsifies each open goal that it breaks at the step up to
// which that goal is cleared: that makes it a shortest one. Returns how many those were.
size_t task_falsify(task_t *task, trace_t *trace, const char *engine);

// Claims that the goals and the lemmas are k-inductive together, given the store's facts. If a
// fresh solver agrees, the goals are valid, and they and the lemmas used become facts.
bool task_validate(task_t *task, smt_t *smt, const index_list_t *goals, const lemma_list_t *lemmas,
                   unsigned k, const char *engine);

#endif
