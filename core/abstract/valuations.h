// Which truth values some Boolean terms can take together, under given assumptions.
#ifndef CORE_ABSTRACT_VALUATIONS_H
#define CORE_ABSTRACT_VALUATIONS_H

#include "core/abstract/sampler.h"

typedef struct {
    solver_t *solver;
    terms_t *terms;
    term_list_t given; // the assumptions
    const stop_t *stop;
} question_t;

// A flag that equals the term read at `step`. Ask about such flags: they are quick to read, and
// the solver has the definitions behind them.
term_t question_name(const question_t *question, term_t term, int step);

// Checks the assumptions together with one more.
answer_t question_check(question_t *question, term_t extra);

// Appends each valuation, as the set of the names that hold. ANSWER_UNSAT means that these are
// all, and ANSWER_SAT that there are more than `limit`. `found` starts empty. `sampler` may be
// null; else the names are those of its predicates at step 1, of which nothing is assumed.
answer_t valuations_list(question_t *question, const term_list_t *names, size_t limit,
                         sampler_t *sampler, bitset_list_t *found);

// Fills the empty sets with the names that always hold, and those that never do. The assumptions
// must be satisfiable. False if the solver could not tell.
bool valuations_agreed(question_t *question, const term_list_t *names, bitset_t *holds,
                       bitset_t *fails);

// Appends a literal for each member of the two sets.
void valuation_literals(terms_t *terms, const term_list_t *names, const bitset_t *holds,
                        const bitset_t *fails, term_list_t *literals);

#endif
