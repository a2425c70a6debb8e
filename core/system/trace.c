#include "core/system/trace.h"

#include <string.h>

trace_t *trace_new(const system_t *system, size_t length) {
    trace_t *trace = xcalloc(1, sizeof *trace);
    trace->width = system->variables.count;
    trace_resize(trace, system, length);
    return trace;
}

trace_t *trace_clone(const trace_t *trace) {
    trace_t *clone = xmemdup(trace, sizeof *trace);
    vec_copy(&clone->values, &trace->values);
    vec_copy(&clone->points, &trace->points);
    vec_copy(&clone->arguments, &trace->arguments);
    clone->cut = trace->cut ? bitset_clone(trace->cut) : NULL;
    return clone;
}

void trace_resize(trace_t *trace, const system_t *system, size_t length) {
    size_t needed = (length + 1) * trace->width;
    vec_reserve(&trace->values, needed);
    for (size_t row = trace->values.count; row < needed; row += trace->width)
        for (size_t i = 0; i < trace->width; i++)
            trace->values.items[row + i] = type_default(&system->variables.items[i].type);
    trace->values.count = needed;
    trace->length = length;
}

void trace_free(trace_t *trace) {
    if (!trace)
        return;
    vec_free(&trace->values);
    vec_free(&trace->points);
    vec_free(&trace->arguments);
    free(trace->cut);
    free(trace);
}

static const point_t *find_point(const trace_t *trace, uint32_t function, const value_t *args,
                                 size_t arity) {
    for (size_t i = 0; i < trace->points.count; i++) {
        const point_t *point = &trace->points.items[i];
        if (point->function == function &&
            (!arity || memcmp(trace->arguments.items + point->first_argument, args,
                              arity * sizeof *args) == 0))
            return point;
    }
    return NULL;
}

value_t trace_apply(const trace_t *trace, uint32_t function, const value_t *args, size_t arity) {
    const point_t *point = find_point(trace, function, args, arity);
    return point ? point->result : 0;
}

void trace_define(trace_t *trace, uint32_t function, const value_t *args, size_t arity,
                  value_t result) {
    if (find_point(trace, function, args, arity))
        return;
    vec_push(&trace->points,
             (point_t){function, (uint32_t)trace->arguments.count, (uint32_t)arity, result});
    for (size_t i = 0; i < arity; i++)
        vec_push(&trace->arguments, args[i]);
}
