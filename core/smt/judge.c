#include "core/smt/judge.h"

enum { MOST_WORDS = 1 << 20 };

static const double LONGEST_SECONDS = 0.05;

static void forget_rulings(judge_t *judge) {
    name_map_free(&judge->ruling_of);
    vec_free(&judge->rulings);
    arena_free(&judge->shapes);
    judge->words = 0;
}

void judge_free(judge_t *judge) {
    smt_drop_solver(judge->encoding->smt, &judge->z3);
    forget_rulings(judge);
    vec_free(&judge->shape);
}

static void spell_claim(value_list_t *shape, const piece_t *piece, claim_t claim) {
    vec_push(shape, (value_t)map_get(&piece->places, claim.gate) << 1 | claim.side);
    vec_push(shape, claim.limit);
}

// All that Z3 would be told, with places for gates.
static void spell_shape(value_list_t *shape, const piece_t *piece) {
    const netlist_t *netlist = piece->bounds->netlist;
    shape->count = 0;
    vec_push(shape, (value_t)piece->gates.count);
    for (size_t i = 0; i < piece->gates.count; i++) {
        const gate_t *at = netlist_gate(netlist, piece->gates.items[i]);
        uint32_t count = piece->opened.items[i] ? at->count : 0;
        vec_push(shape, (value_t)count << 16 | at->op << 8 | at->sort);
        if (!gate_is_named(at))
            vec_push(shape, at->op == TERM_CONST ? at->value : at->term->payload);
        for (size_t j = 0; j < count; j++) {
            uint32_t operand = netlist_operands(netlist, at)[j];
            value_t place = (value_t)map_get(&piece->places, operand);
            vec_push(shape, place << 8 | netlist_gate(netlist, operand)->sort);
            if (!place)
                vec_push(shape, netlist_gate(netlist, operand)->value);
        }
    }
    spell_claim(shape, piece, piece->claim);
    for (size_t i = 0; i < piece->given.count; i++)
        spell_claim(shape, piece, piece->given.items[i]);
}

static Z3_ast formula_of(encoding_t *encoding, claim_t claim) {
    Z3_context z3 = encoding->smt->z3;
    sort_t sort = netlist_gate(encoding->netlist, claim.gate)->sort;
    Z3_ast gate = encoding_formula(encoding, claim.gate);
    if (sort == SORT_BOOL)
        return claim.limit ? gate : encoding_hold(encoding, Z3_mk_not(z3, gate));
    Z3_ast limit = encoding_constant(encoding, sort, claim.limit);
    return encoding_hold(encoding, (claim.side == SIDE_LOW ? Z3_mk_ge : Z3_mk_le)(z3, gate, limit));
}

static void tell_z3(judge_t *judge, const piece_t *piece) {
    encoding_t *encoding = judge->encoding;
    Z3_context z3 = encoding->smt->z3;
    Z3_ast breach = encoding_hold(encoding, Z3_mk_not(z3, formula_of(encoding, piece->claim)));
    if (!judge->z3)
        judge->z3 =
            smt_new_solver(encoding->smt, encoding->nonlinear ? ARITHMETIC_FULL : ARITHMETIC_LIGHT);
    Z3_solver_push(z3, judge->z3);
    for (size_t i = 0; i < piece->gates.count; i++) {
        Z3_ast definition = encoding_of(encoding, piece->gates.items[i]).definition;
        if (definition && piece->opened.items[i])
            Z3_solver_assert(z3, judge->z3, definition);
    }
    Z3_solver_assert(z3, judge->z3, breach);
}

// Appends a ruling; false if Z3 gives none.
static bool ask_z3(judge_t *judge, const piece_t *piece, const stop_t *stop) {
    smt_t *smt = judge->encoding->smt;
    size_t count = piece->given.count;
    Z3_ast *given = xcalloc(count, sizeof *given);
    for (size_t i = 0; i < count; i++)
        given[i] = formula_of(judge->encoding, piece->given.items[i]);
    tell_z3(judge, piece);
    answer_t answer = smt_take_failure() ? ANSWER_UNKNOWN
                                         : smt_check(smt, judge->z3, given, count,
                                                     &STOP_AFTER(LONGEST_SECONDS, stop));
    map_t needed = {0};
    bool ruled =
        answer == ANSWER_SAT || (answer == ANSWER_UNSAT && smt_read_core(smt, judge->z3, &needed));
    if (ruled) {
        vec_push(&judge->rulings, answer);
        for (size_t i = 0; i < count; i++)
            vec_push(&judge->rulings, (uint32_t)map_get(&needed, (uintptr_t)given[i]));
        Z3_solver_pop(smt->z3, judge->z3, 1);
    } else {
        smt_drop_solver(judge->encoding->smt, &judge->z3);
    }
    map_free(&needed);
    free(given);
    return ruled;
}

answer_t judge_piece(judge_t *judge, const piece_t *piece, claim_list_t *premises,
                     const stop_t *stop) {
    if (judge->words > MOST_WORDS)
        forget_rulings(judge);
    spell_shape(&judge->shape, piece);
    const char *shape = (const char *)judge->shape.items;
    size_t bytes = judge->shape.count * sizeof(value_t);
    uint32_t place = name_map_get(&judge->ruling_of, shape, bytes);
    if (place == NONE) {
        place = (uint32_t)judge->rulings.count;
        if (!ask_z3(judge, piece, stop))
            return ANSWER_UNKNOWN;
        name_map_put(&judge->ruling_of, arena_text(&judge->shapes, shape, bytes), bytes, place);
        judge->words += judge->shape.count;
    }
    const uint32_t *ruling = judge->rulings.items + place;
    for (size_t i = 0; i < piece->given.count; i++)
        if (ruling[1 + i])
            vec_push(premises, piece->given.items[i]);
    return (answer_t)ruling[0];
}
