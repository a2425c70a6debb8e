// Vacuity: a goal that holds for a poorer reason than its author had in mind.
#ifndef CORE_EXPLAIN_VACUITY_H
#define CORE_EXPLAIN_VACUITY_H

#include "core/explain/finding.h"
#include "core/explain/formula.h"

// Adds every finding about the goals (indices into the system's), which must be valid. Returns how
// many questions stayed open after `patience` seconds without progress.
size_t vacuity_check(const prover_t *prover, const index_list_t *goals, double patience,
                     finding_list_t *findings);

static inline bool element_is_assumed(const element_t *element) {
    return element->kind == ELEMENT_ASSERTION || element->kind == ELEMENT_ASSUMPTION;
}

// The elements that a proof from assertions alone does without: the equations, but for those that
// spell the formula or an assertion. Null if the system has no assertion, or the goal, whose
// formula this is, is meant to follow from them.
bitset_t *vacuity_design(const system_t *system, uint32_t goal, const formula_t *formula);

// `proof` proves the goal on a system with its design cut. Adds the finding, unless the goal does
// without the assertions too.
void vacuity_add_assumed(const prover_t *bare, uint32_t goal, const proof_t *proof, double seconds,
                         finding_list_t *findings);

#endif
