#include "tui/session/places.h"

static int in_source_order(const void *left, const void *right) {
    const place_t *a = left, *b = right;
    if (a->span.file != b->span.file)
        return a->span.file < b->span.file ? -1 : 1;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static void add(place_list_t *list, span_t span, uint32_t index) {
    if (span.end > span.start)
        vec_push(list, (place_t){span, index, span.end});
}

static void arrange(place_list_t *list) {
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, in_source_order);
    for (size_t i = 1; i < list->count; i++) {
        place_t *place = &list->items[i];
        if (place[-1].span.file == place->span.file && place[-1].reach > place->reach)
            place->reach = place[-1].reach;
    }
}

static int by_element(const void *left, const void *right) {
    const further_equation_t *a = left, *b = right;
    if (a->element != b->element)
        return a->element < b->element ? -1 : 1;
    return (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

static size_t first_further(const equation_list_t *further, uint32_t element) {
    size_t low = 0, high = further->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (further->items[middle].element < element)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static further_equation_t own_equation(const system_t *system, uint32_t element) {
    const element_t *own = &system->elements.items[element];
    return (further_equation_t){element, own->span, own->name_span};
}

equation_list_t places_equations(const places_t *places, const system_t *system, uint32_t element) {
    const equation_list_t *further = &places->further;
    equation_list_t all = {0};
    vec_push(&all, own_equation(system, element));
    for (size_t i = first_further(further, element);
         i < further->count && further->items[i].element == element; i++)
        vec_push(&all, further->items[i]);
    qsort(all.items, all.count, sizeof *all.items, by_element);
    return all;
}

further_equation_t places_equation_at(const places_t *places, const system_t *system,
                                      uint32_t element, span_t span) {
    const equation_list_t *further = &places->further;
    further_equation_t own = own_equation(system, element);
    for (size_t i = span_touches(own.span, span) ? further->count : first_further(further, element);
         i < further->count && further->items[i].element == element; i++)
        if (span_touches(further->items[i].span, span))
            return further->items[i];
    return own;
}

places_t places_of(const model_t *model, const system_t *system) {
    places_t places = {0};
    equation_list_t *further = &places.further;
    vec_copy(further, model_further_equations(model, system));
    if (further->count)
        qsort(further->items, further->count, sizeof *further->items, by_element);
    for (size_t i = 0; i < further->count; i++)
        add(&places.of[PLACE_ELEMENT], further->items[i].span, further->items[i].element);
    for (uint32_t i = 0; i < system->elements.count; i++)
        add(&places.of[PLACE_ELEMENT], system->elements.items[i].span, i);
    for (uint32_t i = 0; i < system->goals.count; i++)
        add(&places.of[PLACE_GOAL], system->goals.items[i].span, i);
    for (uint32_t i = 0; i < system->calls.count; i++)
        add(&places.of[PLACE_CALL], system->calls.items[i].node_span, i);
    for (place_kind_t kind = 0; kind < PLACE_KINDS; kind++)
        arrange(&places.of[kind]);
    return places;
}

void places_free(places_t *places) {
    for (place_kind_t kind = 0; kind < PLACE_KINDS; kind++)
        vec_free(&places->of[kind]);
    vec_free(&places->further);
}

void places_find(const places_t *places, place_kind_t kind, span_t span, index_list_t *found) {
    const place_list_t *list = &places->of[kind];
    size_t low = 0, high = list->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const place_t *place = &list->items[middle];
        if (place->span.file < span.file ||
            (place->span.file == span.file && place->reach <= span.start))
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < list->count; low++) {
        const place_t *place = &list->items[low];
        if (place->span.file != span.file || place->span.start >= span.end)
            break;
        if (span_touches(place->span, span))
            vec_push(found, place->index);
    }
}
