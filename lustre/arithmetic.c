// Arithmetic and comparisons.
#include "lustre/flatten.h"

static stream_t expect_number(flattener_t *f, stream_t value, const expr_t *expr) {
    if (!value.shape || value.shape->kind == SHAPE_INT || value.shape->kind == SHAPE_REAL ||
        value.shape->kind == SHAPE_MACHINE)
        return value;
    return fail(f, expr->span, "expected a number, but this is %s",
                shape_text(&f->scratch, value.shape));
}

// The operand of `op`. Those who know C take Kind 2's bitwise operators for logical ones.
static stream_t expect_operand(flattener_t *f, stream_t value, const expr_t *expr,
                               token_kind_t op) {
    token_kind_t logical = op == TOKEN_BIT_AND  ? TOKEN_AND
                           : op == TOKEN_BIT_OR ? TOKEN_OR
                           : op == TOKEN_BANG   ? TOKEN_NOT
                                                : TOKEN_EOF;
    if (logical != TOKEN_EOF && value.shape && value.shape->kind == SHAPE_BOOL)
        return fail(f, expr->span, "'%s' needs machine integers; write '%s' for a bool",
                    token_spelling(op), token_spelling(logical));
    return expect_number(f, value, expr);
}

static stream_t evaluate_operand(flattener_t *f, const expr_t *expr, token_kind_t op) {
    return expect_operand(f, evaluate(f, expr), expr, op);
}

static const shape_t *without_range(const shape_t *shape) {
    return shape->kind == SHAPE_INT ? &shape_int : shape;
}

// At the prompt `count < 200` is welcome for a machine integer, and `speed > 0` for a real.
static void reconcile(flattener_t *f, stream_t *a, stream_t *b) {
    if (f->purpose != PURPOSE_PROMPT || !a->shape || !b->shape || shape_matches(a->shape, b->shape))
        return;
    for (int side = 0; side < 2; side++) {
        stream_t *one = side ? b : a, *other = side ? a : b;
        if (one->shape->kind == SHAPE_MACHINE)
            one->shape = &shape_int;
        else if (one->shape->kind == SHAPE_INT && other->shape->kind == SHAPE_REAL &&
                 stream_is_constant(*one))
            *one = stream_of(f, &shape_real, term_unary(f->terms, TERM_TO_REAL, one->terms[0]));
    }
}

bool check_divisor(flattener_t *f, term_t divisor, const expr_t *expr) {
    term_t zero = term_is(f->terms, divisor, 0);
    if (term_is_true(zero) && !guard_is_dead(f))
        return fail(f, expr->span, "division by zero").shape;
    add_obligation(f, "division", term_not(f->terms, zero), expr->span);
    return true;
}

// False after an error. A long number is kept for good, so each of its words counts as growth.
static bool check_length(flattener_t *f, term_t term, span_t span) {
    if (term->op == TERM_MUL)
        term = term->args[0];
    if (term->op != TERM_CONST || !value_is_big(term->payload))
        return true;
    mpq_t number;
    mpq_init(number);
    value_to_mpq(term->payload, number);
    size_t bits = mpz_sizeinbase(mpq_numref(number), 2) + mpz_sizeinbase(mpq_denref(number), 2);
    mpq_clear(number);
    if (bits > LIMIT_NUMBER_BITS)
        return fail(f, span, "this number is past the limit of %d bits", LIMIT_NUMBER_BITS).shape;
    return spend(f, bits / 64, span);
}

static stream_t multiply(flattener_t *f, stream_t left, const expr_t *operand, stream_t right) {
    token_kind_t op = operand->joint;
    bool real = left.shape->kind == SHAPE_REAL;
    term_t a = left.terms[0], b = right.terms[0], result;
    if (op == TOKEN_STAR)
        result = term_binary(f->terms, TERM_MUL, a, b);
    else if (real && op != TOKEN_SLASH)
        return fail(f, operand->span, "'%s' needs integers; reals are divided with '/'",
                    token_spelling(op));
    else if (check_divisor(f, b, operand))
        result = system_divide(f->system,
                               real              ? TERM_DIVIDE
                               : op == TOKEN_MOD ? TERM_MOD
                                                 : TERM_DIV,
                               a, b);
    else
        return NO_STREAM;
    if (!check_length(f, result, operand->span))
        return NO_STREAM;
    return stream_of(f, without_range(left.shape), result);
}

// A sum is one term, however long. Its constants are gathered as they come.
typedef struct {
    term_t *terms;
    size_t count;
    term_t constant; // or null
} sum_t;

static bool add_operand(flattener_t *f, sum_t *sum, const expr_t *operand, term_t term) {
    if (operand->joint == TOKEN_MINUS)
        term = term_scale(f->terms, -1, term);
    if (term->op != TERM_CONST) {
        sum->terms[sum->count++] = term;
        return true;
    }
    sum->constant = sum->constant ? term_add(f->terms, sum->constant, term) : term;
    return check_length(f, sum->constant, operand->span);
}

static bool is_for_words(token_kind_t op) {
    return op == TOKEN_BIT_AND || op == TOKEN_BIT_OR || op == TOKEN_LSH || op == TOKEN_RSH ||
           op == TOKEN_CONCAT;
}

stream_t evaluate_arithmetic(flattener_t *f, const expr_t *chain) {
    stream_t result = evaluate_operand(f, chain->args[0], chain->op);
    sum_t sum = {SCRATCH(f, term_t, chain->count), .count = 1};
    for (uint32_t i = 1; i < chain->count; i++) {
        const expr_t *operand = chain->args[i];
        stream_t right = evaluate_operand(f, operand, chain->op);
        if (!is_for_words(operand->joint)) {
            reconcile(f, &result, &right);
            span_t earlier = {chain->span.file, chain->span.start, chain->args[i - 1]->span.end};
            right = stream_agree(f, result, earlier, right, operand->span);
        }
        if (!result.shape || !right.shape)
            result = NO_STREAM;
        else if (result.shape->kind == SHAPE_MACHINE || is_for_words(operand->joint))
            result = word_operate(f, result, operand, right);
        else if (operand->joint != TOKEN_PLUS && operand->joint != TOKEN_MINUS)
            result = multiply(f, result, operand, right);
        else if (!add_operand(f, &sum, operand, right.terms[0]))
            result.shape = NULL;
    }
    if (sum.constant)
        sum.terms[sum.count++] = sum.constant;
    if (!result.shape || sum.count == 1)
        return result;
    sum.terms[0] = result.terms[0];
    term_t total = term_make(f->terms, TERM_ADD, sum.terms[0]->sort, 0, sum.terms, sum.count);
    return check_length(f, total, chain->span) ? stream_of(f, without_range(result.shape), total)
                                               : NO_STREAM;
}

stream_t evaluate_comparison(flattener_t *f, const expr_t *chain) {
    token_kind_t op = chain->op;
    bool equality = op == TOKEN_EQUAL || op == TOKEN_UNEQUAL;
    stream_t left =
        equality ? evaluate(f, chain->args[0]) : evaluate_operand(f, chain->args[0], op);
    stream_t right = evaluate(f, chain->args[1]);
    reconcile(f, &left, &right);
    right = stream_agree(f, left, chain->args[0]->span, right, chain->args[1]->span);
    if (!right.shape || !spend(f, left.shape->width - (left.shape->width > 0), chain->span))
        return NO_STREAM;
    if (equality)
        return stream_of(f, &shape_bool,
                         term_is(f->terms, stream_equal(f, left, right), op == TOKEN_EQUAL));
    bool swaps = op == TOKEN_GREATER || op == TOKEN_AT_LEAST;
    return stream_of(f, &shape_bool,
                     term_binary(f->terms,
                                 op == TOKEN_LESS || op == TOKEN_GREATER ? TERM_LT : TERM_LE,
                                 (swaps ? right : left).terms[0], (swaps ? left : right).terms[0]));
}

stream_t evaluate_numeric_unary(flattener_t *f, const expr_t *expr) {
    stream_t value = evaluate(f, expr->args[0]);
    if (f->purpose == PURPOSE_PROMPT && expr->op == TOKEN_INT && value.shape &&
        value.shape->kind == SHAPE_ENUM)
        value.shape = &shape_int;
    if (!expect_operand(f, value, expr->args[0], expr->op).shape)
        return NO_STREAM;
    term_t term = value.terms[0];
    bool real = value.shape->kind == SHAPE_REAL;
    if (expr->op == TOKEN_REAL)
        return stream_of(f, &shape_real, real ? term : term_unary(f->terms, TERM_TO_REAL, term));
    if (expr->op == TOKEN_INT || expr->op == TOKEN_FLOOR)
        return stream_of(f, &shape_int, real ? term_unary(f->terms, TERM_FLOOR, term) : term);
    if (value.shape->kind == SHAPE_MACHINE)
        return word_negate(f, expr->op, value);
    if (expr->op == TOKEN_BANG)
        return fail(f, expr->span, "'!' needs a machine integer");
    return stream_of(f, without_range(value.shape), term_scale(f->terms, -1, term));
}
