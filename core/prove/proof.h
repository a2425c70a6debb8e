// Proofs by k-induction, the one form in which every engine states its result.
#ifndef CORE_PROVE_PROOF_H
#define CORE_PROVE_PROOF_H

#include "core/prove/store.h"
#include "core/smt/solver.h"

// Let I be the goal and the lemmas together. Base: I holds at steps 0 to k - 1 of every run. Step:
// on any k + 1 consecutive steps that obey the system (START_ANYWHERE), I on the first k gives I on
// the last. With k = 0 the goal follows from one step alone.
typedef struct {
    unsigned k;
    lemma_list_t lemmas;
    // Then k is 1, and the step stands even if I is known only of the state before it, or the step
    // is the first. One step can then be checked in place of three.
    bool brief;
    bitset_t *unused; // elements that it is known to stand without, or null
} proof_t;

proof_t proof_clone(const proof_t *proof);
void proof_free(proof_t *proof);
// Proofs with lemmas about the state, such as PDR's, often are.
bool proof_may_be_brief(const proof_t *proof);

// Checks the proof of the goal in fresh solvers, on the system less `cut` (which may be null), and
// drops lemmas that it did not use. ANSWER_UNSAT means that it stands. If `elements` is not null,
// it is narrowed to those of them that the proof used.
answer_t proof_check(smt_t *smt, const system_t *system, const bitset_t *cut, term_t goal,
                     proof_t *proof, bitset_t *elements, const stop_t *stop);

#endif
