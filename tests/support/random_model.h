// Seeded random systems, small and finite enough for exhaustive.h whichever elements are cut.
//
// Each has one call, no sites, the inputs `in0`..., the outputs `v0`... and two goals, `ok0` and
// `ok1`, each a variable with an equation. It has at most 12 elements. Most goals are valid, often
// in several ways; the others tend to fail late.
#ifndef TESTS_SUPPORT_RANDOM_MODEL_H
#define TESTS_SUPPORT_RANDOM_MODEL_H

#include "core/system/system.h"

// The caller frees it with system_free.
system_t *random_model(uint64_t seed);

// Edits one equation or assertion of such a system in place, leaving the names, types and goals.
// To have both versions, make the model twice.
void random_model_mutate(system_t *system, uint64_t seed);

// The seeds [first, end) that a test should try: `usual` of them from 0, unless the environment's
// GLOSS_SEEDS gives another count or GLOSS_FIRST_SEED another start.
typedef struct {
    uint64_t first, end;
} seeds_t;

seeds_t random_model_seeds(uint64_t usual);

#endif
