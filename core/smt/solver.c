#include "core/smt/unrolling.h"

#include <math.h>

static const double FIRST_PATIENCE = 0.02;

solver_t *solver_new(smt_t *smt, const system_t *system, solver_setup_t setup) {
    solver_t *solver = xcalloc(1, sizeof *solver);
    solver->smt = smt;
    solver->system = system;
    solver->start = setup.start;
    solver->encoding = encoding_new(system, setup.cut, setup.switched);
    return solver;
}

static void forget_answer(solver_t *solver) {
    if (solver->model)
        Z3_model_dec_ref(solver->smt->z3, solver->model);
    solver->model = NULL;
    map_clear(&solver->values.index);
    solver->values.images.count = 0;
    solver->needed_known = false;
}

static void drop_z3(solver_t *solver) {
    if (solver->z3)
        Z3_solver_dec_ref(solver->smt->z3, solver->z3);
    solver->z3 = NULL;
    solver->asserted = 0;
}

static void images_free(images_t *images) {
    map_free(&images->index);
    vec_free(&images->images);
}

void solver_free(solver_t *solver) {
    if (!solver)
        return;
    forget_answer(solver);
    drop_z3(solver);
    while (solver->held.count)
        Z3_dec_ref(solver->smt->z3, vec_pop(&solver->held));
    images_free(&solver->formulas);
    images_free(&solver->values);
    vec_free(&solver->held);
    vec_free(&solver->assertions);
    vec_free(&solver->unknowns);
    vec_free(&solver->pending);
    vec_free(&solver->applications);
    vec_free(&solver->visits);
    vec_free(&solver->operands);
    vec_free(&solver->scratch);
    vec_free(&solver->reach);
    map_free(&solver->functions);
    map_free(&solver->literals);
    map_free(&solver->needed);
    encoding_free(&solver->encoding);
    free(solver);
}

void solver_allow_resuming(solver_t *solver) {
    solver->resumes = true;
}

void solver_assert(solver_t *solver, term_t formula) {
    Z3_ast made = unrolling_formula(solver, formula);
    vec_push(&solver->assertions, made);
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
            if (bitset_has(solver->encoding.cut, constraint->element))
                continue;
            term_t holds = term_at(terms, constraint->term, (int)solver->reach.count);
            if (bitset_has(solver->encoding.switched, constraint->element))
                holds = term_implies(terms, term_switch(terms, constraint->element), holds);
            solver_assert(solver, term_implies(terms, flag, holds));
        }
        vec_push(&solver->reach, flag);
    }
    return solver->reach.items[step];
}

static bool is_literal(Z3_context z3, Z3_ast formula) {
    Z3_app app = Z3_to_app(z3, formula);
    if (Z3_get_decl_kind(z3, Z3_get_app_decl(z3, app)) == Z3_OP_NOT)
        app = Z3_to_app(z3, Z3_get_app_arg(z3, app, 0));
    return Z3_get_app_num_args(z3, app) == 0 &&
           Z3_get_decl_kind(z3, Z3_get_app_decl(z3, app)) == Z3_OP_UNINTERPRETED;
}

// Z3 would make a new proxy for a compound assumption at every check.
static Z3_ast literal_of(solver_t *solver, term_t assumption) {
    Z3_context z3 = solver->smt->z3;
    Z3_ast literal = (Z3_ast)(uintptr_t)map_get(&solver->literals, assumption->id);
    if (literal)
        return literal;
    Z3_ast formula = unrolling_formula(solver, assumption);
    literal = is_literal(z3, formula) ? formula : unrolling_fresh(solver, SORT_BOOL);
    if (literal != formula)
        vec_push(&solver->assertions, unrolling_hold(solver, Z3_mk_implies(z3, literal, formula)));
    map_put(&solver->literals, assumption->id, (uintptr_t)literal);
    return literal;
}

static void give_up(solver_t *solver) {
    solver->failures++;
    drop_z3(solver);
}

// One check, by the kind of arithmetic whose turn it is.
static answer_t attempt(solver_t *solver, const Z3_ast *literals, size_t count,
                        const stop_t *stop) {
    bool full = solver->nonlinear || (solver->divides && solver->failures % 2);
    arithmetic_t arithmetic = full ? ARITHMETIC_FULL : ARITHMETIC_LIGHT;
    if (arithmetic != solver->arithmetic)
        drop_z3(solver);
    solver->arithmetic = arithmetic;
    if (!solver->z3)
        solver->z3 = smt_new_solver(solver->smt, arithmetic);
    for (; solver->asserted < solver->assertions.count; solver->asserted++)
        Z3_solver_assert(solver->smt->z3, solver->z3, solver->assertions.items[solver->asserted]);
    return smt_take_failure() ? ANSWER_UNKNOWN
                              : smt_check(solver->smt, solver->z3, literals, count, stop);
}

// With div or mod, either kind can search without end for integers where the other finds them at
// once. So they take turns, in spells that double.
static answer_t attempt_in_turns(solver_t *solver, const Z3_ast *literals, size_t count,
                                 const stop_t *stop) {
    double patience = FIRST_PATIENCE + 3 * solver->slowest;
    for (;;) {
        double started = clock_seconds();
        stop_t spell = STOP_AFTER(patience, stop);
        answer_t answer = attempt(solver, literals, count, &spell);
        if (answer != ANSWER_UNKNOWN)
            solver->slowest = fmax(solver->slowest, clock_seconds() - started);
        if (answer != ANSWER_UNKNOWN || stop_due(stop) || !stop_due(&spell))
            return answer;
        give_up(solver);
        patience *= 2;
    }
}

answer_t solver_check(solver_t *solver, const term_t *assumptions, size_t count,
                      const stop_t *stop) {
    forget_answer(solver);
    if (stop_due(stop))
        return ANSWER_UNKNOWN;
    Z3_ast *literals = xcalloc(count, sizeof *literals);
    for (size_t i = 0; i < count; i++)
        literals[i] = literal_of(solver, assumptions[i]);
    answer_t answer = solver->divides && !solver->nonlinear
                          ? attempt_in_turns(solver, literals, count, stop)
                          : attempt(solver, literals, count, stop);
    if (answer == ANSWER_UNKNOWN && !(solver->resumes && stop_due(stop)))
        give_up(solver);
    free(literals);
    return answer;
}

bool solver_needed(solver_t *solver, term_t assumption) {
    Z3_context z3 = solver->smt->z3;
    if (!solver->needed_known) {
        Z3_ast_vector core = Z3_solver_get_unsat_core(z3, solver->z3);
        if (!core)
            return true;
        Z3_ast_vector_inc_ref(z3, core);
        map_clear(&solver->needed);
        for (unsigned i = 0, count = Z3_ast_vector_size(z3, core); i < count; i++)
            map_put(&solver->needed, (uintptr_t)Z3_ast_vector_get(z3, core, i), true);
        Z3_ast_vector_dec_ref(z3, core);
        solver->needed_known = true;
    }
    return map_get(&solver->needed, map_get(&solver->literals, assumption->id));
}

// Building a model often costs more than the check, so it waits until a value is asked for.
static bool load_model(solver_t *solver) {
    if (!solver->model && solver->z3) {
        solver->model = Z3_solver_get_model(solver->smt->z3, solver->z3);
        if (solver->model)
            Z3_model_inc_ref(solver->smt->z3, solver->model);
        solver->irrational = false;
    }
    return solver->model != NULL;
}

bool solver_value(solver_t *solver, term_t term, value_t *value) {
    *value = 0;
    if (!load_model(solver))
        return false;
    *value = unrolling_value(solver, term, 0);
    return !solver->irrational;
}

bool solver_holds(solver_t *solver, term_t formula) {
    value_t truth;
    return solver_value(solver, formula, &truth) && truth;
}

static void read_points(solver_t *solver, trace_t *trace) {
    value_list_t args = {0};
    for (size_t i = 0; i < solver->applications.count; i++) {
        timed_t at = solver->applications.items[i];
        args.count = 0;
        for (size_t j = 0; j < at.term->count; j++)
            vec_push(&args, unrolling_value(solver, at.term->args[j], at.step));
        trace_define(trace, (uint32_t)at.term->payload, args.items, args.count,
                     unrolling_value(solver, at.term, at.step));
    }
    vec_free(&args);
}

trace_t *solver_trace(solver_t *solver, size_t length) {
    if (!load_model(solver))
        return NULL;
    const system_t *system = solver->system;
    trace_t *trace = trace_new(system, length);
    if (solver->encoding.cut || solver->encoding.switched)
        trace->cut = solver->encoding.cut ? bitset_clone(solver->encoding.cut)
                                          : bitset_new(system->elements.count);
    for (size_t i = 0; solver->encoding.switched && i < solver->unknowns.count; i++) {
        const unknown_t *unknown = &solver->unknowns.items[i];
        if (unknown->source.term->op == TERM_SWITCH && !unrolling_constant_value(solver, unknown))
            bitset_add(trace->cut, (size_t)unknown->source.term->payload);
    }
    for (size_t i = 0; i < solver->unknowns.count; i++) {
        const unknown_t *unknown = &solver->unknowns.items[i];
        timed_t at = unknown->source;
        if (at.term->op != TERM_OWN || at.step < -1 || at.step >= (long)length)
            continue;
        const variable_t *variable = &system->variables.items[at.term->payload];
        if (at.step < 0 || !variable->definition || bitset_has(trace->cut, variable->element))
            trace_row(trace, at.step)[at.term->payload] = unrolling_constant_value(solver, unknown);
    }
    read_points(solver, trace);
    if (!solver->irrational)
        return trace;
    trace_free(trace);
    return NULL;
}
