// Proves or falsifies goals with a portfolio of engines that share one store.
#ifndef CORE_PROVE_PROVE_H
#define CORE_PROVE_PROVE_H

#include "core/prove/proof.h"

typedef enum { VERDICT_UNKNOWN, VERDICT_VALID, VERDICT_FALSIFIED } verdict_t;

typedef struct {
    verdict_t verdict;
    const char *engine; // that settled it, or null
    double seconds;     // from the start of the call
    unsigned cleared;   // no run of this many steps or fewer breaks the goal
    proof_t proof;      // if valid: rechecked in a fresh solver
    trace_t *trace;     // if falsified: a shortest one, replayed, with every variable computed
} result_t;

void result_free(result_t *result);

typedef struct engine engine_t;
typedef struct advisor advisor_t;

// What an analysis needs to prove things about one system. The caller owns all of it.
typedef struct {
    const system_t *system;
    smt_t *smt;     // the calling thread's
    store_t *store; // facts of this system, or of one that it extends by new variables only
    const stop_t *stop;
    unsigned jobs;                  // threads; 0 for as many as the machine has cores
    const engine_t *const *engines; // ends with null; null for the default portfolio
    // If not null, the recheck of a proof also reads off which of these elements it uses.
    const bitset_t *elements;
    const advisor_t *advisor; // for PDR, or null
} prover_t;

// Called from any of the prover's threads, one call at a time, whenever a goal is settled or
// cleared to a greater depth. `goal` is an index into the goals given.
typedef struct {
    void (*changed)(void *context, size_t goal, const result_t *result);
    void *context;
} prove_observer_t;

// Works until each goal is settled, the engines give up or the stop is due, and fills one result
// a goal. `observer` may be null.
void prove(const prover_t *prover, const term_t *goals, size_t count,
           const prove_observer_t *observer, result_t *results);

#endif
