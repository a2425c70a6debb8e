#include "tui/features/whatif/history.h"

#include <string.h>

supposition_t supposition_of(const subject_t *subject) {
    const system_t *system = subject->system;
    supposition_t supposition = {.node = xstrdup(system->name)};
    BITSET_EACH (element, subject->cut)
        vec_push(&supposition.cut, xstrdup(system->elements.items[element].name));
    for (size_t goal = subject->written->goals.count; goal < system->goals.count; goal++)
        vec_push(&supposition.lemmas, xstrdup(system->goals.items[goal].name));
    return supposition;
}

bitset_t *supposition_cut(const supposition_t *supposition, const system_t *system) {
    bitset_t *cut = bitset_new(system->elements.count);
    for (size_t i = 0; i < supposition->cut.count; i++) {
        uint32_t element = system_find_element(system, supposition->cut.items[i]);
        if (element != NONE)
            bitset_add(cut, element);
    }
    return cut;
}

void supposition_free(supposition_t *supposition) {
    free(supposition->node);
    word_list_free(&supposition->cut);
    word_list_free(&supposition->lemmas);
}

bool history_take(history_t *history, const char *node, supposition_t *taken) {
    size_t at = history->count;
    while (at && strcmp(history->items[at - 1].node, node) != 0)
        at--;
    if (!at)
        return false;
    *taken = history->items[at - 1];
    memmove(history->items + at - 1, history->items + at,
            (history->count-- - at) * sizeof *history->items);
    return true;
}

void history_free(history_t *history) {
    for (size_t i = 0; i < history->count; i++)
        supposition_free(&history->items[i]);
    vec_free(history);
}
