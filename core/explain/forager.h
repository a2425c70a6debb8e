// Looks for a run that breaks the goal by simulation alone. It keeps the states that show something
// new, and goes on from them with changed inputs and with faults in cut equations (after Lipovetzky
// and Geffner's width-based search, ECAI 2012). A step costs a thousandth of a query, and depth
// costs it nothing, so it finds the long counterexamples that an unrolling cannot afford.
#ifndef CORE_EXPLAIN_FORAGER_H
#define CORE_EXPLAIN_FORAGER_H

#include "core/system/slice.h"
#include "core/system/stop.h"
#include "core/system/trace.h"

typedef struct forager forager_t;

// Borrows its arguments. `slice` is the goal's.
forager_t *forager_new(const system_t *system, term_t goal, const slice_t *slice);
void forager_free(forager_t *forager);

// Takes the trace's inputs as examples; a solver's are likely to respect what the model assumes.
void forager_learn(forager_t *forager, const trace_t *trace);

// A trace that breaks the goal with some of `cut` cut, or null once the stop is due or numbers have
// grown too large. The search rounds long fractions, so replay the trace. The states that it
// reaches without faults serve all later calls.
trace_t *forager_search(forager_t *forager, const bitset_t *cut, const stop_t *stop);

// How many steps without faults have shown a new value of some variable. They keep their numbers.
size_t forager_finds(const forager_t *forager);
// The state just before such a step, in the order of the slice's; null if fewer steps than `depth`,
// which is not 0, lead there.
const value_t *forager_state_before(const forager_t *forager, size_t find, unsigned depth);
// The run to that state, with nothing cut.
trace_t *forager_run_before(forager_t *forager, size_t find);

#endif
