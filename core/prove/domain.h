// The invariant generator's guess: the strongest lemmas of some fixed shapes that fit the states
// seen so far. Each guard (true, a Boolean state variable, a mode variable's value) has its own
// bounds, Boolean constants and affine equations. Bounds widen to the model's constants, so that
// the guess can weaken only finitely often.
#ifndef CORE_PROVE_DOMAIN_H
#define CORE_PROVE_DOMAIN_H

#include "core/prove/store.h"
#include "core/system/slice.h"

typedef enum {
    SHAPES_PLAIN,   // no guard but true
    SHAPES_GUARDED, // all guards
    SHAPES_PAIRS,   // and bounds on sums and differences
    SHAPES_SIGNS,   // and guards on whether a number is positive
    SHAPES_SUMS,    // in place of those two, bounds on longer sums of a few numbers
    SHAPES_COUNT,
} shapes_t;

typedef struct domain domain_t;

// Over the slice's state variables, and silent about the sinks (see sinks.h). Null if these shapes
// add nothing, or would be too many.
domain_t *domain_new(const system_t *system, const slice_t *slice, const term_list_t *sinks,
                     shapes_t shapes);
void domain_free(domain_t *domain);

// Weakens the guess to fit a row of a trace, which is in no sink. False if it did already.
bool domain_join(domain_t *domain, const value_t *row);

// The guess, in place of what the list held.
void domain_lemmas(domain_t *domain, lemma_list_t *lemmas);

#endif
