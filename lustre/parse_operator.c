// Operators. A run of one precedence becomes one chain, so its length costs no stack.
#include "lustre/parser.h"

typedef enum {
    LEVEL_NONE,
    LEVEL_ARROW,
    LEVEL_IMPLIES,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_BIT_OR,
    LEVEL_BIT_AND,
    LEVEL_SHIFT,
} level_t;

static const uint8_t levels[TOKEN_KINDS] = {
    [TOKEN_ARROW] = LEVEL_ARROW,
    [TOKEN_FBY] = LEVEL_ARROW,
    [TOKEN_IMPLIES] = LEVEL_IMPLIES,
    [TOKEN_LAZY_IMPLIES] = LEVEL_IMPLIES,
    [TOKEN_OR] = LEVEL_OR,
    [TOKEN_XOR] = LEVEL_OR,
    [TOKEN_AND] = LEVEL_AND,
    [TOKEN_EQUAL] = LEVEL_COMPARE,
    [TOKEN_UNEQUAL] = LEVEL_COMPARE,
    [TOKEN_LESS] = LEVEL_COMPARE,
    [TOKEN_AT_MOST] = LEVEL_COMPARE,
    [TOKEN_GREATER] = LEVEL_COMPARE,
    [TOKEN_AT_LEAST] = LEVEL_COMPARE,
    [TOKEN_PLUS] = LEVEL_SUM,
    [TOKEN_MINUS] = LEVEL_SUM,
    [TOKEN_STAR] = LEVEL_PRODUCT,
    [TOKEN_SLASH] = LEVEL_PRODUCT,
    [TOKEN_DIV] = LEVEL_PRODUCT,
    [TOKEN_MOD] = LEVEL_PRODUCT,
    [TOKEN_BIT_OR] = LEVEL_BIT_OR,
    [TOKEN_BIT_AND] = LEVEL_BIT_AND,
    [TOKEN_LSH] = LEVEL_SHIFT,
    [TOKEN_RSH] = LEVEL_SHIFT,
    [TOKEN_CONCAT] = LEVEL_SHIFT,
};

static expr_t *wrap(parser_t *parser, expr_kind_t kind, token_kind_t op, span_t first,
                    expr_t *operand) {
    push_operand(parser, operand);
    expr_t *expr = finish_expr(parser, kind, first, parser->operands.count - 1);
    expr->op = (uint8_t)op;
    if (parser->node && (op == TOKEN_PRE || op == TOKEN_LAST))
        parser->node->has_memory = true;
    return expr;
}

// update: index ':=' expression (';' index ':=' expression)*, where the first index has been read
static expr_t *parse_updates(parser_t *parser, span_t first, expr_t *whole, expr_t *index,
                             token_kind_t closer) {
    for (;;) {
        size_t base = parser->operands.count;
        push_operand(parser, whole);
        push_operand(parser, index);
        expect(parser, TOKEN_ASSIGN);
        push_operand(parser, parse_expression(parser));
        bool more = accept_token(parser, TOKEN_SEMICOLON) && peek(parser) != closer;
        if (!more)
            expect(parser, closer);
        whole = finish_expr(parser, EXPR_UPDATE, first, base);
        if (!more)
            return whole;
        index = parse_expression(parser);
    }
}

// subscript: '[' expression (':' expression)? ']' | '[' update ']'
static expr_t *parse_subscript(parser_t *parser, span_t first, expr_t *whole) {
    expr_t *index = parse_expression(parser);
    if (peek(parser) == TOKEN_ASSIGN)
        return parse_updates(parser, first, whole, index, TOKEN_CLOSE_SQUARE);
    if (peek(parser) == TOKEN_DOTS)
        fail_unsupported(parser, "array slices");
    size_t base = parser->operands.count;
    push_operand(parser, whole);
    push_operand(parser, index);
    bool bits = accept_token(parser, TOKEN_COLON);
    if (bits)
        push_operand(parser, parse_expression(parser));
    expect(parser, TOKEN_CLOSE_SQUARE);
    return finish_expr(parser, bits ? EXPR_BITS : EXPR_INDEX, first, base);
}

// postfix: primary ('.' name | '.%' integer | subscript | '{' update '}' | '^' primary)*
static expr_t *parse_postfix(parser_t *parser, span_t first, expr_t *expr) {
    for (;;) {
        token_kind_t kind = peek(parser);
        if (accept_token(parser, TOKEN_DOT)) {
            name_t field = parse_word(parser).name;
            expr = wrap(parser, EXPR_FIELD, TOKEN_DOT, first, expr);
            expr->name = field;
        } else if (accept_token(parser, TOKEN_OPEN_SQUARE)) {
            expr = parse_subscript(parser, first, expr);
        } else if (accept_token(parser, TOKEN_OPEN_BRACE)) {
            expr = parse_updates(parser, first, expr, parse_primary(parser), TOKEN_CLOSE_BRACE);
        } else if (accept_token(parser, TOKEN_CARET) || accept_token(parser, TOKEN_DOT_PERCENT)) {
            size_t base = parser->operands.count;
            push_operand(parser, expr);
            push_operand(parser, parse_primary(parser));
            expr = finish_expr(parser, kind == TOKEN_CARET ? EXPR_REPEAT : EXPR_INDEX, first, base);
        } else {
            return expr;
        }
    }
}

static expr_t *parse_unary(parser_t *parser);

// cast: ('int' | 'real' | 'floor' | machine_type) unary
static expr_t *parse_cast(parser_t *parser) {
    span_t first = next_span(parser);
    token_kind_t op = peek(parser);
    const type_expr_t *type = token_is_machine_type(op) ? parse_machine_type(parser) : NULL;
    parser->at += !type;
    expr_t *operand = peek(parser) == TOKEN_OPEN ? parse_primary(parser) : parse_unary(parser);
    expr_t *cast = wrap(parser, type ? EXPR_CAST : EXPR_UNARY, op, first, operand);
    cast->type = type;
    return parse_postfix(parser, first, cast);
}

// unary: ('pre' | 'not' | '-' | '!') unary | cast | 'last'? postfix
static expr_t *parse_unary(parser_t *parser) {
    span_t first = next_span(parser);
    token_kind_t op = peek_keyword(parser);
    expr_t *expr;
    descend(parser);
    if (op == TOKEN_MINUS &&
        (peek_second(parser) == TOKEN_INTEGER || peek_second(parser) == TOKEN_DECIMAL)) {
        parser->at++;
        expr = parse_number(parser);
        expr->value = value_negate(expr->value);
        expr->span.start = first.start;
        expr = parse_postfix(parser, first, expr);
    } else if (op == TOKEN_LAST) {
        parser->at++;
        expr = parse_postfix(parser, first,
                             wrap(parser, EXPR_UNARY, op, first, parse_primary(parser)));
    } else if (op == TOKEN_PRE || op == TOKEN_NOT || op == TOKEN_MINUS || op == TOKEN_BANG) {
        parser->at++;
        expr = wrap(parser, EXPR_UNARY, op, first, parse_unary(parser));
    } else if (op == TOKEN_INT || op == TOKEN_REAL || op == TOKEN_FLOOR ||
               token_is_machine_type(op)) {
        expr = parse_cast(parser);
    } else {
        expr = parse_postfix(parser, first, parse_primary(parser));
    }
    parser->depth--;
    return expr;
}

// Do two operators of one level belong in one chain?
static bool chains_with(token_kind_t first, token_kind_t next) {
    if (levels[first] == LEVEL_SUM || levels[first] == LEVEL_PRODUCT)
        return levels[first] == levels[next];
    return first == next && levels[first] != LEVEL_COMPARE;
}

static bool is_lazy(const parser_t *parser) {
    return peek(parser) == TOKEN_LAZY_IMPLIES ||
           (peek(parser) == TOKEN_AND && peek_second(parser) == TOKEN_THEN) ||
           (peek(parser) == TOKEN_OR && peek_second(parser) == TOKEN_ELSE);
}

static expr_t *parse_binary(parser_t *parser, level_t weakest);

// `a and then b`, `a or else b` and `a ==> b` run b only where a leaves the result open.
static expr_t *parse_lazy(parser_t *parser, span_t first, expr_t *left) {
    token_kind_t op = peek(parser);
    span_t span = next_span(parser);
    size_t base = parser->operands.count;
    parser->at += op == TOKEN_LAZY_IMPLIES ? 1 : 2;
    expr_t *right = parse_binary(parser, levels[op] + (op != TOKEN_LAZY_IMPLIES));
    expr_t *settled = make_literal(parser, TOKEN_BOOL, op != TOKEN_AND, span);
    push_operand(parser, left);
    push_operand(parser, op == TOKEN_OR ? settled : right);
    push_operand(parser, op == TOKEN_OR ? right : settled);
    expr_t *choice = finish_expr(parser, EXPR_IF, first, base);
    choice->op = TOKEN_WHEN;
    return choice;
}

static void warn_of_negated_dividend(parser_t *parser, span_t first, token_kind_t op) {
    if ((op == TOKEN_DIV || op == TOKEN_MOD) && parser->text[first.start] == '-')
        report_warning(&parser->program->report, first,
                       "'- a %s b' is read as '(- a) %s b', where Kind 2 reads '- (a %s b)'; "
                       "add parentheses",
                       token_spelling(op), token_spelling(op), token_spelling(op));
}

static expr_t *parse_chain(parser_t *parser, span_t first, expr_t *left) {
    token_kind_t op = peek(parser);
    level_t level = levels[op];
    size_t base = parser->operands.count;
    push_operand(parser, left);
    do {
        token_kind_t joint = peek(parser);
        warn_of_negated_dividend(parser, first, joint);
        parser->at++;
        span_t next = next_span(parser);
        // The weakest two levels group to the right.
        expr_t *right = parse_binary(parser, op == TOKEN_FBY ? level : level + 1);
        if (level <= LEVEL_IMPLIES && levels[peek(parser)] == level && peek(parser) != op)
            right = is_lazy(parser) ? parse_lazy(parser, next, right)
                                    : parse_chain(parser, next, right);
        if (op == TOKEN_FBY)
            right = wrap(parser, EXPR_UNARY, TOKEN_PRE, next, right);
        right->joint = (uint8_t)joint;
        push_operand(parser, right);
    } while (chains_with(op, peek(parser)) && !is_lazy(parser));
    expr_t *chain = finish_expr(parser, EXPR_CHAIN, first, base);
    chain->op = (uint8_t)(op == TOKEN_FBY ? TOKEN_ARROW : op);
    if (parser->node && level == LEVEL_ARROW)
        parser->node->has_memory = true;
    return chain;
}

// binary: unary (operator unary)*
static expr_t *parse_binary(parser_t *parser, level_t weakest) {
    span_t first = next_span(parser);
    expr_t *expr = parse_unary(parser);
    parser->depth++;
    while (levels[peek_keyword(parser)] >= weakest)
        expr = is_lazy(parser) ? parse_lazy(parser, first, expr) : parse_chain(parser, first, expr);
    parser->depth--;
    if (peek_keyword(parser) == TOKEN_IN)
        fail_unsupported(parser, "maps and sets");
    return expr;
}

// clock: case '(' name ')' | unary, where `Idle(mode)` means `mode = Idle`
static expr_t *parse_clock(parser_t *parser) {
    if (!token_is_name(peek(parser)) || peek_second(parser) != TOKEN_OPEN)
        return parse_unary(parser);
    span_t first = next_span(parser);
    size_t base = parser->operands.count;
    expr_t *label = parse_name(parser);
    push_operand(parser, parse_primary(parser));
    push_operand(parser, label);
    expr_t *equality = finish_expr(parser, EXPR_CHAIN, first, base);
    equality->op = TOKEN_EQUAL;
    return equality;
}

// expression: binary ('when' clock)?
expr_t *parse_expression(parser_t *parser) {
    span_t first = next_span(parser);
    expr_t *expr = parse_binary(parser, LEVEL_ARROW);
    if (peek_keyword(parser) != TOKEN_WHEN)
        return expr;
    parser->at++;
    size_t base = parser->operands.count;
    push_operand(parser, expr);
    push_operand(parser, parse_clock(parser));
    return finish_expr(parser, EXPR_SAMPLE, first, base);
}
