#include "core/prove/proof.h"

#include <string.h>

#include "core/prove/inductor.h"

proof_t proof_clone(const proof_t *proof) {
    proof_t clone = {.k = proof->k, .brief = proof->brief};
    vec_copy(&clone.lemmas, &proof->lemmas);
    clone.unused = proof->unused ? bitset_clone(proof->unused) : NULL;
    return clone;
}

void proof_free(proof_t *proof) {
    vec_free(&proof->lemmas);
    free(proof->unused);
    proof->unused = NULL;
}

bool proof_may_be_brief(const proof_t *proof) {
    for (size_t i = 0; proof->k == 1 && i < proof->lemmas.count; i++)
        if (strcmp(proof->lemmas.items[i].origin, "property") != 0)
            return true;
    return false;
}

answer_t proof_check(smt_t *smt, const system_t *system, const bitset_t *cut, term_t goal,
                     proof_t *proof, bitset_t *elements, const stop_t *stop) {
    inductor_t inductor = inductor_new(smt, system, cut, elements);
    bitset_t *used = elements ? bitset_new(elements->size) : NULL;
    if (elements)
        inductor_switch_on(&inductor, elements);
    proof->brief = proof_may_be_brief(proof);
    answer_t answer = inductor_check(&inductor, goal, proof, used, stop);
    if (answer == ANSWER_SAT && proof->brief) {
        proof->brief = false;
        if (used)
            bitset_clear(used);
        answer = inductor_check(&inductor, goal, proof, used, stop);
    }
    if (elements && answer == ANSWER_UNSAT)
        bitset_assign(elements, used);
    free(used);
    inductor_free(&inductor);
    return answer;
}
