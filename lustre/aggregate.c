// Records, arrays and tuples.
#include "lustre/flatten.h"

static uint32_t find_field(flattener_t *f, const shape_t *shape, name_t name, span_t span) {
    uint32_t index = shape_find_field(shape, name);
    if (index == NONE)
        fail(f, span, "%s has no field '%.*s'", shape_text(&f->scratch, shape), NAME(name));
    return index;
}

static stream_t select_field(flattener_t *f, stream_t whole, name_t name, span_t span) {
    uint32_t index = whole.shape ? find_field(f, whole.shape, name, span) : NONE;
    return index == NONE ? NO_STREAM : stream_part(whole, index);
}

// Checks an index, and that there is something to index. False after an error.
static bool check_index(flattener_t *f, const shape_t *shape, term_t index, span_t span) {
    bool constant = index->op == TERM_CONST;
    if (shape->kind != SHAPE_ARRAY && shape->kind != SHAPE_TUPLE)
        return fail(f, span, "expected an array, but this is %s", shape_text(&f->scratch, shape))
            .shape;
    if (shape->kind == SHAPE_TUPLE && !constant)
        return fail(f, span, "the index of a tuple must be constant").shape;
    type_t bounds = {.sort = SORT_INT, .has_low = true, .has_high = true, .high = shape->count - 1};
    term_t within = type_contains(f->terms, &bounds, index);
    if (term_is_false(within) && (!guard_is_dead(f) || shape->kind == SHAPE_TUPLE))
        return fail(f, span, "this index is outside 0 to %u", shape->count - 1).shape;
    add_obligation(f, "index", within, span);
    return constant || spend(f, (uint64_t)shape->width * CHOICE_COST, span);
}

// Out of bounds it gives the last element.
static stream_t select_element(flattener_t *f, stream_t whole, stream_t index, span_t span) {
    if (!whole.shape || !index.shape || !check_index(f, whole.shape, index.terms[0], span))
        return NO_STREAM;
    term_t at = index.terms[0];
    uint32_t last = whole.shape->count - 1;
    if (at->op == TERM_CONST)
        return stream_part(whole,
                           at->payload >= 0 && at->payload < last ? (uint32_t)at->payload : last);
    stream_t result = stream_part(whole, last);
    for (uint32_t i = last; i-- > 0;)
        result = stream_choose(f, term_is(f->terms, at, i), stream_part(whole, i), result, span);
    return result;
}

stream_t select_path(flattener_t *f, stream_t whole, name_t path, span_t span) {
    for (uint32_t at = 0, end; at < path.length && whole.shape; at = end) {
        for (end = at + 1; end < path.length && path.text[end] != '.' && path.text[end] != '[';)
            end++;
        name_t part = {path.text + at + 1, end - at - 1};
        value_t index = 0;
        if (path.text[at] == '.') {
            whole = select_field(f, whole, part, span);
        } else {
            value_parse(part.text, part.length - 1, &index);
            whole = select_element(f, whole, stream_number(f, index), span);
        }
    }
    return whole;
}

static stream_t replace_part(flattener_t *f, stream_t whole, uint32_t index, const expr_t *expr) {
    stream_t old = stream_part(whole, index), value = evaluate_as(f, expr, old.shape);
    if (!value.shape)
        return NO_STREAM;
    term_t *terms = SCRATCH(f, term_t, whole.shape->width);
    memcpy(terms, whole.terms, whole.shape->width * sizeof *terms);
    memcpy(terms + (old.terms - whole.terms), value.terms, old.shape->width * sizeof *terms);
    return (stream_t){whole.shape, terms};
}

// Out of bounds it changes nothing.
static stream_t evaluate_update(flattener_t *f, const expr_t *expr) {
    const expr_t *key = expr->args[1];
    stream_t whole = evaluate(f, expr->args[0]);
    if (!whole.shape)
        return NO_STREAM;
    if (whole.shape->kind == SHAPE_RECORD) {
        if (key->kind != EXPR_NAME)
            return fail(f, key->span, "expected the name of a field");
        uint32_t field = find_field(f, whole.shape, key->name, key->span);
        return field == NONE ? NO_STREAM : replace_part(f, whole, field, expr->args[2]);
    }
    stream_t index = evaluate_as(f, key, &shape_int);
    if (!index.shape || !check_index(f, whole.shape, index.terms[0], key->span))
        return NO_STREAM;
    if (whole.shape->kind == SHAPE_TUPLE)
        return replace_part(f, whole, (uint32_t)index.terms[0]->payload, expr->args[2]);
    stream_t value = evaluate_as(f, expr->args[2], whole.shape->element);
    stream_t *parts = SCRATCH(f, stream_t, whole.shape->count);
    for (uint32_t i = 0; i < whole.shape->count; i++)
        parts[i] = stream_choose(f, term_is(f->terms, index.terms[0], i), value,
                                 stream_part(whole, i), expr->span);
    return stream_join(f, whole.shape, parts, whole.shape->count);
}

static stream_t evaluate_record(flattener_t *f, const expr_t *expr) {
    const shape_t *shape = resolve_type_name(f, expr->name, expr->span);
    if (!shape)
        return NO_STREAM;
    if (shape->kind != SHAPE_RECORD)
        return fail(f, expr->span, "'%.*s' is not a record type", NAME(expr->name));
    stream_t *parts = SCRATCH(f, stream_t, shape->count);
    bool *given = SCRATCH(f, bool, shape->count);
    for (uint32_t i = 0; i < expr->count; i += 2) {
        const expr_t *key = expr->args[i];
        bool in_order = i / 2 < shape->count && name_equal(shape->fields[i / 2].name, key->name);
        uint32_t field = in_order ? i / 2 : find_field(f, shape, key->name, key->span);
        if (field == NONE)
            return NO_STREAM;
        if (given[field])
            return fail(f, key->span, "the field '%.*s' is given twice", NAME(key->name));
        given[field] = true;
        parts[field] = evaluate_as(f, expr->args[i + 1], shape->fields[field].shape);
    }
    for (uint32_t i = 0; i < shape->count; i++)
        if (!given[i])
            return fail(f, expr->span, "the field '%.*s' is missing", NAME(shape->fields[i].name));
    return stream_join(f, shape, parts, shape->count);
}

static stream_t evaluate_single(flattener_t *f, const expr_t *expr) {
    return stream_expect_members(f, evaluate(f, expr), 1, expr->span);
}

static stream_t evaluate_array(flattener_t *f, const expr_t *expr) {
    stream_t *parts = SCRATCH(f, stream_t, expr->count);
    parts[0] = evaluate_single(f, expr->args[0]);
    for (uint32_t i = 1; i < expr->count; i++)
        parts[i] = evaluate_as(f, expr->args[i], parts[0].shape);
    if (!parts[0].shape)
        return NO_STREAM;
    const shape_t *shape = shape_array(&f->scratch, parts[0].shape, expr->count);
    return stream_join(f, within_limits(f, shape, expr->span), parts, expr->count);
}

static stream_t evaluate_tuple(flattener_t *f, const expr_t *expr) {
    stream_t *parts = SCRATCH(f, stream_t, expr->count);
    field_t *fields = SCRATCH(f, field_t, expr->count);
    for (uint32_t i = 0; i < expr->count; i++) {
        parts[i] = evaluate_single(f, expr->args[i]);
        fields[i].shape = parts[i].shape;
        if (!parts[i].shape)
            return NO_STREAM;
    }
    const shape_t *shape = shape_compound(&f->scratch, SHAPE_TUPLE, fields, expr->count);
    return stream_join(f, within_limits(f, shape, expr->span), parts, expr->count);
}

static stream_t evaluate_repeat(flattener_t *f, const expr_t *expr) {
    stream_t element = evaluate_single(f, expr->args[0]);
    const shape_t *shape = resolve_array(f, element.shape, expr->args[1]);
    if (!shape || !element.shape)
        return NO_STREAM;
    term_t *terms = SCRATCH(f, term_t, shape->width);
    for (uint32_t i = 0; i < shape->width; i++)
        terms[i] = element.terms[i % element.shape->width];
    return (stream_t){shape, terms};
}

stream_t evaluate_aggregate(flattener_t *f, const expr_t *expr) {
    switch (expr->kind) {
    case EXPR_TUPLE:
        return evaluate_tuple(f, expr);
    case EXPR_ARRAY:
        return evaluate_array(f, expr);
    case EXPR_REPEAT:
        return evaluate_repeat(f, expr);
    case EXPR_RECORD:
        return evaluate_record(f, expr);
    case EXPR_FIELD:
        return select_field(f, evaluate(f, expr->args[0]), expr->name, expr->span);
    case EXPR_UPDATE:
        return evaluate_update(f, expr);
    default: {
        stream_t whole = evaluate(f, expr->args[0]);
        return select_element(f, whole, evaluate_as(f, expr->args[1], &shape_int), expr->span);
    }
    }
}
