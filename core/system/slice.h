// What depends on what: cones of influence and instantaneous cycles.
#ifndef CORE_SYSTEM_SLICE_H
#define CORE_SYSTEM_SLICE_H

#include "core/system/system.h"

// The part of a system that can bear on some terms. It holds every constraint that is not cut,
// because one that shares no variable with the terms can still end a run.
typedef struct {
    bitset_t *variables;
    bitset_t *elements;
    index_list_t state;  // the variables that are read under `pre`
    index_list_t inputs; // those that are free or cut
    term_list_t terms;   // every subterm, each after its arguments
    unsigned has;        // the TERM_HAS marks of all of them
} slice_t;

// `cut` may be null.
slice_t slice_of(const system_t *system, const bitset_t *cut, const term_t *roots, size_t count);
void slice_free(slice_t *slice);
// Does the slice hold every variable that the term reads?
bool slice_covers(const slice_t *slice, term_t term);

// Finds variables that depend on each other within one step, each reading the next and the last
// the first. False if there are none. Analyses need a system without them.
bool system_find_cycle(const system_t *system, index_list_t *cycle);

// Calls `mend`, which must take a variable of the cycle off it, until no cycle is left.
typedef void (*cycle_mender_t)(void *context, system_t *system, const index_list_t *cycle);
void system_mend_cycles(system_t *system, cycle_mender_t mend, void *context);

// Turns cycles into simultaneous constraints: a variable on each takes the value of a new free
// one, `name~0`, which a constraint of the same element equates with the old definition.
void system_break_cycles(system_t *system);

#endif
