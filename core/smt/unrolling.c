// One walk gives both a term's formula and its value: it folds whatever is constant, and in a
// model every leaf is.
#include "core/smt/unrolling.h"

#include <string.h>

Z3_ast unrolling_hold(solver_t *solver, Z3_ast formula) {
    if (!formula) // Z3 is out of memory
        abort();
    Z3_inc_ref(solver->smt->z3, formula);
    vec_push(&solver->held, formula);
    return formula;
}

Z3_ast unrolling_fresh(solver_t *solver, sort_t sort) {
    Z3_context z3 = solver->smt->z3;
    Z3_symbol name = Z3_mk_int_symbol(z3, (int)solver->names++);
    return unrolling_hold(solver, Z3_mk_const(z3, name, solver->smt->sorts[sort]));
}

static Z3_ast as_formula(solver_t *solver, image_t image, sort_t sort) {
    Z3_context z3 = solver->smt->z3;
    if (image.formula)
        return image.formula;
    if (sort == SORT_BOOL)
        return unrolling_hold(solver, image.value ? Z3_mk_true(z3) : Z3_mk_false(z3));
    if (value_is_small(image.value))
        return unrolling_hold(solver, Z3_mk_int64(z3, image.value, solver->smt->sorts[sort]));
    char *text = value_text(image.value);
    Z3_ast numeral = unrolling_hold(solver, Z3_mk_numeral(z3, text, solver->smt->sorts[sort]));
    free(text);
    return numeral;
}

static value_t as_value(solver_t *solver, Z3_ast constant, sort_t sort) {
    Z3_context z3 = solver->smt->z3;
    if (sort == SORT_BOOL)
        return Z3_get_bool_value(z3, constant) == Z3_L_TRUE;
    int64_t numerator, denominator;
    value_t value = 0;
    if (!Z3_is_numeral_ast(z3, constant) || Z3_is_algebraic_number(z3, constant)) {
        solver->irrational = true;
    } else if (Z3_get_numeral_rational_int64(z3, constant, &numerator, &denominator)) {
        value = value_from_fraction(numerator, denominator);
    } else {
        const char *text = Z3_get_numeral_string(z3, constant);
        solver->irrational |= !value_parse(text, strlen(text), &value);
    }
    return value;
}

static const variable_t *variable_of(const solver_t *solver, term_t term) {
    return &solver->system->variables.items[term->payload];
}

// The value of a leaf that the model leaves open. A switch that nothing turned off is on.
static value_t default_value(const solver_t *solver, term_t leaf) {
    if (leaf->op == TERM_OWN)
        return type_default(&variable_of(solver, leaf)->type);
    return leaf->op == TERM_SWITCH;
}

value_t unrolling_constant_value(solver_t *solver, const unknown_t *unknown) {
    Z3_context z3 = solver->smt->z3;
    Z3_func_decl name = Z3_get_app_decl(z3, Z3_to_app(z3, unknown->constant));
    Z3_ast value = Z3_model_get_const_interp(z3, solver->model, name);
    term_t leaf = unknown->source.term;
    return value ? as_value(solver, value, leaf->sort) : default_value(solver, leaf);
}

static uint64_t key_of(timed_t at) {
    bool timeless = !(at.term->has & (TERM_HAS_VAR | TERM_HAS_MEMORY));
    return (uint64_t)at.term->id << 32 | (timeless ? 0 : (uint32_t)(at.step + 8));
}

static const image_t *find_image(const images_t *images, timed_t at) {
    uint64_t position = map_get(&images->index, key_of(at));
    return position ? &images->images.items[position - 1] : NULL;
}

static Z3_func_decl function_of(solver_t *solver, uint32_t index) {
    Z3_context z3 = solver->smt->z3;
    if (!map_get(&solver->functions, index)) {
        const function_t *function = &solver->system->functions.items[index];
        Z3_sort *domain = xcalloc(function->arity, sizeof *domain);
        for (size_t i = 0; i < function->arity; i++)
            domain[i] = solver->smt->sorts[function->parameters[i]];
        Z3_func_decl made =
            Z3_mk_func_decl(z3, Z3_mk_int_symbol(z3, (int)solver->names++), function->arity, domain,
                            solver->smt->sorts[function->result]);
        unrolling_hold(solver, Z3_func_decl_to_ast(z3, made));
        map_put(&solver->functions, index, (uintptr_t)made);
        free(domain);
    }
    return (Z3_func_decl)(uintptr_t)map_get(&solver->functions, index);
}

static Z3_ast make_bit_and(solver_t *solver, unsigned width, const Z3_ast *args) {
    Z3_context z3 = solver->smt->z3;
    Z3_ast left = unrolling_hold(solver, Z3_mk_int2bv(z3, width, args[0]));
    Z3_ast right = unrolling_hold(solver, Z3_mk_int2bv(z3, width, args[1]));
    return Z3_mk_bv2int(z3, unrolling_hold(solver, Z3_mk_bvand(z3, left, right)), false);
}

static Z3_ast make_operation(solver_t *solver, term_t term, const Z3_ast *args, unsigned count) {
    Z3_context z3 = solver->smt->z3;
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
        return Z3_mk_eq(z3, args[0], args[1]);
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
        return make_bit_and(solver, (unsigned)term->payload, args);
    default:
        return Z3_mk_app(z3, function_of(solver, (uint32_t)term->payload), count, args);
    }
}

static image_t apply_in_model(solver_t *solver, term_t term, Z3_ast application) {
    Z3_ast result;
    if (!Z3_model_eval(solver->smt->z3, solver->model, application, true, &result)) {
        solver->irrational = true;
        return (image_t){0};
    }
    return (image_t){.value = as_value(solver, unrolling_hold(solver, result), term->sort)};
}

static image_t fold(term_t term, const image_t *operands, size_t count) {
    value_t values[2] = {operands[0].value, count > 1 ? operands[1].value : 0};
    values[0] = term_operate(term->op, term->payload, values, count > 1 ? 2 : 1);
    for (size_t i = 2; i < count; i++) {
        values[1] = operands[i].value;
        values[0] = term_operate(term->op, term->payload, values, 2);
    }
    return (image_t){.value = values[0]};
}

static image_t combine(solver_t *solver, timed_t at, const image_t *operands, size_t count,
                       bool valuing) {
    term_t term = at.term;
    bool junction = term->op == TERM_AND || term->op == TERM_OR;
    if (term->op == TERM_ITE && !operands[0].formula)
        return operands[1];
    if (junction && !operands[count - 1].formula &&
        operands[count - 1].value == (term->op == TERM_OR))
        return operands[count - 1];
    size_t symbolic = 0;
    for (size_t i = 0; i < count; i++)
        symbolic += operands[i].formula != NULL;
    if (!symbolic && term->op != TERM_APPLY)
        return fold(term, operands, count);

    solver->scratch.count = 0;
    vec_reserve(&solver->scratch, count);
    for (size_t i = 0; i < count; i++)
        if (operands[i].formula || !junction)
            vec_push(&solver->scratch, as_formula(solver, operands[i], term->args[i]->sort));
    if (junction && symbolic == 1)
        return (image_t){.formula = solver->scratch.items[0]};
    Z3_ast made = unrolling_hold(solver, make_operation(solver, term, solver->scratch.items,
                                                        (unsigned)solver->scratch.count));
    if (valuing)
        return apply_in_model(solver, term, made);
    solver->nonlinear |= term->has & (TERM_HAS_NONLINEAR | TERM_HAS_APPLY);
    solver->divides |= term->op == TERM_DIV || term->op == TERM_MOD || term->op == TERM_FLOOR;
    if (term->op == TERM_APPLY)
        vec_push(&solver->applications, at);
    return (image_t){.formula = made};
}

static image_t new_unknown(solver_t *solver, timed_t at) {
    unknown_t unknown = {at, unrolling_fresh(solver, at.term->sort)};
    vec_push(&solver->unknowns, unknown);
    if (at.term->op == TERM_OWN)
        vec_push(&solver->pending, unknown);
    return (image_t){.formula = unknown.constant};
}

// Z3 simplifies each assertion whole, so without a name it would go through a variable's cone again
// for every formula that mentions it. Constants and aliases need none.
static image_t name_formula(solver_t *solver, sort_t sort, image_t image) {
    Z3_context z3 = solver->smt->z3;
    if (!image.formula || Z3_get_app_num_args(z3, Z3_to_app(z3, image.formula)) == 0)
        return image;
    Z3_ast name = unrolling_fresh(solver, sort);
    vec_push(&solver->assertions, unrolling_hold(solver, Z3_mk_eq(z3, name, image.formula)));
    return (image_t){.formula = name};
}

static image_t leaf_image(solver_t *solver, timed_t at, bool valuing) {
    term_t term = at.term;
    if (term->op == TERM_CONST)
        return (image_t){.value = term->payload};
    if (term->op == TERM_INIT && (at.step != 0 || solver->start == START_INITIAL))
        return (image_t){.value = at.step == 0};
    if (!valuing)
        return new_unknown(solver, at);
    const image_t *known = find_image(&solver->formulas, at);
    if (!known)
        return (image_t){.value = default_value(solver, term)};
    return (image_t){.value = unrolling_constant_value(solver, &(unknown_t){at, known->formula})};
}

// A number's `if` is followed for as long as its conditions are constant, so that what is known
// folds. Only then does the variable need an unknown.
static term_t next_for_stand_in(solver_t *solver, visit_t *visit, const image_t *last) {
    if (visit->next && !visit->choosing)
        return NULL;
    if (visit->next)
        visit->stand_in = last->formula ? encoding_own(&solver->encoding, visit->at.term)
                                        : visit->stand_in->args[last->value ? 1 : 2];
    visit->choosing = visit->stand_in->op == TERM_ITE && visit->stand_in->sort != SORT_BOOL;
    return visit->choosing ? visit->stand_in->args[0] : visit->stand_in;
}

// The operand to visit next, or one with a null term. `last` is the latest operand's image.
// Branches that a constant rules out are skipped, and with them their whole cone.
static timed_t next_operand(solver_t *solver, visit_t *visit, const image_t *last) {
    term_t term = visit->at.term;
    int step = visit->at.step;
    uint32_t done = visit->next;
    const timed_t none = {0};
    if (visit->stand_in)
        return (timed_t){next_for_stand_in(solver, visit, last), step};
    switch (term->op) {
    case TERM_PRE:
        return done ? none
                    : (timed_t){system_var(solver->system, (uint32_t)term->payload), step - 1};
    case TERM_AT:
        return done ? none : (timed_t){term->args[0], step + (int)term->payload};
    case TERM_ITE:
        if (done == 1 && !last->formula)
            return (timed_t){term->args[last->value ? 1 : 2], step};
        if (done == 2 && !last[-1].formula)
            return none;
        break;
    case TERM_AND:
    case TERM_OR:
        if (done && !last->formula && last->value == (term->op == TERM_OR))
            return none;
        break;
    default:
        break;
    }
    return done < term->count ? (timed_t){term->args[done], step} : none;
}

static image_t finish_visit(solver_t *solver, const visit_t *visit, const image_t *operands,
                            bool valuing) {
    term_t term = visit->at.term;
    if (visit->stand_in)
        return term->op == TERM_VAR ? name_formula(solver, term->sort, operands[visit->next - 1])
                                    : operands[0];
    if (term->op > TERM_AT)
        return combine(solver, visit->at, operands, visit->next, valuing);
    return visit->next ? operands[0] : leaf_image(solver, visit->at, valuing);
}

// A variable that Z3 knows by name is read from the model, not computed from its definition.
static bool recall(solver_t *solver, timed_t at, bool valuing, image_t *image) {
    const image_t *known = find_image(valuing ? &solver->values : &solver->formulas, at);
    if (known) {
        *image = *known;
        return true;
    }
    known = valuing && at.term->op == TERM_VAR ? find_image(&solver->formulas, at) : NULL;
    if (!known)
        return false;
    Z3_context z3 = solver->smt->z3;
    if (!known->formula) {
        *image = *known;
        return true;
    }
    Z3_func_decl name = Z3_get_app_decl(z3, Z3_to_app(z3, known->formula));
    Z3_ast value = Z3_model_get_const_interp(z3, solver->model, name);
    if (value)
        *image = (image_t){.value = as_value(solver, value, at.term->sort)};
    return value != NULL;
}

static image_t walk(solver_t *solver, timed_t next, bool valuing) {
    images_t *images = valuing ? &solver->values : &solver->formulas;
    vec_reserve(&solver->operands, 1);
    for (;;) {
        image_t image;
        if (!next.term) {
            visit_t visit = vec_pop(&solver->visits);
            solver->operands.count -= visit.next;
            image = finish_visit(solver, &visit, solver->operands.items + solver->operands.count,
                                 valuing);
            vec_push(&images->images, image);
            map_put(&images->index, key_of(visit.at), images->images.count);
        } else if (!recall(solver, next, valuing, &image)) {
            vec_push(&solver->visits,
                     (visit_t){.at = next,
                               .stand_in = encoding_stand_in(&solver->encoding, next.term,
                                                             next.step, valuing)});
            next = next_operand(solver, &vec_last(&solver->visits), NULL);
            continue;
        }
        if (!solver->visits.count)
            return image;
        vec_push(&solver->operands, image);
        vec_last(&solver->visits).next++;
        next = next_operand(solver, &vec_last(&solver->visits), &vec_last(&solver->operands));
    }
}

Z3_ast unrolling_formula(solver_t *solver, term_t term) {
    Z3_ast formula = as_formula(solver, walk(solver, (timed_t){term, 0}, false), term->sort);
    while (solver->pending.count) {
        timed_t at = vec_pop(&solver->pending).source;
        image_t known =
            walk(solver, (timed_t){encoding_of_own(&solver->encoding, at.term, at.step), at.step},
                 false);
        if (known.formula || !known.value)
            vec_push(&solver->assertions, as_formula(solver, known, SORT_BOOL));
    }
    return formula;
}

value_t unrolling_value(solver_t *solver, term_t term, int step) {
    return walk(solver, (timed_t){term, step}, true).value;
}
