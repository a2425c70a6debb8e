#include "core/smt/backtrace.h"

// The odds of a way down: it may bring the value nearer, may bring it there, or surely does.
enum { NEARER = 1, POSSIBLE = 4096, SURE = 4 * POSSIBLE };

typedef struct {
    uint32_t gate;
    value_t value;
    int slack; // 1 if more will do as well, -1 if less will
} aim_t;

typedef struct {
    const bounds_t *bounds;
    const value_t *values;
    random_t *random;
    aim_t chosen;
    uint64_t odds; // of all that has been offered
} descent_t;

static void offer(descent_t *descent, aim_t aim, uint64_t odds) {
    descent->odds += odds;
    if (odds && (odds == descent->odds || random_below(descent->random, descent->odds) < odds))
        descent->chosen = aim;
}

static bool meets(aim_t aim, value_t value) {
    return value == aim.value || (aim.slack && value_compare(value, aim.value) * aim.slack > 0);
}

// The odds that the gate can meet the aim, or come nearer to it than `now`.
static uint64_t promise(const descent_t *descent, aim_t aim, value_t now) {
    value_t nearest = range_nearest(bounds_of(descent->bounds, aim.gate), aim.value);
    if (meets(aim, nearest))
        return POSSIBLE;
    return aim.slack && value_compare(nearest, now) * aim.slack > 0 ? NEARER : 0;
}

static void offer_aim(descent_t *descent, aim_t aim) {
    if (!meets(aim, descent->values[aim.gate]))
        offer(descent, aim, promise(descent, aim, descent->values[aim.gate]));
}

static aim_t flip(const descent_t *descent, uint32_t gate) {
    return (aim_t){gate, !descent->values[gate], 0};
}

static const gate_t *gate_of(const descent_t *descent, uint32_t gate) {
    return netlist_gate(descent->bounds->netlist, gate);
}

// The gate is to pass `other` in that direction, or if not `strictly`, to reach it.
static void offer_passing(descent_t *descent, uint32_t gate, value_t other, int direction,
                          bool strictly) {
    value_t value = strictly ? value_add(other, direction) : other;
    value_t nearest = range_nearest(bounds_of(descent->bounds, gate), value);
    bool narrow = gate_of(descent, gate)->sort == SORT_REAL && nearest != value;
    offer_aim(descent, (aim_t){gate, narrow ? value_divide(value_add(other, nearest), 2) : value,
                               direction});
}

static void offer_comparison(descent_t *descent, const gate_t *at, const uint32_t *operands,
                             bool truth) {
    for (size_t i = 0; i < 2; i++) {
        value_t other = descent->values[operands[!i]];
        if (at->op != TERM_EQ) {
            offer_passing(descent, operands[i], other, truth == !i ? -1 : 1,
                          truth == (at->op == TERM_LT));
        } else if (truth) {
            offer_aim(descent, (aim_t){operands[i], other, 0});
        } else if (gate_of(descent, operands[i])->sort == SORT_BOOL) {
            offer_aim(descent, flip(descent, operands[i]));
        } else {
            offer_passing(descent, operands[i], other, -1, true);
            offer_passing(descent, operands[i], other, 1, true);
        }
    }
}

// Where any one operand will do, it is most likely one that a cut equation bears on.
static void offer_junction(descent_t *descent, const gate_t *at, const uint32_t *operands,
                           bool truth) {
    for (size_t i = 0; i < at->count; i++) {
        aim_t aim = {operands[i], truth, 0};
        bool likely = truth == (at->op == TERM_OR) && descent->bounds->loose.items[aim.gate];
        if (descent->values[aim.gate] != truth)
            offer(descent, aim, promise(descent, aim, !truth) * (likely ? POSSIBLE : 1));
    }
}

static void offer_choice(descent_t *descent, const uint32_t *operands, aim_t aim) {
    value_t now = descent->values[aim.gate];
    aim_t taken = aim, other = aim, turn = flip(descent, operands[0]);
    taken.gate = operands[turn.value ? 2 : 1];
    other.gate = operands[turn.value ? 1 : 2];
    offer_aim(descent, taken);
    if (!range_admits(bounds_of(descent->bounds, turn.gate), turn.value))
        return;
    if (meets(aim, descent->values[other.gate])) {
        offer(descent, turn, SURE);
        return;
    }
    uint64_t odds = (promise(descent, other, now) + 3) / 4;
    offer(descent, turn, odds);
    offer(descent, other, odds);
}

// The operand, times `factor`, is to meet the aim.
static void offer_scaled(descent_t *descent, uint32_t operand, aim_t aim, value_t factor) {
    aim = (aim_t){operand, value_divide(aim.value, factor), aim.slack * value_sign(factor)};
    if (gate_of(descent, operand)->sort == SORT_INT && !value_is_integer(aim.value))
        aim.value = value_add(value_floor(aim.value), aim.slack > 0);
    offer_aim(descent, aim);
}

static void offer_arithmetic(descent_t *descent, const gate_t *at, const uint32_t *operands,
                             aim_t aim) {
    const value_t *values = descent->values;
    value_t lack = value_subtract(aim.value, values[aim.gate]);
    for (size_t i = 0; i < at->count; i++) {
        value_t other = at->count == 2 ? values[operands[!i]] : 1;
        bool divides = at->op == TERM_DIV || at->op == TERM_DIVIDE;
        if (at->op == TERM_ADD || (at->op == TERM_MOD && !i))
            offer_aim(descent, (aim_t){operands[i], value_add(values[operands[i]], lack),
                                       at->op == TERM_ADD ? aim.slack : 0});
        else if (at->op == TERM_BIT_AND)
            offer_aim(descent, (aim_t){operands[i], aim.value, 0});
        else if (!other)
            offer_aim(descent, (aim_t){operands[!i], 1, 0});
        else if (at->op == TERM_MUL || at->count == 1 || (divides && !i))
            offer_scaled(descent, operands[i], aim, divides ? value_divide(1, other) : other);
    }
}

static void offer_operands(descent_t *descent, const gate_t *at, aim_t aim) {
    const uint32_t *operands = netlist_operands(descent->bounds->netlist, at);
    switch (at->op) {
    case GATE_SWITCHED:
        if (range_admits(bounds_of(descent->bounds, operands[1]), false))
            offer(descent, aim, SURE);
        // fall through
    case GATE_NAME:
        offer_aim(descent, (aim_t){operands[0], aim.value, aim.slack});
        break;
    case TERM_NOT:
        offer_aim(descent, flip(descent, operands[0]));
        break;
    case TERM_AND:
    case TERM_OR:
        offer_junction(descent, at, operands, aim.value);
        break;
    case TERM_ITE:
        offer_choice(descent, operands, aim);
        break;
    case TERM_EQ:
    case TERM_LE:
    case TERM_LT:
        offer_comparison(descent, at, operands, aim.value);
        break;
    case TERM_APPLY:
        break;
    default:
        offer_arithmetic(descent, at, operands, aim);
    }
}

move_t backtrace_move(const bounds_t *bounds, const value_t *values, uint32_t gate,
                      random_t *random, size_t *visits) {
    descent_t descent = {bounds, values, random, .chosen = {gate, !values[gate], 0}};
    for (;;) {
        aim_t aim = descent.chosen;
        aim.value = range_nearest(bounds_of(bounds, aim.gate), aim.value);
        const gate_t *at = netlist_gate(bounds->netlist, aim.gate);
        *visits += 1 + at->count;
        if (value_is_big(aim.value))
            return (move_t){NONE, 0};
        bool off = at->op == GATE_SWITCHED && !values[netlist_operands(bounds->netlist, at)[1]];
        if (at->op == GATE_FREE || off)
            return (move_t){aim.gate, aim.value};
        descent.odds = 0;
        offer_operands(&descent, at, aim);
        if (!descent.odds || descent.chosen.gate == aim.gate)
            return (move_t){descent.odds ? aim.gate : NONE, aim.value};
    }
}
