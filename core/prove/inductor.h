// The two solvers of a k-induction, and the questions that are put to them about sets of lemmas.
#ifndef CORE_PROVE_INDUCTOR_H
#define CORE_PROVE_INDUCTOR_H

#include "core/prove/proof.h"

typedef struct {
    const system_t *system;
    solver_t *base, *step;
    term_list_t given; // assumed in every query: the switches that are on
    lemma_list_t facts;
    size_t facts_told, steps_told; // to the step solver
} inductor_t;

// `cut` and `switched` are as in solver_setup_t.
inductor_t inductor_new(smt_t *smt, const system_t *system, const bitset_t *cut,
                        const bitset_t *switched);
void inductor_free(inductor_t *inductor);

// From now on, assumes the store's facts at every step. Returns whether there were new ones.
bool inductor_take_facts(inductor_t *inductor, store_t *store);
// From now on, the switches of exactly these elements are on.
void inductor_switch_on(inductor_t *inductor, const bitset_t *elements);

// Can `claim` be false at step `last` while the hypotheses, which may be null, hold at the steps
// before? START_INITIAL asks this of the base, START_ANYWHERE of the step.
answer_t inductor_refute(inductor_t *inductor, start_t start, const lemma_list_t *hypotheses,
                         term_t claim, unsigned last, const stop_t *stop);

// Can `claim` be false at a step that is the first, or follows a state where the hypotheses held?
answer_t inductor_refute_briefly(inductor_t *inductor, const lemma_list_t *hypotheses, term_t claim,
                                 const stop_t *stop);

// After ANSWER_UNSAT from one of its solvers: adds to `used`, unless that is null, the elements
// whose switches the answer needed.
void inductor_note_switches(const inductor_t *inductor, solver_t *solver, bitset_t *used);

// Checks the proof, and drops the lemmas that it did not use. Adds the elements whose switches it
// used to `used`, unless that is null. ANSWER_UNSAT means that the proof stands.
answer_t inductor_check(inductor_t *inductor, term_t goal, proof_t *proof, bitset_t *used,
                        const stop_t *stop);

#endif
