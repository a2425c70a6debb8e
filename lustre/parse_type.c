// Types as written.
#include "lustre/parser.h"

static type_expr_t *new_type(parser_t *parser, type_kind_t kind, span_t first) {
    type_expr_t *type = PARSER_NEW(parser, type_expr_t);
    type->kind = kind;
    type->span = first;
    return type;
}

// binders: name (',' name)* ':' type ((';' | ',') binders)?
const binder_t *parse_binders(parser_t *parser, token_kind_t closer) {
    binder_t *first = NULL, **last = &first;
    do {
        binder_t **group = last;
        do {
            *last = PARSER_NEW(parser, binder_t);
            (*last)->label = parse_word(parser);
            last = &(*last)->next;
        } while (accept_token(parser, TOKEN_COMMA));
        expect(parser, TOKEN_COLON);
        const type_expr_t *type = parse_type(parser, (name_t){0});
        for (binder_t *binder = *group; binder; binder = binder->next)
            binder->type = type;
    } while ((accept_token(parser, TOKEN_SEMICOLON) || accept_token(parser, TOKEN_COMMA)) &&
             peek(parser) != closer);
    if (closer != TOKEN_BAR && peek(parser) == TOKEN_BAR)
        fail_unsupported(parser, "refinement types");
    expect(parser, closer);
    return first;
}

// machine_type: 'int8' | ... | 'uint64' | ('sint' | 'uint') '@'? '<' primary '>'
const type_expr_t *parse_machine_type(parser_t *parser) {
    bool sized = peek(parser) == TOKEN_SINT || peek(parser) == TOKEN_UINT;
    label_t word = take_token(parser);
    type_expr_t *type = new_type(parser, TYPE_MACHINE, word.span);
    type->is_signed = word.name.text[0] != 'u';
    if (sized) {
        accept_token(parser, TOKEN_AT_SIGN);
        expect(parser, TOKEN_LESS);
        descend(parser);
        type->size = parse_primary(parser);
        parser->depth--;
        expect(parser, TOKEN_GREATER);
    } else {
        long bits = strtol(word.name.text + (type->is_signed ? 3 : 4), NULL, 10);
        type->size = make_literal(parser, TOKEN_INT, bits, word.span);
    }
    return type;
}

static const expr_t *parse_bound(parser_t *parser) {
    return accept_token(parser, TOKEN_STAR) ? NULL : parse_expression(parser);
}

// subrange: 'subrange' '[' bound ',' bound ']' 'of' 'int'
static const type_expr_t *parse_subrange(parser_t *parser) {
    type_expr_t *type = new_type(parser, TYPE_SUBRANGE, take_token(parser).span);
    expect(parser, TOKEN_OPEN_SQUARE);
    type->low = parse_bound(parser);
    expect(parser, TOKEN_COMMA);
    type->high = parse_bound(parser);
    expect(parser, TOKEN_CLOSE_SQUARE);
    expect(parser, TOKEN_OF);
    expect(parser, TOKEN_INT);
    type->span = span_since(parser, type->span);
    return type;
}

// enum: 'enum' '{' name (',' name)* '}'
static const type_expr_t *parse_enum(parser_t *parser, name_t name) {
    arena_t *arena = &parser->program->arena;
    type_expr_t *type = new_type(parser, TYPE_KNOWN, take_token(parser).span);
    if (!name.length)
        parse_fail(parser, type->span, "an enum needs a name: declare it with 'type'");
    expect(parser, TOKEN_OPEN_BRACE);
    size_t base = parser->labels.count;
    do {
        label_t label = parse_word(parser);
        vec_push(&parser->labels, label);
    } while (accept_token(parser, TOKEN_COMMA));
    expect(parser, TOKEN_CLOSE_BRACE);

    enumeration_t *enumeration = PARSER_NEW(parser, enumeration_t);
    enumeration->name = arena_text(arena, name.text, name.length);
    enumeration->count = (uint32_t)(parser->labels.count - base);
    enumeration->constants = arena_alloc(arena, enumeration->count * sizeof(char *));
    type->shape = shape_of_type(
        arena, &(type_t){SORT_INT, enumeration, true, true, true, 0, enumeration->count - 1});
    value_t *ordinals = arena_alloc(arena, enumeration->count * sizeof *ordinals);
    for (uint32_t i = 0; i < enumeration->count; i++) {
        label_t label = parser->labels.items[base + i];
        enumeration->constants[i] = arena_text(arena, label.name.text, label.name.length);
        ordinals[i] = i;
        declare(parser, &parser->program->constants,
                (declaration_t){label, DECLARED_CONSTANT, .shape = type->shape,
                                .folded = &ordinals[i]});
    }
    parser->labels.count = base;
    return type;
}

// record: 'struct'? '{' binders '}'
static const type_expr_t *parse_record_type(parser_t *parser, name_t name) {
    type_expr_t *type = new_type(parser, TYPE_RECORD, next_span(parser));
    accept_token(parser, TOKEN_STRUCT);
    expect(parser, TOKEN_OPEN_BRACE);
    type->name = name;
    type->fields = parse_binders(parser, TOKEN_CLOSE_BRACE);
    return type;
}

// tuple: '[' type (',' type)* ']'
static const type_expr_t *parse_tuple_type(parser_t *parser) {
    type_expr_t *type = new_type(parser, TYPE_TUPLE, take_token(parser).span);
    binder_t *first = NULL, **last = &first;
    do {
        *last = PARSER_NEW(parser, binder_t);
        (*last)->type = parse_type(parser, (name_t){0});
        last = &(*last)->next;
    } while (accept_token(parser, TOKEN_COMMA));
    expect(parser, TOKEN_CLOSE_SQUARE);
    type->fields = first;
    return type;
}

static const type_expr_t *parse_named_type(parser_t *parser) {
    token_kind_t kind = peek(parser), next = peek_second(parser);
    if (!token_is_name(kind))
        fail_expecting(parser, "a type");
    if (kind == TOKEN_SUBTYPE && next == TOKEN_OPEN_BRACE)
        fail_unsupported(parser, "refinement types");
    if (kind == TOKEN_HISTORY && next == TOKEN_OPEN)
        fail_unsupported(parser, "history types");
    if (next == TOKEN_LESS || next == TOKEN_AT_SIGN)
        fail_unsupported(parser, kind == TOKEN_MAP   ? "maps"
                                 : kind == TOKEN_SET ? "sets"
                                                     : "polymorphism");
    label_t label = take_token(parser);
    mention(parser, label, SPACE_TYPE, false);
    type_expr_t *type = new_type(parser, TYPE_NAMED, label.span);
    type->name = label.name;
    return type;
}

static const type_expr_t *parse_base_type(parser_t *parser, name_t name) {
    static const type_expr_t boolean = {.shape = &shape_bool}, integer = {.shape = &shape_int},
                             real = {.shape = &shape_real};
    token_kind_t kind = peek_keyword(parser);
    switch (kind) {
    case TOKEN_BOOL:
    case TOKEN_INT:
    case TOKEN_REAL:
        parser->at++;
        return kind == TOKEN_BOOL ? &boolean : kind == TOKEN_INT ? &integer : &real;
    case TOKEN_SUBRANGE:
        return parse_subrange(parser);
    case TOKEN_ENUM:
        return parse_enum(parser, name);
    case TOKEN_STRUCT:
    case TOKEN_OPEN_BRACE:
        return parse_record_type(parser, name);
    case TOKEN_OPEN_SQUARE:
        return parse_tuple_type(parser);
    default:
        return token_is_machine_type(kind) ? parse_machine_type(parser) : parse_named_type(parser);
    }
}

// type: base ('[' expression ']' | '^' primary)*
const type_expr_t *parse_type(parser_t *parser, name_t name) {
    span_t first = next_span(parser);
    descend(parser);
    const type_expr_t *type = parse_base_type(parser, name);
    while (peek(parser) == TOKEN_OPEN_SQUARE || peek(parser) == TOKEN_CARET) {
        type_expr_t *array = new_type(parser, TYPE_ARRAY, first);
        array->element = type;
        if (accept_token(parser, TOKEN_CARET)) {
            array->size = parse_primary(parser);
        } else {
            parser->at++;
            array->size = parse_expression(parser);
            expect(parser, TOKEN_CLOSE_SQUARE);
        }
        array->span = span_since(parser, first);
        type = array;
    }
    parser->depth--;
    return type;
}
