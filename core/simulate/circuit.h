// A system as a graph in the order of computing, for passes that follow what a value rests on.
#ifndef CORE_SIMULATE_CIRCUIT_H
#define CORE_SIMULATE_CIRCUIT_H

#include "core/simulate/run.h"

// A gate's index is its slot in the machine. A computed variable's one operand is its definition.
typedef struct {
    term_t term;
    uint32_t first_operand, count;
} gate_t;

typedef struct {
    const system_t *system;
    machine_t *machine; // compute it with run_read
    VEC(gate_t) gates;
    index_list_t operands;
    index_list_t variable_gates;
    index_list_t constraint_gates; // those that are not cut
    // Applications of functions. One that stands for a division by zero is there as the choice
    // that guards it, since it counts only where the divisor is zero.
    index_list_t applications;
    bitset_t *state; // the variables that are read under `pre`
    bitset_t *cut;
    map_t seen;
} circuit_t;

// For runs with the system and cut of this one.
circuit_t *circuit_new(const run_t *run);
void circuit_free(circuit_t *circuit);

// The term's gate, which is added if need be, and then has a value from the next run_read.
uint32_t circuit_gate(circuit_t *circuit, term_t term);

static inline uint32_t circuit_operand(const circuit_t *circuit, uint32_t gate, size_t position) {
    return circuit->operands.items[circuit->gates.items[gate].first_operand + position];
}

static inline value_t circuit_value(const circuit_t *circuit, uint32_t gate) {
    return machine_slot_value(circuit->machine, gate);
}

// Does this operand's value settle the gate, whatever the others are? As false does for `and`.
bool circuit_decides(const circuit_t *circuit, uint32_t gate, uint32_t operand);

// Entry number `index` of `applications`: its gate, with its arguments' values; or NONE where the
// divisor is not zero.
uint32_t circuit_application(const circuit_t *circuit, size_t index, value_list_t *arguments);

#endif
