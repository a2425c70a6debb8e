// --vary: the constants to sweep, and their values.
#ifndef TUI_FEATURES_SET_VARY_H
#define TUI_FEATURES_SET_VARY_H

#include "tui/features/set/set.h"

typedef struct {
    const char *name;
    VEC(const char *) values;
} axis_t;

typedef VEC(axis_t) axis_list_t;

// Reads each --vary; the texts are the set's. False after an error, which it prints. Free the axes
// either way.
bool axes_read(axis_list_t *axes, set_t *set, const options_t *options);
void axes_free(axis_list_t *axes);

#endif
