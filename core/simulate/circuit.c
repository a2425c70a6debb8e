#include "core/simulate/circuit.h"

static bool is_by_zero(const system_t *system, term_t term) {
    return term->op == TERM_APPLY && system->functions.items[term->payload].name[0] == '~';
}

static term_t definition_of(const circuit_t *circuit, term_t term) {
    if (term->op != TERM_VAR)
        return NULL;
    const variable_t *variable = &circuit->system->variables.items[term->payload];
    return bitset_has(circuit->cut, variable->element) ? NULL : variable->definition;
}

static bool is_guard(const system_t *system, term_t term) {
    return term->op == TERM_ITE && is_by_zero(system, term->args[1]);
}

static void add_gate(circuit_t *circuit, term_t term) {
    uint32_t slot = machine_watch(circuit->machine, term);
    while (circuit->gates.count <= slot)
        vec_push(&circuit->gates, (gate_t){0});
    term_t definition = definition_of(circuit, term);
    gate_t gate = {term, (uint32_t)circuit->operands.count, definition ? 1 : term->count};
    for (size_t i = 0; i < gate.count; i++)
        vec_push(&circuit->operands,
                 machine_watch(circuit->machine, definition ? definition : term->args[i]));
    circuit->gates.items[slot] = gate;
    if (term->op == TERM_PRE)
        bitset_add(circuit->state, (size_t)term->payload);
    const system_t *system = circuit->system;
    if (is_guard(system, term) || (term->op == TERM_APPLY && !is_by_zero(system, term)))
        vec_push(&circuit->applications, slot);
    // A divisor that folds to zero leaves its application without a guard.
    for (size_t i = 0; i < gate.count; i++)
        if (is_by_zero(system, definition ? definition : term->args[i]) &&
            !(i == 1 && is_guard(system, term)))
            vec_push(&circuit->applications, circuit_operand(circuit, slot, i));
}

uint32_t circuit_gate(circuit_t *circuit, term_t term) {
    term_list_t fresh = {0};
    term_subterms(term, &circuit->seen, &fresh);
    for (size_t i = 0; i < fresh.count; i++)
        add_gate(circuit, fresh.items[i]);
    vec_free(&fresh);
    return machine_watch(circuit->machine, term);
}

circuit_t *circuit_new(const run_t *run) {
    const system_t *system = run_system(run);
    const bitset_t *cut = run_start(run)->cut;
    circuit_t *circuit = xcalloc(1, sizeof *circuit);
    circuit->system = system;
    circuit->machine = machine_new_whole(system);
    circuit->state = bitset_new(system->variables.count);
    circuit->cut = cut ? bitset_clone(cut) : NULL;
    for (uint32_t i = 0; i < system->variables.count; i++) {
        vec_push(&circuit->variable_gates, circuit_gate(circuit, system_var(system, i)));
        if (system->variables.items[i].definition)
            circuit_gate(circuit, system->variables.items[i].definition);
    }
    for (size_t i = 0; i < system->constraints.count; i++) {
        uint32_t gate = circuit_gate(circuit, system->constraints.items[i].term);
        if (!bitset_has(cut, system->constraints.items[i].element))
            vec_push(&circuit->constraint_gates, gate);
    }
    for (size_t i = 0; i < system->goals.count; i++)
        circuit_gate(circuit, system->goals.items[i].term);
    return circuit;
}

void circuit_free(circuit_t *circuit) {
    if (!circuit)
        return;
    machine_free(circuit->machine);
    vec_free(&circuit->gates);
    vec_free(&circuit->operands);
    vec_free(&circuit->variable_gates);
    vec_free(&circuit->constraint_gates);
    vec_free(&circuit->applications);
    map_free(&circuit->seen);
    free(circuit->state);
    free(circuit->cut);
    free(circuit);
}

bool circuit_decides(const circuit_t *circuit, uint32_t gate, uint32_t operand) {
    term_op_t op = circuit->gates.items[gate].term->op;
    return (op == TERM_AND || op == TERM_OR || op == TERM_MUL) &&
           circuit_value(circuit, operand) == (op == TERM_OR);
}

uint32_t circuit_application(const circuit_t *circuit, size_t index, value_list_t *arguments) {
    uint32_t gate = circuit->applications.items[index];
    if (circuit->gates.items[gate].term->op == TERM_ITE) {
        if (!circuit_value(circuit, circuit_operand(circuit, gate, 0)))
            return NONE;
        gate = circuit_operand(circuit, gate, 1);
    }
    arguments->count = 0;
    for (size_t i = 0; i < circuit->gates.items[gate].count; i++)
        vec_push(arguments, circuit_value(circuit, circuit_operand(circuit, gate, i)));
    return gate;
}
