#include "core/prove/proof.h"

#include <string.h>

#include "core/prove/inductor.h"

proof_t proof_clone(const proof_t *proof) {
    proof_t clone = {.k = proof->k};
    vec_copy(&clone.lemmas, &proof->lemmas);
    clone.unused = proof->unused ? bitset_clone(proof->unused) : NULL;
    return clone;
}

void proof_free(proof_t *proof) {
    vec_free(&proof->lemmas);
    free(proof->unused);
    proof->unused = NULL;
}

static bool has_own_lemmas(const proof_t *proof) {
    for (size_t i = 0; i < proof->lemmas.count; i++)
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
    answer_t answer = has_own_lemmas(proof)
                          ? inductor_check_briefly(&inductor, goal, proof, used, stop)
                          : ANSWER_SAT;
    if (answer == ANSWER_SAT && used)
        bitset_clear(used);
    if (answer == ANSWER_SAT)
        answer = inductor_check(&inductor, goal, proof, used, stop);
    if (elements && answer == ANSWER_UNSAT)
        bitset_assign(elements, used);
    free(used);
    inductor_free(&inductor);
    return answer;
}
