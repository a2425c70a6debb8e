#include "core/smt/repair.h"

#include <math.h>
#include <string.h>

enum {
    WORD_BITS = 64,
    MOST_PATIENCES = 64,
    MOVES_PER_GLANCE = 64, // at the stop
    HOPELESS = 8, // demands more than a move may leave unmet; it is not followed further then
};

void repair_free(repair_t *repair) {
    vec_free(&repair->values);
    vec_free(&repair->gates);
    vec_free(&repair->readers);
    vec_free(&repair->unmet);
    vec_free(&repair->stale);
    vec_free(&repair->undo);
    vec_free(&repair->start);
}

static void take_new_gates(repair_t *repair) {
    const netlist_t *netlist = repair->bounds->netlist;
    for (uint32_t gate = (uint32_t)repair->gates.count; gate < netlist->gates.count; gate++) {
        const gate_t *at = netlist_gate(netlist, gate);
        vec_push(&repair->values, at->value);
        vec_push(&repair->gates, (repair_gate_t){.first_reader = NONE, .unmet_place = NONE});
        for (size_t i = 0; i < at->count; i++) {
            uint32_t *first = &repair->gates.items[netlist_operands(netlist, at)[i]].first_reader;
            vec_push(&repair->readers, (reader_t){gate, *first});
            *first = (uint32_t)repair->readers.count - 1;
        }
    }
    while (repair->stale.count * WORD_BITS < netlist->gates.count)
        vec_push(&repair->stale, 0);
}

// Keeps the list of unmet demands true of the gate.
static void review(repair_t *repair, uint32_t gate) {
    repair_gate_t *at = &repair->gates.items[gate];
    bool unmet = at->demanded && repair->values.items[gate] != at->truth;
    if (unmet && at->unmet_place == NONE) {
        at->unmet_place = (uint32_t)repair->unmet.count;
        vec_push(&repair->unmet, gate);
    } else if (!unmet && at->unmet_place != NONE) {
        uint32_t last = vec_pop(&repair->unmet);
        repair->unmet.items[at->unmet_place] = last;
        repair->gates.items[last].unmet_place = at->unmet_place;
        at->unmet_place = NONE;
    }
}

static void set_demands(repair_t *repair, bool demanded) {
    const bounds_t *bounds = repair->bounds;
    for (size_t i = 0; i < bounds->demands.count; i++) {
        uint32_t gate = bounds->demands.items[i];
        repair_gate_t *at = &repair->gates.items[gate];
        at->demanded = demanded;
        at->truth = range_says(bounds_of(bounds, gate), true);
        at->tries = 0;
        at->gap = INFINITY;
        review(repair, gate);
    }
}

static void compute_all(repair_t *repair) {
    const netlist_t *netlist = repair->bounds->netlist;
    value_t *values = repair->values.items;
    for (uint32_t gate = 0; gate < netlist->gates.count; gate++)
        values[gate] = netlist_gate(netlist, gate)->op == GATE_FREE
                           ? range_nearest(bounds_of(repair->bounds, gate), values[gate])
                           : netlist_compute(netlist, gate, values);
}

static void change(repair_t *repair, uint32_t gate, value_t value) {
    if (repair->values.items[gate] == value)
        return;
    vec_push(&repair->undo, (move_t){gate, repair->values.items[gate]});
    repair->values.items[gate] = value;
    review(repair, gate);
    for (uint32_t place = repair->gates.items[gate].first_reader; place != NONE;
         place = repair->readers.items[place].next) {
        uint32_t reader = repair->readers.items[place].gate;
        repair->visits++;
        uint64_t *word = &repair->stale.items[reader / WORD_BITS];
        uint64_t bit = (uint64_t)1 << reader % WORD_BITS;
        repair->stale_count += !(*word & bit);
        *word |= bit;
    }
}

// False if it leaves more than `most` demands unmet, or makes a long number, which would be kept
// for the life of the process.
static bool make_move(repair_t *repair, move_t move, size_t most) {
    const netlist_t *netlist = repair->bounds->netlist;
    const gate_t *at = netlist_gate(netlist, move.gate);
    uint32_t first = at->op == GATE_SWITCHED ? netlist_operands(netlist, at)[1] : move.gate;
    repair->undo.count = 0;
    if (first != move.gate)
        change(repair, first, false);
    change(repair, move.gate, move.value);
    bool followed = true;
    for (size_t word = first / WORD_BITS; repair->stale_count; word++)
        for (uint64_t *bits = &repair->stale.items[word]; *bits; repair->stale_count--) {
            uint32_t gate = (uint32_t)(word * WORD_BITS) + (uint32_t)__builtin_ctzll(*bits);
            *bits &= *bits - 1;
            if (!followed)
                continue;
            value_t value = netlist_compute(netlist, gate, repair->values.items);
            followed = (!value_is_big(value) || value == repair->values.items[gate]) &&
                       repair->unmet.count < most + HOPELESS;
            change(repair, gate, value);
        }
    return followed && repair->unmet.count <= most;
}

static void take_back(repair_t *repair) {
    while (repair->undo.count) {
        move_t old = vec_pop(&repair->undo);
        repair->values.items[old.gate] = old.value;
        review(repair, old.gate);
    }
}

// Has a comparison come nearer to turning than ever before?
static bool narrows_gap(repair_t *repair, uint32_t gate) {
    const netlist_t *netlist = repair->bounds->netlist;
    const gate_t *at = netlist_gate(netlist, gate);
    if (!gate_compares(at))
        return false;
    const uint32_t *operands = netlist_operands(netlist, at);
    float gap = (float)fabs(value_to_double(repair->values.items[operands[0]]) -
                            value_to_double(repair->values.items[operands[1]]));
    float *least = &repair->gates.items[gate].gap;
    bool narrows = gap < *least && *least < INFINITY;
    *least = fminf(*least, gap);
    return narrows;
}

// Returns whether it narrowed a gap. Each demand more that a move leaves unmet quarters its chance
// to stand.
static bool try_move(repair_t *repair) {
    size_t before = repair->unmet.count;
    uint32_t gate = repair->unmet.items[random_below(&repair->random, before)];
    uint32_t tries = ++repair->gates.items[gate].tries;
    if (repair->stuck == NONE || tries > repair->gates.items[repair->stuck].tries)
        repair->stuck = gate;
    move_t move = backtrace_move(repair->bounds, repair->values.items, gate, &repair->random,
                                 &repair->visits);
    if (move.gate == NONE)
        return false;
    size_t most = before;
    while (random_below(&repair->random, 4) == 0)
        most++;
    if (!make_move(repair, move, most))
        take_back(repair);
    return narrows_gap(repair, gate);
}

static void make_moves(repair_t *repair, size_t patience, const stop_t *stop) {
    size_t fewest = repair->unmet.count, end = patience;
    repair->visits = 0;
    for (size_t moves = 1; repair->unmet.count && repair->visits < end; moves++) {
        bool nearer = try_move(repair) || repair->unmet.count < fewest;
        fewest = repair->unmet.count < fewest ? repair->unmet.count : fewest;
        if (nearer && repair->visits < MOST_PATIENCES * patience)
            end = 2 * repair->visits + patience;
        if (moves % MOVES_PER_GLANCE == 0 && stop_due(stop))
            return;
    }
}

bool repair_search(repair_t *repair, size_t patience, const stop_t *stop) {
    take_new_gates(repair);
    size_t bytes = repair->values.count * sizeof(value_t);
    vec_reserve(&repair->start, repair->values.count);
    memcpy(repair->start.items, repair->values.items, bytes);
    compute_all(repair);
    set_demands(repair, true);
    repair->stuck = NONE;
    make_moves(repair, patience, stop);
    bool solved = !repair->unmet.count;
    set_demands(repair, false);
    if (!solved)
        memcpy(repair->values.items, repair->start.items, bytes);
    return solved;
}
