#include "core/explain/reprove.h"

static void add_hints(store_t *store, const lemma_list_t *lemmas) {
    for (size_t i = 0; i < lemmas->count; i++)
        store_add_hint(store, lemmas->items[i]);
}

prover_t prover_for_copy(const prover_t *prover, const system_t *copy) {
    prover_t other = *prover;
    other.system = copy;
    other.store = store_new();
    lemma_list_t known = {0};
    store_facts(prover->store, 0, &known);
    store_hints(prover->store, 0, &known);
    add_hints(other.store, &known);
    vec_free(&known);
    return other;
}

result_t reprove(const prover_t *prover, term_t goal, const result_t *earlier) {
    result_t result = *earlier;
    // Which elements it can do without is known of the whole system only.
    result.proof = proof_clone(&(proof_t){.k = earlier->proof.k, .lemmas = earlier->proof.lemmas});
    if (proof_check(prover->smt, prover->system, NULL, goal, &result.proof, NULL, prover->stop) ==
        ANSWER_UNSAT)
        return result;
    result_free(&result);
    add_hints(prover->store, &earlier->proof.lemmas);
    prove(prover, &goal, 1, NULL, &result);
    return result;
}
