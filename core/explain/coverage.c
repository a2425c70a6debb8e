#include "core/explain/coverage.h"

coverage_t coverage_new(const system_t *system) {
    size_t size = system->elements.count;
    return (coverage_t){bitset_new(size), bitset_new(size), bitset_new(size), bitset_new(size)};
}

void coverage_free(coverage_t *coverage) {
    free(coverage->ivc);
    free(coverage->must);
    free(coverage->may);
    free(coverage->open);
}

void coverage_add(coverage_t *coverage, const explanation_t *explanation,
                  const bitset_t *elements) {
    bitset_t *open = bitset_clone(elements);
    const bitset_t *smallest = NULL;
    for (size_t i = 0; i < explanation->cores.count; i++) {
        const bitset_t *core = explanation->cores.items[i];
        bitset_unite(coverage->may, core);
        if (!smallest || bitset_count(core) < bitset_count(smallest))
            smallest = core;
    }
    if (smallest)
        bitset_unite(coverage->ivc, smallest);
    if (explanation->must) {
        bitset_unite(coverage->must, explanation->must);
        bitset_unite(coverage->ivc, explanation->must);
        bitset_unite(coverage->may, explanation->must);
        bitset_unite(coverage->may, explanation->may);
        bitset_subtract(open, explanation->irrelevant);
    }
    bitset_unite(coverage->open, open);
    bitset_subtract(coverage->open, coverage->may);
    free(open);
}

bitset_t *coverage_unneeded(const coverage_t *coverage, const bitset_t *elements) {
    bitset_t *unneeded = bitset_minus(elements, coverage->may);
    bitset_subtract(unneeded, coverage->open);
    return unneeded;
}
