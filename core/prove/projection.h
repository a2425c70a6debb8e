// Model-based projection (Loos and Weispfenning; Komuravelli, Gurfinkel and Chaki): removes
// unknowns from linear constraints, choosing among the cases by the values that satisfy them.
#ifndef CORE_PROVE_PROJECTION_H
#define CORE_PROVE_PROJECTION_H

#include "core/prove/linear.h"

// `form op 0`, where op is TERM_LE, TERM_LT or TERM_EQ. `slack` is the form's value.
typedef struct {
    linear_t form;
    term_op_t op;
    value_t slack;
} relation_t;

typedef VEC(relation_t) relation_list_t;

// Replaces the relations by ones without `atom` that still hold, and that imply that some value of
// it satisfies the old ones. `value` is the one that does now. Integers are not compared strictly.
void project(arena_t *arena, relation_list_t *relations, term_t atom, value_t value);

#endif
