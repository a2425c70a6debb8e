// The one printer of terms as Lustre.
#ifndef LUSTRE_PRINT_H
#define LUSTRE_PRINT_H

#include "lustre/shape.h"

// How to write for JKind, which has no flattened names, machine integers or casts of enums.
typedef struct {
    const char **variables, **functions; // their names, by index
    map_t named;                         // term id to the name of a variable that equals it
    bool keeps_enums;                    // else an enum is its number
    // What the printing has met so far.
    bool enum_as_number;
    bitset_t *applied; // functions
} dialect_t;

// Appends the term, whose constants are those of `enumeration` if that is not null. With a null
// dialect it writes for lustre_parse_term.
void print_term(text_t *out, const system_t *system, term_t term, const enumeration_t *enumeration,
                dialect_t *dialect);

#endif
