#include "core/simulate/draw.h"

// The given variable that the gate merely renames, or NONE.
static uint32_t given_behind(const circuit_t *circuit, uint32_t gate) {
    while (circuit->gates.items[gate].term->op == TERM_VAR && circuit->gates.items[gate].count)
        gate = circuit_operand(circuit, gate, 0);
    term_t term = circuit->gates.items[gate].term;
    return term->op == TERM_VAR ? (uint32_t)term->payload : NONE;
}

static void tie(uint32_t *tied, uint32_t a, uint32_t b) {
    if (a == NONE || b == NONE || a == b)
        return;
    for (uint32_t member = tied[a]; member != a; member = tied[member])
        if (member == b)
            return;
    uint32_t after = tied[a];
    tied[a] = tied[b];
    tied[b] = after;
}

static void find_ties(urn_t *urn, const circuit_t *circuit) {
    bitset_t *asserted = bitset_new(circuit->gates.count);
    for (size_t i = 0; i < circuit->constraint_gates.count; i++)
        bitset_add(asserted, circuit->constraint_gates.items[i]);
    for (uint32_t gate = (uint32_t)circuit->gates.count; gate-- > 0;) {
        const gate_t *found = &circuit->gates.items[gate];
        if (!bitset_has(asserted, gate))
            continue;
        if (found->term->op == TERM_EQ)
            tie(urn->tied.items, given_behind(circuit, circuit_operand(circuit, gate, 0)),
                given_behind(circuit, circuit_operand(circuit, gate, 1)));
        for (size_t i = 0; i < found->count; i++)
            if (found->term->op == TERM_AND || found->term->op == TERM_VAR)
                bitset_add(asserted, circuit_operand(circuit, gate, i));
    }
    free(asserted);
}

urn_t urn_new(const circuit_t *circuit) {
    urn_t urn = {0};
    vec_push(&urn.constants, 0);
    for (size_t i = 0; i < circuit->gates.count; i++) {
        term_t term = circuit->gates.items[i].term;
        if (term->op == TERM_CONST && term->sort != SORT_BOOL)
            vec_push(&urn.constants, term->payload);
    }
    for (uint32_t i = 0; i < circuit->variable_gates.count; i++)
        vec_push(&urn.tied, i);
    find_ties(&urn, circuit);
    return urn;
}

void urn_free(urn_t *urn) {
    vec_free(&urn->constants);
    vec_free(&urn->tied);
}

static value_t draw_constant(const urn_t *urn, random_t *random) {
    return urn->constants.items[random_below(random, urn->constants.count)];
}

static value_t draw_number(const urn_t *urn, random_t *random, sort_t sort) {
    value_t number = draw_constant(urn, random);
    uint64_t way = random_below(random, 3);
    if (way == 0) {
        number =
            value_from_fraction((int64_t)random_below(random, 121) - 20, sort == SORT_REAL ? 4 : 1);
    } else if (way == 1) {
        number = value_add(number, (value_t)random_below(random, 3) - 1);
    } else {
        value_t span = value_subtract(draw_constant(urn, random), number);
        value_t part = value_from_fraction((int64_t)random_below(random, 101), 100);
        number = value_add(number, value_multiply(span, part));
    }
    return sort == SORT_INT ? value_floor(number) : number;
}

value_t urn_draw(const urn_t *urn, random_t *random, const type_t *type) {
    if (type->sort == SORT_BOOL)
        return (value_t)random_below(random, 2);
    value_t span = type->has_low && type->has_high ? value_subtract(type->high, type->low) : -1;
    if (type->sort == SORT_INT && value_is_small(span) && span >= 0)
        return value_add(type->low, (value_t)random_below(random, (uint64_t)span + 1));
    value_t value = draw_number(urn, random, type->sort);
    return type_admits(type, value) ? value : type_default(type);
}
