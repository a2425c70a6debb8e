#include "core/smt/piece.h"

enum { LARGEST_DEMAND = 48 }; // in gates, down to its names

static const double LONGEST_SECONDS = 0.05;

// How a gate lies in a piece.
enum { OUTSIDE, AT_EDGE, WITHIN };

void piece_free(piece_t *piece) {
    map_free(&piece->demand_at);
    vec_free(&piece->next);
    vec_free(&piece->gates);
    map_free(&piece->inside);
    vec_free(&piece->offered);
    vec_free(&piece->assumptions);
}

// Lists the gates from the demand down to its names; 0 if they are too many.
static size_t spell_out(const netlist_t *netlist, uint32_t demand, uint32_t gates[LARGEST_DEMAND]) {
    size_t count = 0;
    gates[count++] = demand;
    for (size_t i = 0; i < count; i++) {
        const gate_t *at = netlist_gate(netlist, gates[i]);
        if (gate_is_named(at))
            continue;
        if (count + at->count > LARGEST_DEMAND)
            return 0;
        for (size_t j = 0; j < at->count; j++)
            gates[count++] = netlist_operands(netlist, at)[j];
    }
    return count;
}

// Is it a name that a piece must hold for a demand to count as near? Flags and switches are not.
static bool ties(const gate_t *gate) {
    return gate_is_named(gate) && gate->term->op == TERM_VAR;
}

void piece_renew(piece_t *piece) {
    const bounds_t *bounds = piece->bounds;
    map_clear(&piece->demand_at);
    piece->next.count = 0;
    for (size_t i = 0; i < bounds->demands.count; i++) {
        uint32_t gates[LARGEST_DEMAND], latest = 0;
        size_t count = spell_out(bounds->netlist, bounds->demands.items[i], gates);
        for (size_t j = 1; j < count; j++)
            if (gates[j] > latest && ties(netlist_gate(bounds->netlist, gates[j])))
                latest = gates[j];
        vec_push(&piece->next, (uint32_t)map_get(&piece->demand_at, latest) - 1);
        map_put(&piece->demand_at, latest, i + 1);
    }
}

static void enter(piece_t *piece, uint32_t gate) {
    if (map_get(&piece->inside, gate) != OUTSIDE ||
        netlist_gate(piece->bounds->netlist, gate)->op == TERM_CONST)
        return;
    map_put(&piece->inside, gate, AT_EDGE);
    vec_push(&piece->gates, gate);
}

// Returns whether it took the gate's whole cone.
static bool gather(piece_t *piece, uint32_t root, size_t size) {
    const netlist_t *netlist = piece->bounds->netlist;
    map_clear(&piece->inside);
    piece->gates.count = 0;
    enter(piece, root);
    bool whole = true;
    for (size_t i = 0; i < piece->gates.count; i++) {
        const gate_t *at = netlist_gate(netlist, piece->gates.items[i]);
        if (at->op == GATE_FREE || (gate_is_named(at) && piece->gates.count >= size)) {
            whole &= at->op == GATE_FREE;
            continue;
        }
        map_put(&piece->inside, piece->gates.items[i], WITHIN);
        for (size_t j = 0; j < at->count; j++)
            enter(piece, netlist_operands(netlist, at)[j]);
    }
    return whole;
}

static Z3_ast formula_of(piece_t *piece, claim_t claim) {
    encoding_t *encoding = piece->encoding;
    Z3_context z3 = encoding->smt->z3;
    sort_t sort = netlist_gate(piece->bounds->netlist, claim.gate)->sort;
    Z3_ast gate = encoding_formula(encoding, claim.gate);
    if (sort == SORT_BOOL)
        return claim.limit ? gate : encoding_hold(encoding, Z3_mk_not(z3, gate));
    Z3_ast limit = encoding_constant(encoding, sort, claim.limit);
    return encoding_hold(encoding, (claim.side == SIDE_LOW ? Z3_mk_ge : Z3_mk_le)(z3, gate, limit));
}

static void offer_range(piece_t *piece, uint32_t gate) {
    range_t any = range_of_sort(netlist_gate(piece->bounds->netlist, gate)->sort);
    for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++) {
        claim_t known = {gate, side, bounds_of(piece->bounds, gate)->limit[side]};
        if (known.limit == any.limit[side])
            continue;
        vec_push(&piece->offered, known);
        vec_push(&piece->assumptions, formula_of(piece, known));
    }
}

static void offer_if_near(piece_t *piece, uint32_t demand) {
    const netlist_t *netlist = piece->bounds->netlist;
    uint32_t gates[LARGEST_DEMAND];
    size_t count = spell_out(netlist, demand, gates);
    for (size_t i = 0; i < count; i++)
        if (ties(netlist_gate(netlist, gates[i])) && map_get(&piece->inside, gates[i]) == OUTSIDE)
            return;
    offer_range(piece, demand);
    for (size_t i = 0; i < count; i++) {
        const gate_t *at = netlist_gate(netlist, gates[i]);
        if (gate_is_named(at) && !ties(at))
            offer_range(piece, gates[i]);
    }
}

static void tell_z3(piece_t *piece, Z3_solver solver) {
    piece->offered.count = piece->assumptions.count = 0;
    for (size_t i = 0; i < piece->gates.count; i++) {
        uint32_t gate = piece->gates.items[i];
        if (!gate_is_named(netlist_gate(piece->bounds->netlist, gate)))
            continue;
        if (map_get(&piece->inside, gate) == WITHIN)
            Z3_solver_assert(piece->encoding->smt->z3, solver,
                             encoding_of(piece->encoding, gate).definition);
        else
            offer_range(piece, gate);
        for (uint32_t demand = (uint32_t)map_get(&piece->demand_at, gate) - 1; demand != NONE;
             demand = piece->next.items[demand])
            offer_if_near(piece, piece->bounds->demands.items[demand]);
    }
}

answer_t piece_breach(piece_t *piece, claim_t claim, size_t size, claim_list_t *premises,
                      bool *whole, const stop_t *stop) {
    smt_t *smt = piece->encoding->smt;
    Z3_ast breach = encoding_hold(piece->encoding, Z3_mk_not(smt->z3, formula_of(piece, claim)));
    *whole = gather(piece, claim.gate, size);
    Z3_solver solver =
        smt_new_solver(smt, piece->encoding->nonlinear ? ARITHMETIC_FULL : ARITHMETIC_LIGHT);
    tell_z3(piece, solver);
    Z3_solver_assert(smt->z3, solver, breach);
    answer_t answer = smt_take_failure()
                          ? ANSWER_UNKNOWN
                          : smt_check(smt, solver, piece->assumptions.items,
                                      piece->assumptions.count, &STOP_AFTER(LONGEST_SECONDS, stop));
    map_t needed = {0};
    if (answer == ANSWER_UNSAT && !smt_read_core(smt, solver, &needed))
        answer = ANSWER_UNKNOWN;
    for (size_t i = 0; i < piece->offered.count; i++)
        if (map_get(&needed, (uintptr_t)piece->assumptions.items[i]))
            vec_push(premises, piece->offered.items[i]);
    map_free(&needed);
    Z3_solver_dec_ref(smt->z3, solver);
    return answer;
}
