#include "core/smt/solution.h"

#include <string.h>

void solution_forget(solution_t *solution) {
    if (solution->z3)
        Z3_model_dec_ref(solution->encoding->smt->z3, solution->z3);
    solution->z3 = NULL;
    solution->given = 0;
    solution->number++;
    solution->irrational = false;
}

void solution_free(solution_t *solution) {
    solution_forget(solution);
    vec_free(&solution->values);
    vec_free(&solution->stamp);
    vec_free(&solution->path);
}

bool solution_read(solution_t *solution, Z3_solver solver) {
    Z3_context z3 = solution->encoding->smt->z3;
    solution->z3 = Z3_solver_get_model(z3, solver);
    if (solution->z3)
        Z3_model_inc_ref(z3, solution->z3);
    return solution->z3 != NULL;
}

static void make_room(solution_t *solution) {
    while (solution->values.count < solution->encoding->netlist->gates.count) {
        vec_push(&solution->values, 0);
        vec_push(&solution->stamp, solution->number - 1);
    }
}

void solution_adopt(solution_t *solution, const value_list_t *values) {
    make_room(solution);
    memcpy(solution->values.items, values->items, values->count * sizeof *values->items);
    solution->given = values->count;
}

static value_t as_value(solution_t *solution, Z3_ast constant, sort_t sort) {
    Z3_context z3 = solution->encoding->smt->z3;
    if (sort == SORT_BOOL)
        return Z3_get_bool_value(z3, constant) == Z3_L_TRUE;
    int64_t numerator, denominator;
    value_t value = 0;
    if (!Z3_is_numeral_ast(z3, constant) || Z3_is_algebraic_number(z3, constant)) {
        solution->irrational = true;
    } else if (Z3_get_numeral_rational_int64(z3, constant, &numerator, &denominator)) {
        value = value_from_fraction(numerator, denominator);
    } else {
        const char *text = Z3_get_numeral_string(z3, constant);
        solution->irrational |= !value_parse(text, strlen(text), &value);
    }
    return value;
}

static bool has_value(const solution_t *solution, uint32_t gate) {
    return gate < solution->given || solution->stamp.items[gate] == solution->number;
}

static void set_value(solution_t *solution, uint32_t gate, value_t value) {
    solution->values.items[gate] = value;
    solution->stamp.items[gate] = solution->number;
}

// A gate that Z3 knows by name is read, not computed.
static bool read_name(solution_t *solution, uint32_t gate) {
    const gate_t *at = netlist_gate(solution->encoding->netlist, gate);
    Z3_context z3 = solution->encoding->smt->z3;
    Z3_ast name = gate_is_named(at) ? encoding_of(solution->encoding, gate).formula : NULL;
    Z3_ast value =
        name && solution->z3
            ? Z3_model_get_const_interp(z3, solution->z3, Z3_get_app_decl(z3, Z3_to_app(z3, name)))
            : NULL;
    if (value)
        set_value(solution, gate, as_value(solution, value, at->sort));
    return value != NULL;
}

static value_t apply(solution_t *solution, const gate_t *gate) {
    encoding_t *encoding = solution->encoding;
    const uint32_t *operands = netlist_operands(encoding->netlist, gate);
    Z3_ast *args = xcalloc(gate->count, sizeof *args), result;
    for (size_t i = 0; i < gate->count; i++)
        args[i] = encoding_constant(encoding, gate->term->args[i]->sort,
                                    solution->values.items[operands[i]]);
    Z3_ast application = encoding_operation(encoding, gate, args);
    free(args);
    if (Z3_model_eval(encoding->smt->z3, solution->z3, application, true, &result))
        return as_value(solution, encoding_hold(encoding, result), gate->sort);
    solution->irrational = true;
    return 0;
}

static value_t compute(solution_t *solution, uint32_t gate) {
    const netlist_t *netlist = solution->encoding->netlist;
    const gate_t *at = netlist_gate(netlist, gate);
    if (at->op == GATE_FREE)
        return at->value;
    if (at->op == GATE_SWITCHED)
        return solution->values.items[netlist_operands(netlist, at)[0]];
    return at->op == TERM_APPLY && solution->z3
               ? apply(solution, at)
               : netlist_compute(netlist, gate, solution->values.items);
}

// The first operand from number `*next` on that the gate's value still needs, or NONE. One that
// does not count is not read, as it might be irrational.
static uint32_t next_needed(const solution_t *solution, const gate_t *gate, uint32_t *next) {
    const uint32_t *operands = netlist_operands(solution->encoding->netlist, gate);
    const value_t *values = solution->values.items;
    bool junction = gate->op == TERM_AND || gate->op == TERM_OR;
    for (; *next < gate->count; ++*next) {
        if (gate->op == TERM_ITE && *next == (values[operands[0]] ? 2 : 1))
            continue;
        if (!has_value(solution, operands[*next]))
            return operands[*next];
        if (junction && values[operands[*next]] == (gate->op == TERM_OR))
            break;
    }
    return NONE;
}

// The path holds pairs: a gate, and how many of its operands are done with.
value_t solution_value(solution_t *solution, uint32_t gate) {
    index_list_t *path = &solution->path;
    make_room(solution);
    for (uint32_t next = gate; next != NONE || path->count;) {
        if (next != NONE && !has_value(solution, next) && !read_name(solution, next)) {
            vec_push(path, next);
            vec_push(path, 0);
        }
        if (!path->count)
            break;
        uint32_t top = path->items[path->count - 2];
        next =
            next_needed(solution, netlist_gate(solution->encoding->netlist, top), &vec_last(path));
        if (next == NONE) {
            set_value(solution, top, compute(solution, top));
            path->count -= 2;
        }
    }
    return solution->values.items[gate];
}
