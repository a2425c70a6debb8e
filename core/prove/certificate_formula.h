// Terms as SMT-LIB 2. A variable is a function of the step, and the current step is `n`.
#ifndef CORE_PROVE_CERTIFICATE_FORMULA_H
#define CORE_PROVE_CERTIFICATE_FORMULA_H

#include <stdio.h>

#include "core/system/system.h"

typedef struct {
    term_t term;
    const char *note; // or null
} smtlib_part_t;

typedef VEC(smtlib_part_t) smtlib_parts_t;

const char *smtlib_sort(sort_t sort);
// `mark` keeps the name apart from the solver's own symbols, and from names of another kind.
void smtlib_symbol(FILE *out, char mark, const char *name);
// The text stays within one comment, whatever its bytes.
void smtlib_comment_text(FILE *out, const char *text);

// Defines `(name n)` as the conjunction, one part a line, with large shared terms written once.
void smtlib_define(FILE *out, const system_t *system, const char *name,
                   const smtlib_parts_t *conjuncts);

enum { SMTLIB_VARIABLE = '$', SMTLIB_FUNCTION = '%' };

#endif
