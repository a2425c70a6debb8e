// The proofs that have worked on subsets, ranked by how near those lie to a new subset.
#ifndef CORE_EXPLAIN_PRECEDENTS_H
#define CORE_EXPLAIN_PRECEDENTS_H

#include "core/prove/proof.h"

typedef struct {
    proof_t proof;
    bitset_list_t sets; // the latest that it has worked on
    size_t uses;
    size_t distance; // at the last ranking: the fewest elements that one of them had in excess
} precedent_t;

typedef VEC(precedent_t) precedents_t;

// Copies its arguments. The proof moves to the front.
void precedents_add(precedents_t *precedents, const proof_t *proof, const bitset_t *set);
// Puts the nearest to `set` first, and among equals keeps the order.
void precedents_rank(precedents_t *precedents, const bitset_t *set);
void precedents_free(precedents_t *precedents);

#endif
