// The statements of a node's body and of a contract.
#include "lustre/parser.h"

typedef void (*rule_t)(parser_t *parser, void *statement);

// Is the next word the start of an equation, whatever else it could mean?
static bool starts_equation(const parser_t *parser) {
    token_kind_t next = peek_second(parser);
    return token_is_name(peek(parser)) &&
           (next == TOKEN_EQUAL || next == TOKEN_COMMA || next == TOKEN_DOT ||
            (next == TOKEN_OPEN_SQUARE && peek(parser) != TOKEN_CHECK));
}

static bool ends_statements(const parser_t *parser) {
    switch (peek(parser)) {
    case TOKEN_EOF:
    case TOKEN_TEL:
    case TOKEN_NODE:
    case TOKEN_FUNCTION:
    case TOKEN_ELSE:
    case TOKEN_BAR:
    case TOKEN_LET:
        return true;
    case TOKEN_CLOSE:
    case TOKEN_CLOSE_ANNOTATION:
    case TOKEN_NOC:
        return parser->in_contract;
    case TOKEN_ELSIF:
    case TOKEN_FI:
    case TOKEN_END:
    case TOKEN_OTHERWISE:
        return !starts_equation(parser);
    default:
        return false;
    }
}

static void skip_statement(parser_t *parser) {
    for (int braces = 0;; parser->at++) {
        token_kind_t kind = peek(parser);
        braces += (kind == TOKEN_OPEN_BRACE) - (kind == TOKEN_CLOSE_BRACE);
        if (kind == TOKEN_EOF || kind == TOKEN_TEL || kind == TOKEN_NODE ||
            (kind == TOKEN_CLOSE_ANNOTATION && parser->in_contract) ||
            (braces <= 0 && accept_token(parser, TOKEN_SEMICOLON)))
            return;
    }
}

// A rule leaves its statement's keyword empty if it only took note of something.
static const statement_t *parse_statements(parser_t *parser, rule_t rule) {
    statement_t *first = NULL, **last = &first;
    descend(parser);
    while (!ends_statements(parser)) {
        statement_t *statement = PARSER_NEW(parser, statement_t);
        statement->span = statement->keyword = next_span(parser);
        if (!attempt(parser, rule, statement)) {
            skip_statement(parser);
        } else if (statement->keyword.end) {
            statement->span = span_since(parser, statement->span);
            *last = statement;
            last = &statement->next;
        }
    }
    parser->depth--;
    return first;
}

// target: name ('[' name ']')*
static target_t *parse_target(parser_t *parser, bool defines) {
    target_t *target = PARSER_NEW(parser, target_t);
    target->label = parse_path(parser);
    mention(parser, target->label, SPACE_VALUE, defines);
    binder_t *first = NULL, **last = &first;
    while (accept_token(parser, TOKEN_OPEN_SQUARE)) {
        do {
            *last = PARSER_NEW(parser, binder_t);
            (*last)->label = parse_word(parser);
            last = &(*last)->next;
        } while (accept_token(parser, TOKEN_COMMA));
        expect(parser, TOKEN_CLOSE_SQUARE);
    }
    target->indices = first;
    return target;
}

// targets: target (',' target)* | '(' targets? ')'
static const target_t *parse_targets(parser_t *parser, bool defines) {
    target_t *first = NULL, **last = &first;
    bool bracketed = accept_token(parser, TOKEN_OPEN);
    if (bracketed && accept_token(parser, TOKEN_CLOSE))
        return NULL;
    do {
        *last = parse_target(parser, defines);
        last = &(*last)->next;
    } while (accept_token(parser, TOKEN_COMMA));
    if (bracketed)
        expect(parser, TOKEN_CLOSE);
    return first;
}

// equation: targets '=' expression ';'
static void parse_equation(parser_t *parser, statement_t *statement) {
    if (!token_is_name(peek(parser)) && peek(parser) != TOKEN_OPEN)
        fail_expecting(parser, "an equation");
    statement->kind = STATEMENT_EQUATION;
    statement->targets = parse_targets(parser, true);
    expect(parser, TOKEN_EQUAL);
    statement->expr = parse_expression(parser);
    expect(parser, TOKEN_SEMICOLON);
}

static name_t parse_title(parser_t *parser) {
    if (peek(parser) != TOKEN_STRING)
        return (name_t){0};
    name_t quoted = take_token(parser).name;
    return (name_t){quoted.text + 1, quoted.length - 2};
}

// property: ('check' | '--%PROPERTY') 'invariant'? string? expression ('provided' expression)? ';'
//   | ('check' | '--%PROPERTY') 'reachable' string? expression (('from' | 'within' | 'at') n)* ';'
static void parse_property(parser_t *parser, statement_t *statement) {
    parser->at++;
    accept_token(parser, TOKEN_COLON);
    token_kind_t word = peek_keyword(parser);
    parser->at += word == TOKEN_REACHABLE || word == TOKEN_INVARIANT;
    statement->kind = word == TOKEN_REACHABLE ? STATEMENT_REACH : STATEMENT_PROPERTY;
    statement->name = parse_title(parser);
    span_t text = next_span(parser);
    statement->expr = parse_expression(parser);
    statement->text =
        (name_t){parser->text + text.start, span_since(parser, text).end - text.start};
    if (word != TOKEN_REACHABLE && accept_token(parser, TOKEN_PROVIDED))
        statement->provided = parse_expression(parser);
    while (word == TOKEN_REACHABLE && peek(parser) != TOKEN_SEMICOLON) {
        if (accept_token(parser, TOKEN_FROM))
            statement->from = parse_expression(parser);
        else if (accept_token(parser, TOKEN_WITHIN))
            statement->within = parse_expression(parser);
        else if (accept_token(parser, TOKEN_AT))
            statement->from = statement->within = parse_expression(parser);
        else
            break;
    }
    expect(parser, TOKEN_SEMICOLON);
    parser->node->has_checks = true;
}

// note: '--%MAIN' (':' bool)? ';'? | ('--%IVC' | '--%REALIZABLE') (name (',' name)*)? ';'
static void parse_note(parser_t *parser, statement_t *statement) {
    token_kind_t kind = peek(parser);
    statement->keyword = (span_t){0};
    parser->at++;
    if (kind == TOKEN_MAIN) {
        bool valued = accept_token(parser, TOKEN_COLON);
        if (!valued || !accept_token(parser, TOKEN_FALSE))
            parser->node->marked_main = true;
        accept_token(parser, TOKEN_TRUE);
        accept_token(parser, TOKEN_SEMICOLON);
    } else if (kind != TOKEN_CLOSE_ANNOTATION) {
        parser->node->has_ivc |= kind == TOKEN_IVC;
        for (bool more = peek(parser) != TOKEN_SEMICOLON; more;
             more = accept_token(parser, TOKEN_COMMA)) {
            label_t label = parse_path(parser);
            mention(parser, label, SPACE_VALUE, false);
            if (kind == TOKEN_IVC)
                vec_push(&parser->candidates, label);
        }
        expect(parser, TOKEN_SEMICOLON);
    }
}

static branch_t *parse_branch(parser_t *parser, span_t first, token_kind_t after_condition) {
    branch_t *branch = PARSER_NEW(parser, branch_t);
    if (after_condition != TOKEN_EOF) {
        branch->condition = parse_expression(parser);
        expect(parser, after_condition);
    }
    branch->body = parse_body(parser);
    branch->span = span_since(parser, first);
    return branch;
}

// block: 'if' expression 'then' body ('elsif' expression 'then' body)* ('else' body)? 'fi'
//   | 'when' expression 'then' body ('else' body)? 'end'
//   | 'cond' ('|' expression ':' body)+ ('otherwise' ':' body)? 'end'
static void parse_block(parser_t *parser, statement_t *statement) {
    token_kind_t kind = peek(parser);
    bool cases = kind == TOKEN_COND;
    branch_t *first = NULL, **last = &first;
    span_t start = take_token(parser).span;
    if (cases)
        expect(parser, TOKEN_BAR);
    do {
        *last = parse_branch(parser, start, cases ? TOKEN_COLON : TOKEN_THEN);
        last = &(*last)->next;
        start = next_span(parser);
    } while (accept_token(parser, cases ? TOKEN_BAR : TOKEN_ELSIF));
    if (accept_token(parser, cases ? TOKEN_OTHERWISE : TOKEN_ELSE)) {
        if (cases)
            expect(parser, TOKEN_COLON);
        *last = parse_branch(parser, start, TOKEN_EOF);
    }
    expect(parser, kind == TOKEN_IF ? TOKEN_FI : TOKEN_END);
    accept_token(parser, TOKEN_SEMICOLON);
    statement->kind = kind == TOKEN_IF ? STATEMENT_IF : STATEMENT_WHEN;
    statement->branches = first;
}

// frame: 'frame' '(' targets ')' equation* 'let' body 'tel'
static void parse_frame(parser_t *parser, statement_t *statement) {
    parser->at++;
    parser->node->has_memory = true;
    statement->kind = STATEMENT_FRAME;
    statement->targets = parse_targets(parser, false);
    statement->starts = parse_body(parser);
    expect(parser, TOKEN_LET);
    statement->body = parse_body(parser);
    expect(parser, TOKEN_TEL);
    accept_token(parser, TOKEN_SEMICOLON);
}

// claim: keyword string? expression ';'
static void parse_claim(parser_t *parser, statement_t *statement, statement_kind_t kind) {
    parser->at++;
    statement->kind = kind;
    statement->name = parse_title(parser);
    statement->expr = parse_expression(parser);
    expect(parser, TOKEN_SEMICOLON);
}

static void parse_body_statement(parser_t *parser, void *statement) {
    switch (starts_equation(parser) ? TOKEN_NAME : peek(parser)) {
    case TOKEN_ASSERT:
        parse_claim(parser, statement, STATEMENT_ASSERT);
        break;
    case TOKEN_PROPERTY:
    case TOKEN_CHECK:
        parse_property(parser, statement);
        break;
    case TOKEN_MAIN:
    case TOKEN_IVC:
    case TOKEN_REALIZABLE:
    case TOKEN_CLOSE_ANNOTATION:
        parse_note(parser, statement);
        break;
    case TOKEN_IF:
    case TOKEN_WHEN:
    case TOKEN_COND:
        parse_block(parser, statement);
        break;
    case TOKEN_FRAME:
        parse_frame(parser, statement);
        break;
    case TOKEN_ASSUME:
    case TOKEN_GUARANTEE:
        parse_fail(parser, next_span(parser), "this belongs in a contract; a body has '%s'",
                   peek(parser) == TOKEN_ASSUME ? "assert" : "check");
    case TOKEN_AUTOMATON:
        fail_unsupported(parser, "automata");
    default:
        parse_equation(parser, statement);
    }
}

const statement_t *parse_body(parser_t *parser) {
    return parse_statements(parser, parse_body_statement);
}

// ghosts: 'var' binders '=' expression ';'
static void parse_ghosts(parser_t *parser, statement_t *statement) {
    target_t *first = NULL, **last = &first;
    parser->at++;
    for (const binder_t *ghost = parse_binders(parser, TOKEN_EQUAL); ghost; ghost = ghost->next) {
        declare(parser, &parser->node->ghosts,
                (declaration_t){ghost->label, DECLARED_LOCAL, .type = ghost->type});
        *last = PARSER_NEW(parser, target_t);
        (*last)->label = ghost->label;
        last = &(*last)->next;
    }
    statement->kind = STATEMENT_EQUATION;
    statement->targets = first;
    statement->expr = parse_expression(parser);
    expect(parser, TOKEN_SEMICOLON);
}

static void parse_mode_statement(parser_t *parser, void *statement) {
    if (peek(parser) != TOKEN_REQUIRE && peek(parser) != TOKEN_ENSURE)
        fail_expecting(parser, "'require' or 'ensure'");
    parse_claim(parser, statement,
                peek(parser) == TOKEN_REQUIRE ? STATEMENT_REQUIRE : STATEMENT_ENSURE);
}

// mode: 'mode' name '(' ('require' claim | 'ensure' claim)* ')' ';'
static void parse_mode(parser_t *parser, statement_t *statement) {
    parser->at++;
    label_t label = parse_word(parser);
    declare(parser, &parser->node->modes, (declaration_t){label, .kind = DECLARED_MODE});
    statement->kind = STATEMENT_MODE;
    statement->name = label.name;
    expect(parser, TOKEN_OPEN);
    statement->body = parse_statements(parser, parse_mode_statement);
    expect(parser, TOKEN_CLOSE);
    expect(parser, TOKEN_SEMICOLON);
}

// import: 'import' name '(' list ')' 'returns' '(' list ')' ';'
static void parse_import(parser_t *parser, statement_t *statement) {
    size_t base = parser->operands.count;
    parser->at++;
    label_t label = parse_word(parser);
    add_callee(parser, label, true);
    if (peek(parser) == TOKEN_AT_SIGN || peek(parser) == TOKEN_LESS)
        fail_unsupported(parser, "polymorphism");
    expect(parser, TOKEN_OPEN);
    parse_list(parser, TOKEN_CLOSE);
    statement->expr = finish_expr(parser, EXPR_GROUP, label.span, base);
    span_t results = next_span(parser);
    expect(parser, TOKEN_RETURNS);
    expect(parser, TOKEN_OPEN);
    parse_list(parser, TOKEN_CLOSE);
    statement->provided = finish_expr(parser, EXPR_GROUP, results, base);
    statement->kind = STATEMENT_IMPORT;
    statement->name = label.name;
    expect(parser, TOKEN_SEMICOLON);
}

static void parse_contract_statement(parser_t *parser, void *result) {
    statement_t *statement = result;
    accept_token(parser, TOKEN_WEAKLY);
    switch (peek(parser)) {
    case TOKEN_CONST:
        parse_constants(parser, &parser->node->ghosts);
        statement->keyword = (span_t){0};
        break;
    case TOKEN_VAR:
        parse_ghosts(parser, statement);
        break;
    case TOKEN_ASSUME:
        parse_claim(parser, statement, STATEMENT_ASSUME);
        break;
    case TOKEN_GUARANTEE:
        parse_claim(parser, statement, STATEMENT_GUARANTEE);
        parser->node->has_promises = true;
        break;
    case TOKEN_MODE:
        parse_mode(parser, statement);
        parser->node->has_promises = true;
        break;
    case TOKEN_IMPORT:
        parse_import(parser, statement);
        break;
    default:
        fail_expecting(parser, "'assume', 'guarantee', 'mode', 'import', 'var' or 'const'");
    }
}

const statement_t *parse_contract(parser_t *parser, token_kind_t closer) {
    parser->in_contract = true;
    const statement_t *contract = parse_statements(parser, parse_contract_statement);
    parser->in_contract = false;
    if (closer != TOKEN_CLOSE_ANNOTATION)
        expect(parser, closer);
    else if (!accept_token(parser, closer))
        fail_expecting(parser, "the end of the contract");
    return contract;
}
