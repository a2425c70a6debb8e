// The affine hull of some points, as the equations that all of them satisfy (Karr, 1976).
#ifndef CORE_PROVE_AFFINE_H
#define CORE_PROVE_AFFINE_H

#include "core/system/value.h"

// Each row is `width` factors and then a constant, and its sum over a point is 0.
typedef struct {
    size_t width, count;
    value_t *rows;
} affine_t;

affine_t affine_of_point(const value_t *point, size_t width);
// Widens the hull to hold the point. False if it did already.
bool affine_join(affine_t *hull, const value_t *point);
void affine_free(affine_t *hull);

static inline value_t *affine_row(const affine_t *hull, size_t row) {
    return hull->rows + row * (hull->width + 1);
}

#endif
