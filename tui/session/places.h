// Which elements, goals and calls of a system stand where in the source.
#ifndef TUI_SESSION_PLACES_H
#define TUI_SESSION_PLACES_H

#include "lustre/lustre.h"

typedef enum { PLACE_ELEMENT, PLACE_GOAL, PLACE_CALL, PLACE_KINDS } place_kind_t;

typedef struct {
    span_t span;    // of a call, that of its node
    uint32_t index; // of the element, goal or call
    uint32_t reach; // the greatest end in the file up to here
} place_t;

typedef VEC(place_t) place_list_t;

typedef struct {
    place_list_t of[PLACE_KINDS]; // each in source order
    equation_list_t further;      // by element, and then in source order
} places_t;

places_t places_of(const model_t *model, const system_t *system);
// A block gives an element several equations. These are all of them, for the caller to free.
equation_list_t places_equations(const places_t *places, const system_t *system, uint32_t element);
// The one of them that touches a span, or else the element's own.
further_equation_t places_equation_at(const places_t *places, const system_t *system,
                                      uint32_t element, span_t span);
void places_free(places_t *places);
// Appends the indices of those that touch a span, in source order.
void places_find(const places_t *places, place_kind_t kind, span_t span, index_list_t *found);

// An empty `b`, such as a blank line, touches what is around it.
static inline bool span_touches(span_t a, span_t b) {
    return a.file == b.file && a.start < b.end && b.start < a.end;
}

static inline bool span_holds(span_t span, uint32_t file, uint32_t offset) {
    return span.file == file && span.start <= offset && offset < span.end;
}

#endif
