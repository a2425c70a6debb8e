// A proof made fit to read: no step and no lemma to spare, and what each claim rests on.
#ifndef CORE_EXPLAIN_ARGUMENT_H
#define CORE_EXPLAIN_ARGUMENT_H

#include "core/prove/prove.h"

// Lowers k as far as the lemmas allow, then drops lemmas until no proper subset of them proves the
// goal. False if it was stopped: the proof still stands, but may not be least.
bool proof_make_least(const prover_t *prover, term_t goal, proof_t *proof);

// Claim 0 is the goal, and claim i + 1 the proof's lemma i.
typedef struct {
    bitset_t *elements; // whose equations its base and step use
    bitset_t *claims;   // that its step assumes, maybe itself among them
} support_t;

typedef VEC(support_t) support_list_t;

// The support of each claim, among `elements`; together these are a core. Empty if it was stopped.
support_list_t proof_supports(const prover_t *prover, term_t goal, const proof_t *proof,
                              const bitset_t *elements);
void support_list_free(support_list_t *supports);

#endif
