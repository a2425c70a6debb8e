// Rows of terms.
#include "lustre/flatten.h"

stream_t stream_of(flattener_t *f, const shape_t *shape, term_t term) {
    term_t *terms = SCRATCH(f, term_t, 1);
    *terms = term;
    return (stream_t){shape, terms};
}

stream_t stream_number(flattener_t *f, value_t value) {
    return stream_of(f, &shape_int, term_const(f->terms, SORT_INT, value));
}

bool stream_is_constant(stream_t stream) {
    for (uint32_t i = 0; stream.shape && i < stream.shape->width; i++)
        if (stream.terms[i]->op != TERM_CONST)
            return false;
    return stream.shape;
}

stream_t stream_part(stream_t whole, uint32_t index) {
    const shape_t *shape = whole.shape;
    if (shape->kind == SHAPE_ARRAY)
        return (stream_t){shape->element, whole.terms + (size_t)index * shape->element->width};
    return (stream_t){shape->fields[index].shape, whole.terms + shape->fields[index].offset};
}

uint32_t stream_members(stream_t stream) {
    return stream.shape->kind == SHAPE_GROUP ? stream.shape->count : 1;
}

stream_t stream_member(stream_t stream, uint32_t index) {
    return stream.shape && stream.shape->kind == SHAPE_GROUP ? stream_part(stream, index) : stream;
}

stream_t stream_join(flattener_t *f, const shape_t *shape, const stream_t *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!parts[i].shape)
            return NO_STREAM;
    if (!shape)
        return NO_STREAM;
    term_t *terms = SCRATCH(f, term_t, shape->width), *next = terms;
    for (size_t i = 0; i < count; i++)
        next = mempcpy(next, parts[i].terms, parts[i].shape->width * sizeof *terms);
    return (stream_t){shape, terms};
}

stream_t stream_group(flattener_t *f, const stream_t *parts, size_t count, span_t span) {
    if (count == 1)
        return parts[0];
    uint64_t members = 0, width = 0;
    for (size_t i = 0; i < count; i++) {
        if (!parts[i].shape)
            return NO_STREAM;
        members += stream_members(parts[i]);
        width += parts[i].shape->width;
    }
    if (!spend(f, width / 2, span))
        return NO_STREAM;
    field_t *fields = SCRATCH(f, field_t, members), *next = fields;
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < stream_members(parts[i]); k++)
            (next++)->shape = stream_member(parts[i], k).shape;
    return stream_join(f,
                       members == 1
                           ? fields->shape
                           : shape_compound(&f->scratch, SHAPE_GROUP, fields, (uint32_t)members),
                       parts, count);
}

stream_t stream_expect(flattener_t *f, stream_t value, const shape_t *shape, span_t span) {
    if (!value.shape || !shape)
        return NO_STREAM;
    if (shape_matches(value.shape, shape))
        return value;
    bool needs_cast = value.shape->kind == SHAPE_INT && shape->kind == SHAPE_REAL;
    return fail(f, span, "expected %s, but this is %s%s", shape_text(&f->scratch, shape),
                shape_text(&f->scratch, value.shape),
                needs_cast ? "; write a real as 1.0 or real(x)" : "");
}

stream_t stream_expect_members(flattener_t *f, stream_t value, uint32_t count, span_t span) {
    if (!value.shape || stream_members(value) == count)
        return value;
    return fail(f, span, "expected %u value%s, but this has %u", count, count == 1 ? "" : "s",
                stream_members(value));
}

stream_t stream_agree(flattener_t *f, stream_t model, span_t model_span, stream_t value,
                      span_t span) {
    if (model.shape && value.shape && model.shape->kind == SHAPE_INT &&
        value.shape->kind == SHAPE_REAL)
        return stream_expect(f, model, value.shape, model_span);
    return stream_expect(f, value, model.shape, span);
}

stream_t stream_choose(flattener_t *f, term_t condition, stream_t then, stream_t otherwise,
                       span_t span) {
    if (!then.shape || !otherwise.shape ||
        !spend(f, (uint64_t)then.shape->width * CHOICE_COST, span))
        return NO_STREAM;
    term_t *terms = SCRATCH(f, term_t, then.shape->width);
    for (uint32_t i = 0; i < then.shape->width; i++)
        terms[i] = term_ite(f->terms, condition, then.terms[i], otherwise.terms[i]);
    return (stream_t){then.shape, terms};
}

term_t stream_equal(flattener_t *f, stream_t a, stream_t b) {
    term_t *parts = SCRATCH(f, term_t, a.shape->width);
    for (uint32_t i = 0; i < a.shape->width; i++)
        parts[i] = term_eq(f->terms, a.terms[i], b.terms[i]);
    return a.shape->width == 1 ? parts[0] : term_all(f->terms, parts, a.shape->width);
}

term_t stream_in_range(flattener_t *f, stream_t value, const shape_t *shape) {
    term_t *parts = SCRATCH(f, term_t, shape->width);
    size_t count = 0;
    for (uint32_t i = 0; i < shape->width; i++) {
        const shape_t *scalar = shape_scalar(shape, i, NULL);
        if (scalar->ranged)
            parts[count++] = type_contains(f->terms, &scalar->type, value.terms[i]);
    }
    return term_all(f->terms, parts, count);
}
