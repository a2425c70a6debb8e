// A run of a system: the value of each variable at each step, from step -1.
#ifndef CORE_SYSTEM_TRACE_H
#define CORE_SYSTEM_TRACE_H

#include "core/system/system.h"

// One point of an uninterpreted function. At all other points a function gives 0.
typedef struct {
    uint32_t function;
    uint32_t first_argument, arity; // in the trace's `arguments`
    value_t result;
} point_t;

typedef struct {
    size_t length; // steps 0 to length - 1
    size_t width;  // the system's number of variables
    value_list_t values;
    bitset_t *cut; // the elements that the run ignores, or null
    VEC(point_t) points;
    value_list_t arguments;
} trace_t;

// Every variable starts with its type's default.
trace_t *trace_new(const system_t *system, size_t length);
trace_t *trace_clone(const trace_t *trace);
// Drops later steps, or adds steps with default values.
void trace_resize(trace_t *trace, const system_t *system, size_t length);
void trace_free(trace_t *trace);

// The values at one step, by variable. `step` may be -1.
static inline value_t *trace_row(const trace_t *trace, long step) {
    return trace->values.items + (size_t)(step + 1) * trace->width;
}

value_t trace_apply(const trace_t *trace, uint32_t function, const value_t *args, size_t arity);
// Keeps the first result given for a point.
void trace_define(trace_t *trace, uint32_t function, const value_t *args, size_t arity,
                  value_t result);

#endif
