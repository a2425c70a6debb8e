#include "core/simulate/cause.h"

enum {
    INTERNAL_DEPTH = 16,       // steps back through variables that have no name in the source
    RELEVANCE_GATES = 4000000, // steps times gates: a few hundredths of a second
};

// One operand that settles the gate alone, at best one that is needed anyway; or NONE.
static uint32_t deciding_operand(const circuit_t *circuit, uint32_t gate, const bitset_t *needed) {
    uint32_t found = NONE;
    for (size_t i = circuit->gates.items[gate].count; i-- > 0;) {
        uint32_t operand = circuit_operand(circuit, gate, i);
        if (!circuit_decides(circuit, gate, operand))
            continue;
        if (bitset_has(needed, operand) ||
            !(circuit->gates.items[operand].term->has & (TERM_HAS_VAR | TERM_HAS_PRE)))
            return operand;
        found = operand;
    }
    return found;
}

static void need_operands(const circuit_t *circuit, uint32_t gate, bitset_t *needed) {
    if (circuit->gates.items[gate].term->op == TERM_ITE) {
        uint32_t condition = circuit_operand(circuit, gate, 0);
        bitset_add(needed, condition);
        bitset_add(needed,
                   circuit_operand(circuit, gate, circuit_value(circuit, condition) ? 1 : 2));
        return;
    }
    uint32_t deciding = deciding_operand(circuit, gate, needed);
    for (size_t i = 0; i < circuit->gates.items[gate].count; i++)
        bitset_add(needed, deciding != NONE ? deciding : circuit_operand(circuit, gate, i));
}

static bool is_named(const circuit_t *circuit, uint32_t gate) {
    term_t term = circuit->gates.items[gate].term;
    return term->op == TERM_VAR &&
           circuit->system->variables.items[term->payload].role != ROLE_INTERNAL;
}

// The gates needed at one step, and through `pre` at the step before.
typedef struct {
    bitset_t *now, *before;
} need_t;

static need_t need_new(const circuit_t *circuit) {
    return (need_t){bitset_new(circuit->gates.count), bitset_new(circuit->gates.count)};
}

static void need_step_back(need_t *need) {
    bitset_assign(need->now, need->before);
    bitset_clear(need->before);
}

static void need_free(need_t *need) {
    free(need->now);
    free(need->before);
}

static void justify(const circuit_t *circuit, need_t *need, bool through_names) {
    for (uint32_t gate = (uint32_t)circuit->gates.count; gate-- > 0;) {
        if (!bitset_has(need->now, gate) || (!through_names && is_named(circuit, gate)))
            continue;
        term_t term = circuit->gates.items[gate].term;
        if (term->op == TERM_PRE)
            bitset_add(need->before, circuit->variable_gates.items[term->payload]);
        else
            need_operands(circuit, gate, need->now);
    }
}

cause_list_t causes_of(circuit_t *circuit, run_t *run, term_t term, size_t step) {
    cause_list_t causes = {0};
    uint32_t root = circuit_gate(circuit, term);
    if (term->op == TERM_VAR && !circuit->gates.items[root].count)
        return causes;
    need_t need = need_new(circuit);
    bitset_add(need.now, term->op == TERM_VAR ? circuit_operand(circuit, root, 0) : root);
    for (long at = (long)step; bitset_next(need.now, 0) != NONE; at--) {
        bool last = at < 0 || at + INTERNAL_DEPTH < (long)step;
        if (!last) {
            run_read(run, circuit->machine, (size_t)at);
            justify(circuit, &need, false);
        }
        BITSET_EACH (gate, need.now) {
            const gate_t *found = &circuit->gates.items[gate];
            if (found->term->op == TERM_VAR && (last || !found->count || is_named(circuit, gate)))
                vec_push(&causes, (cause_t){(uint32_t)found->term->payload, at});
        }
        need_step_back(&need);
    }
    need_free(&need);
    return causes;
}

static void add_reasons(const circuit_t *circuit, const bitset_t *needed, size_t step,
                        term_list_t *reasons) {
    terms_t *terms = circuit->system->terms;
    BITSET_EACH (gate, needed) {
        term_t term = circuit->gates.items[gate].term;
        bool given = term->op == TERM_VAR && !circuit->gates.items[gate].count;
        bool compares = term->count && term->args[0]->sort != SORT_BOOL;
        if (term->sort == SORT_BOOL && (given || compares))
            vec_push(reasons,
                     term_at(terms, term_is(terms, term, circuit_value(circuit, gate)), (int)step));
    }
}

relevance_t relevance_of(circuit_t *circuit, run_t *run, term_t term, size_t step) {
    uint32_t root = circuit_gate(circuit, term);
    const index_list_t *given = run_given(run);
    size_t most = RELEVANCE_GATES / circuit->gates.count + 64;
    relevance_t relevance = {step < most ? 0 : step - most, step, given->count, NULL, {0}};
    relevance.bearings = xcalloc((step - relevance.first + 1) * given->count + 1, 1);
    need_t result = need_new(circuit), all = need_new(circuit);
    bitset_add(result.now, root);
    for (size_t at = step + 1; at-- > relevance.first;) {
        run_read(run, circuit->machine, at);
        justify(circuit, &result, true);
        bitset_unite(all.now, result.now);
        for (size_t i = 0; i < circuit->constraint_gates.count; i++)
            bitset_add(all.now, circuit->constraint_gates.items[i]);
        justify(circuit, &all, true);
        add_reasons(circuit, result.now, at, &relevance.reasons);
        for (size_t i = 0; i < given->count; i++) {
            uint32_t gate = circuit->variable_gates.items[given->items[i]];
            relevance.bearings[(at - relevance.first) * given->count + i] =
                bitset_has(result.now, gate) ? BEARING_RESULT
                : bitset_has(all.now, gate)  ? BEARING_ASSERTION
                                             : BEARING_NONE;
        }
        need_step_back(&result);
        need_step_back(&all);
    }
    need_free(&result);
    need_free(&all);
    return relevance;
}

bearing_t relevance_at(const relevance_t *relevance, size_t step, uint32_t index) {
    if (!relevance->bearings || step < relevance->first || step > relevance->last || index == NONE)
        return BEARING_UNKNOWN;
    return relevance->bearings[(step - relevance->first) * relevance->width + index];
}

void relevance_free(relevance_t *relevance) {
    free(relevance->bearings);
    vec_free(&relevance->reasons);
    *relevance = (relevance_t){0};
}
