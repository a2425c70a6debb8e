// Builds the reachable abstract graph, a state at a time (Graf and Saïdi, CAV 1997).
//
// The solver lists the successors, and sampler.h spares it most of them.
//
// There is an edge from one state to another if some two consecutive steps, reachable or not, obey
// the system and the known invariants, and give the predicates those values. With monomials, only
// the `split` predicates are enumerated, and each other one is decided alone or left undecided.
#ifndef CORE_ABSTRACT_EXPLORE_H
#define CORE_ABSTRACT_EXPLORE_H

#include "core/abstract/graph.h"
#include "core/abstract/valuations.h"
#include "core/prove/task.h"

enum { EDGES_PER_STATE = 50 }; // the limit on edges is this many times that on states

typedef struct {
    const task_t *task; // for its system, cut and goals
    smt_t *smt;
    const predicate_list_t *predicates;
    term_t known; // the invariants
    bool monomials;
    size_t max_states;
} explorer_setup_t;

typedef struct {
    explorer_setup_t setup;
    graph_t graph;
    question_t question;
    term_t two_steps;     // a flag: the constraints and invariants hold at steps 0 and 1
    term_list_t names[2]; // of the predicates, by step
    term_list_t broken;   // names of the goals' negations at step 0
    map_t numbers;        // from the hash of a state's values, probed in order
    size_t edges;
    sampler_t *sampler; // of the predicates that are enumerated

    // For explorer_conditions.
    bool guards_found;
    term_list_t guards, guard_names[2];
} explorer_t;

typedef enum { EXPLORE_OK, EXPLORE_UNKNOWN, EXPLORE_TOO_LARGE } explore_t;

// Borrows what the setup points to.
explorer_t *explorer_new(explorer_setup_t setup);
void explorer_free(explorer_t *explorer);

// Finds the successors of the first state that lacks them. It may be tried again after a stop.
explore_t explorer_expand(explorer_t *explorer, const stop_t *stop);

// Sets the question's assumptions to a step out of the state, and returns the step at which the
// successor is read.
int explorer_leave(explorer_t *explorer, uint32_t state, const stop_t *stop);

// Appends, for each edge out of the state, a condition on the inputs of the step that holds
// whenever the edge is taken. False if the solver could not tell.
bool explorer_conditions(explorer_t *explorer, uint32_t state, const stop_t *stop,
                         term_list_t *conditions);

#endif
