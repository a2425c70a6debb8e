// The tokens of both dialects.
#ifndef LUSTRE_TOKEN_H
#define LUSTRE_TOKEN_H

#include "lustre/lustre.h"

// Both lists are in alphabetical order. JKind's keywords are reserved.
// clang-format off
#define RESERVED_WORDS(X)                                                                          \
    X(AND, "and") X(ASSERT, "assert") X(BOOL, "bool") X(CONDACT, "condact") X(CONST, "const")      \
    X(DIV, "div") X(ELSE, "else") X(ENUM, "enum") X(FALSE, "false") X(FLOOR, "floor")              \
    X(FUNCTION, "function") X(IF, "if") X(INT, "int") X(LET, "let") X(MOD, "mod") X(NODE, "node")  \
    X(NOT, "not") X(OF, "of") X(OR, "or") X(PRE, "pre") X(REAL, "real") X(RETURNS, "returns")      \
    X(STRUCT, "struct") X(SUBRANGE, "subrange") X(TEL, "tel") X(THEN, "then") X(TRUE, "true")      \
    X(TYPE, "type") X(VAR, "var") X(XOR, "xor")

// Kind 2's further keywords are also names.
#define CONTEXTUAL_WORDS(X)                                                                        \
    X(ACTIVATE, "activate") X(ANY, "any") X(ASSUME, "assume") X(AT, "at")                          \
    X(AUTOMATON, "automaton") X(CHECK, "check") X(CHOOSE, "choose") X(CON, "con") X(COND, "cond")  \
    X(CONTRACT, "contract") X(CURRENT, "current") X(DATATYPE, "datatype") X(DEFAULT, "default")    \
    X(ELSIF, "elsif") X(END, "end") X(ENSURE, "ensure") X(EVERY, "every") X(EXISTS, "exists")      \
    X(FBY, "fby") X(FI, "fi") X(FORALL, "forall") X(FRAME, "frame") X(FROM, "from")                \
    X(GUARANTEE, "guarantee") X(HISTORY, "history") X(IMPORT, "import") X(IMPORTED, "imported")    \
    X(IN, "in") X(INCLUDE, "include") X(INITIAL, "initial") X(INT16, "int16") X(INT32, "int32")    \
    X(INT64, "int64") X(INT8, "int8") X(INVARIANT, "invariant") X(LAST, "last") X(LSH, "lsh")      \
    X(MAP, "map") X(MATCH, "match") X(MERGE, "merge") X(MODE, "mode") X(NOC, "noc")                \
    X(OPAQUE, "opaque") X(OTHERWISE, "otherwise") X(PARAM, "param") X(PROVIDED, "provided")        \
    X(REACHABLE, "reachable") X(REQUIRE, "require") X(RESTART, "restart") X(RSH, "rsh")            \
    X(SET, "set") X(SINT, "sint") X(SUBTYPE, "subtype") X(TRANSPARENT, "transparent")              \
    X(UINT, "uint") X(UINT16, "uint16") X(UINT32, "uint32") X(UINT64, "uint64") X(UINT8, "uint8")  \
    X(WEAKLY, "weakly") X(WHEN, "when") X(WITHIN, "within")

// The commonest first, and each before its own prefixes.
#define SYMBOLS(X)                                                                                 \
    X(OPEN, "(") X(CLOSE, ")") X(SEMICOLON, ";") X(DOT_PERCENT, ".%") X(DOTS, "..") X(DOT, ".")    \
    X(COMMA, ",") X(LAZY_IMPLIES, "==>") X(IMPLIES, "=>") X(EQUAL, "=") X(ASSIGN, ":=")            \
    X(SCOPE, "::") X(COLON, ":") X(OPEN_SQUARE, "[") X(CLOSE_SQUARE, "]") X(OPEN_BRACE, "{")       \
    X(CLOSE_BRACE, "}") X(ARROW, "->") X(MINUS, "-") X(CONCAT, "++") X(PLUS, "+") X(STAR, "*")     \
    X(SLASH, "/") X(AT_MOST, "<=") X(UNEQUAL, "<>") X(LESS, "<") X(AT_LEAST, ">=")                 \
    X(GREATER, ">") X(CARET, "^") X(BIT_AND, "&&") X(BIT_OR, "||") X(BAR, "|") X(BANG, "!")        \
    X(AT_SIGN, "@") X(QUOTE, "'")

typedef enum {
    TOKEN_EOF,
    TOKEN_INVALID, // a byte that starts no token
    TOKEN_COMMENT,
    TOKEN_UNCLOSED, // a comment or string without its end
    TOKEN_UNKNOWN_ANNOTATION,
    TOKEN_PROPERTY, TOKEN_MAIN, TOKEN_IVC, TOKEN_REALIZABLE, TOKEN_OPEN_CONTRACT,
    TOKEN_CLOSE_ANNOTATION,
    TOKEN_INTEGER, TOKEN_DECIMAL, TOKEN_STRING,
#define X(name, text) TOKEN_##name,
    SYMBOLS(X)
    RESERVED_WORDS(X)
    TOKEN_NAME,
    CONTEXTUAL_WORDS(X)
#undef X
    TOKEN_KINDS
} token_kind_t;
// clang-format on

typedef struct {
    token_kind_t kind;
    uint32_t start, end;
} token_t;

typedef struct {
    const char *text;
    uint32_t length, at;
    char closer; // inside a block annotation, the character after the star that ends it
} lexer_t;

lexer_t lexer_start(const char *text, size_t length);
token_t lexer_next(lexer_t *lexer);

// The text of a symbol or keyword; null for other kinds.
const char *token_spelling(token_kind_t kind);

static inline bool token_is_name(token_kind_t kind) {
    return kind >= TOKEN_NAME;
}

static inline bool token_is_word(token_kind_t kind) {
    return kind >= TOKEN_AND;
}

// Is this one of the words that start a machine integer's type?
bool token_is_machine_type(token_kind_t kind);

// The length of the byte order mark at the start of a text, or 0.
uint32_t byte_order_mark(const char *text, size_t length);

#endif
