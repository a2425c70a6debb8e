#include "core/prove/sinks.h"

// How many definitions deep the goal is followed.
enum { DEEPEST = 8 };

typedef struct {
    const system_t *system;
    const bitset_t *cut;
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
    const variable_t *read =
        term->op == TERM_VAR ? &supposed->system->variables.items[term->payload] : NULL;
    term_t definition = read && !bitset_has(supposed->cut, read->element) ? read->definition : NULL;
    if (!definition || !supposed->depth || term->sort != SORT_BOOL)
        return term->sort == SORT_BOOL ? NULL : term;
    supposed->depth--;
    term_t result = term_rewrite(terms, definition, suppose, supposed, &supposed->done);
    supposed->depth++;
    return result->op == TERM_CONST ? result : term;
}

static term_t under(supposition_t supposed, unsigned depth, term_t term) {
    supposed.depth = depth;
    term_t result = term_rewrite(supposed.system->terms, term, suppose, &supposed, &supposed.done);
    map_free(&supposed.done);
    return result;
}

void sinks_find(const system_t *system, const bitset_t *cut, const slice_t *slice, term_t goal,
                term_list_t *sinks) {
    for (size_t i = 0; i < 2 * slice->state.count; i++) {
        supposition_t supposed = {.system = system,
                                  .cut = cut,
                                  .variable = slice->state.items[i / 2],
                                  .value = term_bool(system->terms, i % 2)};
        term_t now = system_var(system, supposed.variable);
        if (now->sort == SORT_BOOL && under(supposed, 1, now) == supposed.value &&
            term_is_true(under(supposed, DEEPEST, goal)))
            vec_push(sinks, term_is(system->terms, now, supposed.value->payload));
    }
}

bool sinks_hold(const term_list_t *sinks, const value_t *row) {
    for (size_t i = 0; i < sinks->count; i++) {
        term_t sink = sinks->items[i];
        if (sink->op == TERM_NOT ? !row[sink->args[0]->payload] : row[sink->payload])
            return true;
    }
    return false;
}
