// Coverage: how much of a model its valid properties need, read off their explanations.
#ifndef CORE_EXPLAIN_COVERAGE_H
#define CORE_EXPLAIN_COVERAGE_H

#include "core/explain/explain.h"

// Of one property, or united over several; then `may` is the model coverage.
typedef struct {
    bitset_t *ivc;  // one minimal core: the smallest known, or `must` until one is
    bitset_t *must; // in every minimal core
    bitset_t *may;  // in some minimal core, so with `must`
    bitset_t *open; // might yet join `may`
} coverage_t;

coverage_t coverage_new(const system_t *system);
void coverage_free(coverage_t *coverage);

// Adds a property that is valid or may be, over the chosen `elements`. Its explanation may be
// partial, or all zeroes.
void coverage_add(coverage_t *coverage, const explanation_t *explanation, const bitset_t *elements);

// The elements that certainly no property needs. The caller frees them.
bitset_t *coverage_unneeded(const coverage_t *coverage, const bitset_t *elements);

#endif
