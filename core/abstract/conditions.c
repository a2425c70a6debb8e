// The condition on an edge, in terms of the guards: the Boolean inputs, and the model's own
// comparisons that an input takes part in. Where a state has few cases, each condition is a cover
// of its edge's cases. Otherwise it is the guards that all of those agree on.
#include "core/abstract/explore.h"

// Cases are counted only over a few guards, as over more they are seldom few.
enum { MAX_GUARDS = 32, FEW_GUARDS = 12, MAX_CASES = 64 };

typedef struct {
    explorer_t *explorer;
    term_list_t guards, names;
    term_list_t *successor_names; // of the predicates, after the step
} labeller_t;

// Does an input of this very step flow into the term? `clean` has terms into which none does.
static bool reads_input(const task_t *task, term_t root, map_t *clean) {
    term_list_t order = {0};
    bool reads = false;
    term_subterms(root, clean, &order);
    for (size_t i = 0; i < order.count && !reads; i++) {
        if (order.items[i]->op != TERM_VAR)
            continue;
        const variable_t *variable = &task->system->variables.items[order.items[i]->payload];
        reads = !variable->definition || bitset_has(task->cut, variable->element);
        if (!reads)
            term_subterms(variable->definition, clean, &order);
    }
    if (reads)
        map_clear(clean);
    vec_free(&order);
    return reads;
}

static bool is_guard(const task_t *task, term_t term, map_t *clean) {
    if (term->sort != SORT_BOOL)
        return false;
    if (term->op == TERM_VAR)
        return !task->system->variables.items[term->payload].definition;
    if (!term->count || term->args[0]->sort == SORT_BOOL)
        return false;
    // A test of a defined variable says where the step leads, not what causes it.
    for (uint32_t i = 0; i < term->count; i++)
        if (term->args[i]->op == TERM_VAR && term->op == TERM_EQ &&
            task->system->variables.items[term->args[i]->payload].role != ROLE_INPUT)
            return false;
    return reads_input(task, term, clean);
}

static term_list_t find_guards(const explorer_setup_t *setup) {
    term_list_t roots = {0}, guards = {0};
    map_t clean = {0};
    for (size_t i = 0; i < setup->predicates->count; i++)
        vec_push(&roots, setup->predicates->items[i].term);
    slice_t slice = slice_of(setup->task->system, setup->task->cut, roots.items, roots.count);
    for (size_t i = 0; i < slice.terms.count && guards.count < MAX_GUARDS; i++) {
        term_t term = slice.terms.items[i];
        if ((term->op == TERM_VAR || predicates_find(setup->predicates, term) == NONE) &&
            is_guard(setup->task, term, &clean))
            vec_push(&guards, term);
    }
    slice_free(&slice);
    vec_free(&roots);
    map_free(&clean);
    return guards;
}

// A guard that an assertion or an invariant decides would stand on every edge, and is left out.
static bool name_guards(explorer_t *explorer, const stop_t *stop) {
    question_t *question = &explorer->question;
    question->stop = stop;
    question->given.count = 0;
    term_list_t guards = find_guards(&explorer->setup), names = {0};
    for (size_t i = 0; i < guards.count; i++)
        vec_push(&names, question_name(question, guards.items[i], 0));
    bitset_t *holds = bitset_new(guards.count), *fails = bitset_clone(holds);
    explorer->guards_found = valuations_agreed(question, &names, holds, fails);
    for (size_t i = 0; explorer->guards_found && i < guards.count; i++) {
        if (bitset_has(holds, i) || bitset_has(fails, i))
            continue;
        vec_push(&explorer->guards, guards.items[i]);
        vec_push(&explorer->guard_names[0], names.items[i]);
        vec_push(&explorer->guard_names[1], question_name(question, guards.items[i], 1));
    }
    free(holds);
    free(fails);
    vec_free(&names);
    vec_free(&guards);
    return explorer->guards_found;
}

static term_t cube_term(const labeller_t *labeller, const bitset_t *holds, const bitset_t *fails) {
    terms_t *terms = labeller->explorer->question.terms;
    term_list_t literals = {0};
    valuation_literals(terms, &labeller->guards, holds, fails, &literals);
    term_t cube = term_all(terms, literals.items, literals.count);
    vec_free(&literals);
    return cube;
}

static void assume_successor(const labeller_t *labeller, uint32_t successor) {
    question_t *question = &labeller->explorer->question;
    const graph_state_t *state = &labeller->explorer->graph.states.items[successor];
    valuation_literals(question->terms, labeller->successor_names, state->holds, state->fails,
                       &question->given);
}

// A set of cases, as the values of some guards.
typedef struct {
    bitset_t *holds, *fails;
} cube_t;

static bool cube_has(cube_t cube, const bitset_t *valuation) {
    return bitset_within(cube.holds, valuation) && !bitset_meets(cube.fails, valuation);
}

static bool cube_meets(cube_t cube, const bitset_list_t *valuations) {
    for (size_t i = 0; i < valuations->count; i++)
        if (cube_has(cube, valuations->items[i]))
            return true;
    return false;
}

// A largest cube around the case that has none of the `others`.
static cube_t widen(const bitset_t *valuation, const bitset_list_t *others) {
    cube_t cube = {bitset_clone(valuation), bitset_new(valuation->size)};
    bitset_fill(cube.fails);
    bitset_subtract(cube.fails, valuation);
    // Negative literals go first: `a` reads better than `not b and not c`.
    for (bitset_t *side = cube.fails; side; side = side == cube.fails ? cube.holds : NULL) {
        BITSET_EACH (guard, side) {
            bitset_remove(side, guard);
            if (cube_meets(cube, others))
                bitset_add(side, guard);
        }
    }
    return cube;
}

// True of the cases `taken`, and false of the rest of `all`.
static term_t cover(const labeller_t *labeller, const bitset_list_t *taken,
                    const bitset_list_t *all) {
    bitset_list_t others = {0};
    for (size_t i = 0; i < all->count; i++) {
        size_t j = 0;
        while (j < taken->count && !bitset_equal(taken->items[j], all->items[i]))
            j++;
        if (j == taken->count)
            vec_push(&others, all->items[i]);
    }
    bitset_t *covered = bitset_new(taken->count);
    term_list_t cubes = {0};
    for (size_t i = 0; i < taken->count; i++) {
        if (bitset_has(covered, i))
            continue;
        cube_t cube = widen(taken->items[i], &others);
        for (size_t j = i; j < taken->count; j++)
            if (cube_has(cube, taken->items[j]))
                bitset_add(covered, j);
        vec_push(&cubes, cube_term(labeller, cube.holds, cube.fails));
        free(cube.holds);
        free(cube.fails);
    }
    term_t condition = term_any(labeller->explorer->question.terms, cubes.items, cubes.count);
    vec_free(&cubes);
    vec_free(&others);
    free(covered);
    return condition;
}

// Each of these two has the edge assumed, and gives null if the solver could not tell.
static term_t covering_condition(const labeller_t *labeller, const bitset_list_t *all) {
    bitset_list_t taken = {0};
    answer_t more =
        valuations_list(&labeller->explorer->question, &labeller->names, MAX_CASES, NULL, &taken);
    bitset_list_sort(&taken);
    term_t condition = more == ANSWER_UNSAT ? cover(labeller, &taken, all) : NULL;
    bitset_list_free(&taken);
    return condition;
}

static term_t agreed_condition(const labeller_t *labeller) {
    bitset_t *holds = bitset_new(labeller->names.count), *fails = bitset_clone(holds);
    bool told = valuations_agreed(&labeller->explorer->question, &labeller->names, holds, fails);
    term_t condition = told ? cube_term(labeller, holds, fails) : NULL;
    free(holds);
    free(fails);
    return condition;
}

bool explorer_conditions(explorer_t *explorer, uint32_t state, const stop_t *stop,
                         term_list_t *conditions) {
    question_t *question = &explorer->question;
    if (!explorer->guards_found && !name_guards(explorer, stop))
        return false;
    int step = explorer_leave(explorer, state, stop);
    labeller_t labeller = {explorer, explorer->guards, explorer->guard_names[step],
                           &explorer->names[step]};
    bitset_list_t all = {0};
    answer_t more = labeller.names.count <= FEW_GUARDS
                        ? valuations_list(question, &labeller.names, MAX_CASES, NULL, &all)
                        : ANSWER_SAT;
    const index_list_t *successors = &explorer->graph.states.items[state].successors;
    bool told = more != ANSWER_UNKNOWN;
    for (size_t i = 0; told && i < successors->count; i++) {
        explorer_leave(explorer, state, stop);
        assume_successor(&labeller, successors->items[i]);
        term_t condition = more == ANSWER_UNSAT ? covering_condition(&labeller, &all)
                                                : agreed_condition(&labeller);
        told = condition != NULL;
        if (told)
            vec_push(conditions, condition);
    }
    bitset_list_free(&all);
    return told;
}
