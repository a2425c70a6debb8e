#include "lustre/text.h"
#include "lustre/token.h"

#define X(name, text) [TOKEN_##name] = text,
static const char *const spellings[TOKEN_KINDS] = {SYMBOLS(X) RESERVED_WORDS(X)
                                                       CONTEXTUAL_WORDS(X)};
#undef X

enum { LONGEST_WORD = 11 };

const char *token_spelling(token_kind_t kind) {
    return spellings[kind];
}

bool token_is_machine_type(token_kind_t kind) {
    return (kind >= TOKEN_INT16 && kind <= TOKEN_INT8) || kind == TOKEN_SINT ||
           (kind >= TOKEN_UINT && kind <= TOKEN_UINT8);
}

uint32_t byte_order_mark(const char *text, size_t length) {
    return length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

lexer_t lexer_start(const char *text, size_t length) {
    return (lexer_t){.text = text, .length = (uint32_t)length, .at = byte_order_mark(text, length)};
}

static char peek(const lexer_t *lexer, uint32_t ahead) {
    return lexer->at + ahead < lexer->length ? lexer->text[lexer->at + ahead] : '\0';
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_hex_digit(char c) {
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f');
}

static bool starts_name(char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '~';
}

static bool continues_name(char c) {
    return starts_name(c) || is_digit(c) || c == '!';
}

static bool skip(lexer_t *lexer, const char *text) {
    uint32_t length = 0;
    for (; text[length]; length++)
        if (peek(lexer, length) != text[length])
            return false;
    lexer->at += length;
    return true;
}

static void skip_while(lexer_t *lexer, bool (*belongs)(char)) {
    while (belongs(peek(lexer, 0)))
        lexer->at++;
}

static token_kind_t find_word(const char *word, int low, int high) {
    while (low < high) {
        int middle = (low + high) / 2;
        int order = word[0] - spellings[middle][0];
        order = order ? order : strcmp(word, spellings[middle]);
        if (!order)
            return (token_kind_t)middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return TOKEN_NAME;
}

static token_kind_t scan_word(lexer_t *lexer) {
    const char *start = lexer->text + lexer->at;
    skip_while(lexer, continues_name);
    size_t length = (size_t)(lexer->text + lexer->at - start);
    if (length > LONGEST_WORD || *start < 'a')
        return TOKEN_NAME;
    char word[LONGEST_WORD + 1] = {0};
    memcpy(word, start, length);
    token_kind_t kind = find_word(word, TOKEN_AND, TOKEN_NAME);
    return kind != TOKEN_NAME ? kind : find_word(word, TOKEN_NAME + 1, TOKEN_KINDS);
}

static token_kind_t scan_number(lexer_t *lexer) {
    bool hex = peek(lexer, 0) == '0' && peek(lexer, 1) == 'x' &&
               is_hex_digit(peek(lexer, peek(lexer, 2) == '.' ? 3 : 2));
    bool (*digit)(char) = hex ? is_hex_digit : is_digit;
    token_kind_t kind = TOKEN_INTEGER;
    lexer->at += hex ? 2 : 0;
    skip_while(lexer, digit);
    if (peek(lexer, 0) == '.' && peek(lexer, 1) != '.') {
        lexer->at++;
        skip_while(lexer, digit);
        kind = TOKEN_DECIMAL;
    }
    uint32_t sign = peek(lexer, 1) == '-' || peek(lexer, 1) == '+';
    if ((peek(lexer, 0) | 32) == (hex ? 'p' : 'e') && is_digit(peek(lexer, 1 + sign))) {
        lexer->at += 1 + sign;
        skip_while(lexer, is_digit);
        kind = TOKEN_DECIMAL;
    }
    return kind;
}

static token_kind_t scan_string(lexer_t *lexer) {
    for (lexer->at++; lexer->at < lexer->length && peek(lexer, 0) != '\n';)
        if (lexer->text[lexer->at++] == '"')
            return TOKEN_STRING;
    return TOKEN_UNCLOSED;
}

// What follows a comment's opener, if that makes it an annotation.
static token_kind_t scan_annotation(lexer_t *lexer) {
    static const struct {
        const char *text;
        token_kind_t kind;
    } annotations[] = {{"%PROPERTY", TOKEN_PROPERTY},
                       {"!PROPERTY", TOKEN_PROPERTY},
                       {"%MAIN", TOKEN_MAIN},
                       {"!MAIN", TOKEN_MAIN},
                       {"%IVC", TOKEN_IVC},
                       {"%REALIZABLE", TOKEN_REALIZABLE},
                       {"@contract", TOKEN_OPEN_CONTRACT}};
    uint32_t start = lexer->at;
    for (size_t i = 0; i < COUNT(annotations); i++) {
        if (skip(lexer, annotations[i].text) && !continues_name(peek(lexer, 0)))
            return annotations[i].kind;
        lexer->at = start;
    }
    return TOKEN_COMMENT;
}

static token_kind_t scan_line_comment(lexer_t *lexer, bool may_annotate) {
    token_kind_t kind = may_annotate ? scan_annotation(lexer) : TOKEN_COMMENT;
    if (kind != TOKEN_COMMENT)
        return kind;
    if (may_annotate && (peek(lexer, 0) == '%' || peek(lexer, 0) == '@') &&
        starts_name(peek(lexer, 1)))
        kind = TOKEN_UNKNOWN_ANNOTATION;
    while (lexer->at < lexer->length && peek(lexer, 0) != '\n' && peek(lexer, 0) != '\r')
        lexer->at++;
    return kind;
}

static token_kind_t scan_block_comment(lexer_t *lexer, char closer) {
    token_kind_t kind = lexer->closer ? TOKEN_COMMENT : scan_annotation(lexer);
    if (kind != TOKEN_COMMENT) {
        lexer->closer = closer;
        return kind;
    }
    const char *end =
        memmem(lexer->text + lexer->at, lexer->length - lexer->at, (char[]){'*', closer}, 2);
    lexer->at = end ? (uint32_t)(end + 2 - lexer->text) : lexer->length;
    return end ? TOKEN_COMMENT : TOKEN_UNCLOSED;
}

static token_kind_t scan(lexer_t *lexer) {
    char c = peek(lexer, 0), next = peek(lexer, 1);
    if (lexer->at == lexer->length)
        return TOKEN_EOF;
    if (starts_name(c))
        return scan_word(lexer);
    if (is_digit(c) || (c == '.' && is_digit(next)))
        return scan_number(lexer);
    if (c == '"')
        return scan_string(lexer);
    if (skip(lexer, "--") || skip(lexer, "//"))
        return scan_line_comment(lexer, c == '-');
    if (skip(lexer, "(*") || skip(lexer, "/*"))
        return scan_block_comment(lexer, c == '(' ? ')' : '/');
    if (c == '*' && lexer->closer && next == lexer->closer) {
        lexer->at += 2;
        lexer->closer = '\0';
        return TOKEN_CLOSE_ANNOTATION;
    }
    for (token_kind_t kind = TOKEN_OPEN; kind < TOKEN_AND; kind++)
        if (spellings[kind][0] == c && skip(lexer, spellings[kind]))
            return kind;
    do
        lexer->at++;
    while (continues_character(peek(lexer, 0)));
    return TOKEN_INVALID;
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

token_t lexer_next(lexer_t *lexer) {
    // Text pasted from a document brings no-break spaces.
    do
        skip_while(lexer, is_space);
    while (skip(lexer, "\xC2\xA0"));
    token_t token = {.start = lexer->at};
    token.kind = scan(lexer);
    token.end = lexer->at;
    return token;
}
