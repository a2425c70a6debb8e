#include "core/testgen/plan.h"

#include "core/explain/formula.h"

void test_goal_list_free(test_goal_list_t *goals) {
    for (size_t i = 0; i < goals->count; i++)
        free(goals->items[i].conflict.elements);
    vec_free(goals);
}

void test_goal_cover(test_goal_t *goal, uint32_t test, uint32_t step) {
    if (goal->status != GOAL_UNKNOWN)
        return;
    goal->status = GOAL_COVERED;
    goal->test = test;
    goal->step = step;
}

plan_t *plan_new(const system_t *base) {
    plan_t *plan = xcalloc(1, sizeof *plan);
    plan->base = base;
    plan->system = system_clone(base);
    return plan;
}

void plan_free(plan_t *plan) {
    if (!plan)
        return;
    test_goal_list_free(&plan->goals);
    vec_free(&plan->promises);
    system_free(plan->system);
    free(plan);
}

term_t system_so_far(system_t *system, term_t term) {
    terms_t *terms = system->terms;
    if (term_is_true(term))
        return term;
    uint32_t latch = system_add_internal(system, "~sofar", (type_t){.sort = SORT_BOOL}, NULL);
    system->variables.items[latch].definition =
        term_and(terms, term, term_or(terms, term_init(terms), system_pre_var(system, latch)));
    return system_var(system, latch);
}

// Unique first cause (Whalen, Rajan, Heimdahl and Miller, ISSTA 2006), for "always p": p has held
// so far, and would fail now if this one occurrence of the atom had the other value.
void plan_add_ufc(plan_t *plan, uint32_t property) {
    system_t *system = plan->system;
    terms_t *terms = system->terms;
    formula_t formula = formula_of(system, system->goals.items[property].site);
    term_t held = system_so_far(system, system->goals.items[property].term);
    for (uint32_t i = 0; i < formula.parts.count; i++) {
        const part_t *part = &formula.parts.items[i];
        const site_t *atom = &system->sites.items[part->site];
        if (!formula_is_atom(&formula, i) || atom->kind == SITE_CONSTANT)
            continue;
        for (int value = 1; value >= 0; value--) {
            term_t flipped = formula_with(system, &formula, i, term_bool(terms, !value));
            if (!flipped || !(part->polarity & (value ? POLARITY_POSITIVE : POLARITY_NEGATIVE)))
                continue;
            term_t cause[] = {held, term_is(terms, atom->term, value), term_not(terms, flipped)};
            vec_push(&plan->goals, (test_goal_t){CRITERION_UFC, part->site, value, NONE, property,
                                                 .term = term_all(terms, cause, COUNT(cause))});
        }
    }
    formula_free(&formula);
}

void plan_add_user(plan_t *plan, term_t term, uint32_t number) {
    vec_push(&plan->goals,
             (test_goal_t){CRITERION_USER, NONE, true, NONE, NONE, number, .term = term});
}
