// Inside core/smt: gates as Z3 formulas, made when they are first asked for.
#ifndef CORE_SMT_ENCODING_H
#define CORE_SMT_ENCODING_H

#include "core/smt/context.h"
#include "core/smt/netlist.h"
#include "core/system/system.h"

typedef VEC(Z3_ast) formula_list_t;

typedef struct {
    Z3_ast formula;    // null until it is asked for
    Z3_ast definition; // ties a name to its operands, or null
    Z3_ast literal;    // implies the formula; null until the gate is assumed
} encoded_t;

typedef struct {
    smt_t *smt;
    const system_t *system;
    const netlist_t *netlist;
    formula_list_t assertions; // what Z3 must be told, in order
    index_list_t applications; // the gates of uninterpreted functions among them
    bool nonlinear, divides; // some formula is beyond linear arithmetic; some has div, mod or floor

    VEC(encoded_t) encoded; // by gate
    formula_list_t held;    // one reference to each formula made
    formula_list_t scratch;
    index_list_t path, conditions;
    map_t functions;
    unsigned names;
} encoding_t;

void encoding_free(encoding_t *encoding);

// The definitions and conditions that the gate depends on join the assertions.
Z3_ast encoding_formula(encoding_t *encoding, uint32_t gate);
// A literal to assume in the gate's place. Z3 would make a new one at every check.
Z3_ast encoding_literal(encoding_t *encoding, uint32_t gate);

// All null for a gate that has not been asked for.
static inline encoded_t encoding_of(const encoding_t *encoding, uint32_t gate) {
    return gate < encoding->encoded.count ? encoding->encoded.items[gate] : (encoded_t){0};
}

// These live as long as the encoding.
Z3_ast encoding_hold(encoding_t *encoding, Z3_ast formula);
Z3_ast encoding_constant(encoding_t *encoding, sort_t sort, value_t value);
Z3_ast encoding_operation(encoding_t *encoding, const gate_t *gate, const Z3_ast *operands);

#endif
