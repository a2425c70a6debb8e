#include "core/smt/piece.h"

enum { LARGEST_DEMAND = 48 }; // in gates, down to its names

void piece_free(piece_t *piece) {
    vec_free(&piece->gates);
    vec_free(&piece->opened);
    map_free(&piece->places);
    vec_free(&piece->given);
    map_free(&piece->demand_at);
    vec_free(&piece->next);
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
    if (map_get(&piece->places, gate))
        return;
    vec_push(&piece->gates, gate);
    map_put(&piece->places, gate, piece->gates.count);
}

// Takes in the operands of the gates that are new, but those of a name only while there is room.
static void open_gates(piece_t *piece, size_t size) {
    const netlist_t *netlist = piece->bounds->netlist;
    while (piece->opened.count < piece->gates.count) {
        const gate_t *at = netlist_gate(netlist, piece->gates.items[piece->opened.count]);
        bool opens = at->count && (!gate_is_named(at) || piece->gates.count < size);
        piece->whole &= opens || !at->count;
        vec_push(&piece->opened, opens);
        for (size_t i = 0; opens && i < at->count; i++)
            if (netlist_gate(netlist, netlist_operands(netlist, at)[i])->op != TERM_CONST)
                enter(piece, netlist_operands(netlist, at)[i]);
    }
}

static void give_range(piece_t *piece, uint32_t gate) {
    range_t any = range_of_sort(netlist_gate(piece->bounds->netlist, gate)->sort);
    for (side_t side = SIDE_LOW; side <= SIDE_HIGH; side++) {
        claim_t known = {gate, side, bounds_of(piece->bounds, gate)->limit[side]};
        if (known.limit != any.limit[side])
            vec_push(&piece->given, known);
    }
}

static void take_if_near(piece_t *piece, uint32_t demand) {
    const netlist_t *netlist = piece->bounds->netlist;
    uint32_t gates[LARGEST_DEMAND];
    size_t count = spell_out(netlist, demand, gates);
    for (size_t i = 0; i < count; i++)
        if (ties(netlist_gate(netlist, gates[i])) && !map_get(&piece->places, gates[i]))
            return;
    enter(piece, demand);
    give_range(piece, demand);
}

void piece_gather(piece_t *piece, claim_t claim, size_t size) {
    map_clear(&piece->places);
    piece->gates.count = piece->opened.count = piece->given.count = 0;
    piece->claim = claim;
    piece->whole = true;
    enter(piece, claim.gate);
    open_gates(piece, size);
    for (size_t i = 0; i < piece->opened.count; i++)
        for (uint32_t demand = (uint32_t)map_get(&piece->demand_at, piece->gates.items[i]) - 1;
             demand != NONE; demand = piece->next.items[demand])
            take_if_near(piece, piece->bounds->demands.items[demand]);
    open_gates(piece, 0);
    for (size_t i = 0; i < piece->gates.count; i++)
        if (!piece->opened.items[i])
            give_range(piece, piece->gates.items[i]);
}
