// Linear forms: a constant plus multiples of atoms, which are any terms of one numeric sort.
#ifndef CORE_PROVE_LINEAR_H
#define CORE_PROVE_LINEAR_H

#include "core/system/term.h"

typedef struct {
    term_t atom;
    value_t factor;
} monomial_t;

// Immutable. Its monomials are in an arena, sorted by atom id, and none has factor 0.
typedef struct {
    const monomial_t *items;
    uint32_t count;
    value_t constant;
} linear_t;

linear_t linear_atom(arena_t *arena, term_t atom);
// a_factor * a + b_factor * b
linear_t linear_mix(arena_t *arena, value_t a_factor, linear_t a, value_t b_factor, linear_t b);
linear_t linear_scale(arena_t *arena, value_t factor, linear_t form);
value_t linear_factor(linear_t form, term_t atom);

// Reads sums and constant multiples; any other term is an atom.
linear_t linear_of(arena_t *arena, term_t term);
// Of a TERM_LE, TERM_LT or TERM_EQ: its left side less its right.
linear_t linear_difference(arena_t *arena, term_t comparison);
term_t linear_term(terms_t *terms, linear_t form, sort_t sort);

// `form op 0`, for TERM_LE, TERM_LT or TERM_EQ, in the one shape `sum op constant`: the factors are
// integers with no common divisor, and integers are never compared strictly.
term_t linear_compare(terms_t *terms, arena_t *arena, term_op_t op, linear_t form);

#endif
