#include "core/prove/linear.h"

linear_t linear_atom(arena_t *arena, term_t atom) {
    monomial_t *item = arena_alloc(arena, sizeof *item);
    *item = (monomial_t){atom, 1};
    return (linear_t){item, 1, 0};
}

linear_t linear_mix(arena_t *arena, value_t a_factor, linear_t a, value_t b_factor, linear_t b) {
    monomial_t *items = arena_alloc(arena, (a.count + b.count) * sizeof *items);
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        bool from_a = j >= b.count || (i < a.count && a.items[i].atom->id <= b.items[j].atom->id);
        monomial_t item = {from_a ? a.items[i].atom : b.items[j].atom, 0};
        if (from_a)
            item.factor = value_multiply(a_factor, a.items[i++].factor);
        if (j < b.count && b.items[j].atom == item.atom)
            item.factor = value_add(item.factor, value_multiply(b_factor, b.items[j++].factor));
        if (item.factor)
            items[count++] = item;
    }
    return (linear_t){
        items, count,
        value_add(value_multiply(a_factor, a.constant), value_multiply(b_factor, b.constant))};
}

linear_t linear_scale(arena_t *arena, value_t factor, linear_t form) {
    return factor == 1 ? form : linear_mix(arena, factor, form, 0, (linear_t){0});
}

value_t linear_factor(linear_t form, term_t atom) {
    for (uint32_t i = 0; i < form.count; i++)
        if (form.items[i].atom == atom)
            return form.items[i].factor;
    return 0;
}

linear_t linear_of(arena_t *arena, term_t term) {
    if (term->op == TERM_CONST)
        return (linear_t){.constant = term->payload};
    if (term->op == TERM_MUL && term->args[0]->op == TERM_CONST)
        return linear_scale(arena, term->args[0]->payload, linear_of(arena, term->args[1]));
    if (term->op != TERM_ADD)
        return linear_atom(arena, term);
    linear_t sum = {0};
    for (uint32_t i = 0; i < term->count; i++)
        sum = linear_mix(arena, 1, sum, 1, linear_of(arena, term->args[i]));
    return sum;
}

linear_t linear_difference(arena_t *arena, term_t comparison) {
    return linear_mix(arena, 1, linear_of(arena, comparison->args[0]), -1,
                      linear_of(arena, comparison->args[1]));
}

term_t linear_term(terms_t *terms, linear_t form, sort_t sort) {
    term_t *parts = xcalloc(form.count + 1, sizeof *parts);
    for (uint32_t i = 0; i < form.count; i++)
        parts[i] = term_scale(terms, form.items[i].factor, form.items[i].atom);
    parts[form.count] = term_const(terms, sort, form.constant);
    term_t sum = term_make(terms, TERM_ADD, sort, 0, parts, form.count + 1);
    free(parts);
    return sum;
}

// The positive number that turns the factors into integers with no common divisor.
static value_t normalising_factor(linear_t form) {
    value_t divisor = 0, multiple = 1;
    for (uint32_t i = 0; i < form.count; i++) {
        value_t denominator = value_denominator(form.items[i].factor);
        divisor = value_gcd(divisor, value_numerator(form.items[i].factor));
        multiple =
            value_multiply(multiple, value_div(denominator, value_gcd(multiple, denominator)));
    }
    return value_divide(multiple, divisor);
}

term_t linear_compare(terms_t *terms, arena_t *arena, term_op_t op, linear_t form) {
    if (!form.count)
        return term_bool(terms, term_operate(op, 0, (value_t[]){form.constant, 0}, 2));
    sort_t sort = form.items[0].atom->sort;
    value_t factor = normalising_factor(form);
    if (op == TERM_EQ && value_sign(form.items[0].factor) < 0)
        factor = value_negate(factor);
    form = linear_scale(arena, factor, form);
    value_t bound = value_negate(form.constant);
    if (sort == SORT_INT) {
        if (op == TERM_EQ && !value_is_integer(bound))
            return term_bool(terms, false);
        bound =
            op == TERM_LT && value_is_integer(bound) ? value_add(bound, -1) : value_floor(bound);
        op = op == TERM_LT ? TERM_LE : op;
    }
    form.constant = 0;
    return term_binary(terms, op, linear_term(terms, form, sort), term_const(terms, sort, bound));
}
