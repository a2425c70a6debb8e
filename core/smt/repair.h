// Inside core/smt: looks for a solution near the last one. It takes a demand that is not met,
// changes one free gate for its sake, and computes again only what that reaches. The cost follows
// the changes, where Z3's follows the whole netlist.
#ifndef CORE_SMT_REPAIR_H
#define CORE_SMT_REPAIR_H

#include "core/smt/backtrace.h"
#include "core/system/stop.h"

typedef struct {
    uint32_t first_reader; // a place among the netlist's operands, or NONE
    uint32_t unmet_place;  // in `unmet`, or NONE
    uint32_t tries;        // moves made for its sake in this search
    float gap;             // the least so far between the operands of a demanded comparison
    bool demanded, truth;
} repair_gate_t;

typedef struct {
    uint32_t gate, next;
} reader_t;

typedef struct {
    const bounds_t *bounds;
    value_list_t values; // by gate: a solution, after a search that found one
    uint32_t stuck;      // after one that did not: the demand that was tried most, or NONE

    VEC(repair_gate_t) gates;
    VEC(reader_t) readers; // by place among the operands
    index_list_t unmet;
    VEC(uint64_t) stale; // a bit a gate
    size_t stale_count;
    VEC(move_t) undo;
    value_list_t start;
    size_t visits; // in this search
    random_t random;
} repair_t;

void repair_free(repair_t *repair);

// Tries to meet the bounds' demands. It gives up when it has come no nearer for `patience` visits
// to gates, and as many as it made before.
bool repair_search(repair_t *repair, size_t patience, const stop_t *stop);

#endif
