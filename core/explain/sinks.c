#include "core/explain/sinks.h"

// How many definitions deep the goal is followed.
enum { DEEPEST = 8 };

typedef struct {
    const system_t *system;
    uint32_t variable;
    term_t value;
    unsigned depth; // how many more definitions to look through
    map_t done;
} supposition_t;

// The variable had the value at the step before.
static term_t suppose(void *context, term_t term) {
    supposition_t *supposed = context;
    terms_t *terms = supposed->system->terms;
    if (term->op == TERM_INIT)
        return term_bool(terms, false);
    if (term->op == TERM_PRE && term->payload == supposed->variable)
        return supposed->value;
    term_t definition =
        term->op == TERM_VAR ? supposed->system->variables.items[term->payload].definition : NULL;
    if (!definition || !supposed->depth || term->sort != SORT_BOOL)
        return term->sort == SORT_BOOL ? NULL : term;
    supposed->depth--;
    term_t result = term_rewrite(terms, definition, suppose, supposed, &supposed->done);
    supposed->depth++;
    return result->op == TERM_CONST ? result : term;
}

static term_t under(const system_t *system, uint32_t variable, term_t value, unsigned depth,
                    term_t term) {
    supposition_t supposed = {
        .system = system, .variable = variable, .value = value, .depth = depth};
    term_t result = term_rewrite(system->terms, term, suppose, &supposed, &supposed.done);
    map_free(&supposed.done);
    return result;
}

void sinks_find(const system_t *system, const slice_t *slice, term_t goal, term_list_t *sinks) {
    for (size_t i = 0; i < 2 * slice->state.count; i++) {
        uint32_t variable = slice->state.items[i / 2];
        term_t now = system_var(system, variable), value = term_bool(system->terms, i % 2);
        if (now->sort == SORT_BOOL && under(system, variable, value, 1, now) == value &&
            term_is_true(under(system, variable, value, DEEPEST, goal)))
            vec_push(sinks, term_is(system->terms, now, value->payload));
    }
}
