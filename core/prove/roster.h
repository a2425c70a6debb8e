// Engines that take turns on one thread.
#ifndef CORE_PROVE_ROSTER_H
#define CORE_PROVE_ROSTER_H

#include "core/prove/engine.h"

typedef struct {
    const engine_t *engine;
    void *state; // null until its first turn
    progress_t progress;
    double spent;     // seconds, which decide whose turn it is
    double last;      // of them, on its latest piece
    double allowance; // for one piece of work
} turn_t;

typedef struct {
    task_t *task;
    smt_t *smt;
    VEC(turn_t) turns;
    double spent; // by all
} roster_t;

// `head_start` is how many seconds the engines before it may each use until it begins.
void roster_add(roster_t *roster, const engine_t *engine, double head_start);
// Ends one engine's work here.
void roster_retire(roster_t *roster, size_t index);
void roster_free(roster_t *roster);

// Gives turns until the task's stop is due, or `until` (on clock_seconds; 0 for never) has passed
// between two turns, and returns ENGINE_WORKING; or until all engines wait or are done.
progress_t roster_run(roster_t *roster, double until);

// The same, for the roster's first few milliseconds. These are counted in Z3's work and not on the
// clock, so that a small model gets the same proof and the same counterexample in every run.
progress_t roster_open(roster_t *roster);

#endif
