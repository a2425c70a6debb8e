// Settles a task's goals by predicate abstraction. The shortest abstract path to a state where a
// goal may be false is either a real counterexample, or is refuted by new predicates, with which
// the graph is built again. A complete graph without such a state is a proof.
#ifndef CORE_ABSTRACT_ABSTRACTION_H
#define CORE_ABSTRACT_ABSTRACTION_H

#include "core/abstract/explore.h"
#include "core/prove/engine.h"

enum { USUAL_MAX_STATES = 2000, USUAL_MAX_REFINEMENTS = 40 };

typedef struct {
    bool monomials;
    size_t max_states;
    unsigned max_refinements; // after these, predicates are only proposed
} abstraction_setup_t;

// An abstract path to a failure that no run follows.
typedef struct {
    uint32_t goal;
    index_list_t path;    // states from the root on, of the graph at the time
    uint32_t dead_end;    // if not refined: the place in it that no run along it leaves, or NONE
    term_list_t proposed; // may be none
    bool refined;         // they were added; otherwise the path is in the present graph
} refutation_t;

void refutation_free(refutation_t *refutation);

typedef enum {
    ABSTRACTION_WORKING,
    ABSTRACTION_COMPLETE,
    ABSTRACTION_TOO_LARGE,
    ABSTRACTION_GAVE_UP, // the solver could not tell
} abstraction_status_t;

typedef struct {
    abstraction_status_t status;
    predicate_list_t predicates;
    lemma_list_t invariants; // the store's facts when the present graph was begun, less the goals
    explorer_t *explorer;    // has the graph
    VEC(refutation_t) refutations;
    term_t reachable; // once complete: the lemma that some state of the graph holds
    bool assisted;    // see abstraction_consult

    task_t *task;
    smt_t *smt;
    abstraction_setup_t setup;
    solver_t *runs;
    explore_t explored;
    size_t examined; // states looked at for failures
    bitset_t *stuck; // goals with a refuted path in the present graph
    unsigned refinements;
    size_t first_predicates; // how many of those that it started with it has kept
} abstraction_t;

// Takes the predicates.
abstraction_t *abstraction_new(task_t *task, smt_t *smt, predicate_list_t predicates,
                               abstraction_setup_t setup);
void abstraction_free(abstraction_t *abstraction);

// Does a small piece of work, which may be tried again after a stop.
void abstraction_advance(abstraction_t *abstraction, const stop_t *stop);

// Has refinement gone on for so long that it may never end, as when it follows a counter?
bool abstraction_is_circling(const abstraction_t *abstraction);
// Hands the open goals to the prover, which must share the task's store. If that settles any,
// starts again from the first predicates, with the counterexamples and with the lemmas as
// invariants.
void abstraction_consult(abstraction_t *abstraction, const prover_t *prover);

// Starts from the default predicates.
extern const engine_t abstraction_engine;

#endif
