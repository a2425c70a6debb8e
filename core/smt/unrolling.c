#include "core/smt/unrolling.h"

unrolling_t unrolling_new(const system_t *system, solver_setup_t setup) {
    unrolling_t unrolling = {.system = system,
                             .start = setup.start,
                             .cut = setup.cut ? bitset_clone(setup.cut) : NULL,
                             .switched = setup.switched ? bitset_clone(setup.switched) : NULL};
    // Gate 0 is false, and gate 1 true.
    for (int truth = 0; truth < 2; truth++)
        netlist_add(&unrolling.netlist,
                    (gate_t){term_bool(system->terms, truth), truth, .op = TERM_CONST}, NULL, 0);
    vec_reserve(&unrolling.operands, 1);
    return unrolling;
}

void unrolling_free(unrolling_t *unrolling) {
    free(unrolling->cut);
    free(unrolling->switched);
    netlist_free(&unrolling->netlist);
    vec_free(&unrolling->unknowns);
    map_free(&unrolling->gates);
    vec_free(&unrolling->path);
    vec_free(&unrolling->operands);
    vec_free(&unrolling->folded);
    vec_free(&unrolling->untyped);
}

static const gate_t *gate_of(const unrolling_t *unrolling, uint32_t gate) {
    return netlist_gate(&unrolling->netlist, gate);
}

static bool is_constant(const unrolling_t *unrolling, uint32_t gate) {
    return gate_of(unrolling, gate)->op == TERM_CONST;
}

static uint32_t add_gate(unrolling_t *unrolling, timed_t at, unsigned op, value_t value,
                         const uint32_t *operands, size_t count) {
    gate_t gate = {at.term, value, at.step, .op = op, .sort = at.term->sort};
    return netlist_add(&unrolling->netlist, gate, operands, count);
}

static uint32_t add_constant(unrolling_t *unrolling, timed_t at, value_t value) {
    return at.term->sort == SORT_BOOL ? (uint32_t)value
                                      : add_gate(unrolling, at, TERM_CONST, value, NULL, 0);
}

static uint32_t add_unknown(unrolling_t *unrolling, timed_t at, value_t usual,
                            const uint32_t *operands, size_t count) {
    uint32_t gate =
        add_gate(unrolling, at, count ? GATE_SWITCHED : GATE_FREE, usual, operands, count);
    vec_push(&unrolling->unknowns, gate);
    return gate;
}

static const variable_t *variable_of(const unrolling_t *unrolling, term_t term) {
    return &unrolling->system->variables.items[term->payload];
}

// Null if it is free or cut.
static term_t kept_definition(const unrolling_t *unrolling, const variable_t *variable) {
    return bitset_has(unrolling->cut, variable->element) ? NULL : variable->definition;
}

// Null if it has none.
static term_t switch_of(const unrolling_t *unrolling, const variable_t *variable) {
    return bitset_has(unrolling->switched, variable->element)
               ? term_switch(unrolling->system->terms, variable->element)
               : NULL;
}

// Constants and aliases need no name. An `if` of numbers stays within inherent bounds anyway, but
// it helps to say so.
static uint32_t add_variable(unrolling_t *unrolling, timed_t at, const uint32_t *operands) {
    const type_t *type = &variable_of(unrolling, at.term)->type;
    bool defined = at.done == 1;
    if (defined) {
        const gate_t *definition = gate_of(unrolling, operands[0]);
        if (definition->op == TERM_CONST || gate_is_named(definition))
            return operands[0];
        if (definition->op != TERM_ITE)
            return add_gate(unrolling, at, GATE_NAME, 0, operands, 1);
    }
    uint32_t gate = defined ? add_gate(unrolling, at, GATE_NAME, 0, operands, 1)
                            : add_unknown(unrolling, at, type_default(type), operands, at.done);
    if (type->has_low || type->has_high)
        vec_push(&unrolling->untyped, gate);
    return gate;
}

static value_t fold(unrolling_t *unrolling, timed_t at, const uint32_t *operands) {
    value_list_t *values = &unrolling->folded;
    for (values->count = 0; values->count < at.done;)
        vec_push(values, gate_of(unrolling, operands[values->count])->value);
    return term_operate(at.term->op, at.term->payload, values->items, values->count);
}

static uint32_t add_junction(unrolling_t *unrolling, timed_t at, uint32_t *operands) {
    uint32_t decisive = at.term->op == TERM_OR;
    size_t open = 0;
    for (size_t i = 0; i < at.done; i++) {
        if (operands[i] == decisive)
            return decisive;
        if (!is_constant(unrolling, operands[i]))
            operands[open++] = operands[i];
    }
    return open > 1 ? add_gate(unrolling, at, at.term->op, 0, operands, open)
           : open   ? operands[0]
                    : !decisive;
}

static uint32_t add_operation(unrolling_t *unrolling, timed_t at, uint32_t *operands) {
    if (at.term->op == TERM_AND || at.term->op == TERM_OR)
        return add_junction(unrolling, at, operands);
    if (at.term->op == TERM_ITE && (at.done == 2 || operands[1] == operands[2]))
        return operands[1];
    if (at.term->op == TERM_NOT && gate_of(unrolling, operands[0])->op == TERM_NOT)
        return netlist_operands(&unrolling->netlist, gate_of(unrolling, operands[0]))[0];
    size_t constants = 0;
    while (constants < at.done && is_constant(unrolling, operands[constants]))
        constants++;
    return constants == at.done && at.term->op != TERM_APPLY
               ? add_constant(unrolling, at, fold(unrolling, at, operands))
               : add_gate(unrolling, at, at.term->op, 0, operands, at.done);
}

static uint32_t finish(unrolling_t *unrolling, timed_t at, uint32_t *operands) {
    switch (at.term->op) {
    case TERM_CONST:
        return add_constant(unrolling, at, at.term->payload);
    case TERM_VAR:
        return add_variable(unrolling, at, operands);
    case TERM_PRE:
    case TERM_AT:
        return operands[0];
    case TERM_INIT:
        if (at.step != 0 || unrolling->start == START_INITIAL)
            return at.step == 0;
        // fall through
    case TERM_FLAG:
    case TERM_SWITCH:
        return add_unknown(unrolling, at, at.term->op == TERM_SWITCH, NULL, 0);
    default:
        return add_operation(unrolling, at, operands);
    }
}

static term_t next_of_variable(const unrolling_t *unrolling, timed_t at) {
    const variable_t *variable = variable_of(unrolling, at.term);
    if (at.done)
        return at.done == 1 ? switch_of(unrolling, variable) : NULL;
    return at.step < 0 ? NULL : kept_definition(unrolling, variable);
}

// The operand to visit next, or one with a null term. Branches that a constant rules out are
// skipped, and with them their whole cone.
static timed_t next_operand(const unrolling_t *unrolling, timed_t at) {
    const uint32_t *operands = unrolling->operands.items + unrolling->operands.count - at.done;
    const timed_t none = {0};
    term_t term = at.term;
    switch (term->op) {
    case TERM_VAR:
        return (timed_t){next_of_variable(unrolling, at), at.step, 0};
    case TERM_PRE:
        return at.done ? none
                       : (timed_t){system_var(unrolling->system, (uint32_t)term->payload),
                                   at.step - 1, 0};
    case TERM_AT:
        return at.done ? none : (timed_t){term->args[0], at.step + (int)term->payload, 0};
    case TERM_ITE:
        if (at.done && is_constant(unrolling, operands[0]))
            return at.done == 1 ? (timed_t){term->args[operands[0] ? 1 : 2], at.step, 0} : none;
        break;
    case TERM_AND:
    case TERM_OR:
        if (at.done && operands[at.done - 1] == (term->op == TERM_OR))
            return none;
        break;
    default:
        break;
    }
    return at.done < term->count ? (timed_t){term->args[at.done], at.step, 0} : none;
}

static uint64_t key_of(timed_t at) {
    bool timeless = !(at.term->has & (TERM_HAS_VAR | TERM_HAS_MEMORY));
    return (uint64_t)at.term->id << 32 | (timeless ? 0 : (uint32_t)(at.step + 8));
}

static uint32_t walk(unrolling_t *unrolling, timed_t next) {
    for (;; next = next_operand(unrolling, vec_last(&unrolling->path))) {
        uint32_t gate;
        if (next.term) {
            gate = (uint32_t)map_get(&unrolling->gates, key_of(next)) - 1;
            if (gate == NONE) {
                vec_push(&unrolling->path, next);
                continue;
            }
        } else {
            timed_t at = vec_pop(&unrolling->path);
            unrolling->operands.count -= at.done;
            gate = finish(unrolling, at, unrolling->operands.items + unrolling->operands.count);
            map_put(&unrolling->gates, key_of(at), gate + 1);
        }
        if (!unrolling->path.count)
            return gate;
        vec_push(&unrolling->operands, gate);
        vec_last(&unrolling->path).done++;
    }
}

// A subrange binds a defined variable only before the first step, and while it is kept.
static term_t condition_of(const unrolling_t *unrolling, const gate_t *gate) {
    terms_t *terms = unrolling->system->terms;
    const variable_t *variable = variable_of(unrolling, gate->term);
    term_t within = type_contains(terms, &variable->type, gate->term);
    if (variable->type.inherent || !variable->definition)
        return within;
    if (gate->step >= 0 || !kept_definition(unrolling, variable))
        return term_bool(terms, true);
    within = term_implies(terms, term_at(terms, term_init(terms), 1), within);
    term_t on = switch_of(unrolling, variable);
    return on ? term_implies(terms, on, within) : within;
}

uint32_t unrolling_gate(unrolling_t *unrolling, term_t term) {
    uint32_t made = walk(unrolling, (timed_t){term, 0, 0});
    while (unrolling->untyped.count) {
        uint32_t gate = vec_pop(&unrolling->untyped);
        const gate_t *untyped = gate_of(unrolling, gate);
        uint32_t condition =
            walk(unrolling, (timed_t){condition_of(unrolling, untyped), untyped->step, 0});
        if (condition == true)
            continue;
        unrolling->netlist.gates.items[gate].condition = condition;
        vec_push(&unrolling->netlist.conditioned, gate);
    }
    return made;
}
