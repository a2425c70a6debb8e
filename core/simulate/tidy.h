// Solvers give a value to everything at step -1. Most of these are noise in a saved trace.
#ifndef CORE_SIMULATE_TIDY_H
#define CORE_SIMULATE_TIDY_H

#include "core/simulate/run.h"

typedef enum {
    TIDY_UNREAD,      // reset what the first step cannot read
    TIDY_INEFFECTIVE, // and what changes no named variable, verdict or constraint
} tidiness_t;

// The run's start, with values at step -1 reset to their defaults and function points dropped.
trace_t *run_tidy_start(run_t *run, tidiness_t tidiness);

#endif
