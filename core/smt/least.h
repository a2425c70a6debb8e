// Least sets of assumptions that have no solution.
#ifndef CORE_SMT_LEAST_H
#define CORE_SMT_LEAST_H

#include "core/smt/solver.h"

// Checks `fixed` (which may be null) with `optional`. If that is unsatisfiable, shrinks `optional`,
// keeping its order, until none of it can go; the later ones are the first to be tried without.
// ANSWER_SAT leaves it whole. After ANSWER_UNKNOWN it may have shrunk, and then is still
// unsatisfiable but perhaps not least.
answer_t solver_least(solver_t *solver, const term_list_t *fixed, term_list_t *optional,
                      const stop_t *stop);

// One check of the two lists together; either may be null.
answer_t solver_check_both(solver_t *solver, const term_list_t *first, const term_list_t *second,
                           const stop_t *stop);

// After ANSWER_UNSAT: drops from the list the assumptions that were not needed.
void solver_keep_needed(solver_t *solver, term_list_t *assumptions);

#endif
