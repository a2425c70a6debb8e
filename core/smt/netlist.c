#include "core/smt/netlist.h"

void netlist_free(netlist_t *netlist) {
    vec_free(&netlist->gates);
    vec_free(&netlist->operands);
    vec_free(&netlist->conditioned);
    vec_free(&netlist->asserted);
}

uint32_t netlist_add(netlist_t *netlist, gate_t gate, const uint32_t *operands, size_t count) {
    gate.first = (uint32_t)netlist->operands.count;
    gate.count = (uint32_t)count;
    gate.condition = NONE;
    vec_reserve(&netlist->operands, gate.first + count);
    for (size_t i = 0; i < count; i++)
        vec_push(&netlist->operands, operands[i]);
    vec_push(&netlist->gates, gate);
    return (uint32_t)netlist->gates.count - 1;
}

value_t netlist_compute(const netlist_t *netlist, uint32_t gate, const value_t *values) {
    const gate_t *at = netlist_gate(netlist, gate);
    const uint32_t *operands = netlist_operands(netlist, at);
    switch (at->op) {
    case TERM_CONST:
        return at->value;
    case GATE_FREE:
        return values[gate];
    case GATE_NAME:
        return values[operands[0]];
    case GATE_SWITCHED:
        return values[values[operands[1]] ? operands[0] : gate];
    case TERM_ITE:
        return values[operands[values[operands[0]] ? 1 : 2]];
    case TERM_AND:
    case TERM_OR:
        for (size_t i = 0; i < at->count; i++)
            if (values[operands[i]] == (at->op == TERM_OR))
                return at->op == TERM_OR;
        return at->op == TERM_AND;
    case TERM_APPLY:
        return 0;
    default:
        break;
    }
    value_t pair[2] = {values[operands[0]]};
    if (at->count == 1)
        return term_operate(at->op, at->term->payload, pair, 1);
    for (size_t i = 1; i < at->count; i++) {
        pair[1] = values[operands[i]];
        pair[0] = term_operate(at->op, at->term->payload, pair, 2);
    }
    return pair[0];
}
