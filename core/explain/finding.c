#include "core/explain/finding.h"

#include "core/system/slice.h"

void finding_list_free(finding_list_t *findings) {
    for (size_t i = 0; i < findings->count; i++) {
        trace_free(findings->items[i].trace);
        free(findings->items[i].conflict.elements);
    }
    vec_free(findings);
}

conflict_t conflict_of(const prover_t *prover, term_t goal, const proof_t *proof, double seconds) {
    stop_t stop = STOP_AFTER(seconds, prover->stop);
    prover_t timed = *prover;
    timed.stop = &stop;
    slice_t slice = slice_of(prover->system, NULL, &goal, 1);
    explanation_t found = {0};
    if (!stop_due(&stop))
        found = explain(&timed, goal, proof, slice.elements, EXPLAIN_MINIMAL, NULL);
    const bitset_t *core = found.cores.count ? found.cores.items[0] : found.quick;
    conflict_t conflict = {bitset_clone(core ? core : slice.elements), found.cores.count > 0};
    explanation_free(&found);
    slice_free(&slice);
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
