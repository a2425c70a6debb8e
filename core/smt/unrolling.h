// Inside core/smt: turns terms at steps into gates, and folds whatever is constant.
#ifndef CORE_SMT_UNROLLING_H
#define CORE_SMT_UNROLLING_H

#include "core/smt/netlist.h"
#include "core/smt/solver.h"

typedef struct {
    term_t term;
    int step;
    uint32_t done; // how many of its operands have their gates
} timed_t;

typedef struct {
    const system_t *system;
    start_t start;
    bitset_t *cut, *switched; // or null
    netlist_t netlist;
    index_list_t unknowns; // the gates that are free or switched

    map_t gates; // by term and step, plus one
    VEC(timed_t) path;
    index_list_t operands;
    value_list_t folded;
    index_list_t untyped; // gates whose conditions are yet to be made
} unrolling_t;

// Copies the sets.
unrolling_t unrolling_new(const system_t *system, solver_setup_t setup);
void unrolling_free(unrolling_t *unrolling);

// The term at step 0.
uint32_t unrolling_gate(unrolling_t *unrolling, term_t term);

#endif
