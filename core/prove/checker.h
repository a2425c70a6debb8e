// The Checker (Saïdi): strengthens a goal by weakest preconditions, Q := Q and wlp(T, Q), until Q
// is inductive or no longer holds at the first step.
#ifndef CORE_PROVE_CHECKER_H
#define CORE_PROVE_CHECKER_H

#include "core/prove/engine.h"

typedef enum {
    CHECKER_WORKING,
    CHECKER_INDUCTIVE, // the task has the proof
    CHECKER_FAILS,     // the task has the counterexample
    CHECKER_TOO_LARGE, // past CHECKER_MAX_CONJUNCTS
    CHECKER_GAVE_UP,   // the solver could not tell
} checker_status_t;

enum { CHECKER_MAX_CONJUNCTS = 1000 };

typedef struct {
    task_t *task;
    smt_t *smt;
    uint32_t goal;
    checker_status_t status;
    unsigned round;        // how many are done
    term_list_t conjuncts; // Q; the first is the goal
    size_t newest;         // the conjuncts from this one on are yet to be shown kept by a step
    uint32_t failing;      // with CHECKER_FAILS: a conjunct that can be false at the first step
    lemma_list_t lemmas;   // the store's facts, less the goal itself

    solver_t *base, *step;
    size_t facts_taken;
    term_list_t found; // in this round so far
} checker_t;

checker_t *checker_new(task_t *task, smt_t *smt, uint32_t goal);
void checker_free(checker_t *checker);

// Do the newest conjuncts hold at the first step? If not, the status tells why, unless it was the
// stop. Call it before each round.
bool checker_start_round(checker_t *checker, const stop_t *stop);
// Adds the preconditions of the newest conjuncts that Q does not imply. After a stop, the same
// round goes on with the next call.
void checker_strengthen(checker_t *checker, const stop_t *stop);

// One verification condition: after any step on which Q holds, a step of this case keeps the
// conjunct.
typedef struct {
    uint32_t conjunct;
    term_t branches; // taken at the later step; null for all cases but those listed before it
    answer_t broken; // ANSWER_UNSAT where the condition holds
    // If it holds: a least set of what it rests on.
    index_list_t conjuncts;
    lemma_list_t lemmas;
    // If not: values that break it, each as a term.
    term_list_t state, inputs;
} condition_t;

typedef VEC(condition_t) condition_list_t;

// The conditions of the newest conjuncts, for people: the Checker itself needs no cases.
condition_list_t checker_conditions(const checker_t *checker, const stop_t *stop);
void conditions_free(condition_list_t *conditions);

extern const engine_t checker_engine;

#endif
