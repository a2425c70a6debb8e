#include "core/system/reduce.h"

#include "core/system/slice.h"

typedef struct {
    const system_t *system;
    const bitset_t *fragile;
    term_t *solved; // by variable: its new definition, or null
    size_t solved_count;
    map_t seen;
    term_list_t open, rest; // conjuncts yet to be looked at, and those that stay constraints
} reduction_t;

static term_t firm_definition(const reduction_t *reduction, term_t term) {
    if (term->op != TERM_VAR)
        return NULL;
    const variable_t *variable = &reduction->system->variables.items[term->payload];
    if (!variable->definition)
        return reduction->solved[term->payload];
    return bitset_has(reduction->fragile, variable->element) ? NULL : variable->definition;
}

// Follows variables that only copy another.
static term_t original(const reduction_t *reduction, term_t term) {
    for (term_t next; (next = firm_definition(reduction, term)) && next->op == TERM_VAR;)
        term = next;
    return term;
}

static bool solve_for(reduction_t *reduction, term_t unknown, term_t value) {
    if (unknown->op != TERM_VAR || reduction->solved[unknown->payload])
        return false;
    const variable_t *variable = &reduction->system->variables.items[unknown->payload];
    if (variable->definition || variable->element != NONE || variable->type.has_low ||
        variable->type.has_high)
        return false;
    reduction->solved[unknown->payload] = value;
    reduction->solved_count++;
    return true;
}

static bool solve(reduction_t *reduction, term_t conjunct) {
    terms_t *terms = reduction->system->terms;
    if (conjunct->op != TERM_EQ) {
        bool negated = conjunct->op == TERM_NOT;
        return solve_for(reduction, original(reduction, negated ? conjunct->args[0] : conjunct),
                         term_bool(terms, !negated));
    }
    term_t left = original(reduction, conjunct->args[0]),
           right = original(reduction, conjunct->args[1]);
    return left == right || solve_for(reduction, left, right) || solve_for(reduction, right, left);
}

static void split(reduction_t *reduction, term_t constraint) {
    vec_push(&reduction->open, constraint);
    while (reduction->open.count) {
        term_t conjunct = vec_pop(&reduction->open),
               definition = firm_definition(reduction, conjunct);
        if (map_get(&reduction->seen, conjunct->id))
            continue;
        map_put(&reduction->seen, conjunct->id, true);
        if (definition && !reduction->solved[conjunct->payload])
            vec_push(&reduction->open, definition);
        else if (conjunct->op == TERM_AND)
            for (size_t i = conjunct->count; i-- > 0;)
                vec_push(&reduction->open, conjunct->args[i]);
        else if (!solve(reduction, conjunct))
            vec_push(&reduction->rest, conjunct);
    }
}

// A solution that closes an instantaneous cycle becomes a constraint again.
static void unsolve(void *context, system_t *reduced, const index_list_t *cycle) {
    const reduction_t *reduction = context;
    size_t at = 0;
    while (!reduction->solved[cycle->items[at]])
        at++;
    uint32_t index = cycle->items[at];
    reduced->variables.items[index].definition = NULL;
    vec_push(
        &reduced->constraints,
        (constraint_t){
            term_eq(reduced->terms, system_var(reduced, index), reduction->solved[index]), NONE});
}

static system_t *rebuild(reduction_t *reduction) {
    system_t *reduced = system_clone(reduction->system);
    size_t kept = 0;
    for (size_t i = 0; i < reduced->constraints.count; i++)
        if (bitset_has(reduction->fragile, reduced->constraints.items[i].element))
            reduced->constraints.items[kept++] = reduced->constraints.items[i];
    reduced->constraints.count = kept;
    for (size_t i = 0; i < reduction->rest.count; i++)
        vec_push(&reduced->constraints, (constraint_t){reduction->rest.items[i], NONE});
    for (size_t i = 0; i < reduced->variables.count; i++)
        if (reduction->solved[i])
            reduced->variables.items[i].definition = reduction->solved[i];
    system_mend_cycles(reduced, unsolve, reduction);
    return reduced;
}

system_t *system_reduce(const system_t *system, const bitset_t *fragile) {
    reduction_t reduction = {.system = system,
                             .fragile = fragile,
                             .solved = xcalloc(system->variables.count, sizeof(term_t))};
    for (size_t i = 0; i < system->constraints.count; i++)
        if (!bitset_has(fragile, system->constraints.items[i].element))
            split(&reduction, system->constraints.items[i].term);
    system_t *reduced = reduction.solved_count ? rebuild(&reduction) : NULL;
    free(reduction.solved);
    map_free(&reduction.seen);
    vec_free(&reduction.open);
    vec_free(&reduction.rest);
    return reduced;
}
