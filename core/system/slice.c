#include "core/system/slice.h"

slice_t slice_of(const system_t *system, const bitset_t *cut, const term_t *roots, size_t count) {
    slice_t slice = {.variables = bitset_new(system->variables.count),
                     .elements = bitset_new(system->elements.count)};
    map_t seen = {0};
    for (size_t i = 0; i < count; i++)
        term_subterms(roots[i], &seen, &slice.terms);
    for (size_t i = 0; i < system->constraints.count; i++) {
        const constraint_t *constraint = &system->constraints.items[i];
        if (bitset_has(cut, constraint->element) || term_is_true(constraint->term))
            continue;
        term_subterms(constraint->term, &seen, &slice.terms);
        if (constraint->element != NONE)
            bitset_add(slice.elements, constraint->element);
    }
    for (size_t i = 0; i < slice.terms.count; i++) {
        term_t term = slice.terms.items[i];
        slice.has |= term->has;
        if (term->op != TERM_VAR && term->op != TERM_PRE)
            continue;
        uint32_t index = (uint32_t)term->payload;
        if (term->op == TERM_PRE)
            vec_push(&slice.state, index);
        if (bitset_has(slice.variables, index))
            continue;
        bitset_add(slice.variables, index);
        const variable_t *variable = &system->variables.items[index];
        if (!variable->definition || bitset_has(cut, variable->element)) {
            vec_push(&slice.inputs, index);
            continue;
        }
        term_subterms(variable->definition, &seen, &slice.terms);
        if (variable->element != NONE)
            bitset_add(slice.elements, variable->element);
    }
    map_free(&seen);
    return slice;
}

void slice_free(slice_t *slice) {
    free(slice->variables);
    free(slice->elements);
    vec_free(&slice->state);
    vec_free(&slice->inputs);
    vec_free(&slice->terms);
}

bool slice_covers(const slice_t *slice, term_t term) {
    map_t seen = {0};
    term_list_t parts = {0};
    term_subterms(term, &seen, &parts);
    bool covered = true;
    for (size_t i = 0; i < parts.count && covered; i++)
        if (parts.items[i]->op == TERM_VAR || parts.items[i]->op == TERM_PRE)
            covered = bitset_has(slice->variables, (size_t)parts.items[i]->payload);
    map_free(&seen);
    vec_free(&parts);
    return covered;
}

enum { UNSEEN, OPEN, CLOSED };

typedef struct {
    term_t term;
    uint32_t next;
} visit_t;

typedef VEC(visit_t) path_t;

// What a term reads within the step: its arguments, or a variable's definition.
static term_t next_read(const system_t *system, visit_t *visit) {
    uint32_t at = visit->next++;
    if (visit->term->op == TERM_VAR)
        return at ? NULL : system->variables.items[visit->term->payload].definition;
    return at < visit->term->count ? visit->term->args[at] : NULL;
}

// Depth first from one variable. True when it meets an open term, which it leaves on the path
// a second time.
static bool walk_to_cycle(const system_t *system, uint32_t start, map_t *marks, path_t *path) {
    for (term_t next = system_var(system, start); next;) {
        uint64_t mark = next->has & TERM_HAS_VAR ? map_get(marks, next->id) : CLOSED;
        if (mark != CLOSED) {
            vec_push(path, (visit_t){next, 0});
            if (mark == OPEN)
                return true;
            map_put(marks, next->id, OPEN);
        }
        for (next = NULL; path->count && !(next = next_read(system, &vec_last(path)));)
            map_put(marks, vec_pop(path).term->id, CLOSED);
    }
    return false;
}

// Looks from each variable from `*start` on; what `marks` holds as closed is on no cycle.
static bool next_cycle(const system_t *system, uint32_t *start, map_t *marks, index_list_t *cycle) {
    path_t path = {0};
    while (*start < system->variables.count && !walk_to_cycle(system, *start, marks, &path))
        ++*start;
    cycle->count = 0;
    bool inside = false;
    for (size_t i = 0; i + 1 < path.count; i++) {
        term_t term = path.items[i].term;
        inside |= term == vec_last(&path).term;
        if (inside && term->op == TERM_VAR)
            vec_push(cycle, (uint32_t)term->payload);
        map_put(marks, term->id, UNSEEN);
    }
    vec_free(&path);
    return cycle->count > 0;
}

bool system_find_cycle(const system_t *system, index_list_t *cycle) {
    map_t marks = {0};
    uint32_t start = 0;
    bool found = next_cycle(system, &start, &marks, cycle);
    map_free(&marks);
    return found;
}

void system_mend_cycles(system_t *system, cycle_mender_t mend, void *context) {
    map_t marks = {0};
    index_list_t cycle = {0};
    for (uint32_t start = 0; next_cycle(system, &start, &marks, &cycle);)
        mend(context, system, &cycle);
    vec_free(&cycle);
    map_free(&marks);
}

static void guess_value(void *context, system_t *system, const index_list_t *cycle) {
    (void)context;
    variable_t looped = system->variables.items[cycle->items[0]];
    type_t type = looped.type.inherent ? looped.type : (type_t){.sort = looped.type.sort};
    term_t guess = system_var(system, system_add_internal(system, looped.name, type, NULL));
    system->variables.items[cycle->items[0]].definition = guess;
    vec_push(&system->constraints,
             (constraint_t){term_eq(system->terms, guess, looped.definition), looped.element});
}

void system_break_cycles(system_t *system) {
    system_mend_cycles(system, guess_value, NULL);
}
