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

// Which bounds of an old lemma follow a drift.
typedef enum {
    FOLLOW_NONE,
    FOLLOW_NEAR, // those at or next to a constant that moved
    FOLLOW_ALL,  // each goes with the nearest constant that moved
    FOLLOW_KINDS,
} follow_t;

// The lemmas after `times` such drifts, which is an integer term.
lemma_list_t drift_follow(const system_t *system, const drift_t *drift, follow_t follow,
                          term_t times, const lemma_list_t *lemmas);
// A term of the system that has drifted, after `times` more. `done` is as for term_rewrite.
term_t drift_on(const system_t *system, const drift_t *drift, term_t times, term_t term,
                map_t *done);
// Appends guesses at what the lemma has become, as lemmas_add_unseen does.
void drift_guess(const system_t *system, const drift_t *drift, term_t lemma, map_t *seen,
                 lemma_list_t *guesses);

#endif
