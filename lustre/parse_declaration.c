// Files and their declarations.
#include "lustre/parser.h"

// Reads names with commas onto `labels`, and returns where they start.
static size_t parse_labels(parser_t *parser) {
    size_t base = parser->labels.count;
    do {
        label_t label = parse_path(parser);
        vec_push(&parser->labels, label);
    } while (accept_token(parser, TOKEN_COMMA));
    return base;
}

static void declare_labels(parser_t *parser, size_t base, table_t *table, declaration_t common) {
    for (size_t i = base; i < parser->labels.count; i++) {
        common.label = parser->labels.items[i];
        declare(parser, table, common);
    }
    parser->labels.count = base;
}

static const type_expr_t *parse_declared_type(parser_t *parser, name_t name) {
    const type_expr_t *type = parse_type(parser, name);
    if (peek(parser) == TOKEN_BAR)
        fail_unsupported(parser, "refinement types");
    if (peek(parser) == TOKEN_WHEN)
        fail_unsupported(parser, "variables declared on a clock");
    return type;
}

// Does another name follow in a run of declarations under one keyword?
static bool continues_declarations(const parser_t *parser) {
    token_kind_t next = peek_second(parser);
    return peek(parser) == TOKEN_NAME ||
           (token_is_name(peek(parser)) && (next == TOKEN_COLON || next == TOKEN_COMMA ||
                                            next == TOKEN_EQUAL || next == TOKEN_DOT));
}

// constants: ('const' | 'param') (name (',' name)* (':' type)? ('=' expression)? ';')+
void parse_constants(parser_t *parser, table_t *table) {
    parser->at++;
    do {
        size_t base = parse_labels(parser);
        declaration_t constant = {.kind = DECLARED_CONSTANT};
        if (accept_token(parser, TOKEN_COLON))
            constant.type = parse_declared_type(parser, (name_t){0});
        if (!constant.type || peek(parser) == TOKEN_EQUAL) {
            expect(parser, TOKEN_EQUAL);
            constant.value = parse_expression(parser);
        }
        declare_labels(parser, base, table, constant);
        expect(parser, TOKEN_SEMICOLON);
    } while (continues_declarations(parser));
}

static const type_expr_t *abstract_type(parser_t *parser, label_t label) {
    shape_t *shape = PARSER_NEW(parser, shape_t);
    *shape = shape_int;
    shape->kind = SHAPE_ABSTRACT;
    shape->name = label.name;
    type_expr_t *type = PARSER_NEW(parser, type_expr_t);
    type->shape = shape;
    return type;
}

// types: 'type' (name ('=' type)? ';')+
static void parse_types(parser_t *parser) {
    parser->at++;
    do {
        declaration_t type = {parse_word(parser), .kind = DECLARED_TYPE};
        if (peek(parser) == TOKEN_LESS)
            fail_unsupported(parser, "polymorphism");
        type.type = accept_token(parser, TOKEN_EQUAL) ? parse_declared_type(parser, type.label.name)
                                                      : abstract_type(parser, type.label);
        declare(parser, &parser->program->types, type);
        if (!accept_token(parser, TOKEN_COMMA))
            expect(parser, TOKEN_SEMICOLON);
    } while (continues_declarations(parser));
}

// variables: 'const'? name (',' name)* ':' type
static void parse_variables(parser_t *parser, declared_t kind) {
    declaration_t variable = {.kind = kind};
    variable.constant = kind == DECLARED_INPUT && accept_token(parser, TOKEN_CONST);
    size_t base = parse_labels(parser);
    expect(parser, TOKEN_COLON);
    variable.type = parse_declared_type(parser, (name_t){0});
    declare_labels(parser, base, &parser->node->table, variable);
}

// parameters: '(' (variables (';' variables)* ';'?)? ')'
static uint32_t parse_parameters(parser_t *parser, declared_t kind) {
    size_t before = parser->node->table.declarations.count;
    expect(parser, TOKEN_OPEN);
    while (!accept_token(parser, TOKEN_CLOSE)) {
        parse_variables(parser, kind);
        if (peek(parser) != TOKEN_CLOSE && !accept_token(parser, TOKEN_SEMICOLON))
            fail_expecting(parser, "';' or ')'");
    }
    return (uint32_t)(parser->node->table.declarations.count - before);
}

// locals: ('var' (variables ';')+ | constants)*
static void parse_locals(parser_t *parser) {
    while (peek(parser) == TOKEN_VAR || peek(parser) == TOKEN_CONST) {
        if (!accept_token(parser, TOKEN_VAR)) {
            parse_constants(parser, &parser->node->table);
            continue;
        }
        do {
            parse_variables(parser, DECLARED_LOCAL);
            expect(parser, TOKEN_SEMICOLON);
        } while (token_is_name(peek(parser)) && peek_second(parser) != TOKEN_EQUAL);
    }
}

static void mark_candidates(parser_t *parser) {
    table_t *table = &parser->node->table;
    for (size_t i = 0; i < parser->candidates.count; i++) {
        label_t label = parser->candidates.items[i];
        uint32_t index = table_find_start(table, &label.name);
        if (index == NONE)
            report_error(&parser->program->report, label.span, "unknown variable '%.*s'",
                         NAME(label.name));
        else
            table->declarations.items[index].annotated = true;
    }
}

static node_t *start_node(parser_t *parser, bool contract) {
    program_t *program = parser->program;
    label_t label = parse_path(parser);
    node_t *node = PARSER_NEW(parser, node_t);
    *node = (node_t){label, .index = (uint32_t)program->nodes.count, .is_contract = contract};
    if (program_find_node(program, label.name, contract))
        report_error(&program->report, label.span, "'%.*s' is declared twice", NAME(label.name));
    name_map_put(contract ? &program->contract_names : &program->node_names, label.name.text,
                 label.name.length, node->index);
    vec_push(&program->nodes, node);
    mention(parser, label, contract ? SPACE_CONTRACT : SPACE_NODE, false);
    parser->candidates.count = 0;
    return parser->node = node;
}

// Is there a body after a function's header? JKind's uninterpreted functions have none.
static bool body_follows(const parser_t *parser) {
    for (const token_t *token = &parser->tokens.items[parser->at];; token++)
        if (token->kind == TOKEN_LET || token->kind == TOKEN_VAR || token->kind == TOKEN_EOF ||
            token->kind == TOKEN_NODE || token->kind == TOKEN_FUNCTION ||
            token->kind == TOKEN_RETURNS)
            return token->kind == TOKEN_LET || token->kind == TOKEN_VAR;
}

// node: ('opaque' | 'transparent')? ('node' | 'function' | 'contract') 'imported'? name
//   parameters 'returns' parameters ';'? contract? (locals 'let' body 'tel' (';' | '.')?)?
static void parse_node(parser_t *parser) {
    span_t first = next_span(parser);
    bool transparent = accept_token(parser, TOKEN_TRANSPARENT);
    accept_token(parser, TOKEN_OPAQUE);
    token_kind_t kind = peek(parser);
    if (kind != TOKEN_NODE && kind != TOKEN_FUNCTION && kind != TOKEN_CONTRACT)
        fail_expecting(parser, "'node', 'function', 'contract', 'type' or 'const'");
    parser->at++;
    bool imported = peek_second(parser) != TOKEN_OPEN && accept_token(parser, TOKEN_IMPORTED);
    node_t *node = start_node(parser, kind == TOKEN_CONTRACT);
    node->is_function = kind == TOKEN_FUNCTION;
    node->transparent = transparent;
    if (peek(parser) == TOKEN_LESS || peek(parser) == TOKEN_AT_SIGN)
        fail_unsupported(parser, "polymorphism");
    if (node->is_function && token_is_name(peek(parser)))
        fail_unsupported(parser, "recursive functions");
    node->inputs = parse_parameters(parser, DECLARED_INPUT);
    expect(parser, TOKEN_RETURNS);
    node->outputs = parse_parameters(parser, DECLARED_OUTPUT);
    accept_token(parser, TOKEN_SEMICOLON);
    if (node->is_contract) {
        expect(parser, TOKEN_LET);
        node->contract = parse_contract(parser, TOKEN_TEL);
    } else if (accept_token(parser, TOKEN_OPEN_CONTRACT)) {
        node->contract = parse_contract(parser, TOKEN_CLOSE_ANNOTATION);
    } else if (accept_token(parser, TOKEN_CON)) {
        node->contract = parse_contract(parser, TOKEN_NOC);
    }
    node->has_body =
        !node->is_contract && !imported && (kind == TOKEN_NODE || body_follows(parser));
    if (node->has_body) {
        parse_locals(parser);
        expect(parser, TOKEN_LET);
        node->body = parse_body(parser);
        expect(parser, TOKEN_TEL);
        mark_candidates(parser);
    }
    if (!accept_token(parser, TOKEN_SEMICOLON))
        accept_token(parser, TOKEN_DOT);
    node->span = span_since(parser, first);
}

// include: 'include' string
static void parse_include(parser_t *parser) {
    parser->at++;
    if (peek(parser) != TOKEN_STRING)
        fail_expecting(parser, "a file name in quotes");
    label_t path = take_token(parser);
    path.name = (name_t){path.name.text + 1, path.name.length - 2};
    accept_token(parser, TOKEN_SEMICOLON);
    parser->include(parser->include_context, path);
}

static void parse_declaration(parser_t *parser, void *unused) {
    (void)unused;
    parser->node = NULL;
    parser->in_contract = false;
    token_kind_t kind = peek(parser);
    if (kind == TOKEN_DATATYPE)
        fail_unsupported(parser, "datatypes");
    if (kind == TOKEN_TYPE)
        parse_types(parser);
    else if (kind == TOKEN_CONST || kind == TOKEN_PARAM)
        parse_constants(parser, &parser->program->constants);
    else if (kind == TOKEN_INCLUDE)
        parse_include(parser);
    else
        parse_node(parser);
}

// After an error. Within a node `const` may be a parameter's, so only its end or another node
// will do.
static void skip_declaration(parser_t *parser, uint32_t start) {
    parser->at += parser->at == start && peek(parser) != TOKEN_EOF;
    for (;; parser->at++) {
        token_kind_t kind = peek(parser);
        if (kind == TOKEN_EOF || kind == TOKEN_NODE || kind == TOKEN_FUNCTION ||
            kind == TOKEN_TYPE || (kind == TOKEN_CONST && !parser->node))
            return;
    }
}

void parse_file(program_t *program, const source_t *source, uint32_t file, includer_t include,
                void *context) {
    parser_t parser = {program, .file = file, .deepest = LIMIT_NESTING, .include = include,
                       .include_context = context};
    if (parser_start(&parser, (name_t){source->text, source->length})) {
        while (peek(&parser) != TOKEN_EOF) {
            uint32_t start = parser.at;
            if (!attempt(&parser, parse_declaration, NULL))
                skip_declaration(&parser, start);
        }
    }
    parser_finish(&parser);
}

static void parse_to_the_end(parser_t *parser, void *result) {
    const expr_t *expr = parse_expression(parser);
    accept_token(parser, TOKEN_SEMICOLON);
    if (peek(parser) != TOKEN_EOF)
        fail_expecting(parser, "an operator");
    *(const expr_t **)result = expr;
}

const expr_t *parse_lone_expression(program_t *program, name_t text, uint32_t file,
                                    name_test_t is_name, const void *context) {
    parser_t parser = {program, .file = file, .deepest = LIMIT_TYPED_NESTING};
    const expr_t *expr = NULL;
    if (parser_start(&parser, text)) {
        for (size_t i = 0; i < parser.tokens.count; i++) {
            token_t token = parser.tokens.items[i];
            if (token.kind > TOKEN_NAME)
                parser.claimed[token.kind] =
                    is_name(context, (name_t){text.text + token.start, token.end - token.start});
        }
        attempt(&parser, parse_to_the_end, &expr);
    }
    parser_finish(&parser);
    return expr;
}
