#include "core/smt/solver.h"

#include <math.h>

#include "core/smt/shortcut.h"
#include "core/smt/solution.h"
#include "core/smt/unrolling.h"

static const double FIRST_PATIENCE = 0.02;

struct solver {
    smt_t *smt;
    const system_t *system;
    unrolling_t unrolling;
    term_list_t reach;
    encoding_t encoding;
    size_t encoded; // how many of the netlist's assertions the encoding has

    shortcut_t *shortcut;

    Z3_solver z3;
    size_t told; // how many of the encoding's assertions `z3` has
    arithmetic_t arithmetic;
    bool resumes;
    unsigned failures; // checks that ended unknown
    double slowest;    // seconds, of the checks that divide and have been answered

    index_list_t assumed; // the gates of the last check
    answer_t answer;
    solution_t solution;
    map_t needed; // those of them that are in the core
    bool needed_known;
};

solver_t *solver_new(smt_t *smt, const system_t *system, solver_setup_t setup) {
    solver_t *solver = xcalloc(1, sizeof *solver);
    solver->smt = smt;
    solver->system = system;
    solver->unrolling = unrolling_new(system, setup);
    solver->encoding =
        (encoding_t){.smt = smt, .system = system, .netlist = &solver->unrolling.netlist};
    solver->solution.encoding = &solver->encoding;
    solver->shortcut = shortcut_new(&solver->encoding, &solver->needed);
    return solver;
}

static void drop_z3(solver_t *solver) {
    smt_drop_solver(solver->smt, &solver->z3);
    solver->told = 0;
}

void solver_free(solver_t *solver) {
    if (!solver)
        return;
    solution_free(&solver->solution);
    drop_z3(solver);
    shortcut_free(solver->shortcut);
    encoding_free(&solver->encoding);
    unrolling_free(&solver->unrolling);
    vec_free(&solver->reach);
    vec_free(&solver->assumed);
    map_free(&solver->needed);
    free(solver);
}

void solver_allow_resuming(solver_t *solver) {
    solver->resumes = true;
}

void solver_assert(solver_t *solver, term_t formula) {
    uint32_t gate = unrolling_gate(&solver->unrolling, formula);
    vec_push(&solver->unrolling.netlist.asserted, gate);
}

term_t solver_reach(solver_t *solver, unsigned step) {
    const system_t *system = solver->system;
    terms_t *terms = system->terms;
    while (solver->reach.count <= step) {
        term_t flag = term_fresh_flag(terms);
        if (solver->reach.count)
            solver_assert(solver, term_implies(terms, flag, vec_last(&solver->reach)));
        for (size_t i = 0; i < system->constraints.count; i++) {
            const constraint_t *constraint = &system->constraints.items[i];
            if (bitset_has(solver->unrolling.cut, constraint->element))
                continue;
            term_t holds = term_at(terms, constraint->term, (int)solver->reach.count);
            if (bitset_has(solver->unrolling.switched, constraint->element))
                holds = term_implies(terms, term_switch(terms, constraint->element), holds);
            solver_assert(solver, term_implies(terms, flag, holds));
        }
        vec_push(&solver->reach, flag);
    }
    return solver->reach.items[step];
}

static void give_up(solver_t *solver) {
    solver->failures++;
    drop_z3(solver);
}

// One check, by the kind of arithmetic whose turn it is.
static answer_t attempt(solver_t *solver, const Z3_ast *literals, const stop_t *stop) {
    const encoding_t *encoding = &solver->encoding;
    bool full = encoding->nonlinear || (encoding->divides && solver->failures % 2);
    arithmetic_t arithmetic = full ? ARITHMETIC_FULL : ARITHMETIC_LIGHT;
    if (arithmetic != solver->arithmetic)
        drop_z3(solver);
    solver->arithmetic = arithmetic;
    if (!solver->z3)
        solver->z3 = smt_new_solver(solver->smt, arithmetic);
    for (; solver->told < encoding->assertions.count; solver->told++)
        Z3_solver_assert(solver->smt->z3, solver->z3, encoding->assertions.items[solver->told]);
    return smt_take_failure()
               ? ANSWER_UNKNOWN
               : smt_check(solver->smt, solver->z3, literals, solver->assumed.count, stop);
}

// With div or mod, either kind can search without end for integers where the other finds them at
// once. So they take turns, in spells that double.
static answer_t attempt_in_turns(solver_t *solver, const Z3_ast *literals, const stop_t *stop) {
    double patience = FIRST_PATIENCE + 3 * solver->slowest;
    for (;;) {
        double started = clock_seconds();
        stop_t spell = STOP_AFTER(patience, stop);
        answer_t answer = attempt(solver, literals, &spell);
        if (answer != ANSWER_UNKNOWN)
            solver->slowest = fmax(solver->slowest, clock_seconds() - started);
        if (answer != ANSWER_UNKNOWN || stop_due(stop) || !stop_due(&spell))
            return answer;
        give_up(solver);
        patience *= 2;
    }
}

static answer_t ask_z3(solver_t *solver, const stop_t *stop) {
    encoding_t *encoding = &solver->encoding;
    const index_list_t *asserted = &solver->unrolling.netlist.asserted;
    while (solver->encoded < asserted->count) {
        Z3_ast formula = encoding_formula(encoding, asserted->items[solver->encoded++]);
        vec_push(&encoding->assertions, formula);
    }
    Z3_ast *literals = xcalloc(solver->assumed.count, sizeof *literals);
    for (size_t i = 0; i < solver->assumed.count; i++)
        literals[i] = encoding_literal(encoding, solver->assumed.items[i]);
    answer_t answer = encoding->divides && !encoding->nonlinear
                          ? attempt_in_turns(solver, literals, stop)
                          : attempt(solver, literals, stop);
    if (answer == ANSWER_UNKNOWN && !(solver->resumes && stop_due(stop)))
        give_up(solver);
    free(literals);
    return answer;
}

static answer_t take_shortcut(solver_t *solver, const stop_t *stop) {
    answer_t answer = shortcut_check(solver->shortcut, &solver->assumed, stop);
    if (answer == ANSWER_SAT)
        solution_adopt(&solver->solution, &solver->shortcut->repair.values);
    solver->needed_known = answer == ANSWER_UNSAT;
    return answer;
}

answer_t solver_check(solver_t *solver, const term_t *assumptions, size_t count,
                      const stop_t *stop) {
    solution_forget(&solver->solution);
    solver->needed_known = false;
    solver->assumed.count = 0;
    if (stop_due(stop))
        return solver->answer = ANSWER_UNKNOWN;
    for (size_t i = 0; i < count; i++) {
        uint32_t gate = unrolling_gate(&solver->unrolling, assumptions[i]);
        vec_push(&solver->assumed, gate);
    }
    solver->answer = take_shortcut(solver, stop);
    if (solver->answer == ANSWER_UNKNOWN) {
        double started = clock_seconds();
        solver->answer = ask_z3(solver, stop);
        shortcut_note_z3(solver->shortcut, clock_seconds() - started);
    }
    return solver->answer;
}

static void read_core(solver_t *solver) {
    map_t literals = {0};
    bool read = smt_read_core(solver->smt, solver->z3, &literals);
    map_clear(&solver->needed);
    for (size_t i = 0; i < solver->assumed.count; i++) {
        uint32_t gate = solver->assumed.items[i];
        if (!read || map_get(&literals, (uintptr_t)encoding_literal(&solver->encoding, gate)))
            map_put(&solver->needed, gate, true);
    }
    map_free(&literals);
    solver->needed_known = true;
}

bool solver_needed(solver_t *solver, term_t assumption) {
    if (!solver->needed_known)
        read_core(solver);
    return map_get(&solver->needed, unrolling_gate(&solver->unrolling, assumption));
}

// Building Z3's model often costs more than the check, so it waits until a value is asked for.
static bool load_solution(solver_t *solver) {
    return solution_is_known(&solver->solution) ||
           (solver->answer == ANSWER_SAT && solution_read(&solver->solution, solver->z3));
}

bool solver_value(solver_t *solver, term_t term, value_t *value) {
    *value = 0;
    if (!load_solution(solver))
        return false;
    *value = solution_value(&solver->solution, unrolling_gate(&solver->unrolling, term));
    return !solver->solution.irrational;
}

bool solver_holds(solver_t *solver, term_t formula) {
    value_t truth;
    return solver_value(solver, formula, &truth) && truth;
}

static void read_points(solver_t *solver, trace_t *trace) {
    const netlist_t *netlist = &solver->unrolling.netlist;
    value_list_t args = {0};
    for (size_t i = 0; i < solver->encoding.applications.count; i++) {
        uint32_t gate = solver->encoding.applications.items[i];
        const gate_t *at = netlist_gate(netlist, gate);
        args.count = 0;
        for (size_t j = 0; j < at->count; j++)
            vec_push(&args, solution_value(&solver->solution, netlist_operands(netlist, at)[j]));
        trace_define(trace, (uint32_t)at->term->payload, args.items, args.count,
                     solution_value(&solver->solution, gate));
    }
    vec_free(&args);
}

static bitset_t *read_cut(solver_t *solver) {
    const unrolling_t *unrolling = &solver->unrolling;
    if (!unrolling->switched)
        return unrolling->cut ? bitset_clone(unrolling->cut) : NULL;
    bitset_t *cut =
        unrolling->cut ? bitset_clone(unrolling->cut) : bitset_new(solver->system->elements.count);
    for (size_t i = 0; i < unrolling->unknowns.count; i++) {
        uint32_t gate = unrolling->unknowns.items[i];
        term_t term = netlist_gate(&unrolling->netlist, gate)->term;
        if (term->op == TERM_SWITCH && !solution_value(&solver->solution, gate))
            bitset_add(cut, (size_t)term->payload);
    }
    return cut;
}

trace_t *solver_trace(solver_t *solver, size_t length) {
    if (!load_solution(solver))
        return NULL;
    const unrolling_t *unrolling = &solver->unrolling;
    trace_t *trace = trace_new(solver->system, length);
    trace->cut = read_cut(solver);
    for (size_t i = 0; i < unrolling->unknowns.count; i++) {
        uint32_t gate = unrolling->unknowns.items[i];
        const gate_t *at = netlist_gate(&unrolling->netlist, gate);
        if (at->term->op != TERM_VAR || at->step < -1 || at->step >= (long)length)
            continue;
        if (at->op == GATE_FREE ||
            bitset_has(trace->cut, solver->system->variables.items[at->term->payload].element))
            trace_row(trace, at->step)[at->term->payload] = solution_value(&solver->solution, gate);
    }
    read_points(solver, trace);
    if (!solver->solution.irrational)
        return trace;
    trace_free(trace);
    return NULL;
}
