// From types as written to shapes.
#include "lustre/flatten.h"

// What `types_begun` holds for a type that has no shape yet.
enum { TYPE_BEGUN = 1, TYPE_FAILED };

stream_t evaluate_constant(flattener_t *f, const expr_t *expr) {
    place_t outer = f->place;
    f->place.constant = f->place.quiet = true;
    stream_t value = evaluate(f, expr);
    f->place = outer;
    return value;
}

bool evaluate_integer(flattener_t *f, const expr_t *expr, const char *what, value_t *value) {
    stream_t number = stream_expect(f, evaluate_constant(f, expr), &shape_int, expr->span);
    if (stream_is_constant(number)) {
        *value = number.terms[0]->payload;
        return true;
    }
    if (number.shape) {
        vec_push(&f->open_sizes, number.terms[0]);
        char *feature = xformat("%s that depends on a constant without a value; give the constant "
                                "a value, or bounds that leave at most %d",
                                what, LIMIT_SIZE_CASES);
        unsupported(f, expr->span, feature);
        free(feature);
    }
    return false;
}

const shape_t *resolve_array(flattener_t *f, const shape_t *element, const expr_t *size) {
    value_t count = 0;
    if (!evaluate_integer(f, size, "an array size", &count) || !element)
        return NULL;
    if (value_sign(count) <= 0)
        return fail(f, size->span, "an array needs at least one element").shape;
    uint32_t clipped = value_compare(count, LIMIT_SCALARS) > 0 ? NONE : (uint32_t)count;
    return within_limits(f, shape_array(f->shapes, element, clipped), size->span);
}

static const shape_t *resolve_subrange(flattener_t *f, const type_expr_t *written) {
    type_t type = {.sort = SORT_INT, .has_low = written->low, .has_high = written->high};
    if ((written->low && !evaluate_integer(f, written->low, "a subrange", &type.low)) ||
        (written->high && !evaluate_integer(f, written->high, "a subrange", &type.high)))
        return NULL;
    if (type.has_low && type.has_high && value_compare(type.low, type.high) > 0)
        return fail(f, written->span, "this subrange is empty").shape;
    return shape_of_type(f->shapes, &type);
}

static const shape_t *resolve_machine(flattener_t *f, const type_expr_t *type) {
    value_t bits = 0;
    if (!evaluate_integer(f, type->size, "a machine integer's width", &bits))
        return NULL;
    return word_shape(f, bits, type->is_signed, type->size->span);
}

static const shape_t *resolve_fields(flattener_t *f, const type_expr_t *type) {
    uint32_t count = 0;
    for (const binder_t *field = type->fields; field; field = field->next)
        count++;
    field_t *fields = arena_alloc(f->shapes, count * sizeof *fields), *next = fields;
    name_map_t seen = {0};
    bool sound = true;
    for (const binder_t *field = type->fields; field; field = field->next, next++) {
        name_t name = field->label.name;
        *next = (field_t){.name = name, .shape = resolve_type(f, field->type)};
        sound &= next->shape != NULL;
        if (name.length && name_map_get(&seen, name.text, name.length) != NONE)
            fail(f, field->label.span, "'%.*s' is declared twice", NAME(name));
        else if (name.length)
            name_map_put(&seen, name.text, name.length, 0);
    }
    name_map_free(&seen);
    if (!sound)
        return NULL;
    shape_t *shape = shape_compound(
        f->shapes, type->kind == TYPE_RECORD ? SHAPE_RECORD : SHAPE_TUPLE, fields, count);
    shape->name = type->name;
    return within_limits(f, shape, type->span);
}

const shape_t *resolve_type_name(flattener_t *f, name_t name, span_t span) {
    uint32_t index = table_find(&f->program->types, name);
    if (index == NONE)
        return fail(f, span, "unknown type '%.*s'", NAME(name)).shape;
    declaration_t *declaration = &f->program->types.declarations.items[index];
    uint64_t state = map_get(&f->types_begun, index);
    if (state == TYPE_FAILED && f->place.instance)
        f->place.instance->node->needs_caller = true;
    if (declaration->shape || state == TYPE_FAILED)
        return declaration->shape;
    if (state > TYPE_FAILED)
        return (const shape_t *)(uintptr_t)state;
    if (state == TYPE_BEGUN)
        return fail(f, span, "'%.*s' is defined in terms of itself", NAME(name)).shape;
    map_put(&f->types_begun, index, TYPE_BEGUN);
    place_t outer = f->place;
    f->place = (place_t){outer.instance, &f->globals, .timing = &f->base};
    const shape_t *shape = resolve_type(f, declaration->type);
    f->place = outer;
    map_put(&f->types_begun, index, shape ? (uintptr_t)shape : TYPE_FAILED);
    if (f->purpose == PURPOSE_CHECK)
        declaration->shape = shape;
    return shape;
}

static const shape_t *resolve_kind(flattener_t *f, const type_expr_t *type) {
    switch (type->kind) {
    case TYPE_NAMED:
        return resolve_type_name(f, type->name, type->span);
    case TYPE_SUBRANGE:
        return resolve_subrange(f, type);
    case TYPE_MACHINE:
        return resolve_machine(f, type);
    case TYPE_ARRAY:
        return resolve_array(f, resolve_type(f, type->element), type->size);
    default:
        return resolve_fields(f, type);
    }
}

const shape_t *resolve_type(flattener_t *f, const type_expr_t *type) {
    if (type->kind == TYPE_KNOWN)
        return type->shape;
    if (!enter(f, type->span))
        return NULL;
    const shape_t *shape = resolve_kind(f, type);
    f->depth--;
    return shape;
}
