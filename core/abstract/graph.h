// An abstract state graph. State 0 is the root, before the first step. Every other state is what
// is known of the predicates at a step. States are numbered breadth first.
#ifndef CORE_ABSTRACT_GRAPH_H
#define CORE_ABSTRACT_GRAPH_H

#include "core/abstract/predicate.h"

typedef struct {
    bitset_t *holds, *fails; // predicates; one in neither is undecided
    bitset_t *breaks;        // the goals that may be false here
    uint32_t parent;         // on a shortest path from the root, which has NONE
    uint32_t depth;
    index_list_t successors;
} graph_state_t;

typedef struct {
    VEC(graph_state_t) states;
    size_t explored; // the states before this one have all their successors
} graph_t;

void graph_free(graph_t *graph);

static inline bool graph_is_complete(const graph_t *graph) {
    return graph->states.count && graph->explored == graph->states.count;
}

size_t graph_edge_count(const graph_t *graph);
bool graph_has_edge(const graph_t *graph, uint32_t from, uint32_t to);

// Fills the empty list with literals that describe the state. `x = 1` stands for `x <> 2` as well.
void graph_state_literals(const system_t *system, const predicate_list_t *predicates,
                          const graph_state_t *state, term_list_t *literals);
// The same for what all states after the start agree on; nothing unless there are several.
void graph_common_literals(const system_t *system, const predicate_list_t *predicates,
                           const graph_t *graph, term_list_t *literals);

// The formula that holds in exactly the given states, which leave out the root. It has the shape
// of a decision diagram, so what states have in common is said once.
term_t graph_states_term(terms_t *terms, const predicate_list_t *predicates, const graph_t *graph,
                         const index_list_t *states);

// The same of all states: an invariant, if the graph is complete.
term_t graph_reachable_term(terms_t *terms, const predicate_list_t *predicates,
                            const graph_t *graph);

// The quotient by the coarsest bisimulation that keeps apart the root, the values of the observed
// predicates and the goals broken. A state of it knows what all its members agree on. Fills
// `classes` with the quotient's state for each state of the graph, which must be complete.
graph_t graph_minimise(const graph_t *graph, const predicate_list_t *predicates,
                       index_list_t *classes);

#endif
