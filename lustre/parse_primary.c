// Expressions that start with a token of their own.
#include "lustre/parser.h"

enum { HEX_DIGIT_BITS = 4 };

// 0x1F, 0x1.8p-3
static bool hexadecimal_value(name_t text, value_t *value) {
    char *digits = xcalloc(text.length, 1);
    size_t count = 0, at = 2;
    long exponent = 0;
    for (bool fraction = false; at < text.length && (text.text[at] | 32) != 'p'; at++) {
        if (text.text[at] != '.')
            digits[count++] = text.text[at];
        exponent -= fraction ? HEX_DIGIT_BITS : 0;
        fraction |= text.text[at] == '.';
    }
    long written = at < text.length ? strtol(text.text + at + 1, NULL, 10) : 0;
    bool fits = written >= -VALUE_EXPONENT_LIMIT && written <= VALUE_EXPONENT_LIMIT;
    if (fits) {
        mpq_t number;
        mpq_init(number);
        mpz_set_str(mpq_numref(number), digits, 16);
        exponent += written;
        (exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(number, number, (mp_bitcnt_t)labs(exponent));
        *value = value_from_mpq(number);
        mpq_clear(number);
    }
    free(digits);
    return fits;
}

expr_t *parse_number(parser_t *parser) {
    token_kind_t kind = peek(parser) == TOKEN_INTEGER ? TOKEN_INT : TOKEN_REAL;
    label_t number = take_token(parser);
    bool hex = number.name.length > 2 && number.name.text[1] == 'x';
    value_t value = 0;
    if (number.name.length > VALUE_EXPONENT_LIMIT ||
        !(hex ? hexadecimal_value(number.name, &value)
              : value_parse(number.name.text, number.name.length, &value)))
        parse_fail(parser, number.span,
                   "this number is past the limit of %d for digits and exponents",
                   VALUE_EXPONENT_LIMIT);
    return make_literal(parser, kind, value, number.span);
}

void parse_list(parser_t *parser, token_kind_t closer) {
    if (accept_token(parser, closer))
        return;
    do
        push_operand(parser, parse_expression(parser));
    while (accept_token(parser, TOKEN_COMMA));
    expect(parser, closer);
}

static expr_t *finish_named(parser_t *parser, expr_kind_t kind, label_t label, size_t base) {
    expr_t *expr = finish_expr(parser, kind, label.span, base);
    expr->name = label.name;
    return expr;
}

static expr_t *parse_members(parser_t *parser, expr_kind_t kind, span_t first,
                             token_kind_t closer) {
    size_t base = parser->operands.count;
    if (peek(parser) == closer && kind != EXPR_GROUP)
        fail_expecting(parser, "an expression");
    parse_list(parser, closer);
    return finish_expr(parser, kind, first, base);
}

// call: name '(' list ')', where the name has been read
static expr_t *parse_call(parser_t *parser, label_t callee) {
    size_t base = parser->operands.count;
    add_callee(parser, callee, false);
    expect(parser, TOKEN_OPEN);
    parse_list(parser, TOKEN_CLOSE);
    return finish_named(parser, EXPR_CALL, callee, base);
}

// record: name '{' name '=' expression (';' name '=' expression)* '}'
static expr_t *parse_record(parser_t *parser, label_t type) {
    size_t base = parser->operands.count;
    mention(parser, type, SPACE_TYPE, false);
    expect(parser, TOKEN_OPEN_BRACE);
    do {
        push_operand(parser,
                     finish_named(parser, EXPR_NAME, parse_word(parser), parser->operands.count));
        expect(parser, TOKEN_EQUAL);
        push_operand(parser, parse_expression(parser));
    } while ((accept_token(parser, TOKEN_SEMICOLON) || accept_token(parser, TOKEN_COMMA)) &&
             peek(parser) != TOKEN_CLOSE_BRACE);
    expect(parser, TOKEN_CLOSE_BRACE);
    return finish_named(parser, EXPR_RECORD, type, base);
}

static expr_t *finish_name(parser_t *parser, label_t label) {
    mention(parser, label, SPACE_VALUE, false);
    return finish_named(parser, EXPR_NAME, label, parser->operands.count);
}

expr_t *parse_name(parser_t *parser) {
    return finish_name(parser, parse_path(parser));
}

static expr_t *parse_named(parser_t *parser) {
    label_t label = parse_path(parser);
    const token_t *next = &parser->tokens.items[parser->at];
    if (next->kind == TOKEN_AT_SIGN || (next->kind == TOKEN_LESS && next[1].kind == TOKEN_LESS))
        fail_unsupported(parser, "polymorphism");
    if (next->kind == TOKEN_OPEN)
        return parse_call(parser, label);
    if (next->kind == TOKEN_OPEN_BRACE && token_is_name(next[1].kind) &&
        next[2].kind == TOKEN_EQUAL)
        return parse_record(parser, label);
    return finish_name(parser, label);
}

// mode: ('::' name)+
static expr_t *parse_mode_reference(parser_t *parser) {
    size_t base = parser->operands.count;
    span_t first = next_span(parser);
    while (accept_token(parser, TOKEN_SCOPE))
        push_operand(parser,
                     finish_named(parser, EXPR_NAME, parse_word(parser), parser->operands.count));
    return finish_expr(parser, EXPR_MODE, first, base);
}

// if: 'if' expression 'then' expression 'else' expression, and the same with 'when'
static expr_t *parse_if(parser_t *parser) {
    size_t base = parser->operands.count;
    span_t first = next_span(parser);
    token_kind_t op = peek(parser);
    while (accept_token(parser, op)) {
        push_operand(parser, parse_expression(parser));
        expect(parser, TOKEN_THEN);
        push_operand(parser, parse_expression(parser));
        expect(parser, TOKEN_ELSE);
    }
    push_operand(parser, parse_expression(parser));
    expr_t *expr = finish_expr(parser, EXPR_IF, first, base);
    expr->op = (uint8_t)op;
    return expr;
}

static expr_t *finish_clocked(parser_t *parser, span_t first, expr_t *const parts[4]) {
    size_t base = parser->operands.count;
    for (int i = 0; i < 4; i++)
        push_operand(parser, parts[i]);
    if (parser->node)
        parser->node->has_memory = true;
    return finish_expr(parser, EXPR_CLOCKED, first, base);
}

// condact: 'condact' '(' expression (',' 'restart'? expression)? ',' call (',' expression)* ')'
static expr_t *parse_condact(parser_t *parser) {
    span_t first = take_token(parser).span;
    expect(parser, TOKEN_OPEN);
    expr_t *clock = parse_expression(parser), *restart = NULL, *defaults = NULL;
    expect(parser, TOKEN_COMMA);
    if (peek_keyword(parser) == TOKEN_RESTART) {
        parser->at++;
        restart = parse_expression(parser);
        expect(parser, TOKEN_COMMA);
    }
    expr_t *call = parse_expression(parser);
    if (call->kind != EXPR_CALL)
        parse_fail(parser, call->span, "the second argument of 'condact' must be a node call");
    if (accept_token(parser, TOKEN_COMMA))
        defaults = parse_members(parser, EXPR_GROUP, next_span(parser), TOKEN_CLOSE);
    else
        expect(parser, TOKEN_CLOSE);
    return finish_clocked(parser, first, (expr_t *[]){call, clock, restart, defaults});
}

// activation: '(' 'restart' name 'every' expression ')' '(' list ')'
//   | '(' 'activate' (name | '(' 'restart' name 'every' expression ')') 'every' expression
//     ('initial' 'default' list)? ('restart' 'every' expression)? ')' '(' list ')'
static expr_t *parse_activation(parser_t *parser, span_t first) {
    expr_t *clock = NULL, *restart = NULL, *defaults = NULL;
    bool activates = accept_token(parser, TOKEN_ACTIVATE);
    bool inner = activates && accept_token(parser, TOKEN_OPEN);
    if (inner || !activates)
        expect(parser, TOKEN_RESTART);
    label_t callee = parse_path(parser);
    if (inner || !activates) {
        expect(parser, TOKEN_EVERY);
        restart = parse_expression(parser);
        expect(parser, TOKEN_CLOSE);
    }
    if (activates) {
        expect(parser, TOKEN_EVERY);
        clock = parse_expression(parser);
        if (accept_token(parser, TOKEN_INITIAL)) {
            expect(parser, TOKEN_DEFAULT);
            size_t base = parser->operands.count;
            span_t start = next_span(parser);
            do
                push_operand(parser, parse_expression(parser));
            while (accept_token(parser, TOKEN_COMMA));
            defaults = finish_expr(parser, EXPR_GROUP, start, base);
        }
        if (!restart && accept_token(parser, TOKEN_RESTART)) {
            expect(parser, TOKEN_EVERY);
            restart = parse_expression(parser);
        }
        expect(parser, TOKEN_CLOSE);
    }
    expr_t *call = parse_call(parser, callee);
    return finish_clocked(parser, first, (expr_t *[]){call, clock, restart, defaults});
}

// restart: 'restart' call 'every' expression
static expr_t *parse_restart(parser_t *parser) {
    span_t first = take_token(parser).span;
    expr_t *call = parse_call(parser, parse_path(parser));
    expect(parser, TOKEN_EVERY);
    return finish_clocked(parser, first, (expr_t *[]){call, NULL, parse_expression(parser), NULL});
}

// brackets: '(' list ')' | '(' expression ':' type ')' | activation
static expr_t *parse_brackets(parser_t *parser) {
    span_t first = take_token(parser).span;
    if (peek_keyword(parser) == TOKEN_ACTIVATE ||
        (peek_keyword(parser) == TOKEN_RESTART && token_is_name(peek_second(parser)) &&
         parser->tokens.items[parser->at + 2].kind == TOKEN_EVERY))
        return parse_activation(parser, first);
    size_t base = parser->operands.count;
    if (peek(parser) != TOKEN_CLOSE) {
        expr_t *inner = parse_expression(parser);
        if (accept_token(parser, TOKEN_CLOSE))
            return inner;
        push_operand(parser, inner);
        if (accept_token(parser, TOKEN_COLON)) {
            const type_expr_t *type = parse_type(parser, (name_t){0});
            expect(parser, TOKEN_CLOSE);
            expr_t *ascription = finish_expr(parser, EXPR_ASCRIBE, first, base);
            ascription->type = type;
            return ascription;
        }
        if (!accept_token(parser, TOKEN_COMMA))
            fail_expecting(parser, "')'");
    }
    parse_list(parser, TOKEN_CLOSE);
    return finish_expr(parser, EXPR_GROUP, first, base);
}

// merge: 'merge' name ('(' case '->' expression ')')+
//   | 'merge' '(' expression ';' expression ';' expression ')'
static expr_t *parse_merge(parser_t *parser) {
    size_t base = parser->operands.count;
    span_t first = take_token(parser).span;
    if (accept_token(parser, TOKEN_OPEN)) {
        push_operand(parser, parse_expression(parser));
        for (int truth = 1; truth >= 0; truth--) {
            expect(parser, TOKEN_SEMICOLON);
            push_operand(parser, make_literal(parser, TOKEN_BOOL, truth, first));
            push_operand(parser, parse_expression(parser));
        }
        expect(parser, TOKEN_CLOSE);
        return finish_expr(parser, EXPR_MERGE, first, base);
    }
    push_operand(parser, parse_name(parser));
    do {
        expect(parser, TOKEN_OPEN);
        push_operand(parser, parse_primary(parser));
        expect(parser, TOKEN_ARROW);
        push_operand(parser, parse_expression(parser));
        expect(parser, TOKEN_CLOSE);
    } while (peek(parser) == TOKEN_OPEN);
    return finish_expr(parser, EXPR_MERGE, first, base);
}

static const binder_t *parse_nameless_binder(parser_t *parser) {
    binder_t *binder = PARSER_NEW(parser, binder_t);
    expect(parser, TOKEN_LESS);
    binder->label = (label_t){{"", 0}, next_span(parser)};
    binder->type = parse_type(parser, (name_t){0});
    expect(parser, TOKEN_GREATER);
    return binder;
}

// quantifier: ('forall' | 'exists') '(' binders ')' expression
//   | 'any' '{' name ':' type '|' expression '}' | 'any' '@' '<' type '>'
static expr_t *parse_quantifier(parser_t *parser) {
    size_t base = parser->operands.count;
    token_kind_t op = peek(parser);
    span_t first = take_token(parser).span;
    const binder_t *binders;
    if (op == TOKEN_ANY && accept_token(parser, TOKEN_AT_SIGN)) {
        binders = parse_nameless_binder(parser);
        push_operand(parser, make_literal(parser, TOKEN_BOOL, true, first));
    } else {
        expect(parser, op == TOKEN_ANY ? TOKEN_OPEN_BRACE : TOKEN_OPEN);
        binders = parse_binders(parser, op == TOKEN_ANY ? TOKEN_BAR : TOKEN_CLOSE);
        push_operand(parser, parse_expression(parser));
        if (op == TOKEN_ANY)
            expect(parser, TOKEN_CLOSE_BRACE);
    }
    if (op == TOKEN_ANY && parser->node)
        parser->node->has_memory = true;
    expr_t *expr = finish_expr(parser, EXPR_QUANTIFIER, first, base);
    expr->op = (uint8_t)op;
    expr->binders = binders;
    return expr;
}

static const char *unsupported_word(token_kind_t kind) {
    switch (kind) {
    case TOKEN_MAP:
        return "maps";
    case TOKEN_SET:
        return "sets";
    case TOKEN_MATCH:
        return "datatypes";
    case TOKEN_CHOOSE:
        return "the 'choose' operator";
    case TOKEN_CURRENT:
        return "the 'current' operator";
    default:
        return NULL;
    }
}

// tuple: '{' list '}' | "'(" list ')'
static expr_t *parse_tuple(parser_t *parser) {
    bool braces = peek(parser) == TOKEN_OPEN_BRACE;
    if (braces && peek_second(parser) == TOKEN_CLOSE_BRACE)
        fail_unsupported(parser, "sets");
    span_t first = take_token(parser).span;
    if (!braces)
        expect(parser, TOKEN_OPEN);
    return parse_members(parser, EXPR_TUPLE, first, braces ? TOKEN_CLOSE_BRACE : TOKEN_CLOSE);
}

expr_t *parse_primary(parser_t *parser) {
    token_kind_t kind = peek_keyword(parser);
    switch (kind) {
    case TOKEN_INTEGER:
    case TOKEN_DECIMAL:
        return parse_number(parser);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return make_literal(parser, TOKEN_BOOL, kind == TOKEN_TRUE, take_token(parser).span);
    case TOKEN_OPEN:
        return parse_brackets(parser);
    case TOKEN_OPEN_SQUARE:
        return parse_members(parser, EXPR_ARRAY, take_token(parser).span, TOKEN_CLOSE_SQUARE);
    case TOKEN_OPEN_BRACE:
    case TOKEN_QUOTE:
        return parse_tuple(parser);
    case TOKEN_IF:
    case TOKEN_WHEN:
        return parse_if(parser);
    case TOKEN_CONDACT:
        return parse_condact(parser);
    case TOKEN_RESTART:
        return parse_restart(parser);
    case TOKEN_MERGE:
        return parse_merge(parser);
    case TOKEN_FORALL:
    case TOKEN_EXISTS:
    case TOKEN_ANY:
        return parse_quantifier(parser);
    case TOKEN_SCOPE:
        return parse_mode_reference(parser);
    default:
        if (unsupported_word(kind))
            fail_unsupported(parser, unsupported_word(kind));
        if (!token_is_name(kind))
            fail_expecting(parser, "an expression");
        return parse_named(parser);
    }
}
