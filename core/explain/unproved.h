// What can be said of a goal that is neither proved nor falsified.
#ifndef CORE_EXPLAIN_UNPROVED_H
#define CORE_EXPLAIN_UNPROVED_H

#include "core/prove/prove.h"

// Narrows `elements` to a minimal set with which no run of at most `steps` steps breaks the goal,
// and answers ANSWER_UNSAT. Any other answer leaves them: ANSWER_SAT if there is such a run.
answer_t bounded_core(const prover_t *prover, term_t goal, unsigned steps, bitset_t *elements);

// A clone whose runs are the stretches of the system that start after the first step, in any state,
// reachable or not.
system_t *system_from_anywhere(const system_t *system);

// Looks for a counterexample to induction: two steps that obey the system and the invariants
// `known`, with the goal true at the first and false at the second. After ANSWER_SAT `*trace` is
// that, as a run of system_from_anywhere, replayed and with every variable computed.
answer_t induction_counterexample(const prover_t *prover, term_t goal, const lemma_list_t *known,
                                  trace_t **trace);

#endif
