#include "core/smt/shortcut.h"

enum { LEAST_PATIENCE = 30, GATES_PER_MOVE = 100, MOST_SUPPOSED = 8, MOST_MISSES = 6 };

shortcut_t *shortcut_new(encoding_t *encoding) {
    shortcut_t *shortcut = xcalloc(1, sizeof *shortcut);
    shortcut->bounds.netlist = encoding->netlist;
    shortcut->repair.bounds = &shortcut->bounds;
    shortcut->cases.bounds = &shortcut->bounds;
    shortcut->cases.piece = (piece_t){.bounds = &shortcut->bounds, .encoding = encoding};
    return shortcut;
}

void shortcut_free(shortcut_t *shortcut) {
    if (!shortcut)
        return;
    bounds_free(&shortcut->bounds);
    repair_free(&shortcut->repair);
    cases_free(&shortcut->cases);
    vec_free(&shortcut->supposed);
    map_free(&shortcut->needed);
    free(shortcut);
}

static bool all_hold(const value_t *values, const index_list_t *gates) {
    for (size_t i = 0; i < gates->count; i++)
        if (!values[gates->items[i]])
            return false;
    return true;
}

// The search need not be trusted, only the values of the gates.
static bool solves(shortcut_t *shortcut, const index_list_t *assumed) {
    const netlist_t *netlist = shortcut->bounds.netlist;
    unsigned patience = LEAST_PATIENCE + (unsigned)netlist->gates.count / GATES_PER_MOVE;
    if (!repair_search(&shortcut->repair, patience))
        return false;
    const value_t *values = shortcut->repair.values.items;
    for (size_t i = 0; i < netlist->conditioned.count; i++)
        if (!values[netlist_gate(netlist, netlist->conditioned.items[i])->condition])
            return false;
    return all_hold(values, &netlist->asserted) && all_hold(values, assumed);
}

// `open` becomes a claim whose breach is a case that stands, or has the gate NONE.
static answer_t attempt(shortcut_t *shortcut, const index_list_t *assumed, claim_t *open,
                        const stop_t *stop) {
    bounds_t *bounds = &shortcut->bounds;
    open->gate = NONE;
    if (bounds_find(bounds, assumed, &shortcut->supposed) && cases_recall(&shortcut->cases)) {
        if (solves(shortcut, assumed))
            return ANSWER_SAT;
        uint32_t stuck = shortcut->repair.stuck;
        if (stuck == NONE || !cases_refute(&shortcut->cases, stuck, open, stop))
            return ANSWER_UNKNOWN;
    }
    reasons_list(&bounds->reasons, bounds->conflict, &shortcut->needed);
    return ANSWER_UNSAT;
}

static bool is_open_choice(const bounds_t *bounds, uint32_t gate) {
    return netlist_gate(bounds->netlist, gate)->sort == SORT_BOOL &&
           !range_is_point(bounds_of(bounds, gate));
}

// A case that no piece refutes is supposed, which may turn it into many small demands. If that is
// refuted, its contrary is supposed from then on.
static answer_t attempt_by_cases(shortcut_t *shortcut, const index_list_t *assumed,
                                 const stop_t *stop) {
    claim_list_t *supposed = &shortcut->supposed;
    supposed->count = 0;
    map_clear(&shortcut->needed);
    for (;;) {
        claim_t open, further;
        answer_t answer = attempt(shortcut, assumed, &open, stop);
        if (answer != ANSWER_UNKNOWN || open.gate == NONE || supposed->count == MOST_SUPPOSED ||
            !is_open_choice(&shortcut->bounds, open.gate) || stop_due(stop))
            return answer;
        vec_push(supposed, claim_of(open.gate, !open.limit));
        answer = attempt(shortcut, assumed, &further, stop);
        if (answer != ANSWER_UNSAT)
            return answer;
        vec_last(supposed) = open;
    }
}

answer_t shortcut_check(shortcut_t *shortcut, const index_list_t *assumed, const stop_t *stop) {
    if (shortcut->rest) {
        shortcut->rest--;
        return ANSWER_UNKNOWN;
    }
    answer_t answer = attempt_by_cases(shortcut, assumed, stop);
    shortcut->misses = answer != ANSWER_UNKNOWN ? 0 : shortcut->misses + 1;
    shortcut->rest = (1U << (shortcut->misses < MOST_MISSES ? shortcut->misses : MOST_MISSES)) / 4;
    return answer;
}
