// A property as its author reads it: the tree of its Boolean operators, with the variables that
// only name it or its conjuncts (`ok = r1 and r2; r1 = a => b`) replaced by their expressions.
#ifndef CORE_EXPLAIN_FORMULA_H
#define CORE_EXPLAIN_FORMULA_H

#include "core/explain/sites.h"

enum { POLARITY_POSITIVE = 1, POLARITY_NEGATIVE = 2, POLARITY_MIXED = 3 };

typedef struct {
    uint32_t site;
    uint32_t parent; // a part, or NONE
    uint32_t end;    // one past the last part below it
    unsigned polarity;
    // Where the formula demands that this part is true, the steps at which it does. Else null.
    term_t demanded;
    uint32_t antecedent; // the site that it is the consequent of, if it is demanded; or NONE
} part_t;

typedef struct {
    VEC(part_t) parts; // each before those below it; empty if there is no expression
    index_list_t own;  // the elements that spell the formula and its conjuncts
} formula_t;

// `root` may be NONE.
formula_t formula_of(const system_t *system, uint32_t root);
void formula_free(formula_t *formula);

static inline bool formula_is_atom(const formula_t *formula, uint32_t part) {
    return formula->parts.items[part].end == part + 1;
}

// The conjunct that holds the part, with `replacement` in the part's place; true where the call's
// clock is off. Null if that cannot be built.
term_t formula_with(system_t *system, const formula_t *formula, uint32_t part, term_t replacement);

// Is the goal something that its author asked for, rather than an obligation or a witness?
bool goal_is_requirement(const goal_t *goal);

#endif
