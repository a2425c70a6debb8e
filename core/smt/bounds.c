#include "core/smt/bounds.h"

// How many nested `if`s are searched for conditions on the value of a branch, as in a clamp.
enum { NESTING = 3 };

void bounds_free(bounds_t *bounds) {
    vec_free(&bounds->ranges);
    vec_free(&bounds->demands);
    vec_free(&bounds->loose);
    vec_free(&bounds->reasons);
}

static reason_t join(bounds_t *bounds, reason_t a, reason_t b) {
    return reasons_join(&bounds->reasons, a, b);
}

void bounds_refute(bounds_t *bounds, reason_t reason) {
    bounds->conflict = bounds->refuted ? bounds->conflict : reason;
    bounds->refuted = true;
}

static void narrow(bounds_t *bounds, uint32_t gate, const range_t *by) {
    range_t *range = &bounds->ranges.items[gate];
    range_meet(range, by);
    if (range_is_empty(range))
        bounds_refute(bounds, join(bounds, range->reason[SIDE_LOW], range->reason[SIDE_HIGH]));
}

void bounds_take(bounds_t *bounds, claim_t claim, reason_t reason) {
    range_t taken = range_of_sort(SORT_INT);
    range_narrow(&taken, claim.side, claim.limit, reason);
    narrow(bounds, claim.gate, &taken);
}

bool bounds_give(bounds_t *bounds, claim_t claim, reason_t *reason) {
    const range_t *range = bounds_of(bounds, claim.gate);
    value_t limit = range->limit[claim.side];
    if (limit == NO_LIMIT || is_beyond(claim.side, limit, claim.limit))
        return false;
    if (reason)
        *reason = join(bounds, *reason, range->reason[claim.side]);
    return true;
}

// Is the Boolean gate known to have this truth? If so, adds why to `reason`.
static bool is_known(bounds_t *bounds, uint32_t gate, bool truth, reason_t *reason) {
    gate = netlist_unnegated(bounds->netlist, gate, &truth);
    return bounds_give(bounds, claim_of(gate, truth), reason);
}

uint32_t bounds_definition(bounds_t *bounds, const gate_t *at, reason_t *reason) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    bool defined = at->op == GATE_NAME ||
                   (at->op == GATE_SWITCHED && is_known(bounds, operands[1], true, reason));
    return defined ? operands[0] : NONE;
}

static void tell(bounds_t *bounds, uint32_t gate, bool truth, reason_t reason) {
    gate = netlist_unnegated(bounds->netlist, gate, &truth);
    bounds_take(bounds, claim_of(gate, truth), reason);
}

// What a comparison with this truth says of one of its operands.
static range_t compared(const bounds_t *bounds, const gate_t *comparison, bool truth,
                        size_t operand) {
    uint32_t other = netlist_operands(bounds->netlist, comparison)[!operand];
    const range_t *known = bounds_of(bounds, other);
    range_t range = range_of_sort(SORT_INT);
    if (comparison->op == TERM_EQ)
        return truth ? *known : range;
    side_t side = truth == !operand ? SIDE_HIGH : SIDE_LOW;
    bool apart = truth == (comparison->op == TERM_LT) &&
                 netlist_gate(bounds->netlist, other)->sort == SORT_INT;
    if (known->limit[side] != NO_LIMIT)
        range_narrow(&range, side,
                     value_add(known->limit[side], side == SIDE_HIGH ? -apart : apart),
                     known->reason[side]);
    return range;
}

static void add_reason(bounds_t *bounds, range_t *range, reason_t reason) {
    for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++)
        if (range->limit[side] != NO_LIMIT)
            range->reason[side] = join(bounds, range->reason[side], reason);
}

// ---- Down

// Some operand has the truth. False if that leaves a choice.
static bool tell_last_open(bounds_t *bounds, const gate_t *at, bool truth, reason_t reason) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    size_t open = 0, last = 0;
    for (size_t i = 0; i < at->count; i++) {
        if (is_known(bounds, operands[i], truth, NULL))
            return true;
        if (!is_known(bounds, operands[i], !truth, NULL)) {
            open++;
            last = i;
        }
    }
    if (open > 1)
        return false;
    for (size_t i = 0; i < at->count; i++)
        if (i != last)
            is_known(bounds, operands[i], !truth, &reason);
    tell(bounds, operands[last], truth, reason);
    return true;
}

// Returns whether what the operands are told makes the gate have the truth.
static bool tell_operands(bounds_t *bounds, const gate_t *at, bool truth, reason_t reason) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    uint32_t definition = bounds_definition(bounds, at, &reason);
    if (definition != NONE) {
        tell(bounds, definition, truth, reason);
        return true;
    }
    if (at->op == TERM_AND || at->op == TERM_OR) {
        if (truth == (at->op == TERM_OR))
            return tell_last_open(bounds, at, truth, reason);
        for (size_t i = 0; i < at->count; i++)
            tell(bounds, operands[i], truth, reason);
        return true;
    }
    for (size_t i = 0; gate_compares(at) && i < 2; i++) {
        range_t range = compared(bounds, at, truth, i);
        add_reason(bounds, &range, reason);
        narrow(bounds, operands[i], &range);
    }
    return at->op == TERM_CONST;
}

static void sweep_down(bounds_t *bounds) {
    for (uint32_t gate = (uint32_t)bounds->ranges.count; gate-- > 0 && !bounds->refuted;) {
        const gate_t *at = netlist_gate(bounds->netlist, gate);
        const range_t *range = bounds_of(bounds, gate);
        if (!range_is_point(range) || at->sort != SORT_BOOL)
            continue;
        bool truth = range->limit[SIDE_LOW];
        if (!tell_operands(bounds, at, truth, range->reason[side_of_truth(truth)]))
            vec_push(&bounds->demands, gate);
    }
}

// ---- Up

// A condition that holds on the way to a branch.
typedef struct guard {
    const gate_t *comparison;
    bool truth;
    const struct guard *outer;
} guard_t;

static range_t guarded(const bounds_t *bounds, uint32_t gate, const guard_t *guard) {
    range_t range = *bounds_of(bounds, gate);
    for (; guard; guard = guard->outer)
        for (size_t i = 0; i < 2; i++) {
            if (netlist_operands(bounds->netlist, guard->comparison)[i] != gate)
                continue;
            range_t by = compared(bounds, guard->comparison, guard->truth, i);
            range_meet(&range, &by);
        }
    return range;
}

static range_t choose(bounds_t *bounds, const gate_t *at, const guard_t *guard, int nesting);

static range_t branch(bounds_t *bounds, uint32_t gate, const guard_t *guard, int nesting) {
    const gate_t *at = netlist_gate(bounds->netlist, gate);
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    if (guard && at->op == TERM_ITE && nesting < NESTING)
        return choose(bounds, at, guard, nesting + 1);
    if (!guard || at->op != TERM_ADD || at->count != 2)
        return guarded(bounds, gate, guard);
    range_t left = guarded(bounds, operands[0], guard), right = guarded(bounds, operands[1], guard);
    range_t whole = guarded(bounds, gate, guard);
    range_t sum = range_operate(&bounds->reasons, TERM_ADD, &left, &right);
    range_meet(&whole, &sum);
    return whole;
}

static range_t choose(bounds_t *bounds, const gate_t *at, const guard_t *guard, int nesting) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    bool truth = true;
    const gate_t *condition =
        netlist_gate(bounds->netlist, netlist_unnegated(bounds->netlist, operands[0], &truth));
    range_t ranges[2];
    for (int taken = 0; taken < 2; taken++) {
        reason_t reason = 0;
        if (!is_known(bounds, operands[0], !taken, &reason))
            continue;
        ranges[0] = branch(bounds, operands[1 + taken], guard, nesting);
        add_reason(bounds, &ranges[0], reason);
        return ranges[0];
    }
    for (int taken = 0; taken < 2; taken++) {
        guard_t inner = {condition, truth == !taken, guard};
        ranges[taken] =
            branch(bounds, operands[1 + taken], gate_compares(condition) ? &inner : guard, nesting);
    }
    return range_hull(&bounds->reasons, &ranges[0], &ranges[1]);
}

// Of the operands that decide a junction, one that needs no reason is best.
static range_t junction(bounds_t *bounds, const gate_t *at) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    bool decisive = at->op == TERM_OR;
    side_t side = side_of_truth(decisive);
    range_t range = range_of_sort(SORT_BOOL);
    size_t idle = 0;
    for (size_t i = 0; i < at->count; i++) {
        const range_t *operand = bounds_of(bounds, operands[i]);
        range_narrow(&range, side, operand->limit[side], operand->reason[side]);
        idle += range_says(operand, !decisive);
    }
    if (idle < at->count)
        return range;
    reason_t reason = 0;
    for (size_t i = 0; i < at->count; i++)
        reason = join(bounds, reason, bounds_of(bounds, operands[i])->reason[!side]);
    range_narrow(&range, !side, !decisive, reason);
    return range;
}

static range_t derive(bounds_t *bounds, const gate_t *at) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    range_t range = *bounds_of(bounds, operands[0]);
    reason_t reason = 0;
    switch (at->op) {
    case GATE_NAME:
    case GATE_SWITCHED:
        if (bounds_definition(bounds, at, &reason) == NONE)
            return range_of_sort(at->sort);
        add_reason(bounds, &range, reason);
        return range;
    case TERM_NOT:
        return (range_t){{!range.limit[SIDE_HIGH], !range.limit[SIDE_LOW]},
                         {range.reason[SIDE_HIGH], range.reason[SIDE_LOW]}};
    case TERM_AND:
    case TERM_OR:
        return junction(bounds, at);
    case TERM_ITE:
        return choose(bounds, at, NULL, 0);
    case TERM_APPLY:
        return range_of_sort(at->sort);
    default:
        for (size_t i = at->count > 1; i < at->count; i++)
            range = range_operate(&bounds->reasons, at->op, &range, bounds_of(bounds, operands[i]));
        return range;
    }
}

static bool is_loose(bounds_t *bounds, const gate_t *at) {
    const uint32_t *operands = netlist_operands(bounds->netlist, at);
    bool loose = at->op == GATE_SWITCHED && !is_known(bounds, operands[1], true, NULL);
    for (size_t i = 0; i < at->count; i++)
        loose |= bounds->loose.items[operands[i]];
    return loose;
}

static void sweep_up(bounds_t *bounds) {
    vec_reserve(&bounds->loose, bounds->ranges.count);
    for (uint32_t gate = 0; gate < bounds->ranges.count && !bounds->refuted; gate++) {
        const gate_t *at = netlist_gate(bounds->netlist, gate);
        bounds->loose.items[gate] = is_loose(bounds, at);
        if (!at->count)
            continue;
        range_t range = derive(bounds, at);
        narrow(bounds, gate, &range);
    }
}

bool bounds_find(bounds_t *bounds, const index_list_t *assumed, const claim_list_t *supposed) {
    const netlist_t *netlist = bounds->netlist;
    bounds->demands.count = bounds->reasons.count = 0;
    bounds->refuted = false;
    vec_reserve(&bounds->ranges, netlist->gates.count);
    bounds->ranges.count = netlist->gates.count;
    for (uint32_t gate = 0; gate < netlist->gates.count; gate++) {
        const gate_t *at = netlist_gate(netlist, gate);
        bounds->ranges.items[gate] =
            at->op == TERM_CONST ? (range_t){{at->value, at->value}, {0}} : range_of_sort(at->sort);
    }
    for (size_t i = 0; i < netlist->conditioned.count; i++)
        tell(bounds, netlist_gate(netlist, netlist->conditioned.items[i])->condition, true, 0);
    for (size_t i = 0; i < netlist->asserted.count; i++)
        tell(bounds, netlist->asserted.items[i], true, 0);
    for (size_t i = 0; i < assumed->count; i++)
        tell(bounds, assumed->items[i], true, reasons_assume(&bounds->reasons, assumed->items[i]));
    for (size_t i = 0; i < supposed->count; i++)
        bounds_take(bounds, supposed->items[i], 0);
    sweep_down(bounds);
    sweep_up(bounds);
    return !bounds->refuted;
}
