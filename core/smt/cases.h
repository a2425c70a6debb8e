// Inside core/smt: refutes a demand one case at a time. "Some pump is too hot" has a case for each
// pump, which a piece around that pump can refute. In one solver, Z3 would decide the atoms of all
// the other pumps again for each.
#ifndef CORE_SMT_CASES_H
#define CORE_SMT_CASES_H

#include "core/smt/piece.h"

typedef struct {
    uint32_t first, count; // among the premises
} case_lemma_t;

typedef struct {
    bounds_t *bounds;
    piece_t piece;
    // Refutations, which serve every later query whose bounds give their premises.
    map_t lemma_of; // by gate and truth, plus one
    VEC(case_lemma_t) lemmas;
    premise_list_t premises;
    size_t size; // of the last piece that refuted a case
} cases_t;

void cases_free(cases_t *cases);

// If that refutes the query, says so in the bounds. Otherwise `open` is a case that stood.
bool cases_refute(cases_t *cases, uint32_t demand, wish_t *open, const stop_t *stop);

#endif
