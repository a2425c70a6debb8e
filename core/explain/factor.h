// A family of sets as one formula that names each set once: "a, b, and one of c or d".
#ifndef CORE_EXPLAIN_FACTOR_H
#define CORE_EXPLAIN_FACTOR_H

#include "core/system/bitset.h"

typedef struct factors factors_t;

// Two or more options, the larger families first.
typedef VEC(factors_t *) choice_t;

// Stands for the sets that are made of `common` and one option of each choice.
struct factors {
    bitset_t *common;
    VEC(choice_t) choices;
    size_t count; // of those sets
};

// There must be at least one set, and none may lie within another.
factors_t *factor(const bitset_list_t *sets);
void factors_free(factors_t *factors);

#endif
