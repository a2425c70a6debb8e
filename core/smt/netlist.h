// Inside core/smt: an unrolling as a list of gates. A gate is a term at a step, and comes after its
// operands. Every gate but a free one is a function of them.
#ifndef CORE_SMT_NETLIST_H
#define CORE_SMT_NETLIST_H

#include "core/system/term.h"

// A gate's `op` is TERM_CONST, an operator from TERM_NOT on, or one of these.
enum {
    GATE_FREE = TERM_APPLY + 1, // a free variable, a switch, a flag or TERM_INIT
    GATE_NAME,                  // a variable; its operand is its definition
    GATE_SWITCHED,              // the same while its second operand holds, and else free
};

typedef struct {
    term_t term;
    value_t value; // of a constant, and of a free gate where nothing says otherwise
    int32_t step;
    uint32_t first, count; // in the netlist's `operands`
    uint32_t condition;    // a later gate that keeps a variable within its type, or NONE
    uint8_t op, sort;
} gate_t;

typedef struct {
    VEC(gate_t) gates;
    index_list_t operands;
    index_list_t conditioned; // the gates that have a condition
    index_list_t asserted;
} netlist_t;

void netlist_free(netlist_t *netlist);

uint32_t netlist_add(netlist_t *netlist, gate_t gate, const uint32_t *operands, size_t count);

static inline const gate_t *netlist_gate(const netlist_t *netlist, uint32_t gate) {
    return &netlist->gates.items[gate];
}

static inline const uint32_t *netlist_operands(const netlist_t *netlist, const gate_t *gate) {
    return netlist->operands.items + gate->first;
}

// Z3 knows such a gate by a constant of its own.
static inline bool gate_is_named(const gate_t *gate) {
    return gate->op >= GATE_FREE;
}

static inline bool gate_compares(const gate_t *gate) {
    return gate->op == TERM_LE || gate->op == TERM_LT ||
           (gate->op == TERM_EQ && gate->term->args[0]->sort != SORT_BOOL);
}

// Looks through a negation, and then flips `truth`. There are no double ones.
static inline uint32_t netlist_unnegated(const netlist_t *netlist, uint32_t gate, bool *truth) {
    const gate_t *at = netlist_gate(netlist, gate);
    *truth ^= at->op == TERM_NOT;
    return at->op == TERM_NOT ? netlist_operands(netlist, at)[0] : gate;
}

// A gate's value, from those of its operands in `values`. Where it is free it keeps its own. Every
// uninterpreted function gives 0.
value_t netlist_compute(const netlist_t *netlist, uint32_t gate, const value_t *values);

#endif
