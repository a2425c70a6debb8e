// A set on the screen: the matrix of members against properties, and the cores across the set.
#ifndef TUI_FEATURES_SET_MATRIX_H
#define TUI_FEATURES_SET_MATRIX_H

#include "tui/features/set/runner.h"

// The feature's state in a session.
typedef struct {
    set_t set;
    runner_t runner;
    uint32_t column, first_column; // selected, and leftmost in sight
    const member_t *marked;        // to compare with, or null
    size_t name_width, skipped;    // cells, and leading bytes that all names share
    uint64_t news;                 // counts the changes of the members
} matrix_t;

extern const feature_t set_feature;
extern const view_class_t set_matrix_view, set_cores_view;

// The store that the model now being opened from the matrix starts from, or null.
const char *matrix_seed(void);

#endif
