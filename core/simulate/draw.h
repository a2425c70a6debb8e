// Random values for the given variables of a circuit.
#ifndef CORE_SIMULATE_DRAW_H
#define CORE_SIMULATE_DRAW_H

#include "core/simulate/circuit.h"
#include "core/system/random.h"

typedef struct {
    value_list_t constants; // the model's numbers
    // By variable: the next in a ring of given variables that the constraints make equal, which
    // can only change together. Contracts that are wired up by assertions have hundreds.
    index_list_t tied;
} urn_t;

urn_t urn_new(const circuit_t *circuit);
void urn_free(urn_t *urn);

// An unbounded number is small, or beside one of the constants, where the model's conditions turn,
// or between two of them.
value_t urn_draw(const urn_t *urn, random_t *random, const type_t *type);

#endif
