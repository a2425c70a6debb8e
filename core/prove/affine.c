#include "core/prove/affine.h"

#include <string.h>

affine_t affine_of_point(const value_t *point, size_t width) {
    affine_t hull = {width, width, xcalloc(width * (width + 1), sizeof(value_t))};
    for (size_t i = 0; i < width; i++) {
        affine_row(&hull, i)[i] = 1;
        affine_row(&hull, i)[width] = value_negate(point[i]);
    }
    return hull;
}

static value_t residue(const affine_t *hull, size_t row, const value_t *point) {
    const value_t *factors = affine_row(hull, row);
    value_t sum = factors[hull->width];
    for (size_t i = 0; i < hull->width; i++)
        if (factors[i])
            sum = value_add(sum, value_multiply(factors[i], point[i]));
    return sum;
}

// One equation that the point breaks is spent on mending the others.
bool affine_join(affine_t *hull, const value_t *point) {
    size_t pivot = 0;
    while (pivot < hull->count && !residue(hull, pivot, point))
        pivot++;
    if (pivot == hull->count)
        return false;
    value_t pivot_residue = residue(hull, pivot, point);
    for (size_t row = pivot + 1; row < hull->count; row++) {
        value_t ratio = value_divide(residue(hull, row, point), pivot_residue);
        value_t *factors = affine_row(hull, row);
        for (size_t i = 0; ratio && i <= hull->width; i++)
            factors[i] =
                value_subtract(factors[i], value_multiply(ratio, affine_row(hull, pivot)[i]));
    }
    hull->count--;
    memmove(affine_row(hull, pivot), affine_row(hull, hull->count),
            (hull->width + 1) * sizeof(value_t));
    return true;
}

void affine_free(affine_t *hull) {
    free(hull->rows);
}
