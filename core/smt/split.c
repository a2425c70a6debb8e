#include "core/smt/split.h"

typedef struct {
    uint32_t gate;
    value_t factor;
} summand_t;

typedef VEC(summand_t) summand_list_t;

static side_t side_of(summand_t summand) {
    return value_sign(summand.factor) > 0 ? SIDE_HIGH : SIDE_LOW;
}

static claim_t limit_of(const bounds_t *bounds, summand_t summand) {
    side_t side = side_of(summand);
    return (claim_t){summand.gate, side, bounds_of(bounds, summand.gate)->limit[side]};
}

// If it is a sum or a multiple, adds its operands to `pending`.
static bool open_sum(bounds_t *bounds, summand_t sum, summand_list_t *pending, reason_t *reason) {
    const netlist_t *netlist = bounds->netlist;
    const gate_t *at = netlist_gate(netlist, sum.gate);
    reason_t with = *reason;
    for (uint32_t defined; (defined = bounds_definition(bounds, at, &with)) != NONE;)
        at = netlist_gate(netlist, defined);
    const uint32_t *operands = netlist_operands(netlist, at);
    const gate_t *factor = at->op == TERM_MUL ? netlist_gate(netlist, operands[0]) : NULL;
    if (factor && factor->op == TERM_CONST && factor->value)
        vec_push(pending, (summand_t){operands[1], value_multiply(sum.factor, factor->value)});
    else if (at->op == TERM_ADD)
        for (size_t i = 0; i < at->count; i++)
            vec_push(pending, (summand_t){operands[i], sum.factor});
    else
        return false;
    *reason = with;
    return true;
}

// Opens the sums that have no limit, until only parts are left. Returns how many it opened, or 0 if
// shared sums make them too many.
static size_t open_sums(bounds_t *bounds, summand_list_t *pending, summand_list_t *parts,
                        reason_t *reason) {
    size_t opened = 0;
    while (pending->count && opened < bounds->ranges.count) {
        summand_t next = vec_pop(pending);
        if (limit_of(bounds, next).limit == NO_LIMIT && open_sum(bounds, next, pending, reason))
            opened++;
        else
            vec_push(parts, next);
    }
    return pending->count ? 0 : opened;
}

// The sum of the parts stays within `room` if each stays within its limit. Those that have none
// share what the others leave. False if there are none, and the others overrun it.
static bool share_room(bounds_t *bounds, summand_list_t *parts, value_t room, claim_list_t *claims,
                       reason_t *reason) {
    size_t open = 0;
    for (size_t i = 0; i < parts->count; i++) {
        summand_t part = parts->items[i];
        claim_t known = limit_of(bounds, part);
        if (known.limit != NO_LIMIT && bounds_give(bounds, known, reason))
            room = value_subtract(room, value_multiply(part.factor, known.limit));
        else
            parts->items[open++] = part;
    }
    for (size_t i = 0; i < open; i++) {
        summand_t part = parts->items[i];
        value_t share = value_divide(room, value_multiply((value_t)open, value_abs(part.factor)));
        if (netlist_gate(bounds->netlist, part.gate)->sort == SORT_INT)
            share = value_floor(share);
        vec_push(claims, (claim_t){part.gate, side_of(part),
                                   value_multiply(value_sign(part.factor), share)});
    }
    return open || value_sign(room) >= 0;
}

// Lists claims that together give the comparison this truth; false if it finds none.
static bool split_comparison(bounds_t *bounds, const gate_t *at, bool truth, claim_list_t *claims,
                             reason_t *reason) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    bool strict = truth == (at->op == TERM_LT);
    if (strict && netlist_gate(bounds->netlist, operands[0])->sort == SORT_REAL)
        return false;
    summand_list_t pending = {0}, parts = {0};
    vec_push(&pending, (summand_t){operands[!truth], 1});
    vec_push(&pending, (summand_t){operands[truth], -1});
    reason_t with = *reason;
    bool split = open_sums(bounds, &pending, &parts, &with) &&
                 share_room(bounds, &parts, -strict, claims, &with);
    *reason = split ? with : *reason;
    vec_free(&pending);
    vec_free(&parts);
    return split;
}

reason_t split_demand(bounds_t *bounds, uint32_t demand, claim_list_t *claims) {
    const netlist_t *netlist = bounds->netlist;
    bool demanded = range_says(bounds_of(bounds, demand), true);
    reason_t reason = bounds_of(bounds, demand)->reason[side_of_truth(demanded)];
    claim_list_t pending = {0};
    map_t seen = {0};
    for (vec_push(&pending, claim_of(demand, !demanded)); pending.count;) {
        bool truth = vec_last(&pending).limit;
        uint32_t gate = netlist_unnegated(netlist, vec_pop(&pending).gate, &truth);
        uint64_t key = (uint64_t)gate << 1 | truth;
        if (map_get(&seen, key) || bounds_give(bounds, claim_of(gate, truth), &reason))
            continue;
        map_put(&seen, key, true);
        const gate_t *at = netlist_gate(netlist, gate);
        uint32_t definition = bounds_definition(bounds, at, &reason);
        if (definition != NONE)
            vec_push(&pending, claim_of(definition, truth));
        else if (at->op == (truth ? TERM_AND : TERM_OR))
            for (size_t i = at->count; i-- > 0;)
                vec_push(&pending, claim_of(netlist_operands(netlist, at)[i], truth));
        else if ((at->op != TERM_LE && at->op != TERM_LT) ||
                 !split_comparison(bounds, at, truth, claims, &reason))
            vec_push(claims, claim_of(gate, truth));
    }
    vec_free(&pending);
    map_free(&seen);
    return reason;
}
