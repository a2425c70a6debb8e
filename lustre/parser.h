// A recursive-descent parser for both dialects. An error jumps to the nearest statement or
// declaration, where parsing goes on.
#ifndef LUSTRE_PARSER_H
#define LUSTRE_PARSER_H

#include <setjmp.h>

#include "lustre/syntax.h"

// Reads the file that an `include` names.
typedef void (*includer_t)(void *context, label_t path);

// Adds the declarations of one file to the program.
void parse_file(program_t *program, const source_t *source, uint32_t file, includer_t include,
                void *context);
// A whole text as one expression; null after an error. `is_name` tells which of Kind 2's
// keywords are names here.
typedef bool (*name_test_t)(const void *context, name_t name);
const expr_t *parse_lone_expression(program_t *program, name_t text, uint32_t file,
                                    name_test_t is_name, const void *context);

// ---- Shared by the parser's own files

typedef struct {
    program_t *program;
    const char *text;
    uint32_t file;
    VEC(token_t) tokens; // the last two are TOKEN_EOF
    uint32_t at, depth, deepest;
    bool claimed[TOKEN_KINDS]; // contextual words that this text declares as names
    jmp_buf *recovery;
    VEC(expr_t *) operands; // of the expressions under construction
    VEC(label_t) labels;
    VEC(label_t) candidates; // of the node's --%IVC lists
    node_t *node;            // being read, or null
    bool in_contract;
    includer_t include;
    void *include_context;
} parser_t;

#define PARSER_NEW(parser, type) ((type *)arena_alloc(&(parser)->program->arena, sizeof(type)))

// False, after an error, if the text is not worth parsing.
bool parser_start(parser_t *parser, name_t text);
void parser_finish(parser_t *parser);

static inline token_kind_t peek(const parser_t *parser) {
    return parser->tokens.items[parser->at].kind;
}

static inline token_kind_t peek_second(const parser_t *parser) {
    return parser->tokens.items[parser->at + 1].kind;
}

// The next token's kind, with TOKEN_NAME for a contextual word that the text uses as a name.
static inline token_kind_t peek_keyword(const parser_t *parser) {
    return parser->claimed[peek(parser)] ? TOKEN_NAME : peek(parser);
}

static inline bool accept_token(parser_t *parser, token_kind_t kind) {
    bool found = peek(parser) == kind;
    parser->at += found;
    return found;
}

span_t next_span(const parser_t *parser);
// From the start of `first` to the end of the last token read.
span_t span_since(const parser_t *parser, span_t first);
label_t take_token(parser_t *parser);
void expect(parser_t *parser, token_kind_t kind);

__attribute__((format(printf, 3, 4))) _Noreturn void parse_fail(parser_t *parser, span_t span,
                                                                const char *format, ...);
_Noreturn void fail_expecting(parser_t *parser, const char *what);
_Noreturn void fail_unsupported(parser_t *parser, const char *feature);
// Runs a rule. False if it failed, with the error reported.
bool attempt(parser_t *parser, void (*rule)(parser_t *parser, void *result), void *result);
// Counts one more level of nesting; the caller decrements `depth`.
void descend(parser_t *parser);

label_t parse_word(parser_t *parser);
// A name with the `.field` and `[3]` that touch it.
label_t parse_path(parser_t *parser);
void mention(parser_t *parser, label_t label, space_t space, bool defines);
void add_callee(parser_t *parser, label_t label, bool imports);
void declare(parser_t *parser, table_t *table, declaration_t declaration);

// Makes an expression of the operands pushed since there were `base`.
expr_t *finish_expr(parser_t *parser, expr_kind_t kind, span_t first, size_t base);
void push_operand(parser_t *parser, expr_t *operand);
expr_t *make_literal(parser_t *parser, token_kind_t kind, value_t value, span_t span);

expr_t *parse_expression(parser_t *parser);
expr_t *parse_primary(parser_t *parser);
expr_t *parse_number(parser_t *parser);
expr_t *parse_name(parser_t *parser);
// Pushes the expressions of a list with commas, and reads its closer.
void parse_list(parser_t *parser, token_kind_t closer);
// `name` is that of the declaration whose right side this is, or empty.
const type_expr_t *parse_type(parser_t *parser, name_t name);
const type_expr_t *parse_machine_type(parser_t *parser);
// a, b: int; c: bool
const binder_t *parse_binders(parser_t *parser, token_kind_t closer);
void parse_constants(parser_t *parser, table_t *table);
const statement_t *parse_body(parser_t *parser);
const statement_t *parse_contract(parser_t *parser, token_kind_t closer);

#endif
