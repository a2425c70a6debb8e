// The structural criteria. A decision is a largest Boolean expression, or the condition of an `if`;
// its conditions are its leaves. Each equation is walked from its root down, working out when each
// site counts.
#include "core/explain/formula.h"
#include "core/testgen/observe.h"

typedef struct {
    term_t evaluated; // its call runs, and the branches around it are taken
    term_t unmasked;  // and it bears on its decision; null if it is in none
    term_t observed;  // it bears on an output; null if that is not asked or cannot be told
} reach_t;

typedef struct {
    plan_t *plan;
    system_t *system;
    unsigned criteria;
    map_t observed;
    reach_t *reach; // by site
    uint32_t element;
    term_list_t operands, unmasked;
} walk_t;

static void add_goals(walk_t *walk, criterion_t criterion, uint32_t site, term_t when) {
    if (!(walk->criteria >> criterion & 1) || !when)
        return;
    terms_t *terms = walk->system->terms;
    for (int value = 1; value >= 0; value--) {
        term_t has_value = term_is(terms, walk->system->sites.items[site].term, value);
        vec_push(&walk->plan->goals, (test_goal_t){criterion, site, value, walk->element, NONE,
                                                   .term = term_and(terms, when, has_value)});
    }
}

static term_t both(const walk_t *walk, term_t a, term_t b) {
    return a && b ? term_and(walk->system->terms, a, b) : NULL;
}

static term_t term_observed(const walk_t *walk, term_t term) {
    return term ? (term_t)(uintptr_t)map_get(&walk->observed, term->id) : NULL;
}

// Fills walk->unmasked for the site's children.
static void find_unmasked(walk_t *walk, uint32_t index) {
    const site_t *sites = walk->system->sites.items, *site = &sites[index];
    terms_t *terms = walk->system->terms;
    term_list_t *operands = &walk->operands;
    operands->count = 0;
    bool scalar = true;
    SITE_EACH_CHILD (child, walk->system, index) {
        bool negated = site->kind == SITE_IMPLIES && child == site->first_child;
        vec_push(operands, negated ? term_not(terms, sites[child].term) : sites[child].term);
        scalar &= sites[child].term != NULL;
    }
    term_op_t op = site->kind == SITE_AND                                ? TERM_AND
                   : site->kind == SITE_OR || site->kind == SITE_IMPLIES ? TERM_OR
                   : site->kind == SITE_IF                               ? TERM_ITE
                                                                         : TERM_APPLY;
    operands_unmasked(terms, scalar ? op : TERM_APPLY, operands->items, operands->count,
                      &walk->unmasked);
    for (size_t i = 0; i < operands->count; i++) {
        term_t taken = site_branch_taken(walk->system, index, i);
        if (taken)
            walk->unmasked.items[i] = taken;
    }
}

// Terms have `pre` on variables only, so an expression under it needs a promise of its own.
static term_t observed_after_delay(walk_t *walk, const site_t *child, term_t later) {
    if (!later || child->first_child == NONE)
        return NULL;
    term_t clock = call_clock(walk->system, child->call);
    promise_t *promise = plan_add_promise(walk->plan);
    term_t promised = system_var(walk->system, promise->variable);
    promise->evidence = term_ite(walk->system->terms, clock, later, promised);
    return both(walk, clock, promised);
}

static void pass_down(walk_t *walk, uint32_t index) {
    const site_t *site = &walk->system->sites.items[index];
    reach_t above = walk->reach[index];
    bool connective = site_is_connective(walk->system, index);
    // A delay and a call read their operands whichever branch is taken.
    if (site->kind == SITE_PRE || site->kind == SITE_CALL)
        above.evaluated = call_clock(walk->system, site->call);
    find_unmasked(walk, index);
    size_t position = 0;
    SITE_EACH_CHILD (child, walk->system, index) {
        const site_t *operand = &walk->system->sites.items[child];
        term_t taken = site_branch_taken(walk->system, index, position);
        term_t unmasked = walk->unmasked.items[position];
        reach_t *reach = &walk->reach[child];
        reach->evaluated = taken ? both(walk, above.evaluated, taken) : above.evaluated;
        if (connective && !(site->kind == SITE_IF && position == 0))
            reach->unmasked = both(walk, above.unmasked, unmasked);
        if (site->kind == SITE_PRE)
            reach->observed = observed_after_delay(walk, operand, above.observed);
        else if (site->kind == SITE_CALL || !site->term || !above.observed)
            reach->observed = both(walk, reach->evaluated, term_observed(walk, operand->term));
        else
            reach->observed = both(walk, above.observed, unmasked);
        position++;
    }
}

static void visit(walk_t *walk, uint32_t index) {
    const site_t *sites = walk->system->sites.items, *site = &sites[index];
    reach_t *reach = &walk->reach[index];
    bool connective = site_is_connective(walk->system, index);
    bool chooses = site->parent != NONE && sites[site->parent].kind == SITE_IF &&
                   sites[site->parent].first_child == index;
    if (chooses)
        add_goals(walk, CRITERION_BRANCH, index, reach->evaluated);
    if (site_is_boolean(site) && site->kind != SITE_CONSTANT) {
        if (!reach->unmasked &&
            (chooses || connective || site->kind == SITE_COMPARE || site->parent == NONE)) {
            reach->unmasked = reach->evaluated;
            add_goals(walk, CRITERION_DECISION, index, reach->evaluated);
        }
        if (reach->unmasked && !connective) {
            add_goals(walk, CRITERION_MCDC, index, reach->unmasked);
            add_goals(walk, CRITERION_OMCDC, index, reach->observed);
        }
    }
    pass_down(walk, index);
}

// The local equations that only spell a property are no part of the design.
static bitset_t *spelling_elements(const system_t *system) {
    bitset_t *spelling = bitset_new(system->elements.count);
    for (size_t i = 0; i < system->goals.count; i++) {
        const goal_t *goal = &system->goals.items[i];
        formula_t formula = formula_of(system, goal_is_requirement(goal) ? goal->site : NONE);
        if (formula.own.count)
            bitset_add(spelling, formula.own.items[0]);
        formula_free(&formula);
    }
    for (size_t i = 0; i < system->variables.count; i++) {
        const variable_t *variable = &system->variables.items[i];
        if (variable->role == ROLE_OUTPUT && variable->element != NONE)
            bitset_remove(spelling, variable->element);
    }
    return spelling;
}

void plan_add_structure(plan_t *plan, unsigned criteria) {
    const system_t *base = plan->base;
    walk_t walk = {plan, plan->system, criteria,
                   .reach = xcalloc(base->sites.count, sizeof(reach_t))};
    if (criteria >> CRITERION_OMCDC & 1)
        walk.observed = observe_terms(plan);
    term_t *defined = xcalloc(base->elements.count, sizeof *defined);
    for (uint32_t i = 0; i < base->variables.count; i++)
        if (base->variables.items[i].element != NONE && base->variables.items[i].definition)
            defined[base->variables.items[i].element] = system_var(base, i);
    bitset_t *spelling = spelling_elements(base);
    index_list_t sites = {0};
    for (walk.element = 0; walk.element < base->elements.count; walk.element++) {
        const element_t *element = &base->elements.items[walk.element];
        if (element->kind != ELEMENT_EQUATION || element->site == NONE || !defined[walk.element] ||
            bitset_has(spelling, walk.element) || walk.reach[element->site].evaluated)
            continue;
        term_t clock = call_clock(base, element->call);
        walk.reach[element->site] =
            (reach_t){clock, NULL, both(&walk, clock, term_observed(&walk, defined[walk.element]))};
        sites.count = 0;
        sites_below(base, element->site, &sites);
        for (size_t i = 0; i < sites.count; i++)
            visit(&walk, sites.items[i]);
    }
    vec_free(&sites);
    free(spelling);
    free(defined);
    free(walk.reach);
    map_free(&walk.observed);
    vec_free(&walk.operands);
    vec_free(&walk.unmasked);
}
