#include "core/abstract/explore.h"

static graph_state_t blank_state(const explorer_t *explorer) {
    size_t count = explorer->setup.predicates->count;
    return (graph_state_t){.holds = bitset_new(count),
                           .fails = bitset_new(count),
                           .breaks = bitset_new(explorer->setup.task->count),
                           .parent = NONE};
}

static bool is_enumerated(const explorer_setup_t *setup, size_t predicate) {
    return !setup->monomials || setup->predicates->items[predicate].split;
}

static sampler_t *new_sampler(const explorer_setup_t *setup) {
    term_list_t enumerated = {0};
    for (size_t i = 0; i < setup->predicates->count; i++)
        if (is_enumerated(setup, i))
            vec_push(&enumerated, setup->predicates->items[i].term);
    sampler_t *sampler = sampler_new(setup->task, &enumerated, setup->known);
    vec_free(&enumerated);
    return sampler;
}

explorer_t *explorer_new(explorer_setup_t setup) {
    const task_t *task = setup.task;
    terms_t *terms = task->system->terms;
    explorer_t *explorer = xcalloc(1, sizeof *explorer);
    solver_t *solver = solver_new(setup.smt, task->system,
                                  (solver_setup_t){.start = START_ANYWHERE, .cut = task->cut});
    explorer->setup = setup;
    explorer->sampler = new_sampler(&setup);
    explorer->question = (question_t){.solver = solver, .terms = terms};
    explorer->two_steps = term_fresh_flag(terms);
    solver_assert(solver, term_and(terms, solver_reach(solver, 0), setup.known));
    term_t second = term_and(terms, solver_reach(solver, 1), term_at(terms, setup.known, 1));
    solver_assert(solver, term_implies(terms, explorer->two_steps, second));
    for (int step = 0; step < 2; step++)
        for (size_t i = 0; i < setup.predicates->count; i++)
            vec_push(&explorer->names[step],
                     question_name(&explorer->question, setup.predicates->items[i].term, step));
    for (size_t i = 0; i < task->count; i++)
        vec_push(&explorer->broken,
                 question_name(&explorer->question, term_not(terms, task->goals[i]), 0));
    vec_push(&explorer->graph.states, blank_state(explorer));
    return explorer;
}

void explorer_free(explorer_t *explorer) {
    if (!explorer)
        return;
    graph_free(&explorer->graph);
    sampler_free(explorer->sampler);
    solver_free(explorer->question.solver);
    vec_free(&explorer->question.given);
    for (int step = 0; step < 2; step++) {
        vec_free(&explorer->names[step]);
        vec_free(&explorer->guard_names[step]);
    }
    vec_free(&explorer->guards);
    vec_free(&explorer->broken);
    map_free(&explorer->numbers);
    free(explorer);
}

static void assume_state(explorer_t *explorer, const graph_state_t *state) {
    question_t *question = &explorer->question;
    question->given.count = 0;
    valuation_literals(question->terms, &explorer->names[0], state->holds, state->fails,
                       &question->given);
}

int explorer_leave(explorer_t *explorer, uint32_t state, const stop_t *stop) {
    question_t *question = &explorer->question;
    question->stop = stop;
    assume_state(explorer, &explorer->graph.states.items[state]);
    vec_push(&question->given, state ? explorer->two_steps : term_init(question->terms));
    return state != 0;
}

// A goal counts as broken unless that is proved impossible.
static void find_broken_goals(explorer_t *explorer, graph_state_t *state) {
    question_t *question = &explorer->question;
    const term_list_t *broken = &explorer->broken;
    assume_state(explorer, state);
    if (question_check(question, term_any(question->terms, broken->items, broken->count)) ==
        ANSWER_UNSAT)
        return;
    for (size_t i = 0; i < broken->count; i++)
        if (broken->count == 1 || question_check(question, broken->items[i]) != ANSWER_UNSAT)
            bitset_add(state->breaks, i);
}

// The state's number, or NONE and the key under which to file it.
static uint32_t find_state(const explorer_t *explorer, const graph_state_t *state, uint64_t *key) {
    for (*key = hash_mix(bitset_hash(state->holds), bitset_hash(state->fails)) >> 2;; ++*key) {
        uint64_t number = map_get(&explorer->numbers, *key);
        if (!number)
            return NONE;
        const graph_state_t *held = &explorer->graph.states.items[number];
        if (bitset_equal(held->holds, state->holds) && bitset_equal(held->fails, state->fails))
            return (uint32_t)number;
    }
}

// Finds or adds the successor, whose sets it takes if it is new.
static explore_t number_successor(explorer_t *explorer, graph_state_t *next, uint32_t *number) {
    graph_t *graph = &explorer->graph;
    uint64_t key;
    *number = find_state(explorer, next, &key);
    if (*number != NONE)
        return EXPLORE_OK;
    if (graph->states.count >= explorer->setup.max_states)
        return EXPLORE_TOO_LARGE;
    find_broken_goals(explorer, next);
    if (stop_due(explorer->question.stop))
        return EXPLORE_UNKNOWN;
    *number = (uint32_t)graph->states.count;
    next->parent = (uint32_t)graph->explored;
    next->depth = graph->states.items[graph->explored].depth + 1;
    map_put(&explorer->numbers, key, *number);
    vec_push(&graph->states, *next);
    *next = (graph_state_t){0};
    return EXPLORE_OK;
}

// Makes a state of one valuation of the enumerated names.
static bool decide_successor(explorer_t *explorer, int step, const term_list_t *enumerated,
                             const bitset_t *valuation, graph_state_t *next) {
    question_t *question = &explorer->question;
    if (enumerated->count == explorer->names[step].count) {
        bitset_assign(next->holds, valuation);
        bitset_fill(next->fails);
        bitset_subtract(next->fails, valuation);
        return true;
    }
    size_t kept = question->given.count;
    for (size_t i = 0; i < enumerated->count; i++)
        vec_push(&question->given,
                 term_is(question->terms, enumerated->items[i], bitset_has(valuation, i)));
    bool decided = valuations_agreed(question, &explorer->names[step], next->holds, next->fails);
    question->given.count = kept;
    return decided;
}

// Collects the successors as the states of `found`.
static explore_t find_successors(explorer_t *explorer, const stop_t *stop, graph_t *found) {
    const explorer_setup_t *setup = &explorer->setup;
    int step = explorer_leave(explorer, (uint32_t)explorer->graph.explored, stop);
    term_list_t enumerated = {0};
    bitset_list_t valuations = {0};
    for (size_t i = 0; i < setup->predicates->count; i++)
        if (is_enumerated(setup, i))
            vec_push(&enumerated, explorer->names[step].items[i]);
    sampler_aim(explorer->sampler, (size_t)step);
    answer_t more = valuations_list(&explorer->question, &enumerated, setup->max_states,
                                    explorer->sampler, &valuations);
    // The solver's order would number the states differently from one release to the next.
    bitset_list_sort(&valuations);
    for (size_t i = 0; more != ANSWER_UNKNOWN && i < valuations.count; i++) {
        vec_push(&found->states, blank_state(explorer));
        if (!decide_successor(explorer, step, &enumerated, valuations.items[i],
                              &vec_last(&found->states)))
            more = ANSWER_UNKNOWN;
    }
    bitset_list_free(&valuations);
    vec_free(&enumerated);
    return more == ANSWER_UNKNOWN ? EXPLORE_UNKNOWN
           : more == ANSWER_SAT   ? EXPLORE_TOO_LARGE
                                  : EXPLORE_OK;
}

static int by_number(const void *a, const void *b) {
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

explore_t explorer_expand(explorer_t *explorer, const stop_t *stop) {
    graph_t *graph = &explorer->graph, found = {0};
    if (explorer->edges / EDGES_PER_STATE >= explorer->setup.max_states)
        return EXPLORE_TOO_LARGE;
    index_list_t successors = {0};
    explore_t listed = find_successors(explorer, stop, &found);
    explore_t outcome = listed == EXPLORE_UNKNOWN ? listed : EXPLORE_OK;
    for (size_t i = 0; outcome == EXPLORE_OK && i < found.states.count; i++) {
        uint32_t number;
        outcome = number_successor(explorer, &found.states.items[i], &number);
        if (outcome == EXPLORE_OK)
            vec_push(&successors, number);
    }
    graph_free(&found);
    if (successors.count)
        qsort(successors.items, successors.count, sizeof *successors.items, by_number);
    vec_free(&graph->states.items[graph->explored].successors);
    graph->states.items[graph->explored].successors = successors;
    outcome = outcome == EXPLORE_OK ? listed : outcome;
    if (outcome == EXPLORE_OK) {
        explorer->edges += successors.count;
        graph->explored++;
    }
    return outcome;
}
