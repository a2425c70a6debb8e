#include "lustre/shape.h"

enum { LONGEST_TYPE_TEXT = 120 };

const shape_t shape_bool = {.kind = SHAPE_BOOL, .width = 1, .type.sort = SORT_BOOL};
const shape_t shape_int = {.kind = SHAPE_INT, .width = 1, .type.sort = SORT_INT};
const shape_t shape_real = {.kind = SHAPE_REAL, .width = 1, .type.sort = SORT_REAL};

static shape_t *keep(arena_t *arena, shape_t shape) {
    return memcpy(arena_alloc(arena, sizeof shape), &shape, sizeof shape);
}

const shape_t *shape_of_type(arena_t *arena, const type_t *type) {
    if (type->sort == SORT_BOOL)
        return &shape_bool;
    shape_t shape = type->sort == SORT_REAL ? shape_real : shape_int;
    shape.type = *type;
    shape.count = type_bits(type);
    shape.ranged = !type->inherent && (type->has_low || type->has_high);
    if (shape.count)
        shape.kind = SHAPE_MACHINE;
    if (type->enumeration) {
        shape.kind = SHAPE_ENUM;
        shape.name = name_of(type->enumeration->name);
    }
    return keep(arena, shape);
}

const shape_t *shape_machine(arena_t *arena, uint32_t bits, bool is_signed) {
    value_t top = power_of_two(bits - is_signed);
    return shape_of_type(arena, &(type_t){.sort = SORT_INT,
                                          .has_low = true,
                                          .has_high = true,
                                          .inherent = true,
                                          .low = is_signed ? value_negate(top) : 0,
                                          .high = value_subtract(top, 1)});
}

static uint32_t saturate(uint64_t width) {
    return width < NONE ? (uint32_t)width : NONE;
}

const shape_t *shape_array(arena_t *arena, const shape_t *element, uint32_t count) {
    return keep(arena, (shape_t){.kind = SHAPE_ARRAY,
                                 .width = saturate((uint64_t)element->width * count),
                                 .depth = element->depth + 1,
                                 .ranged = element->ranged,
                                 .count = count,
                                 .element = element});
}

shape_t *shape_compound(arena_t *arena, shape_kind_t kind, field_t *fields, uint32_t count) {
    shape_t shape = {.kind = kind, .count = count, .fields = fields};
    for (uint32_t i = 0; i < count; i++) {
        const shape_t *part = fields[i].shape;
        fields[i].offset = shape.width;
        shape.width = saturate((uint64_t)shape.width + part->width);
        shape.ranged |= part->ranged;
        if (part->depth >= shape.depth)
            shape.depth = part->depth + 1;
    }
    return keep(arena, shape);
}

bool shape_matches(const shape_t *a, const shape_t *b) {
    if (a == b)
        return true;
    if (a->kind != b->kind || a->count != b->count)
        return false;
    if (a->name.length && b->name.length)
        return name_equal(a->name, b->name);
    if (a->kind == SHAPE_MACHINE)
        return a->type.low == b->type.low;
    if (a->kind == SHAPE_ARRAY)
        return shape_matches(a->element, b->element);
    for (uint32_t i = 0; i < a->count; i++)
        if ((a->kind == SHAPE_RECORD && !name_equal(a->fields[i].name, b->fields[i].name)) ||
            !shape_matches(a->fields[i].shape, b->fields[i].shape))
            return false;
    return true;
}

uint32_t shape_find_field(const shape_t *shape, name_t name) {
    for (uint32_t i = 0; shape->kind == SHAPE_RECORD && i < shape->count; i++)
        if (name_equal(shape->fields[i].name, name))
            return i;
    return NONE;
}

static uint32_t field_holding(const shape_t *shape, uint32_t index) {
    uint32_t low = 0, high = shape->count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(shape->fields[middle].offset <= index ? &low : &high) = middle;
    }
    return low;
}

const shape_t *shape_scalar(const shape_t *shape, uint32_t index, text_t *path) {
    while (!shape_is_scalar(shape)) {
        bool array = shape->kind == SHAPE_ARRAY;
        uint32_t part = array ? index / shape->element->width : field_holding(shape, index);
        if (path && shape->kind == SHAPE_RECORD)
            text_add(path, ".%.*s", NAME(shape->fields[part].name));
        else if (path)
            text_add(path, "[%u]", part);
        index -= array ? part * shape->element->width : shape->fields[part].offset;
        shape = array ? shape->element : shape->fields[part].shape;
    }
    return shape;
}

static void describe(text_t *text, const shape_t *shape) {
    if (shape->name.length) {
        text_add(text, "%.*s", NAME(shape->name));
    } else if (shape_is_scalar(shape)) {
        char *name = lustre_type_text(shape->kind == SHAPE_INT ? &shape_int.type : &shape->type);
        text_add(text, "%s", name);
        free(name);
    } else if (shape->kind == SHAPE_ARRAY) {
        describe(text, shape->element);
        text_add(text, "[%u]", shape->count);
    } else {
        text_add(text, "%s", shape->kind == SHAPE_GROUP ? "(" : "[");
        for (uint32_t i = 0; i < shape->count && text->count < LONGEST_TYPE_TEXT; i++) {
            text_add(text, "%s", i ? ", " : "");
            describe(text, shape->fields[i].shape);
        }
        text_add(text, "%s", shape->kind == SHAPE_GROUP ? ")" : "]");
    }
}

const char *shape_text(arena_t *arena, const shape_t *shape) {
    text_t text = {0};
    describe(&text, shape);
    const char *kept = arena_text(arena, text.items, text.count);
    vec_free(&text);
    return kept;
}
