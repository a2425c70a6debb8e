#include "core/smt/range.h"

value_t range_nearest(const range_t *range, value_t value) {
    return range_excludes(range, SIDE_LOW, value)    ? range->limit[SIDE_LOW]
           : range_excludes(range, SIDE_HIGH, value) ? range->limit[SIDE_HIGH]
                                                     : value;
}

static bool is_closed(const range_t *range, side_t side) {
    return range->limit[side] != NO_LIMIT;
}

static reason_t both_sides(reasons_t *reasons, const range_t *range) {
    return reasons_join(reasons, range->reason[SIDE_LOW], range->reason[SIDE_HIGH]);
}

range_t range_hull(reasons_t *reasons, const range_t *a, const range_t *b) {
    range_t hull = range_of_sort(SORT_INT);
    for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++)
        if (is_closed(a, side) && is_closed(b, side)) {
            hull.limit[side] = (range_excludes(a, side, b->limit[side]) ? b : a)->limit[side];
            hull.reason[side] = reasons_join(reasons, a->reason[side], b->reason[side]);
        }
    return hull;
}

// Long numbers are kept for the life of the process, so limits must not go on growing.
static void set_limit(range_t *range, side_t side, value_t limit, reason_t reason) {
    if (!value_is_big(limit))
        range_narrow(range, side, limit, reason);
}

static range_t sum(reasons_t *reasons, const range_t *a, const range_t *b) {
    range_t result = range_of_sort(SORT_INT);
    for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++)
        if (is_closed(a, side) && is_closed(b, side))
            set_limit(&result, side, value_add(a->limit[side], b->limit[side]),
                      reasons_join(reasons, a->reason[side], b->reason[side]));
    return result;
}

// For an operator that keeps the order of its first operand, or turns it if the second is negative.
static range_t by_point(reasons_t *reasons, term_op_t op, const range_t *a, const range_t *b) {
    range_t result = range_of_sort(SORT_INT);
    if (!range_is_point(b) || !b->limit[SIDE_LOW])
        return result;
    value_t point = b->limit[SIDE_LOW];
    reason_t fixed = both_sides(reasons, b);
    if (op == TERM_MOD)
        return (range_t){{0, value_subtract(value_abs(point), 1)}, {fixed, fixed}};
    for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++)
        if (is_closed(a, side))
            set_limit(&result, value_sign(point) < 0 ? !side : side,
                      term_operate(op, 0, (value_t[]){a->limit[side], point}, 2),
                      reasons_join(reasons, a->reason[side], fixed));
    return result;
}

static range_t decided(bool truth, reason_t reason) {
    range_t range = range_of_sort(SORT_BOOL);
    range_narrow(&range, side_of_truth(truth), truth, reason);
    return range;
}

// Is every value of `a` below every one of `b`, or if not `strictly`, at most equal?
static bool lies_below(const range_t *a, const range_t *b, bool strictly) {
    return is_closed(a, SIDE_HIGH) && (range_excludes(b, SIDE_LOW, a->limit[SIDE_HIGH]) ||
                                       (!strictly && a->limit[SIDE_HIGH] == b->limit[SIDE_LOW]));
}

static range_t compare(reasons_t *reasons, term_op_t op, const range_t *a, const range_t *b) {
    if (lies_below(a, b, op != TERM_LE))
        return decided(op != TERM_EQ,
                       reasons_join(reasons, a->reason[SIDE_HIGH], b->reason[SIDE_LOW]));
    if (lies_below(b, a, op != TERM_LT))
        return decided(false, reasons_join(reasons, b->reason[SIDE_HIGH], a->reason[SIDE_LOW]));
    if (op == TERM_EQ && range_is_point(a) && range_is_point(b))
        return decided(true, reasons_join(reasons, both_sides(reasons, a), both_sides(reasons, b)));
    return range_of_sort(SORT_BOOL);
}

range_t range_operate(reasons_t *reasons, term_op_t op, const range_t *a, const range_t *b) {
    range_t result = *a;
    switch (op) {
    case TERM_EQ:
    case TERM_LE:
    case TERM_LT:
        return compare(reasons, op, a, b);
    case TERM_ADD:
        return sum(reasons, a, b);
    case TERM_MUL:
        return range_is_point(a) ? by_point(reasons, op, b, a) : by_point(reasons, op, a, b);
    case TERM_DIVIDE:
    case TERM_DIV:
    case TERM_MOD:
        return by_point(reasons, op, a, b);
    case TERM_FLOOR:
        for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++)
            if (is_closed(a, side))
                result.limit[side] = value_floor(a->limit[side]);
        return result;
    case TERM_TO_REAL:
        return result;
    default:
        return range_of_sort(SORT_INT);
    }
}
