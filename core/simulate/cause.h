// Why a value is what it is: the operands that decide it, through taken branches and `pre`.
#ifndef CORE_SIMULATE_CAUSE_H
#define CORE_SIMULATE_CAUSE_H

#include "core/simulate/circuit.h"

typedef struct {
    uint32_t variable;
    long step; // may be -1
} cause_t;

typedef VEC(cause_t) cause_list_t;

// The nearest named variables whose values settle the term's at a step. For a variable these are
// its definition's causes, and none if it is given.
cause_list_t causes_of(circuit_t *circuit, run_t *run, term_t term, size_t step);

typedef enum {
    BEARING_UNKNOWN,   // too far back in a long run
    BEARING_NONE,      // any values of all such inputs at once give the same result
    BEARING_ASSERTION, // only the constraints rest on it
    BEARING_RESULT,
} bearing_t;

// How each given value bears on a term's value at one step.
typedef struct {
    size_t first, last, width; // the steps looked at, and the number of given variables
    uint8_t *bearings;
    // The comparisons and given Booleans on the way to the result, each as a formula about the
    // whole run that is true of this one.
    term_list_t reasons;
} relevance_t;

relevance_t relevance_of(circuit_t *circuit, run_t *run, term_t term, size_t step);
// `index` is a place in run_given.
bearing_t relevance_at(const relevance_t *relevance, size_t step, uint32_t index);
void relevance_free(relevance_t *relevance);

#endif
