// Random values for inputs and faults, for every search that simulates. They lie where the model's
// conditions turn, and heed the bounds and equalities that the constraints plainly state.
#ifndef CORE_SYSTEM_DRAW_H
#define CORE_SYSTEM_DRAW_H

#include "core/system/random.h"
#include "core/system/slice.h"

typedef struct {
    type_t type;   // narrowed by the constraints
    uint32_t tied; // the next in a ring of inputs that they make equal
} leeway_t;

typedef struct {
    index_list_t inputs;                   // of the slice, but only one of each ring
    leeway_t *leeway;                      // by variable
    value_list_t constants[SORT_REAL + 1]; // by sort, each once
} urn_t;

// For the inputs and constants of a slice, which may be one of a clone that extends the system.
// The constraints in `cut`, which may be null, are not heeded.
urn_t urn_new(const system_t *system, const bitset_t *cut, const slice_t *slice);
void urn_free(urn_t *urn);

// A value of the type.
value_t urn_draw(const urn_t *urn, random_t *random, const type_t *type);
// Another value than `old`, and often one beside it; `old` itself where the draw misses.
value_t urn_draw_other(const urn_t *urn, random_t *random, const type_t *type, value_t old);

// Sets an input in a row of a trace, and those that are tied to it.
void urn_set(const urn_t *urn, value_t *row, uint32_t input, value_t value);
// Changes one input of the row, or a few.
void urn_stir(const urn_t *urn, random_t *random, value_t *row);

#endif
