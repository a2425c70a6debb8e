// Inside core/smt: what a query plainly implies of each gate. One sweep carries what is asserted
// and assumed down to the operands, and a second carries intervals up.
#ifndef CORE_SMT_BOUNDS_H
#define CORE_SMT_BOUNDS_H

#include "core/smt/netlist.h"
#include "core/smt/range.h"

// The gate does not go beyond the limit.
typedef struct {
    uint32_t gate;
    side_t side;
    value_t limit;
} claim_t;

typedef VEC(claim_t) claim_list_t;

static inline claim_t claim_of(uint32_t gate, bool truth) {
    return (claim_t){gate, side_of_truth(truth), truth};
}

typedef struct {
    const netlist_t *netlist;
    VEC(range_t) ranges; // by gate; every solution lies within them
    // Boolean gates whose ranges give their truth. Values that meet them all solve the query.
    index_list_t demands;
    VEC(bool) loose; // by gate: it depends on a variable whose switch may be off
    reasons_t reasons;
    bool refuted;
    reason_t conflict; // if it is
} bounds_t;

void bounds_free(bounds_t *bounds);

// False if that refutes the query; the ranges and demands are then not whole. What is `supposed`
// counts as asserted, and is no reason.
bool bounds_find(bounds_t *bounds, const index_list_t *assumed, const claim_list_t *supposed);

// Do the ranges give the claim? If so, adds why to `reason`, unless that is null.
bool bounds_give(bounds_t *bounds, claim_t claim, reason_t *reason);
// The gate that a name stands for, or NONE. Adds why to `reason`.
uint32_t bounds_definition(bounds_t *bounds, const gate_t *at, reason_t *reason);
// Record a claim, or a conflict, that follows for the reason given.
void bounds_take(bounds_t *bounds, claim_t claim, reason_t reason);
void bounds_refute(bounds_t *bounds, reason_t reason);

static inline const range_t *bounds_of(const bounds_t *bounds, uint32_t gate) {
    return &bounds->ranges.items[gate];
}

#endif
