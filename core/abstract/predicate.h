// The predicates that an abstraction tells states apart by.
#ifndef CORE_ABSTRACT_PREDICATE_H
#define CORE_ABSTRACT_PREDICATE_H

#include "core/system/system.h"

typedef struct {
    term_t term;
    const char *origin; // a string constant: "user", "property", "mode" or "refinement"
    bool split;         // monomials keep it exact
    bool observed;      // minimisation keeps it
    bool spare;         // a default test of a mode, which a crowded graph may do without
} predicate_t;

typedef VEC(predicate_t) predicate_list_t;

// The index of the predicate that is this term or its negation, or NONE.
uint32_t predicates_find(const predicate_list_t *predicates, term_t term);
// Adds the predicate unless it is constant or there already, and tells whether it did.
bool predicates_add(predicate_list_t *predicates, predicate_t predicate);

// The Boolean atoms of the goals, looking through variables that have no memory. Parts that would
// make too many are left whole, as each atom may double the graph.
term_list_t goal_atoms(const system_t *system, const term_t *goals, size_t count);

// Adds the goals' atoms, then a test for each value of the mode variables nearest to them. A mode
// variable is remembered from step to step, and is a Boolean, an enumeration, or a number that is
// set to a few constants and tested for them.
void predicates_add_defaults(predicate_list_t *predicates, const system_t *system,
                             const term_t *goals, size_t count);

// Drops the last mode's tests, if they are spare and another mode's are too. Tells whether it did.
bool predicates_drop_last_mode(predicate_list_t *predicates);

// Marks as `split` the tests of mode variables that are not Boolean.
void predicates_split_modes(predicate_list_t *predicates, const system_t *system);

// Unless some are observed already, observes the goals' atoms or, without any of those, all.
void predicates_observe_defaults(predicate_list_t *predicates, const system_t *system,
                                 const term_t *goals, size_t count);

#endif
