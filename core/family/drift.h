// Variants often differ in a number, and then so do their invariants. This finds which constants
// moved between two systems, and moves the constants of old lemmas along with them.
#ifndef CORE_FAMILY_DRIFT_H
#define CORE_FAMILY_DRIFT_H

#include "core/family/dossier.h"
#include "core/system/slice.h"

typedef struct {
    value_t size; // a constant without its sign
    long uses;
} constant_t;

typedef VEC(constant_t) constant_list_t;

// Those of the slice's terms and types, least first.
constant_list_t constants_of(const system_t *system, const slice_t *slice);
// One line "SIZE USES" each.
void constants_write(FILE *out, const constant_list_t *constants);

typedef struct {
    value_t from, by;
} move_t;

typedef VEC(move_t) drift_t;

// Empty if no constant moved, or too many did to tell which went where.
drift_t drift_since(const dossier_t *dossier, const constant_list_t *now);

// The likeliest guess: each constant that is next to one that moved, moves with it.
term_t drift_follow(terms_t *terms, const drift_t *drift, term_t lemma);
// Appends that and further guesses, as lemmas_add_unseen does.
void drift_guess(terms_t *terms, const drift_t *drift, term_t lemma, map_t *seen,
                 lemma_list_t *guesses);

#endif
