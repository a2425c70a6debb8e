// Observability (Whalen, Gay, You, Heimdahl and Staats, ICSE 2013): the steps at which a value is
// not masked on some path to an output. Arithmetic and comparisons are taken never to mask.
#ifndef CORE_TESTGEN_OBSERVE_H
#define CORE_TESTGEN_OBSERVE_H

#include "core/testgen/plan.h"

// Sets `unmasked` to the condition, for each operand, under which it bears on the result.
void operands_unmasked(terms_t *terms, term_op_t op, const term_t *operands, size_t count,
                       term_list_t *unmasked);

// Extends the plan's system, and maps the id of each term in a definition, and of each variable, to
// the term that says when it is observed.
map_t observe_terms(plan_t *plan);

// A new promise; the caller sets its evidence.
promise_t *plan_add_promise(plan_t *plan);

// For solvers, which choose the promises: adds to a clone of the plan's system a term that is true
// when all promises have been kept and none is pending.
term_t promises_settled(const plan_t *plan, system_t *system);

#endif
