// Lustre's types once their names and sizes are known. A value of any shape is a row of scalars.
#ifndef LUSTRE_SHAPE_H
#define LUSTRE_SHAPE_H

#include "lustre/scalar.h"
#include "lustre/text.h"

typedef enum {
    SHAPE_BOOL,
    SHAPE_INT, // also a subrange
    SHAPE_REAL,
    SHAPE_MACHINE,
    SHAPE_ENUM,
    SHAPE_ABSTRACT, // has only equality; an int underneath
    SHAPE_ARRAY,
    SHAPE_RECORD,
    SHAPE_TUPLE,
    SHAPE_GROUP, // several values side by side, as a node returns them; never nested
} shape_kind_t;

typedef struct shape shape_t;

typedef struct {
    name_t name; // in a record
    const shape_t *shape;
    uint32_t offset;
} field_t;

struct shape {
    shape_kind_t kind;
    uint32_t width; // in scalars
    uint32_t depth;
    bool ranged;    // holds a subrange
    name_t name;    // of a record, an enum or an abstract type
    type_t type;    // of a scalar
    uint32_t count; // of elements, fields, or a machine integer's bits
    const shape_t *element;
    const field_t *fields;
};

extern const shape_t shape_bool, shape_int, shape_real;

static inline bool shape_is_scalar(const shape_t *shape) {
    return shape->kind < SHAPE_ARRAY;
}

static inline bool shape_is_signed(const shape_t *shape) {
    return value_sign(shape->type.low) < 0;
}

// The shape of a system's variable.
const shape_t *shape_of_type(arena_t *arena, const type_t *type);
const shape_t *shape_machine(arena_t *arena, uint32_t bits, bool is_signed);
const shape_t *shape_array(arena_t *arena, const shape_t *element, uint32_t count);
// Keeps `fields`, and sets their offsets.
shape_t *shape_compound(arena_t *arena, shape_kind_t kind, field_t *fields, uint32_t count);

// May a value of one stand for the other? Subranges are not compared.
bool shape_matches(const shape_t *a, const shape_t *b);
// The index of a record's field, or NONE.
uint32_t shape_find_field(const shape_t *shape, name_t name);

// The shape of one scalar. Appends the way to it, such as `.cells[1]`, to `path` if not null.
const shape_t *shape_scalar(const shape_t *shape, uint32_t index, text_t *path);
const char *shape_text(arena_t *arena, const shape_t *shape);

#endif
