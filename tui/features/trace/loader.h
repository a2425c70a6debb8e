// What the readers of CSV and JSON share: the meaning of a name, and a step made of named cells.
#ifndef TUI_FEATURES_TRACE_LOADER_H
#define TUI_FEATURES_TRACE_LOADER_H

#include "tui/features/trace/numeral.h"
#include "tui/features/trace/trace_file.h"

typedef enum {
    COLUMN_UNKNOWN,
    COLUMN_REMARK,   // "# anything"
    COLUMN_STEP,     // "step"
    COLUMN_VARIABLE, // "x": given, or else expected
    // These hold for the whole run, and have their value at the first step.
    COLUMN_BEFORE, // "pre x"
    COLUMN_POINT,  // "f(1 2)"
    COLUMN_CUT,    // "cut x"
    COLUMN_NODE,   // "node main"; its index is NONE for another node
} column_kind_t;

typedef struct {
    column_kind_t kind;
    uint32_t index; // of the variable, function or element
    const char *name;
} column_t;

typedef struct {
    column_t column;
    const char *text; // not empty
    uint32_t place;   // its column in the file, from 1; or 0
} cell_t;

typedef struct {
    trace_file_t file;
    const char *path;
    const system_t *system;
    notation_t notation;
    size_t row;         // where in the file the step is, from 1
    size_t step;        // that is being read
    index_list_t place; // by variable: its column in the file, or 0
    VEC(cell_t) cells;  // of the step being read

    value_list_t given;
    bitset_t *filled, *optional; // by given variable
    name_map_t folded;           // by lower-case name, made on first use
    arena_t names;
    long first_number; // in the step column
} loader_t;

// The name is copied.
column_t loader_column(loader_t *loader, const char *name);
// Runs the cells as the next step, and empties them.
bool loader_step(loader_t *loader);
// Both are about the current row. The first returns false, and keeps only the first error.
__attribute__((format(printf, 3, 4))) bool loader_fail(loader_t *loader, uint32_t place,
                                                       const char *format, ...);
void loader_warn_unknown(loader_t *loader, uint32_t place, const char *name);

void load_csv(loader_t *loader, const char *text, size_t length);
void load_json(loader_t *loader, const char *text, size_t length);

#endif
