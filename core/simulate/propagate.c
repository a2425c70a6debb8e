// What is forced at a step, as far as that shows without a solver. A gate is loose unless it has
// the witness's value in every run; what is forced spreads up from fixed inputs and forced state,
// and down from the constraints and conditions.
#include "core/simulate/scenario.h"

enum { SWEEPS = 4 };

static bool is_pinned(const scenario_t *scenario, const circuit_t *circuit, uint32_t gate) {
    const trace_t *start = run_start(scenario->witness);
    for (size_t i = 0; i < scenario->pinned; i++) {
        const point_t *point = &start->points.items[i];
        bool same = point->function == circuit->gates.items[gate].term->payload;
        for (size_t j = 0; same && j < point->arity; j++)
            same = start->arguments.items[point->first_argument + j] ==
                   circuit_value(circuit, circuit_operand(circuit, gate, j));
        if (same)
            return true;
    }
    return false;
}

static bool choice_is_loose(const circuit_t *circuit, uint32_t gate, const bitset_t *loose) {
    uint32_t condition = circuit_operand(circuit, gate, 0);
    uint32_t then = circuit_operand(circuit, gate, 1),
             otherwise = circuit_operand(circuit, gate, 2);
    if (!bitset_has(loose, condition))
        return bitset_has(loose, circuit_value(circuit, condition) ? then : otherwise);
    return bitset_has(loose, then) || bitset_has(loose, otherwise) ||
           circuit_value(circuit, then) != circuit_value(circuit, otherwise);
}

static bool operands_are_loose(const circuit_t *circuit, uint32_t gate, const bitset_t *loose) {
    bool any = false;
    for (size_t i = 0; i < circuit->gates.items[gate].count; i++) {
        uint32_t operand = circuit_operand(circuit, gate, i);
        if (bitset_has(loose, operand))
            any = true;
        else if (circuit_decides(circuit, gate, operand))
            return false;
    }
    return any;
}

static void spread_up(const scenario_t *scenario, const circuit_t *circuit, const bitset_t *open,
                      const bitset_t *before, bitset_t *loose) {
    BITSET_EACH (gate, loose) {
        term_t term = circuit->gates.items[gate].term;
        bool is_loose = term->op == TERM_PRE   ? bitset_has(before, (size_t)term->payload)
                        : term->op == TERM_ITE ? choice_is_loose(circuit, gate, loose)
                                               : operands_are_loose(circuit, gate, loose);
        if (!is_loose && !(term->op == TERM_VAR && bitset_has(open, (size_t)term->payload)) &&
            (term->op != TERM_APPLY || is_pinned(scenario, circuit, gate)))
            bitset_remove(loose, gate);
    }
}

// Does the gate's value leave its operands no choice, given those that are forced?
static bool forces_operands(const circuit_t *circuit, uint32_t gate, const bitset_t *loose) {
    term_t term = circuit->gates.items[gate].term;
    bool junction = term->op == TERM_AND || term->op == TERM_OR;
    value_t value = circuit_value(circuit, gate);
    if (junction && value == (term->op == TERM_AND))
        return true;
    size_t loose_count = 0;
    for (size_t i = 0; i < circuit->gates.items[gate].count; i++) {
        uint32_t operand = circuit_operand(circuit, gate, i);
        if (bitset_has(loose, operand))
            loose_count++;
        else if (circuit_decides(circuit, gate, operand))
            return false;
    }
    return loose_count == 1 && (junction || term->op == TERM_VAR || term->op == TERM_NOT ||
                                term->op == TERM_ADD || (term->op == TERM_EQ && value));
}

// Returns whether more is forced than before.
static bool spread_down(const circuit_t *circuit, bitset_t *loose) {
    size_t before = bitset_count(loose);
    for (uint32_t gate = (uint32_t)circuit->gates.count; gate-- > 0;) {
        if (bitset_has(loose, gate))
            continue;
        if (circuit->gates.items[gate].term->op == TERM_ITE) {
            uint32_t condition = circuit_operand(circuit, gate, 0);
            if (!bitset_has(loose, condition))
                bitset_remove(loose, circuit_operand(circuit, gate,
                                                     circuit_value(circuit, condition) ? 1 : 2));
        } else if (forces_operands(circuit, gate, loose)) {
            for (size_t i = 0; i < circuit->gates.items[gate].count; i++)
                bitset_remove(loose, circuit_operand(circuit, gate, i));
        }
    }
    return bitset_count(loose) < before;
}

static bool reads_open_point(const circuit_t *circuit, const bitset_t *loose) {
    for (size_t i = 0; i < circuit->applications.count; i++)
        if (bitset_has(loose, circuit->applications.items[i]))
            return true;
    return false;
}

// Null if the step is concrete.
static bitset_t *loose_variables(scenario_t *scenario, circuit_t *circuit, const note_t *note,
                                 const bitset_t *before) {
    index_list_t required;
    vec_copy(&required, &circuit->constraint_gates);
    for (size_t i = 0; i < note->conditions.count; i++)
        vec_push(&required, circuit_gate(circuit, note->conditions.items[i].term));
    run_read(scenario->witness, circuit->machine, (size_t)note->step);
    bitset_t *gates = bitset_new(circuit->gates.count);
    bitset_fill(gates);
    spread_up(scenario, circuit, note->open, before, gates);
    bool symbolic = note->open || reads_open_point(circuit, gates);
    for (size_t i = 0; i < required.count; i++)
        bitset_remove(gates, required.items[i]);
    for (unsigned sweep = 0; required.count && sweep < SWEEPS && spread_down(circuit, gates);
         sweep++)
        spread_up(scenario, circuit, note->open, before, gates);
    bitset_t *loose = bitset_new(circuit->variable_gates.count);
    for (size_t i = 0; i < circuit->variable_gates.count; i++)
        if (bitset_has(gates, circuit->variable_gates.items[i]))
            bitset_add(loose, i);
    vec_free(&required);
    free(gates);
    if (symbolic || bitset_count(loose))
        return loose;
    free(loose);
    return NULL;
}

void scenario_propagate(scenario_t *scenario, circuit_t *circuit) {
    long step = (long)scenario_length(scenario) - 1;
    const note_t *earlier = scenario_note(scenario, step - 1);
    const bitset_t *before = earlier ? earlier->loose : NULL;
    note_t note =
        scenario_note(scenario, step) ? vec_pop(&scenario->notes) : (note_t){.step = step};
    if (note.open && !bitset_count(note.open)) {
        free(note.open);
        note.open = NULL;
    }
    if (note.open || before || circuit->applications.count)
        note.loose = loose_variables(scenario, circuit, &note, before);
    if (note.loose || note.conditions.count)
        vec_push(&scenario->notes, note);
    else
        note_free(&note);
}
