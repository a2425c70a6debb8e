#include "core/abstract/graph.h"

#include "core/prove/literals.h"

void graph_free(graph_t *graph) {
    for (size_t i = 0; i < graph->states.count; i++) {
        graph_state_t *state = &graph->states.items[i];
        free(state->holds);
        free(state->fails);
        free(state->breaks);
        vec_free(&state->successors);
    }
    vec_free(&graph->states);
    graph->explored = 0;
}

size_t graph_edge_count(const graph_t *graph) {
    size_t edges = 0;
    for (size_t i = 0; i < graph->states.count; i++)
        edges += graph->states.items[i].successors.count;
    return edges;
}

bool graph_has_edge(const graph_t *graph, uint32_t from, uint32_t to) {
    const index_list_t *successors = &graph->states.items[from].successors;
    for (size_t i = 0; i < successors->count; i++)
        if (successors->items[i] == to)
            return true;
    return false;
}

void graph_state_literals(const system_t *system, const predicate_list_t *predicates,
                          const graph_state_t *state, term_list_t *literals) {
    for (size_t i = 0; i < predicates->count; i++)
        if (bitset_has(state->holds, i) || bitset_has(state->fails, i))
            vec_push(literals, term_is(system->terms, predicates->items[i].term,
                                       bitset_has(state->holds, i)));
    cube_tidy(system, literals);
}

void graph_common_literals(const system_t *system, const predicate_list_t *predicates,
                           const graph_t *graph, term_list_t *literals) {
    if (graph->states.count <= 2)
        return;
    const graph_state_t *states = graph->states.items;
    graph_state_t common = {.holds = bitset_clone(states[1].holds),
                            .fails = bitset_clone(states[1].fails)};
    for (size_t i = 2; i < graph->states.count; i++) {
        bitset_intersect(common.holds, states[i].holds);
        bitset_intersect(common.fails, states[i].fails);
    }
    graph_state_literals(system, predicates, &common, literals);
    free(common.holds);
    free(common.fails);
}

// Recurses once for each predicate.
static term_t decide_from(terms_t *terms, const predicate_list_t *predicates, const graph_t *graph,
                          const index_list_t *states, size_t index) {
    if (!states->count || index == predicates->count)
        return term_bool(terms, states->count != 0);
    enum { HOLDS, FAILS, UNDECIDED, WAYS };
    index_list_t groups[WAYS] = {{0}};
    term_t rest[WAYS];
    for (size_t i = 0; i < states->count; i++) {
        const graph_state_t *state = &graph->states.items[states->items[i]];
        int way = bitset_has(state->holds, index)   ? HOLDS
                  : bitset_has(state->fails, index) ? FAILS
                                                    : UNDECIDED;
        vec_push(&groups[way], states->items[i]);
    }
    for (int way = 0; way < WAYS; way++) {
        rest[way] = decide_from(terms, predicates, graph, &groups[way], index + 1);
        vec_free(&groups[way]);
    }
    term_t predicate = predicates->items[index].term;
    term_t decided = rest[HOLDS] == rest[FAILS]
                         ? rest[HOLDS]
                         : term_or(terms, term_and(terms, predicate, rest[HOLDS]),
                                   term_and(terms, term_not(terms, predicate), rest[FAILS]));
    return term_or(terms, decided, rest[UNDECIDED]);
}

term_t graph_states_term(terms_t *terms, const predicate_list_t *predicates, const graph_t *graph,
                         const index_list_t *states) {
    return decide_from(terms, predicates, graph, states, 0);
}

term_t graph_reachable_term(terms_t *terms, const predicate_list_t *predicates,
                            const graph_t *graph) {
    index_list_t states = {0};
    for (uint32_t state = 1; state < graph->states.count; state++)
        vec_push(&states, state);
    term_t reachable = graph_states_term(terms, predicates, graph, &states);
    vec_free(&states);
    return reachable;
}
