// Arrays whose size is a constant without a value. Terms have no arrays, so where the model bounds
// such a constant, each of its values gets a system of its own.
#ifndef LUSTRE_SIZES_H
#define LUSTRE_SIZES_H

#include "lustre/syntax.h"

typedef struct {
    const char *name;
    span_t span; // of its declaration
    value_t low, high, value;
} size_parameter_t;

typedef VEC(size_parameter_t) size_case_t;

// The first case of a main node. It is empty if there is nothing to split, or too much.
size_case_t first_size_case(program_t *program, node_t *node);
// False after the last.
bool next_size_case(size_case_t *sizes);

#endif
