// Machine integers: integers that every operation brings back within their bounds.
#include "lustre/flatten.h"

const shape_t *word_shape(flattener_t *f, value_t bits, bool is_signed, span_t span) {
    if (value_sign(bits) <= 0 || value_compare(bits, LIMIT_WORD_BITS) > 0)
        return fail(f, span, "a machine integer has from 1 bit to the limit of %d", LIMIT_WORD_BITS)
            .shape;
    return shape_machine(f->shapes, (uint32_t)bits, is_signed);
}

static term_t number(flattener_t *f, value_t value) {
    return term_const(f->terms, SORT_INT, value);
}

static term_t plus(flattener_t *f, term_t term, value_t amount) {
    if (term->op == TERM_ADD && term->count == 2 && term->args[1]->op == TERM_CONST)
        return plus(f, term->args[0], value_add(term->args[1]->payload, amount));
    return term_add(f->terms, term, number(f, amount));
}

static term_t wrap(flattener_t *f, const shape_t *shape, term_t term) {
    term_t from_zero = plus(f, term, value_negate(shape->type.low));
    return plus(f,
                term_binary(f->terms, TERM_MOD, from_zero, number(f, power_of_two(shape->count))),
                shape->type.low);
}

// For a term that is less than one turn out of bounds. Cases suit invariants better than `mod`.
static term_t wrap_once(flattener_t *f, const shape_t *shape, term_t term, bool may_rise,
                        bool may_fall) {
    terms_t *terms = f->terms;
    value_t turn = power_of_two(shape->count);
    term_t result = term;
    if (may_fall)
        result = term_ite(terms, term_lt(terms, term, number(f, shape->type.low)),
                          plus(f, term, turn), result);
    if (may_rise)
        result = term_ite(terms, term_lt(terms, number(f, shape->type.high), term),
                          plus(f, term, value_negate(turn)), result);
    return result;
}

static term_t unsigned_bits(flattener_t *f, stream_t word) {
    if (!shape_is_signed(word.shape))
        return word.terms[0];
    return wrap_once(f, shape_machine(&f->scratch, word.shape->count, false), word.terms[0], false,
                     true);
}

static term_t bit_and(flattener_t *f, stream_t a, stream_t b) {
    term_t bits = term_make(f->terms, TERM_BIT_AND, SORT_INT, a.shape->count,
                            (term_t[]){unsigned_bits(f, a), unsigned_bits(f, b)}, 2);
    return wrap_once(f, a.shape, bits, shape_is_signed(a.shape), false);
}

// Signed division rounds towards zero, and the remainder takes the dividend's sign.
static term_t divide(flattener_t *f, const shape_t *shape, term_op_t op, term_t a, term_t b) {
    terms_t *terms = f->terms;
    term_t result = system_divide(f->system, op, a, b);
    if (shape_is_signed(shape)) {
        term_t opposite = system_divide(f->system, op, term_scale(terms, -1, a), b);
        result = term_ite(terms, term_lt(terms, a, number(f, 0)), term_scale(terms, -1, opposite),
                          result);
    }
    bool stays = b->op == TERM_CONST && b->payload != 0 && b->payload != -1;
    return stays ? result : wrap(f, shape, result);
}

static term_t shift_by(flattener_t *f, token_kind_t op, stream_t word, uint32_t places) {
    value_t factor = power_of_two(places);
    if (op == TOKEN_RSH)
        return term_binary(f->terms, TERM_DIV, word.terms[0], number(f, factor));
    if (places == word.shape->count)
        return number(f, 0);
    return wrap(f, word.shape, term_scale(f->terms, factor, word.terms[0]));
}

// Every distance from the width up gives the same.
static term_t shift(flattener_t *f, token_kind_t op, stream_t word, term_t distance) {
    uint32_t width = word.shape->count;
    if (distance->op == TERM_CONST)
        return shift_by(f, op, word,
                        value_compare(distance->payload, width) < 0 ? (uint32_t)distance->payload
                                                                    : width);
    term_t result = shift_by(f, op, word, width);
    for (uint32_t places = width; places-- > 0;)
        result = term_ite(f->terms, term_is(f->terms, distance, places),
                          shift_by(f, op, word, places), result);
    return result;
}

static stream_t concatenate(flattener_t *f, stream_t high, stream_t low, span_t span) {
    const shape_t *shape =
        word_shape(f, high.shape->count + low.shape->count, shape_is_signed(high.shape), span);
    if (!shape)
        return NO_STREAM;
    term_t raised = term_scale(f->terms, power_of_two(low.shape->count), high.terms[0]);
    return stream_of(f, shape, term_add(f->terms, raised, unsigned_bits(f, low)));
}

static term_t operate_alike(flattener_t *f, token_kind_t op, stream_t left, stream_t right) {
    terms_t *terms = f->terms;
    const shape_t *shape = left.shape;
    term_t a = left.terms[0], b = right.terms[0];
    bool may_be_negative =
        b->op == TERM_CONST ? value_sign(b->payload) < 0 : shape_is_signed(shape);
    switch (op) {
    case TOKEN_PLUS:
        return wrap_once(f, shape, term_add(terms, a, b), true, may_be_negative);
    case TOKEN_MINUS:
        return wrap_once(f, shape, term_subtract(terms, a, b), may_be_negative, true);
    case TOKEN_STAR:
        return wrap(f, shape, term_binary(terms, TERM_MUL, a, b));
    case TOKEN_BIT_AND:
        return bit_and(f, left, right);
    case TOKEN_BIT_OR:
        return term_subtract(terms, term_add(terms, a, b), bit_and(f, left, right));
    default:
        return divide(f, shape, op == TOKEN_MOD ? TERM_MOD : TERM_DIV, a, b);
    }
}

stream_t word_operate(flattener_t *f, stream_t left, const expr_t *operand, stream_t right) {
    token_kind_t op = operand->joint;
    if (left.shape->kind != SHAPE_MACHINE || right.shape->kind != SHAPE_MACHINE)
        return fail(f, operand->span, "'%s' needs machine integers", token_spelling(op));
    if (op == TOKEN_CONCAT)
        return concatenate(f, left, right, operand->span);
    if (op == TOKEN_LSH || op == TOKEN_RSH) {
        if (shape_is_signed(right.shape))
            return fail(f, operand->span, "the distance of a shift must be unsigned");
        uint64_t bits = left.shape->count, cases = stream_is_constant(right) ? 1 : bits;
        if (!spend(f, cases * (4 + bits / 64), operand->span))
            return NO_STREAM;
        return stream_of(f, left.shape, shift(f, op, left, right.terms[0]));
    }
    bool divides = op == TOKEN_DIV || op == TOKEN_MOD || op == TOKEN_SLASH;
    if (!stream_expect(f, right, left.shape, operand->span).shape ||
        (divides && !check_divisor(f, right.terms[0], operand)) || !spend(f, 4, operand->span))
        return NO_STREAM;
    return stream_of(f, left.shape, operate_alike(f, op, left, right));
}

stream_t word_negate(flattener_t *f, token_kind_t op, stream_t operand) {
    const shape_t *shape = operand.shape;
    term_t negated = term_scale(f->terms, -1, operand.terms[0]);
    bool is_signed = shape_is_signed(shape);
    return stream_of(f, shape,
                     op == TOKEN_BANG
                         ? plus(f, negated, value_add(shape->type.low, shape->type.high))
                         : wrap_once(f, shape, negated, is_signed, !is_signed));
}

stream_t evaluate_word_cast(flattener_t *f, const expr_t *expr) {
    const shape_t *shape = resolve_type(f, expr->type);
    stream_t value = evaluate(f, expr->args[0]);
    if (!shape || !value.shape)
        return NO_STREAM;
    bool word = value.shape->kind == SHAPE_MACHINE;
    if (!word && !stream_expect(f, value, &shape_int, expr->args[0]->span).shape)
        return NO_STREAM;
    bool fits = word && type_admits(&shape->type, value.shape->type.low) &&
                type_admits(&shape->type, value.shape->type.high);
    return stream_of(f, shape, fits ? value.terms[0] : wrap(f, shape, value.terms[0]));
}

stream_t evaluate_bits(flattener_t *f, const expr_t *expr) {
    stream_t word = evaluate(f, expr->args[0]);
    value_t high = 0, low = 0;
    if (!word.shape || !evaluate_integer(f, expr->args[1], "a bit's number", &high) ||
        !evaluate_integer(f, expr->args[2], "a bit's number", &low))
        return NO_STREAM;
    if (word.shape->kind != SHAPE_MACHINE)
        return fail(f, expr->args[0]->span, "only a machine integer has bits to select");
    if (value_sign(low) < 0 || value_compare(low, high) > 0 ||
        value_compare(high, word.shape->count) >= 0)
        return fail(f, expr->span, "expected bits from at most %u down to at least 0",
                    word.shape->count - 1);
    const shape_t *shape =
        shape_machine(&f->scratch, (uint32_t)(high - low + 1), shape_is_signed(word.shape));
    return stream_of(f, shape, wrap(f, shape, shift_by(f, TOKEN_RSH, word, (uint32_t)low)));
}
