// Inside core/smt: which equal term Z3 is given in place of a variable or an equation.
#ifndef CORE_SMT_ENCODING_H
#define CORE_SMT_ENCODING_H

#include "core/system/system.h"

typedef struct {
    const system_t *system;
    bitset_t *cut, *switched;
    map_t stand_ins; // by term id

} encoding_t;

// Copies the sets, which may be null.
encoding_t encoding_new(const system_t *system, const bitset_t *cut, const bitset_t *switched);
void encoding_free(encoding_t *encoding);

// Null where the term goes to Z3 as it is. With `plainly`, a variable stands for its definition.
term_t encoding_stand_in(encoding_t *encoding, term_t term, int step, bool plainly);

// A variable's TERM_OWN. It also takes the place of a number whose definition is an undecided `if`.
term_t encoding_own(const encoding_t *encoding, term_t variable);

// What must be asserted of a TERM_OWN at its step.
term_t encoding_of_own(encoding_t *encoding, term_t own, int step);

#endif
