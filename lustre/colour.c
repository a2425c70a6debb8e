// Syntax colours, from the tokens alone.
#include <string.h>

#include "lustre/token.h"

static bool starts_operand(token_kind_t kind) {
    return token_is_name(kind) || kind == TOKEN_INTEGER || kind == TOKEN_DECIMAL ||
           kind == TOKEN_STRING || kind == TOKEN_OPEN || kind == TOKEN_SCOPE || kind == TOKEN_NOT ||
           kind == TOKEN_PRE || kind == TOKEN_IF || kind == TOKEN_TRUE || kind == TOKEN_FALSE;
}

// A contextual word is a keyword where a name could not stand.
static syntax_t contextual_class(token_kind_t before, token_kind_t kind, lexer_t ahead) {
    token_kind_t after = lexer_next(&ahead).kind;
    if (token_is_machine_type(kind))
        return SYNTAX_TYPE;
    if (before == TOKEN_DOT ||
        ((before == TOKEN_NODE || before == TOKEN_FUNCTION) && kind != TOKEN_IMPORTED))
        return SYNTAX_NAME;
    bool stands_alone = before == TOKEN_SEMICOLON && after != TOKEN_EQUAL && after != TOKEN_COMMA &&
                        (after != TOKEN_COLON || kind == TOKEN_OTHERWISE);
    return stands_alone || starts_operand(after) || after == TOKEN_NODE ||
                   after == TOKEN_FUNCTION || after == TOKEN_BAR || kind == TOKEN_NOC
               ? SYNTAX_KEYWORD
               : SYNTAX_NAME;
}

static syntax_t token_class(token_kind_t kind) {
    switch (kind) {
    case TOKEN_INVALID:
        return SYNTAX_PLAIN;
    case TOKEN_COMMENT:
    case TOKEN_UNCLOSED:
    case TOKEN_UNKNOWN_ANNOTATION:
        return SYNTAX_COMMENT;
    case TOKEN_INTEGER:
    case TOKEN_DECIMAL:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return SYNTAX_LITERAL;
    case TOKEN_STRING:
        return SYNTAX_STRING;
    case TOKEN_BOOL:
    case TOKEN_INT:
    case TOKEN_REAL:
    case TOKEN_SUBRANGE:
        return SYNTAX_TYPE;
    case TOKEN_NAME:
        return SYNTAX_NAME;
    default:
        if (kind <= TOKEN_CLOSE_ANNOTATION)
            return SYNTAX_ANNOTATION;
        if (token_is_word(kind))
            return SYNTAX_KEYWORD;
        return strchr("();.,:[]{}", token_spelling(kind)[0]) ? SYNTAX_PUNCTUATION : SYNTAX_OPERATOR;
    }
}

void lustre_colour(const char *text, size_t length, uint8_t *classes) {
    memset(classes, SYNTAX_PLAIN, length);
    lexer_t lexer = lexer_start(text, length);
    token_kind_t before = TOKEN_EOF;
    for (token_t token; (token = lexer_next(&lexer)).kind != TOKEN_EOF;) {
        syntax_t class = token.kind > TOKEN_NAME ? contextual_class(before, token.kind, lexer)
                                                 : token_class(token.kind);
        memset(classes + token.start, (int)class, token.end - token.start);
        if (class != SYNTAX_COMMENT)
            before = token.kind;
    }
}
