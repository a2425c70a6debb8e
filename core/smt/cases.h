// Inside core/smt: refutes a demand one case at a time, each in a piece of its own. In one solver,
// Z3 would decide the atoms of all the other cases again for each.
#ifndef CORE_SMT_CASES_H
#define CORE_SMT_CASES_H

#include "core/smt/judge.h"

// A claim that holds wherever its premises do.
typedef struct {
    claim_t claim;
    size_t first, count; // among the premises
} case_lemma_t;

typedef struct {
    bounds_t *bounds;
    piece_t piece;
    judge_t judge;
    VEC(case_lemma_t) lemmas;
    claim_list_t premises;
} cases_t;

void cases_free(cases_t *cases);

// Narrows the bounds by what earlier cases have shown. False if that refutes the query.
bool cases_recall(cases_t *cases);

// If that refutes the query, says so in the bounds. Otherwise `open` is a claim that it could not
// prove, and whose breach is a case of the demand.
bool cases_refute(cases_t *cases, uint32_t demand, claim_t *open, const stop_t *stop);

#endif
