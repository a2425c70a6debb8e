#include "core/explain/finding.h"

#include "core/system/slice.h"

void finding_list_free(finding_list_t *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        trace_free(findings->items[i].trace);
        free(findings->items[i].conflict.elements);
    }
    vec_free(findings);
}

// With the other elements cut, little of a large model is left to search.
static void minimise(const prover_t *prover, term_t goal, const proof_t *proof,
                     conflict_t *conflict) {
    bitset_t *others = bitset_new(conflict->elements->size);
    bitset_fill(others);
    bitset_subtract(others, conflict->elements);
    system_t *reduced = system_clone(prover->system);
    system_cut(reduced, others);
    prover_t own = {reduced, prover->smt, store_new(), prover->stop, .jobs = 1};
    explanation_t found = explain(&own, goal, proof, conflict->elements, EXPLAIN_MINIMAL, NULL);
    conflict->minimal = found.cores.count > 0;
    if (conflict->minimal || found.quick)
        bitset_assign(conflict->elements, conflict->minimal ? found.cores.items[0] : found.quick);
    explanation_free(&found);
    store_free(own.store);
    system_free(reduced);
    free(others);
}

conflict_t conflict_of(const prover_t *prover, term_t goal, const proof_t *proof, double seconds) {
    const system_t *system = prover->system;
    stop_t stop = STOP_AFTER(seconds, prover->stop);
    prover_t timed = *prover;
    timed.stop = &stop;
    conflict_t conflict = {.elements = bitset_new(system->elements.count)};
    bitset_fill(conflict.elements);
    proof_t used = {.k = proof->k};
    vec_copy(&used.lemmas, &proof->lemmas);
    if (!stop_due(prover->stop) && proof_check(prover->smt, system, NULL, goal, &used,
                                               conflict.elements, prover->stop) == ANSWER_UNSAT) {
        conflict.minimal = bitset_count(conflict.elements) == 0;
        if (!conflict.minimal && seconds > 0)
            minimise(&timed, goal, &used, &conflict);
    } else {
        slice_t slice = slice_of(system, NULL, &goal, 1);
        bitset_assign(conflict.elements, slice.elements);
        slice_free(&slice);
    }
    proof_free(&used);
    return conflict;
}

prover_t prover_extend(const prover_t *prover, const system_t *extended) {
    prover_t result = *prover;
    result.system = extended;
    result.store = store_new();
    lemma_list_t facts = {0};
    unsigned k = store_facts(prover->store, 0, &facts);
    if (facts.count)
        store_add_facts(result.store, facts.items, facts.count, k);
    vec_free(&facts);
    return result;
}

void prove_patiently(const prover_t *prover, const term_t *goals, size_t count, double patience,
                     result_t *results) {
    term_t *open = xcalloc(count, sizeof *open);
    result_t *round = xcalloc(count, sizeof *round);
    for (size_t i = 0; i < count; i++)
        results[i] = (result_t){0};
    for (size_t before = count + 1;;) {
        size_t left = 0;
        for (size_t i = 0; i < count; i++)
            if (results[i].verdict == VERDICT_UNKNOWN)
                open[left++] = goals[i];
        if (left == 0 || left == before || stop_due(prover->stop))
            break;
        before = left;
        stop_t stop = STOP_AFTER(patience, prover->stop);
        prover_t timed = *prover;
        timed.stop = &stop;
        prove(&timed, open, left, NULL, round);
        for (size_t i = 0, next = 0; i < count; i++)
            if (results[i].verdict == VERDICT_UNKNOWN) {
                result_free(&results[i]);
                results[i] = round[next++];
            }
    }
    free(open);
    free(round);
}
