// Inside core/smt: terms at steps, as Z3 formulas and as values in Z3's model.
#ifndef CORE_SMT_UNROLLING_H
#define CORE_SMT_UNROLLING_H

#include "core/smt/context.h"
#include "core/smt/encoding.h"

// A term at a step: a formula, or a value where it folds to one.
typedef struct {
    Z3_ast formula; // or null
    value_t value;
} image_t;

typedef struct {
    map_t index; // term and step to position plus one
    VEC(image_t) images;
} images_t;

typedef struct {
    term_t term;
    int step;
} timed_t;

// A Z3 constant that stands for a variable at a step, a switch or a flag.
typedef struct {
    timed_t source;
    Z3_ast constant;
} unknown_t;

typedef struct {
    timed_t at;
    term_t stand_in; // an equal term to walk in its place, or null
    bool choosing;   // the latest operand is the condition of `stand_in`
    uint32_t next;
} visit_t;

typedef VEC(Z3_ast) formula_list_t;

struct solver {
    smt_t *smt;
    const system_t *system;
    start_t start;
    encoding_t encoding;

    images_t formulas;
    formula_list_t held;       // one reference to each formula made
    formula_list_t assertions; // all of them, for the day that `z3` must be replaced
    map_t functions;
    unsigned names;
    bool nonlinear, divides; // some formula is beyond linear arithmetic; some has div, mod or floor
    VEC(unknown_t) unknowns; // those that a trace is read from
    VEC(unknown_t) pending;  // those whose definition or bounds are yet to be asserted
    VEC(timed_t) applications;
    VEC(visit_t) visits;
    VEC(image_t) operands;
    formula_list_t scratch;

    Z3_solver z3;
    arithmetic_t arithmetic;
    bool resumes;
    unsigned failures; // checks that ended unknown
    double slowest;    // seconds, of the checks that divide and have been answered
    size_t asserted;   // how many assertions `z3` has
    term_list_t reach;
    map_t literals; // an assumption's term id to its literal
    map_t needed;   // the literals of the last core
    bool needed_known;
    Z3_model model;
    images_t values;
    bool irrational;
};

// Keeps a new formula alive as long as the solver.
Z3_ast unrolling_hold(solver_t *solver, Z3_ast formula);
Z3_ast unrolling_fresh(solver_t *solver, sort_t sort);
// The term at step 0. Whatever defines its variables joins the solver's assertions.
Z3_ast unrolling_formula(solver_t *solver, term_t term);
// The term's value in the solver's model, where whatever the solver never met takes its default.
value_t unrolling_value(solver_t *solver, term_t term, int step);
value_t unrolling_constant_value(solver_t *solver, const unknown_t *unknown);

#endif
