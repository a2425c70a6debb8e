// Random runs that keep to the constraints: the cheapest evidence that something can happen.
#ifndef CORE_TESTGEN_WANDER_H
#define CORE_TESTGEN_WANDER_H

#include "core/system/machine.h"
#include "core/system/slice.h"

typedef struct wander wander_t;

// Varies the slice's inputs around its constants; it may be a slice of a clone that extends the
// system. It borrows the system, and makes the same runs every time.
wander_t *wander_new(const system_t *system, const slice_t *slice);
void wander_free(wander_t *wander);

// Gives the inputs new habits, such as being mostly false or seldom changing. Call it between runs.
void wander_shuffle(wander_t *wander);

// Adds a step to the trace and computes it. False, with the trace as it was, if a few tries meet
// no inputs that keep to the constraints, or if the numbers have outgrown a word.
bool wander_step(wander_t *wander, machine_t *machine, trace_t *trace);

#endif
