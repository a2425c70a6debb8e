// Z3 simplifies each assertion whole, so a variable gets a name, or Z3 would go through its cone
// again for every formula that mentions it.
//
// Z3 also gives each nested `if` of numbers an unknown of its own, and sends each equation through
// its congruence closure as well as its simplex. Both are slow on the chains of `if` that fill
// these models. So a name is bounded on both sides by whichever branch is taken.
#include "core/smt/encoding.h"

void encoding_free(encoding_t *encoding) {
    while (encoding->held.count)
        Z3_dec_ref(encoding->smt->z3, vec_pop(&encoding->held));
    vec_free(&encoding->assertions);
    vec_free(&encoding->applications);
    vec_free(&encoding->encoded);
    vec_free(&encoding->held);
    vec_free(&encoding->scratch);
    vec_free(&encoding->path);
    vec_free(&encoding->conditions);
    map_free(&encoding->functions);
}

Z3_ast encoding_hold(encoding_t *encoding, Z3_ast formula) {
    if (!formula) // Z3 is out of memory
        abort();
    Z3_inc_ref(encoding->smt->z3, formula);
    vec_push(&encoding->held, formula);
    return formula;
}

static Z3_ast fresh_name(encoding_t *encoding, sort_t sort) {
    Z3_context z3 = encoding->smt->z3;
    Z3_symbol name = Z3_mk_int_symbol(z3, (int)encoding->names++);
    return encoding_hold(encoding, Z3_mk_const(z3, name, encoding->smt->sorts[sort]));
}

Z3_ast encoding_constant(encoding_t *encoding, sort_t sort, value_t value) {
    Z3_context z3 = encoding->smt->z3;
    if (sort == SORT_BOOL)
        return encoding_hold(encoding, value ? Z3_mk_true(z3) : Z3_mk_false(z3));
    if (value_is_small(value))
        return encoding_hold(encoding, Z3_mk_int64(z3, value, encoding->smt->sorts[sort]));
    char *text = value_text(value);
    Z3_ast numeral = encoding_hold(encoding, Z3_mk_numeral(z3, text, encoding->smt->sorts[sort]));
    free(text);
    return numeral;
}

static Z3_func_decl function_of(encoding_t *encoding, uint32_t index) {
    Z3_context z3 = encoding->smt->z3;
    if (!map_get(&encoding->functions, index)) {
        const function_t *function = &encoding->system->functions.items[index];
        Z3_sort *domain = xcalloc(function->arity, sizeof *domain);
        for (size_t i = 0; i < function->arity; i++)
            domain[i] = encoding->smt->sorts[function->parameters[i]];
        Z3_func_decl made =
            Z3_mk_func_decl(z3, Z3_mk_int_symbol(z3, (int)encoding->names++), function->arity,
                            domain, encoding->smt->sorts[function->result]);
        encoding_hold(encoding, Z3_func_decl_to_ast(z3, made));
        map_put(&encoding->functions, index, (uintptr_t)made);
        free(domain);
    }
    return (Z3_func_decl)(uintptr_t)map_get(&encoding->functions, index);
}

static Z3_ast make_bit_and(encoding_t *encoding, unsigned width, const Z3_ast *args) {
    Z3_context z3 = encoding->smt->z3;
    Z3_ast left = encoding_hold(encoding, Z3_mk_int2bv(z3, width, args[0]));
    Z3_ast right = encoding_hold(encoding, Z3_mk_int2bv(z3, width, args[1]));
    return Z3_mk_bv2int(z3, encoding_hold(encoding, Z3_mk_bvand(z3, left, right)), false);
}

static Z3_ast make_equation(encoding_t *encoding, sort_t sort, Z3_ast left, Z3_ast right) {
    Z3_context z3 = encoding->smt->z3;
    if (sort == SORT_BOOL)
        return Z3_mk_eq(z3, left, right);
    Z3_ast below = encoding_hold(encoding, Z3_mk_le(z3, left, right));
    Z3_ast above = encoding_hold(encoding, Z3_mk_le(z3, right, left));
    return Z3_mk_and(z3, 2, (Z3_ast[]){below, above});
}

static Z3_ast make_operation(encoding_t *encoding, const gate_t *gate, const Z3_ast *args) {
    term_t term = gate->term;
    unsigned count = gate->count;
    Z3_context z3 = encoding->smt->z3;
    switch (term->op) {
    case TERM_NOT:
        return Z3_mk_not(z3, args[0]);
    case TERM_AND:
        return Z3_mk_and(z3, count, args);
    case TERM_OR:
        return Z3_mk_or(z3, count, args);
    case TERM_ITE:
        return Z3_mk_ite(z3, args[0], args[1], args[2]);
    case TERM_EQ:
        return make_equation(encoding, term->args[0]->sort, args[0], args[1]);
    case TERM_LE:
        return Z3_mk_le(z3, args[0], args[1]);
    case TERM_LT:
        return Z3_mk_lt(z3, args[0], args[1]);
    case TERM_ADD:
        return Z3_mk_add(z3, count, args);
    case TERM_MUL:
        return Z3_mk_mul(z3, count, args);
    case TERM_DIVIDE:
    case TERM_DIV:
        return Z3_mk_div(z3, args[0], args[1]);
    case TERM_MOD:
        return Z3_mk_mod(z3, args[0], args[1]);
    case TERM_TO_REAL:
        return Z3_mk_int2real(z3, args[0]);
    case TERM_FLOOR:
        return Z3_mk_real2int(z3, args[0]);
    case TERM_BIT_AND:
        return make_bit_and(encoding, (unsigned)term->payload, args);
    default:
        return Z3_mk_app(z3, function_of(encoding, (uint32_t)term->payload), count, args);
    }
}

Z3_ast encoding_operation(encoding_t *encoding, const gate_t *gate, const Z3_ast *operands) {
    return encoding_hold(encoding, make_operation(encoding, gate, operands));
}

static Z3_ast formula_of(const encoding_t *encoding, uint32_t gate) {
    return encoding->encoded.items[gate].formula;
}

static bool is_choice(const encoding_t *encoding, uint32_t gate) {
    const gate_t *at = netlist_gate(encoding->netlist, gate);
    return at->op == TERM_ITE && at->sort != SORT_BOOL;
}

// `name` equals the branch that is taken.
static Z3_ast equate_branches(encoding_t *encoding, Z3_ast name, uint32_t root) {
    const netlist_t *netlist = encoding->netlist;
    map_t made = {0};
    index_list_t path = {0};
    for (vec_push(&path, root); path.count;) {
        uint32_t gate = vec_last(&path);
        const gate_t *at = netlist_gate(netlist, gate);
        const uint32_t *operands = netlist_operands(netlist, at);
        Z3_ast formula;
        if (is_choice(encoding, gate)) {
            Z3_ast then = (Z3_ast)(uintptr_t)map_get(&made, operands[1]);
            Z3_ast otherwise = (Z3_ast)(uintptr_t)map_get(&made, operands[2]);
            if (!then || !otherwise) {
                vec_push(&path, operands[then ? 2 : 1]);
                continue;
            }
            formula =
                Z3_mk_ite(encoding->smt->z3, formula_of(encoding, operands[0]), then, otherwise);
        } else {
            formula = make_equation(encoding, at->sort, formula_of(encoding, gate), name);
        }
        map_put(&made, vec_pop(&path), (uintptr_t)encoding_hold(encoding, formula));
    }
    Z3_ast equation = (Z3_ast)(uintptr_t)map_get(&made, root);
    map_free(&made);
    vec_free(&path);
    return equation;
}

static Z3_ast make_definition(encoding_t *encoding, const gate_t *gate, Z3_ast name) {
    Z3_context z3 = encoding->smt->z3;
    const uint32_t *operands = netlist_operands(encoding->netlist, gate);
    Z3_ast value = formula_of(encoding, operands[0]);
    bool switched = gate->op == GATE_SWITCHED;
    Z3_ast equation =
        is_choice(encoding, operands[0])
            ? equate_branches(encoding, name, operands[0])
            : encoding_hold(encoding, switched ? make_equation(encoding, gate->sort, value, name)
                                               : Z3_mk_eq(z3, name, value));
    return switched ? encoding_hold(encoding,
                                    Z3_mk_implies(z3, formula_of(encoding, operands[1]), equation))
                    : equation;
}

// Its operands have their formulas.
static void encode_gate(encoding_t *encoding, uint32_t gate) {
    const gate_t *at = netlist_gate(encoding->netlist, gate);
    encoded_t *encoded = &encoding->encoded.items[gate];
    if (at->op == TERM_CONST) {
        encoded->formula = encoding_constant(encoding, at->sort, at->value);
    } else if (gate_is_named(at)) {
        encoded->formula = fresh_name(encoding, at->sort);
        if (at->count) {
            encoded->definition = make_definition(encoding, at, encoded->formula);
            vec_push(&encoding->assertions, encoded->definition);
        }
        if (at->condition != NONE)
            vec_push(&encoding->conditions, at->condition);
    } else {
        encoding->scratch.count = 0;
        for (size_t i = 0; i < at->count; i++)
            vec_push(&encoding->scratch,
                     formula_of(encoding, netlist_operands(encoding->netlist, at)[i]));
        encoded->formula = encoding_operation(encoding, at, encoding->scratch.items);
        encoding->nonlinear |= at->term->has & (TERM_HAS_NONLINEAR | TERM_HAS_APPLY);
        encoding->divides |= at->op == TERM_DIV || at->op == TERM_MOD || at->op == TERM_FLOOR;
        if (at->op == TERM_APPLY)
            vec_push(&encoding->applications, gate);
    }
}

static Z3_ast encode_cone(encoding_t *encoding, uint32_t root) {
    index_list_t *path = &encoding->path;
    for (vec_push(path, root); path->count;) {
        uint32_t gate = vec_last(path);
        const gate_t *at = netlist_gate(encoding->netlist, gate);
        const uint32_t *operands = netlist_operands(encoding->netlist, at);
        size_t before = path->count;
        for (size_t i = formula_of(encoding, gate) ? 0 : at->count; i-- > 0;)
            if (!formula_of(encoding, operands[i]))
                vec_push(path, operands[i]);
        if (path->count == before && !formula_of(encoding, vec_pop(path)))
            encode_gate(encoding, gate);
    }
    return formula_of(encoding, root);
}

Z3_ast encoding_formula(encoding_t *encoding, uint32_t gate) {
    while (encoding->encoded.count < encoding->netlist->gates.count)
        vec_push(&encoding->encoded, (encoded_t){0});
    Z3_ast formula = encode_cone(encoding, gate);
    while (encoding->conditions.count) {
        Z3_ast condition = encode_cone(encoding, vec_pop(&encoding->conditions));
        vec_push(&encoding->assertions, condition);
    }
    return formula;
}

Z3_ast encoding_literal(encoding_t *encoding, uint32_t gate) {
    Z3_ast formula = encoding_formula(encoding, gate);
    uint32_t atom = netlist_unnegated(encoding->netlist, gate, &(bool){true});
    if (gate_is_named(netlist_gate(encoding->netlist, atom)))
        return formula;
    encoded_t *encoded = &encoding->encoded.items[gate];
    if (!encoded->literal) {
        encoded->literal = fresh_name(encoding, SORT_BOOL);
        Z3_ast implied =
            encoding_hold(encoding, Z3_mk_implies(encoding->smt->z3, encoded->literal, formula));
        vec_push(&encoding->assertions, implied);
    }
    return encoded->literal;
}
