#include "core/smt/shortcut.h"

#include <math.h>

enum {
    LARGE_NETLIST = 2000, // gates
    LEAST_FOR_CASES = 1000,
    MOST_SUPPOSED = 8,
    // A search may visit so many gates in vain, and each gate a few times more. The last one before
    // Z3 may visit each more often, the more there are.
    LEAST_PATIENCE = 1500,
    FEW_ROUNDS = 3,
    GATES_PER_ROUND = 300,
    VISITS_PER_EFFORT = 16,
};

static const double SLOW_SECONDS = 0.008;

// Each means may waste about what Z3 needs to take in the gates, and a share of Z3's time that
// grows with their number.
static const double SECONDS_PER_GATE = 1e-6, SHARE_PER_GATE = 2e-5;

shortcut_t *shortcut_new(encoding_t *encoding, map_t *needed) {
    shortcut_t *shortcut = xcalloc(1, sizeof *shortcut);
    shortcut->smt = encoding->smt;
    shortcut->needed = needed;
    shortcut->bounds.netlist = encoding->netlist;
    shortcut->repair.bounds = &shortcut->bounds;
    shortcut->cases.bounds = &shortcut->bounds;
    shortcut->cases.piece.bounds = &shortcut->bounds;
    shortcut->cases.judge.encoding = encoding;
    return shortcut;
}

void shortcut_free(shortcut_t *shortcut) {
    bounds_free(&shortcut->bounds);
    repair_free(&shortcut->repair);
    cases_free(&shortcut->cases);
    vec_free(&shortcut->supposed);
    free(shortcut);
}

static bool all_hold(const value_t *values, const index_list_t *gates) {
    for (size_t i = 0; i < gates->count; i++)
        if (!values[gates->items[i]])
            return false;
    return true;
}

// The search need not be trusted, only the values of the gates.
static bool solves(shortcut_t *shortcut, const index_list_t *assumed, size_t rounds,
                   const stop_t *stop) {
    const netlist_t *netlist = shortcut->bounds.netlist;
    size_t patience = LEAST_PATIENCE + rounds * netlist->gates.count;
    bool found = repair_search(&shortcut->repair, patience, stop);
    shortcut->smt->effort += shortcut->repair.visits / VISITS_PER_EFFORT;
    if (!found)
        return false;
    const value_t *values = shortcut->repair.values.items;
    for (size_t i = 0; i < netlist->conditioned.count; i++)
        if (!values[netlist_gate(netlist, netlist->conditioned.items[i])->condition])
            return false;
    return all_hold(values, &netlist->asserted) && all_hold(values, assumed);
}

static answer_t refuted(shortcut_t *shortcut) {
    reasons_list(&shortcut->bounds.reasons, shortcut->bounds.conflict, shortcut->needed);
    return ANSWER_UNSAT;
}

static answer_t search(shortcut_t *shortcut, const index_list_t *assumed, const stop_t *stop) {
    shortcut->smt->effort += shortcut->bounds.netlist->gates.count;
    if (!bounds_find(&shortcut->bounds, assumed, &shortcut->supposed) ||
        !cases_recall(&shortcut->cases))
        return refuted(shortcut);
    return solves(shortcut, assumed, FEW_ROUNDS, stop) ? ANSWER_SAT : ANSWER_UNKNOWN;
}

// After a search. `open` becomes a claim whose breach is a case that stands, or has the gate NONE.
static answer_t refute_stuck(shortcut_t *shortcut, claim_t *open, const stop_t *stop) {
    open->gate = NONE;
    uint32_t stuck = shortcut->repair.stuck;
    return stuck != NONE && cases_refute(&shortcut->cases, stuck, open, stop) ? refuted(shortcut)
                                                                              : ANSWER_UNKNOWN;
}

static bool is_open_choice(const bounds_t *bounds, uint32_t gate) {
    return netlist_gate(bounds->netlist, gate)->sort == SORT_BOOL &&
           !range_is_point(bounds_of(bounds, gate));
}

// A case that no piece refutes is supposed, which may turn it into many small demands. If that is
// refuted, its contrary is supposed from then on.
static answer_t go_by_cases(shortcut_t *shortcut, const index_list_t *assumed, const stop_t *stop) {
    claim_list_t *supposed = &shortcut->supposed;
    for (;;) {
        claim_t open, further;
        answer_t answer = refute_stuck(shortcut, &open, stop);
        if (answer != ANSWER_UNKNOWN || open.gate == NONE || supposed->count == MOST_SUPPOSED ||
            !is_open_choice(&shortcut->bounds, open.gate) || stop_due(stop))
            return answer;
        vec_push(supposed, claim_of(open.gate, !open.limit));
        answer = search(shortcut, assumed, stop);
        if (answer == ANSWER_UNKNOWN)
            answer = refute_stuck(shortcut, &further, stop);
        if (answer != ANSWER_UNSAT)
            return answer;
        vec_last(supposed) = open;
        answer = search(shortcut, assumed, stop);
        if (answer != ANSWER_UNKNOWN)
            return answer;
    }
}

static void grant(shortcut_t *shortcut, double seconds) {
    for (size_t means = 0; means < SHORTCUT_MEANS; means++)
        shortcut->credit[means] += seconds;
}

void shortcut_note_z3(shortcut_t *shortcut, double seconds) {
    shortcut->z3_was_slow |= seconds > SLOW_SECONDS;
    grant(shortcut, fmin(1, SHARE_PER_GATE * (double)shortcut->granted) * seconds);
    shortcut->z3_seconds =
        shortcut->z3_seconds > 0 ? (7 * shortcut->z3_seconds + seconds) / 8 : seconds;
}

// Until Z3 has been asked, an answer is taken to be worth twice its cost.
static double book(shortcut_t *shortcut, size_t means, answer_t answer, double started) {
    double now = clock_seconds();
    if (answer != ANSWER_UNKNOWN)
        shortcut->credit[means] +=
            shortcut->z3_seconds > 0 ? shortcut->z3_seconds : 2 * (now - started);
    shortcut->credit[means] -= now - started;
    return now;
}

answer_t shortcut_check(shortcut_t *shortcut, const index_list_t *assumed, const stop_t *stop) {
    size_t gates = shortcut->bounds.netlist->gates.count;
    // On a small netlist it pays while it spares making a Z3 solver at all.
    if (gates < LARGE_NETLIST && shortcut->z3_seconds > 0 && !shortcut->z3_was_slow)
        return ANSWER_UNKNOWN;
    grant(shortcut, SECONDS_PER_GATE * (double)(gates - shortcut->granted));
    shortcut->granted = gates;
    shortcut->supposed.count = 0;
    map_clear(shortcut->needed);
    if (shortcut->credit[BY_SEARCH] < 0)
        return ANSWER_UNKNOWN;
    double started = clock_seconds();
    answer_t answer = search(shortcut, assumed, stop);
    double searched = book(shortcut, BY_SEARCH, answer, started);
    if (answer != ANSWER_UNKNOWN || shortcut->credit[BY_CASES] < 0 ||
        (gates < LEAST_FOR_CASES && !shortcut->z3_was_slow))
        return answer;
    answer = go_by_cases(shortcut, assumed, stop);
    if (answer == ANSWER_UNKNOWN && !stop_due(stop) &&
        solves(shortcut, assumed, gates / GATES_PER_ROUND, stop))
        answer = ANSWER_SAT;
    book(shortcut, BY_CASES, answer, searched);
    if (answer != ANSWER_UNKNOWN)
        shortcut->credit[BY_SEARCH] += searched - started;
    return answer;
}
