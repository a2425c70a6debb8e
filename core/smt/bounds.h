// Inside core/smt: what a query plainly implies of each gate. One sweep carries what is asserted
// and assumed down to the operands, and a second carries intervals up.
#ifndef CORE_SMT_BOUNDS_H
#define CORE_SMT_BOUNDS_H

#include "core/smt/netlist.h"
#include "core/smt/range.h"

typedef struct {
    const netlist_t *netlist;
    VEC(range_t) ranges; // by gate; every solution lies within them
    // Boolean gates whose ranges give their truth. Values that meet them all solve the query.
    index_list_t demands;
    reasons_t reasons;
    bool refuted;
    reason_t conflict; // if it is
} bounds_t;

void bounds_free(bounds_t *bounds);

// False if that refutes the query; the ranges and demands are then not whole. What is `supposed`
// counts as asserted, and is no reason.
bool bounds_find(bounds_t *bounds, const index_list_t *assumed, const wish_list_t *supposed);

static inline const range_t *bounds_of(const bounds_t *bounds, uint32_t gate) {
    return &bounds->ranges.items[gate];
}

#endif
