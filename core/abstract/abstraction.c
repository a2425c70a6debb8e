#include "core/abstract/abstraction.h"

#include "core/abstract/refute.h"

enum { CIRCLING_REFINEMENTS = 6, CIRCLING_STATES = 200, CROWDED_EDGES = 10000 };

static void begin_graph(abstraction_t *abstraction) {
    task_t *task = abstraction->task;
    const term_list_t goals = {.items = (term_t *)task->goals, .count = task->count};
    lemma_list_t *invariants = &abstraction->invariants;
    size_t kept = 0;
    invariants->count = 0;
    store_facts(task->store, 0, invariants);
    for (size_t i = 0; i < invariants->count; i++)
        if (!term_list_has(&goals, invariants->items[i].term))
            invariants->items[kept++] = invariants->items[i];
    invariants->count = kept;

    explorer_free(abstraction->explorer);
    abstraction->explorer =
        explorer_new((explorer_setup_t){.task = task,
                                        .smt = abstraction->smt,
                                        .predicates = &abstraction->predicates,
                                        .known = lemmas_together(task->system->terms, invariants),
                                        .monomials = abstraction->setup.monomials,
                                        .max_states = abstraction->setup.max_states});
    abstraction->explored = EXPLORE_OK;
    abstraction->examined = 0;
    bitset_clear(abstraction->stuck);
}

abstraction_t *abstraction_new(task_t *task, smt_t *smt, predicate_list_t predicates,
                               abstraction_setup_t setup) {
    abstraction_t *abstraction = xcalloc(1, sizeof *abstraction);
    *abstraction = (abstraction_t){
        .predicates = predicates,
        .first_predicates = predicates.count,
        .task = task,
        .smt = smt,
        .setup = setup,
        .runs = solver_new(smt, task->system, (solver_setup_t){START_INITIAL, task->cut, NULL}),
        .stuck = bitset_new(task->count)};
    begin_graph(abstraction);
    return abstraction;
}

void refutation_free(refutation_t *refutation) {
    vec_free(&refutation->path);
    vec_free(&refutation->proposed);
}

void abstraction_free(abstraction_t *abstraction) {
    if (!abstraction)
        return;
    for (size_t i = 0; i < abstraction->refutations.count; i++)
        refutation_free(&abstraction->refutations.items[i]);
    vec_free(&abstraction->refutations);
    vec_free(&abstraction->predicates);
    vec_free(&abstraction->invariants);
    explorer_free(abstraction->explorer);
    solver_free(abstraction->runs);
    free(abstraction->stuck);
    free(abstraction);
}

// The first state that may break a goal is a nearest one, so no shorter run breaks it.
static answer_t find_run(abstraction_t *abstraction, uint32_t goal, unsigned steps,
                         const stop_t *stop) {
    task_t *task = abstraction->task;
    terms_t *terms = task->system->terms;
    if (task_cleared(task, goal) >= steps)
        return ANSWER_UNSAT;
    task_clear(task, goal, steps - 1);
    term_t query[] = {solver_reach(abstraction->runs, steps - 1),
                      term_not(terms, term_at(terms, task->goals[goal], (int)steps - 1))};
    answer_t answer = solver_check(abstraction->runs, query, COUNT(query), stop);
    if (answer == ANSWER_SAT)
        task_falsify(task, solver_trace(abstraction->runs, steps), abstraction_engine.name);
    else if (answer == ANSWER_UNSAT)
        task_clear(task, goal, steps);
    return answer;
}

static index_list_t path_to(const graph_t *graph, uint32_t state) {
    index_list_t path = {.count = graph->states.items[state].depth + 1};
    vec_reserve(&path, path.count);
    for (; state != NONE; state = graph->states.items[state].parent)
        path.items[graph->states.items[state].depth] = state;
    return path;
}

static uint32_t find_dead_end(const abstraction_t *abstraction, const index_list_t *path,
                              const stop_t *stop) {
    terms_t *terms = abstraction->task->system->terms;
    term_list_t along = {0};
    answer_t answer = ANSWER_SAT;
    uint32_t step = 0;
    for (; answer == ANSWER_SAT && step + 1 < path->count; step++) {
        term_t state =
            graph_states_term(terms, &abstraction->predicates, &abstraction->explorer->graph,
                              &(index_list_t){&path->items[step + 1], 1, 1});
        vec_push(&along, term_at(terms, state, (int)step));
        term_t reach = solver_reach(abstraction->runs, step);
        vec_push(&along, reach);
        answer = solver_check(abstraction->runs, along.items, along.count, stop);
    }
    vec_free(&along);
    return answer == ANSWER_UNSAT ? step - 1 : NONE;
}

// The paths of the old graph go with it.
static void start_over(abstraction_t *abstraction) {
    size_t kept = 0;
    for (size_t i = 0; i < abstraction->refutations.count; i++) {
        refutation_t *refutation = &abstraction->refutations.items[i];
        if (refutation->refined)
            abstraction->refutations.items[kept++] = *refutation;
        else
            refutation_free(refutation);
    }
    abstraction->refutations.count = kept;
    begin_graph(abstraction);
}

// A proposal that is a predicate already asks for monomials to keep it exact.
static void refine(abstraction_t *abstraction, const term_list_t *proposed) {
    predicate_list_t *predicates = &abstraction->predicates;
    for (size_t i = 0; i < proposed->count; i++)
        if (!predicates_add(predicates,
                            (predicate_t){.term = proposed->items[i], .origin = "refinement"}))
            predicates->items[predicates_find(predicates, proposed->items[i])].split = true;
    abstraction->refinements++;
    start_over(abstraction);
}

static void examine_failure(abstraction_t *abstraction, uint32_t state, uint32_t goal,
                            const stop_t *stop) {
    const graph_t *graph = &abstraction->explorer->graph;
    answer_t real = find_run(abstraction, goal, graph->states.items[state].depth, stop);
    if (real != ANSWER_UNSAT) {
        if (!stop_due(stop))
            bitset_add(abstraction->stuck, goal);
        return;
    }
    refutation_t refutation = {.goal = goal, .path = path_to(graph, state)};
    refute_path(abstraction->explorer, &refutation.path, abstraction->task->goals[goal], stop,
                &refutation.proposed);
    if (stop_due(stop)) {
        refutation_free(&refutation);
        return;
    }
    refutation.refined =
        refutation.proposed.count && abstraction->refinements < abstraction->setup.max_refinements;
    refutation.dead_end =
        refutation.refined ? NONE : find_dead_end(abstraction, &refutation.path, stop);
    vec_push(&abstraction->refutations, refutation);
    bitset_add(abstraction->stuck, goal);
    if (refutation.refined)
        refine(abstraction, &refutation.proposed);
}

// States are numbered breadth first, so all nearer ones have been examined before this one.
static void clear_nearer_steps(const abstraction_t *abstraction, uint32_t state) {
    const graph_state_t *states = abstraction->explorer->graph.states.items;
    if (!state || states[state].depth == states[state - 1].depth)
        return;
    for (uint32_t goal = 0; goal < abstraction->task->count; goal++)
        if (!bitset_has(abstraction->stuck, goal))
            task_clear(abstraction->task, goal, states[state].depth - 1);
}

static void examine_state(abstraction_t *abstraction, const stop_t *stop) {
    uint32_t state = (uint32_t)abstraction->examined;
    clear_nearer_steps(abstraction, state);
    BITSET_EACH (goal, abstraction->explorer->graph.states.items[state].breaks) {
        if (task_is_open(abstraction->task, goal) && !bitset_has(abstraction->stuck, goal)) {
            examine_failure(abstraction, state, goal, stop);
            return;
        }
    }
    abstraction->examined++;
}

static void conclude(abstraction_t *abstraction) {
    task_t *task = abstraction->task;
    const graph_t *graph = &abstraction->explorer->graph;
    index_list_t safe = {0};
    abstraction->reachable =
        graph_reachable_term(task->system->terms, &abstraction->predicates, graph);
    for (uint32_t goal = 0; goal < task->count; goal++)
        if (task_is_open(task, goal) && !bitset_has(abstraction->stuck, goal))
            vec_push(&safe, goal);

    lemma_t lemma = {abstraction->reachable, abstraction_engine.name};
    store_add_hint(task->store, lemma);
    if (safe.count)
        task_validate(task, abstraction->smt, &safe, &(lemma_list_t){&lemma, 1, 1}, 1,
                      abstraction_engine.name);
    abstraction->status = ABSTRACTION_COMPLETE;
    vec_free(&safe);
}

// Modes that change independently multiply the edges. If the states found so far have as many as
// those explored, nobody could read the graph, so it starts again with one mode fewer.
static void thin_if_crowded(abstraction_t *abstraction) {
    const explorer_t *explorer = abstraction->explorer;
    if (explorer->edges * explorer->graph.states.count <=
            CROWDED_EDGES * explorer->graph.explored ||
        !predicates_drop_last_mode(&abstraction->predicates))
        return;
    abstraction->first_predicates = abstraction->predicates.count;
    start_over(abstraction);
}

void abstraction_advance(abstraction_t *abstraction, const stop_t *stop) {
    const graph_t *graph = &abstraction->explorer->graph;
    if (abstraction->examined < graph->states.count) {
        examine_state(abstraction, stop);
    } else if (abstraction->explored != EXPLORE_OK) {
        abstraction->status = abstraction->explored == EXPLORE_TOO_LARGE ? ABSTRACTION_TOO_LARGE
                                                                         : ABSTRACTION_GAVE_UP;
    } else if (graph_is_complete(graph)) {
        conclude(abstraction);
    } else {
        explore_t explored = explorer_expand(abstraction->explorer, stop);
        abstraction->explored =
            explored == EXPLORE_UNKNOWN && stop_due(stop) ? EXPLORE_OK : explored;
        thin_if_crowded(abstraction);
    }
}

bool abstraction_is_circling(const abstraction_t *abstraction) {
    size_t states = abstraction->explorer->graph.states.count;
    return abstraction->task->open && abstraction->refinements &&
           (abstraction->refinements >= CIRCLING_REFINEMENTS || states >= CIRCLING_STATES);
}

void abstraction_consult(abstraction_t *abstraction, const prover_t *prover) {
    task_t *task = abstraction->task;
    index_list_t open = {0};
    term_list_t goals = {0};
    task_open_goals(task, &open);
    for (size_t i = 0; i < open.count; i++)
        vec_push(&goals, task->goals[open.items[i]]);
    result_t *results = xcalloc(open.count, sizeof *results);
    prove(prover, goals.items, goals.count, NULL, results);
    for (size_t i = 0; i < open.count; i++) {
        abstraction->assisted |= results[i].verdict != VERDICT_UNKNOWN;
        if (results[i].trace) {
            task_clear(task, open.items[i], (unsigned)results[i].trace->length - 1);
            task_falsify(task, trace_clone(results[i].trace), results[i].engine);
        }
        result_free(&results[i]);
    }
    if (abstraction->assisted) {
        abstraction->predicates.count = abstraction->first_predicates;
        start_over(abstraction);
    }
    free(results);
    vec_free(&goals);
    vec_free(&open);
}

// ---- As an engine

static void *engine_start(task_t *task, smt_t *smt) {
    predicate_list_t predicates = {0};
    predicates_add_defaults(&predicates, task->system, task->goals, task->count);
    return abstraction_new(task, smt, predicates,
                           (abstraction_setup_t){.max_states = USUAL_MAX_STATES,
                                                 .max_refinements = USUAL_MAX_REFINEMENTS});
}

static progress_t engine_advance(void *state, const stop_t *stop) {
    abstraction_t *abstraction = state;
    abstraction_advance(abstraction, stop);
    return abstraction->status == ABSTRACTION_WORKING ? ENGINE_WORKING : ENGINE_DONE;
}

static void engine_finish(void *state) {
    abstraction_free(state);
}

const engine_t abstraction_engine = {"abstraction", engine_start, engine_advance, engine_finish};
