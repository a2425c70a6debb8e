// Inside core/smt: closed intervals, whose limits each come with a reason. A Boolean is 0 or 1.
#ifndef CORE_SMT_RANGE_H
#define CORE_SMT_RANGE_H

#include "core/smt/reasons.h"
#include "core/system/term.h"

typedef enum { SIDE_LOW, SIDE_HIGH } side_t;

#define NO_LIMIT INT64_MIN

typedef struct {
    value_t limit[2]; // by side
    reason_t reason[2];
} range_t;

static inline range_t range_of_sort(sort_t sort) {
    return sort == SORT_BOOL ? (range_t){{0, 1}, {0}} : (range_t){{NO_LIMIT, NO_LIMIT}, {0}};
}

// Does `a` lie strictly further out on that side than `b`? Neither is NO_LIMIT.
static inline bool is_beyond(side_t side, value_t a, value_t b) {
    if (value_is_small(a) && value_is_small(b))
        return side == SIDE_HIGH ? a > b : a < b;
    return value_compare(side == SIDE_HIGH ? a : b, side == SIDE_HIGH ? b : a) > 0;
}

static inline bool range_excludes(const range_t *range, side_t side, value_t value) {
    return range->limit[side] != NO_LIMIT && is_beyond(side, value, range->limit[side]);
}

static inline bool range_admits(const range_t *range, value_t value) {
    return !range_excludes(range, SIDE_LOW, value) && !range_excludes(range, SIDE_HIGH, value);
}

static inline bool range_is_point(const range_t *range) {
    return range->limit[SIDE_LOW] == range->limit[SIDE_HIGH] && range->limit[SIDE_LOW] != NO_LIMIT;
}

static inline bool range_is_empty(const range_t *range) {
    return range->limit[SIDE_LOW] != NO_LIMIT &&
           range_excludes(range, SIDE_HIGH, range->limit[SIDE_LOW]);
}

// The side whose limit makes a Boolean true, or false.
static inline side_t side_of_truth(bool truth) {
    return truth ? SIDE_LOW : SIDE_HIGH;
}

static inline bool range_says(const range_t *range, bool truth) {
    return range->limit[side_of_truth(truth)] == truth;
}

// Takes the limit, which may be NO_LIMIT, if it is tighter, or as tight for no reason.
static inline void range_narrow(range_t *range, side_t side, value_t limit, reason_t reason) {
    if (limit == NO_LIMIT ||
        (limit == range->limit[side] ? reason != 0 : range_excludes(range, side, limit)))
        return;
    range->limit[side] = limit;
    range->reason[side] = reason;
}

static inline void range_meet(range_t *range, const range_t *other) {
    for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++)
        range_narrow(range, side, other->limit[side], other->reason[side]);
}

value_t range_nearest(const range_t *range, value_t value);

// What an arithmetic operator or a comparison gives. The operands of a unary one are the same.
range_t range_operate(reasons_t *reasons, term_op_t op, const range_t *a, const range_t *b);
range_t range_hull(reasons_t *reasons, const range_t *a, const range_t *b);

#endif
