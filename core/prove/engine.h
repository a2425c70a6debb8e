// What an engine is: work on a task, in pieces small enough to take turns.
#ifndef CORE_PROVE_ENGINE_H
#define CORE_PROVE_ENGINE_H

#include "core/prove/task.h"

typedef enum {
    ENGINE_WORKING,
    ENGINE_WAITING, // for another engine's depth or lemmas
    ENGINE_DONE,    // it can do no more
} progress_t;

struct engine {
    const char *name;
    void *(*start)(task_t *task, smt_t *smt);
    // Does a small piece of work, passing `stop` to each check. A piece that is stopped is tried
    // again later with twice the time, so it should keep what it has learnt.
    progress_t (*advance)(void *state, const stop_t *stop);
    void (*finish)(void *state);
};

extern const engine_t bmc_engine, induction_engine, invariant_engine, lone_engine, pdr_engine;

#endif
