#include "core/smt/cases.h"

enum {
    LEAST_SIZE = 48,
    GROWTH = 3,
    LARGEST_SIZE = 1500,
    LARGEST_SHARE = 8, // a piece is at most this part of the netlist
    TOTAL_SHARE = 3,   // and all pieces together at most so many times its size
};

void cases_free(cases_t *cases) {
    piece_free(&cases->piece);
    map_free(&cases->lemma_of);
    vec_free(&cases->lemmas);
    vec_free(&cases->premises);
}

static uint64_t key_of(wish_t wish) {
    return (uint64_t)wish.gate << 1 | wish.truth;
}

static void rest_on(bounds_t *bounds, uint32_t gate, side_t side, reason_t *reason) {
    *reason = reasons_join(&bounds->reasons, *reason, bounds_of(bounds, gate)->reason[side]);
}

// Lists cases of which one holds in every solution, and returns why.
static reason_t split(bounds_t *bounds, uint32_t demand, wish_list_t *list) {
    const netlist_t *netlist = bounds->netlist;
    wish_list_t path = {0};
    map_t seen = {0};
    reason_t reason = 0;
    vec_push(&path, (wish_t){demand, range_says(bounds_of(bounds, demand), true)});
    rest_on(bounds, demand, side_of_truth(path.items[0].truth), &reason);
    while (path.count) {
        wish_t wish = vec_pop(&path);
        wish.gate = netlist_unnegated(netlist, wish.gate, &wish.truth);
        if (map_get(&seen, key_of(wish)))
            continue;
        map_put(&seen, key_of(wish), true);
        const gate_t *at = netlist_gate(netlist, wish.gate);
        const uint32_t *operands = netlist_operands(netlist, at);
        bool on = at->op == GATE_SWITCHED && range_says(bounds_of(bounds, operands[1]), true);
        if (range_says(bounds_of(bounds, wish.gate), !wish.truth)) {
            rest_on(bounds, wish.gate, side_of_truth(!wish.truth), &reason);
        } else if (at->op == GATE_NAME || on) {
            if (on)
                rest_on(bounds, operands[1], side_of_truth(true), &reason);
            vec_push(&path, (wish_t){operands[0], wish.truth});
        } else if (at->op == (wish.truth ? TERM_OR : TERM_AND)) {
            for (size_t i = at->count; i-- > 0;)
                vec_push(&path, (wish_t){operands[i], wish.truth});
        } else {
            vec_push(list, wish);
        }
    }
    vec_free(&path);
    map_free(&seen);
    return reason;
}

// Does an earlier refutation of the case hold within these bounds? If so, adds why to `reason`.
static bool recall(cases_t *cases, wish_t wish, reason_t *reason) {
    uint64_t place = map_get(&cases->lemma_of, key_of(wish));
    if (!place)
        return false;
    case_lemma_t lemma = cases->lemmas.items[place - 1];
    reason_t with = *reason;
    for (size_t i = lemma.first; i < lemma.first + lemma.count; i++) {
        premise_t premise = cases->premises.items[i];
        value_t limit = bounds_of(cases->bounds, premise.gate)->limit[premise.side];
        if (limit == NO_LIMIT || is_beyond(premise.side, limit, premise.limit))
            return false;
        rest_on(cases->bounds, premise.gate, premise.side, &with);
    }
    *reason = with;
    return true;
}

// Tries pieces that grow, and takes their gates from `allowance`.
static void refute(cases_t *cases, wish_t wish, long *allowance, const stop_t *stop) {
    size_t largest = cases->bounds->ranges.count / LARGEST_SHARE, first = cases->premises.count;
    size_t size = cases->size > LEAST_SIZE ? cases->size : LEAST_SIZE;
    for (; *allowance > 0; size *= GROWTH) {
        bool whole;
        answer_t answer = piece_check(&cases->piece, wish, size, &cases->premises, &whole, stop);
        *allowance -= (long)cases->piece.gates.count;
        if (answer == ANSWER_UNSAT) {
            vec_push(&cases->lemmas,
                     (case_lemma_t){(uint32_t)first, (uint32_t)(cases->premises.count - first)});
            map_put(&cases->lemma_of, key_of(wish), cases->lemmas.count);
            // The next case is likely to be alike, or else easier.
            cases->size = size == cases->size ? size - size / 16 : size;
        }
        if (answer != ANSWER_SAT || whole || size * GROWTH > largest ||
            size * GROWTH > LARGEST_SIZE)
            return;
    }
}

bool cases_refute(cases_t *cases, uint32_t demand, wish_t *open, const stop_t *stop) {
    bounds_t *bounds = cases->bounds;
    wish_list_t list = {0};
    reason_t reason = split(bounds, demand, &list);
    piece_renew(&cases->piece);
    long allowance = TOTAL_SHARE * (long)bounds->ranges.count;
    size_t done = 0;
    for (; done < list.count; done++) {
        *open = list.items[done];
        if (recall(cases, *open, &reason))
            continue;
        refute(cases, *open, &allowance, stop);
        if (!recall(cases, *open, &reason))
            break;
    }
    bounds->refuted = done == list.count;
    bounds->conflict = reason;
    vec_free(&list);
    return bounds->refuted;
}
