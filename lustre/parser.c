// The parser's tokens, errors and names.
#include "lustre/parser.h"

#include <stdio.h>

enum { LONGEST_QUOTE = 40 };

static span_t token_span(const parser_t *parser, token_t token) {
    return (span_t){parser->file, token.start, token.end};
}

// Does the token stand where a name is declared or defined?
static bool is_declared(const token_t *token) {
    token_kind_t before = token[-1].kind, after = token[1].kind;
    if (before == TOKEN_NODE || before == TOKEN_FUNCTION)
        return after == TOKEN_OPEN;
    return before != TOKEN_COLON && (after == TOKEN_COLON || after == TOKEN_EQUAL ||
                                     ((after == TOKEN_COMMA || after == TOKEN_CLOSE_BRACE) &&
                                      !token_is_machine_type(token->kind)));
}

static bool is_bang_name(const token_t *token) {
    return token->kind == TOKEN_BANG && token_is_word(token[1].kind) &&
           token->end == token[1].start;
}

// JKind's names may start with `!`, which is Kind 2's bitwise negation.
static void join_bang_names(parser_t *parser) {
    size_t kept = 0;
    for (size_t i = 0; i < parser->tokens.count; i++) {
        token_t token = parser->tokens.items[i];
        if (is_bang_name(&parser->tokens.items[i]))
            token = (token_t){TOKEN_NAME, token.start, parser->tokens.items[++i].end};
        parser->tokens.items[kept++] = token;
    }
    parser->tokens.count = kept;
}

static void find_claimed_words(parser_t *parser) {
    bool bang_names = false;
    for (size_t i = 1; i + 2 < parser->tokens.count; i++) {
        const token_t *token = &parser->tokens.items[i];
        if (token->kind > TOKEN_NAME && is_declared(token))
            parser->claimed[token->kind] = true;
        bang_names |= is_bang_name(token) && token[2].kind == TOKEN_COLON;
    }
    if (bang_names)
        join_bang_names(parser);
}

bool parser_start(parser_t *parser, name_t text) {
    report_t *report = &parser->program->report;
    parser->text = text.text;
    lexer_t lexer = lexer_start(text.text, text.length);
    uint32_t end = lexer.at;
    for (token_t token; (token = lexer_next(&lexer)).kind != TOKEN_EOF;) {
        span_t span = token_span(parser, token);
        if (token.kind == TOKEN_UNCLOSED) {
            report_error(report, span, "this %s is never closed",
                         text.text[token.start] == '"' ? "string" : "comment");
            return false;
        }
        if (token.kind == TOKEN_UNKNOWN_ANNOTATION) {
            report_warning(report, span, "unknown annotation, read as a comment");
        } else if (token.kind != TOKEN_COMMENT) {
            vec_push(&parser->tokens, token);
            end = token.end;
            if (++parser->program->tokens > LIMIT_TOKENS) {
                report_error(report, span, "the model is past the limit of %d tokens",
                             LIMIT_TOKENS);
                return false;
            }
        }
    }
    for (int i = 0; i < 2; i++)
        vec_push(&parser->tokens, (token_t){TOKEN_EOF, end, end});
    find_claimed_words(parser);
    return true;
}

void parser_finish(parser_t *parser) {
    vec_free(&parser->tokens);
    vec_free(&parser->operands);
    vec_free(&parser->labels);
    vec_free(&parser->candidates);
}

span_t next_span(const parser_t *parser) {
    return token_span(parser, parser->tokens.items[parser->at]);
}

span_t span_since(const parser_t *parser, span_t first) {
    first.end = parser->tokens.items[parser->at - 1].end;
    return first;
}

static label_t label_at(const parser_t *parser, span_t span) {
    return (label_t){{parser->text + span.start, span.end - span.start}, span};
}

label_t take_token(parser_t *parser) {
    span_t span = next_span(parser);
    parser->at += peek(parser) != TOKEN_EOF;
    return label_at(parser, span);
}

_Noreturn void parse_fail(parser_t *parser, span_t span, const char *format, ...) {
    va_list values;
    va_start(values, format);
    report_add(&parser->program->report, SEVERITY_ERROR, span, format, values);
    va_end(values);
    longjmp(*parser->recovery, 1);
}

// What a well-known slip at the next token calls for, or null.
static const char *advice(const parser_t *parser) {
    static const struct {
        const char *text, *advice;
    } slips[] = {
        {"!=", "write '<>' for 'not equal'"},
        {"%", "write 'mod' for a remainder"},
        {"--%", "this annotation belongs between 'let' and 'tel', where a statement may start"},
        {"(*@contract", "a contract belongs right after its node's header"},
    };
    const char *text = parser->text + next_span(parser).start;
    if (parser->at && text[0] == '=' && text[-1] == '=')
        return "write '=' for 'equal'";
    for (size_t i = 0; i < COUNT(slips); i++)
        if (strncmp(text, slips[i].text, strlen(slips[i].text)) == 0)
            return slips[i].advice;
    return NULL;
}

_Noreturn void fail_expecting(parser_t *parser, const char *what) {
    label_t found = label_at(parser, next_span(parser));
    if (peek(parser) == TOKEN_EOF)
        parse_fail(parser, found.span, "expected %s, but the text ends here", what);
    if (advice(parser))
        parse_fail(parser, found.span, "%s", advice(parser));
    if (found.name.length > LONGEST_QUOTE)
        found.name.length = LONGEST_QUOTE;
    if (peek(parser) == TOKEN_INVALID)
        parse_fail(parser, found.span, "the character '%.*s' has no meaning in Lustre",
                   NAME(found.name));
    parse_fail(parser, found.span, "expected %s, not '%.*s'", what, NAME(found.name));
}

_Noreturn void fail_unsupported(parser_t *parser, const char *feature) {
    parse_fail(parser, next_span(parser), "unsupported feature: %s", feature);
}

void expect(parser_t *parser, token_kind_t kind) {
    if (accept_token(parser, kind))
        return;
    if (kind == TOKEN_SEMICOLON && peek(parser) != TOKEN_INVALID) {
        // The next token may be lines away from where the semicolon belongs.
        uint32_t end = parser->tokens.items[parser->at - 1].end;
        if (memchr(parser->text + end, '\n', next_span(parser).start - end)) {
            report_error(&parser->program->report, (span_t){parser->file, end, end},
                         "expected ';' at the end of this line");
            return;
        }
    }
    char quoted[LONGEST_QUOTE];
    snprintf(quoted, sizeof quoted, "'%s'", token_spelling(kind));
    fail_expecting(parser, quoted);
}

static void skip_to_the_end(parser_t *parser) {
    parser->at = (uint32_t)parser->tokens.count - 2;
}

bool attempt(parser_t *parser, void (*rule)(parser_t *parser, void *result), void *result) {
    jmp_buf here, *outer = parser->recovery;
    const uint32_t depth = parser->depth;
    parser->recovery = &here;
    if (setjmp(here)) {
        parser->recovery = outer;
        parser->depth = depth;
        parser->operands.count = parser->labels.count = 0;
        if (parser->program->report.errors > LIMIT_ERRORS)
            skip_to_the_end(parser);
        return false;
    }
    rule(parser, result);
    parser->recovery = outer;
    return true;
}

void descend(parser_t *parser) {
    if (++parser->depth <= parser->deepest)
        return;
    span_t span = next_span(parser);
    // Skipping to the end there keeps what is left open from repeating the error.
    skip_to_the_end(parser);
    parser->tokens.items[parser->at] = (token_t){TOKEN_EOF, span.start, span.start};
    parse_fail(parser, span, "nesting is past the limit of %u levels", parser->deepest);
}

label_t parse_word(parser_t *parser) {
    if (token_is_word(peek(parser)) && !token_is_name(peek(parser)) &&
        (peek_second(parser) == TOKEN_COLON || peek_second(parser) == TOKEN_COMMA))
        parse_fail(parser, next_span(parser), "'%s' is a keyword, and cannot be a name",
                   token_spelling(peek(parser)));
    if (!token_is_name(peek(parser)))
        fail_expecting(parser, "a name");
    return take_token(parser);
}

// How many tokens of a `.field` or `[3]` touch the last token.
static uint32_t touching_suffix(const parser_t *parser) {
    const token_t *next = &parser->tokens.items[parser->at];
    uint32_t count = 0;
    if (next->kind == TOKEN_DOT && token_is_word(next[1].kind))
        count = 2;
    else if (next->kind == TOKEN_OPEN_SQUARE && next[1].kind == TOKEN_INTEGER &&
             next[2].kind == TOKEN_CLOSE_SQUARE && parser->text[next[1].start + 1] != 'x')
        count = 3;
    for (const token_t *token = next; token < next + count; token++)
        if (token[-1].end != token->start)
            return 0;
    return count;
}

label_t parse_path(parser_t *parser) {
    span_t first = parse_word(parser).span;
    for (uint32_t count, parts = 0; parts < LIMIT_NAME_PARTS && (count = touching_suffix(parser));
         parts++)
        parser->at += count;
    return label_at(parser, span_since(parser, first));
}

void mention(parser_t *parser, label_t label, space_t space, bool defines) {
    vec_push(&parser->program->mentions,
             (mention_t){label.span, parser->node ? parser->node->index : NONE, (uint8_t)space,
                         defines, parser->in_contract});
}

void add_callee(parser_t *parser, label_t label, bool imports) {
    mention(parser, label, imports ? SPACE_CONTRACT : SPACE_NODE, false);
    if (parser->node)
        vec_push(&parser->node->callees, (callee_t){label, imports});
}

void declare(parser_t *parser, table_t *table, declaration_t declaration) {
    label_t label = declaration.label;
    if (table_find(table, label.name) != NONE)
        report_error(&parser->program->report, label.span, "'%.*s' is declared twice",
                     NAME(label.name));
    else
        name_map_put(&table->names, label.name.text, label.name.length,
                     (uint32_t)table->declarations.count);
    vec_push(&table->declarations, declaration);
    if (declaration.kind != DECLARED_MODE)
        mention(parser, label, declaration.kind == DECLARED_TYPE ? SPACE_TYPE : SPACE_VALUE, false);
}

void push_operand(parser_t *parser, expr_t *operand) {
    vec_push(&parser->operands, operand);
}

expr_t *finish_expr(parser_t *parser, expr_kind_t kind, span_t first, size_t base) {
    size_t count = parser->operands.count - base;
    expr_t *expr = arena_alloc(&parser->program->arena, sizeof *expr + count * sizeof(expr_t *));
    expr->kind = (uint8_t)kind;
    expr->span = span_since(parser, first);
    expr->count = (uint32_t)count;
    for (size_t i = 0; i < count; i++)
        expr->args[i] = parser->operands.items[base + i];
    parser->operands.count = base;
    if (parser->node)
        parser->node->size++;
    return expr;
}

expr_t *make_literal(parser_t *parser, token_kind_t kind, value_t value, span_t span) {
    expr_t *literal = finish_expr(parser, EXPR_LITERAL, span, parser->operands.count);
    literal->op = (uint8_t)kind;
    literal->value = value;
    literal->span = span;
    return literal;
}
