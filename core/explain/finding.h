// Findings: ways in which a proof says less than it seems to, and what the searches for them share.
#ifndef CORE_EXPLAIN_FINDING_H
#define CORE_EXPLAIN_FINDING_H

#include "core/explain/explain.h"

typedef enum {
    FINDING_NO_RUN,     // the constraints admit not even one step
    FINDING_FINITE,     // they end every run after at most `steps`
    FINDING_DEAD_END,   // `trace` is a shortest run that no input can continue
    FINDING_ANTECEDENT, // the antecedent at `site` never holds where the goal reads it
    FINDING_ASSUMED,    // the goal follows from assertions alone
    FINDING_SUBFORMULA, // the goal holds whatever stands at `site`
} finding_kind_t;

// The elements that make something impossible.
typedef struct {
    bitset_t *elements;
    bool minimal; // false if time ran out first
} conflict_t;

typedef struct {
    finding_kind_t kind;
    uint32_t goal; // NONE for the first three kinds, which are about the whole model
    uint32_t site; // or NONE
    unsigned steps;
    trace_t *trace; // or null
    conflict_t conflict;
} finding_t;

typedef VEC(finding_t) finding_list_t;

void finding_list_free(finding_list_t *findings);

// A core, among all elements, of a goal that `proof` proves: a minimal one if `seconds` suffice.
conflict_t conflict_of(const prover_t *prover, term_t goal, const proof_t *proof, double seconds);

// A prover for a clone that extends the system, with a store of its own that starts from the same
// facts. Release it with store_free.
prover_t prover_extend(const prover_t *prover, const system_t *extended);

// As prove, but gives up once `patience` seconds have settled nothing.
void prove_patiently(const prover_t *prover, const term_t *goals, size_t count, double patience,
                     result_t *results);

#endif
