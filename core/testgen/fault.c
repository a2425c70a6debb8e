// The MUST criterion. A faulty copy of the model runs beside the real one, on the same inputs, with
// one equation cut; a variable says which. A goal is met where the copy breaks the property. The
// real model keeps it, so the test tells the two apart.
#include "core/system/slice.h"
#include "core/testgen/plan.h"

// By element: the first of the properties for which it is a MUST equation, or NONE.
static uint32_t *find_must(plan_t *plan, const prover_t *prover, const index_list_t *properties,
                           const bitset_t *elements, double patience) {
    const system_t *base = plan->base;
    uint32_t *needed_by = xcalloc(base->elements.count, sizeof *needed_by);
    for (size_t i = 0; i < base->elements.count; i++)
        needed_by[i] = NONE;
    term_t *goals = xcalloc(properties->count, sizeof *goals);
    result_t *results = xcalloc(properties->count, sizeof *results);
    for (size_t i = 0; i < properties->count; i++)
        goals[i] = base->goals.items[properties->items[i]].term;
    prove_patiently(prover, goals, properties->count, patience, results);
    for (size_t i = 0; i < properties->count; i++) {
        plan->incomplete |= results[i].verdict == VERDICT_UNKNOWN;
        if (results[i].verdict == VERDICT_VALID) {
            stop_t stop = STOP_AFTER(patience, prover->stop);
            prover_t timed = *prover;
            timed.stop = &stop;
            explanation_t found =
                explain(&timed, goals[i], &results[i].proof, elements, EXPLAIN_MUST, NULL);
            plan->incomplete |= !found.finished;
            BITSET_EACH (element, found.must)
                if (needed_by[element] == NONE &&
                    base->elements.items[element].kind == ELEMENT_EQUATION)
                    needed_by[element] = properties->items[i];
            explanation_free(&found);
        }
        result_free(&results[i]);
    }
    free(goals);
    free(results);
    return needed_by;
}

typedef struct {
    system_t *system;
    uint32_t *copies; // by variable; 0 where the copy shares it
    map_t done;
} copier_t;

static term_t read_copy(void *context, term_t term) {
    const copier_t *copier = context;
    system_t *system = copier->system;
    uint32_t copy =
        term->op == TERM_VAR || term->op == TERM_PRE ? copier->copies[term->payload] : 0;
    if (!copy)
        return NULL;
    if (term->op == TERM_VAR)
        return system_var(system, copy);
    return term_ite(system->terms, term_init(system->terms), term, system_pre_var(system, copy));
}

static term_t in_copy(copier_t *copier, term_t term) {
    return term_rewrite(copier->system->terms, term, read_copy, copier, &copier->done);
}

static void copy_definitions(plan_t *plan, copier_t *copier, const bitset_t *variables,
                             const uint32_t *needed_by) {
    system_t *system = plan->system;
    BITSET_EACH (i, variables)
        if (system->variables.items[i].definition)
            copier->copies[i] = system_add_internal(
                system, "~faulty", (type_t){.sort = system->variables.items[i].type.sort}, NULL);
    BITSET_EACH (i, variables) {
        variable_t real = system->variables.items[i];
        if (!real.definition)
            continue;
        term_t definition = in_copy(copier, real.definition);
        if (real.element != NONE && needed_by[real.element] != NONE) {
            type_t type = real.type.inherent ? real.type : (type_t){.sort = real.type.sort};
            term_t wrong = system_var(system, system_add_internal(system, "~wrong", type, NULL));
            definition = term_ite(system->terms, term_is(system->terms, plan->fault, real.element),
                                  wrong, definition);
        }
        system->variables.items[copier->copies[i]].definition = definition;
    }
}

static term_t copy_constraints(plan_t *plan, copier_t *copier) {
    terms_t *terms = plan->system->terms;
    term_list_t kept = {0};
    for (size_t i = 0; i < plan->base->constraints.count; i++) {
        constraint_t constraint = plan->base->constraints.items[i];
        term_t term = in_copy(copier, constraint.term);
        if (constraint.element != NONE &&
            plan->base->elements.items[constraint.element].kind == ELEMENT_EQUATION)
            term = term_or(terms, term_is(terms, plan->fault, constraint.element), term);
        vec_push(&kept, term);
    }
    term_t all = system_so_far(plan->system, term_all(terms, kept.items, kept.count));
    vec_free(&kept);
    return all;
}

// An integer that is free at the first step and then stays.
static term_t add_choice(system_t *system) {
    const type_t type = {.sort = SORT_INT};
    term_t first = system_var(system, system_add_internal(system, "~fault", type, NULL));
    uint32_t choice = system_add_internal(system, "~fault", type, NULL);
    system->variables.items[choice].definition =
        term_ite(system->terms, term_init(system->terms), first, system_pre_var(system, choice));
    return system_var(system, choice);
}

void plan_add_must(plan_t *plan, const prover_t *prover, const index_list_t *properties,
                   const bitset_t *elements, double patience) {
    const system_t *base = plan->base;
    terms_t *terms = base->terms;
    uint32_t *needed_by = find_must(plan, prover, properties, elements, patience);
    term_list_t roots = {0};
    for (size_t i = 0; i < properties->count; i++)
        vec_push(&roots, base->goals.items[properties->items[i]].term);
    slice_t slice = slice_of(base, NULL, roots.items, roots.count);
    plan->fault = add_choice(plan->system);
    copier_t copier = {plan->system, .copies = xcalloc(base->variables.count, sizeof(uint32_t))};
    copy_definitions(plan, &copier, slice.variables, needed_by);
    term_t admitted = copy_constraints(plan, &copier);
    for (uint32_t element = 0; element < base->elements.count; element++) {
        uint32_t property = needed_by[element];
        if (property == NONE)
            continue;
        term_t shown[] = {term_is(terms, plan->fault, element), admitted,
                          term_not(terms, in_copy(&copier, base->goals.items[property].term))};
        vec_push(&plan->goals, (test_goal_t){CRITERION_MUST, NONE, true, element, property,
                                             .term = term_all(terms, shown, COUNT(shown))});
    }
    map_free(&copier.done);
    free(copier.copies);
    slice_free(&slice);
    vec_free(&roots);
    free(needed_by);
}
