// A concrete run of any length. It keeps the values that were given and a checkpoint every few
// steps, and computes the other values again when they are asked for.
#ifndef CORE_SIMULATE_RUN_H
#define CORE_SIMULATE_RUN_H

#include "core/system/machine.h"

typedef struct run run_t;
typedef VEC(run_t *) run_list_t;

// A run of no steps, with the step -1, cut and function points of `start`, which may be null, or
// narrower than the system. The system must outlive the run. It may gain defined variables
// meanwhile, of which the run knows nothing.
run_t *run_new(const system_t *system, const trace_t *start);
// The same with the system and cut of another run, which spares compiling them again.
run_t *run_anew(const run_t *like, const trace_t *start);
// Replays the trace's free and cut variables.
run_t *run_from_trace(const system_t *system, const trace_t *trace);
// The same given values on a system that extends the run's own by defined variables.
run_t *run_widen(const run_t *run, const system_t *system);
// The same run, not computed again, on a system and start that mean the same as its own.
run_t *run_moved(const run_t *run, const system_t *system, const trace_t *start);
// Cheap: the two share their steps.
run_t *run_clone(const run_t *run);
void run_free(run_t *run);
void run_list_free(run_list_t *runs);

const system_t *run_system(const run_t *run);
size_t run_length(const run_t *run);
// A trace of no steps that holds step -1, the cut and the function points.
const trace_t *run_start(const run_t *run);
// The free and cut variables, in order.
const index_list_t *run_given(const run_t *run);
// What a variable may be given: a subrange binds only one that is free in the model.
type_t given_type(const variable_t *variable);
// A variable's place in that list, or NONE.
uint32_t run_given_index(const run_t *run, uint32_t variable);
// Their values at a step, in that order.
const value_t *run_given_at(const run_t *run, size_t step);

// Adds a step from the values of the given variables, and returns its row.
const value_t *run_append(run_t *run, const value_t *given);
// Adds the steps of another run, from the first that this one lacks up to `length`.
void run_follow(run_t *run, const run_t *other, size_t length);
// Adds a trace's steps.
void run_extend(run_t *run, const trace_t *trace);
void run_truncate(run_t *run, size_t length);

// Every variable's value at a step from -1. Good until the run is next read or changed.
const value_t *run_row(run_t *run, long step);
// Computes another machine, which knows no more variables than the run, at a step. Returns that
// step's row; the row before lies just ahead of it.
const value_t *run_read(run_t *run, machine_t *reader, size_t step);
// The first `length` steps with every variable computed.
trace_t *run_trace(run_t *run, size_t length);

// How many of their first steps two runs with the very same start share; else 0.
size_t run_common_length(const run_t *a, const run_t *b);

// Copies steps to a run in another process, with the same start and the same steps before `from`,
// so that they need not be computed there.
typedef struct {
    void (*put)(void *context, value_t value);
    void *context;
} value_sink_t;

typedef struct {
    value_t (*get)(void *context);
    void *context;
} value_source_t;

void run_pack(const run_t *run, size_t from, value_sink_t sink);
void run_unpack(run_t *run, value_source_t source);

// The first step that breaks a constraint, and which one that is; else NONE.
uint32_t run_broken_step(const run_t *run, uint32_t *constraint);
// The first step at which the goal is false, with no constraint broken so far; else NONE.
uint32_t run_failing_step(const run_t *run, uint32_t goal);

// The nearest step after `step` (before it, if `direction` is negative) at which the variable
// differs from the step before; else NONE.
uint32_t run_next_change(run_t *run, uint32_t variable, size_t step, int direction);

#endif
