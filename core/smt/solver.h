// The one unroller: an incremental solver over the runs of a system.
//
// Formulas are ordinary terms, read at step 0; term_at reads one at another step, from -1 on.
// A variable's definition at a step enters the solver when a formula first depends on it, so a
// query costs only its own cone. There is no push and pop: guard a passing formula with a flag,
// or give it as an assumption.
#ifndef CORE_SMT_SOLVER_H
#define CORE_SMT_SOLVER_H

#include "core/system/stop.h"
#include "core/system/trace.h"

// A Z3 context, for one thread at a time. It costs milliseconds, a solver a tenth of one, so keep
// it across solvers and systems. Free its solvers first.
typedef struct smt smt_t;

smt_t *smt_new(void);
void smt_free(smt_t *smt);
// For a short-lived thread: a context that outlives it, and serves the next such thread.
smt_t *smt_borrow(void);
void smt_give_back(smt_t *smt);
// A count of the work done in this context. Unlike time, it is the same in every run.
uint32_t smt_effort(smt_t *smt);
// Caps Z3's memory in the whole process; past it, checks answer unknown.
void smt_limit_memory(size_t megabytes);
// The caller frees it.
char *smt_version(void);

typedef enum {
    START_INITIAL,  // step 0 is the first step of a run
    START_ANYWHERE, // step 0 is any step; TERM_INIT tells whether it is the first
} start_t;

typedef struct {
    start_t start;
    const bitset_t *cut;      // elements left out, or null
    const bitset_t *switched; // elements that hold only where their term_switch does, or null
} solver_setup_t;

typedef struct solver solver_t;
typedef enum { ANSWER_UNKNOWN, ANSWER_SAT, ANSWER_UNSAT } answer_t;

// Copies the sets. The system may gain variables later, but must not change otherwise.
solver_t *solver_new(smt_t *smt, const system_t *system, solver_setup_t setup);
void solver_free(solver_t *solver);

// Lets a stopped check go on later from what it has learnt. Z3 does not promise that a stopped
// solver is whole, so this is only for searches whose every answer is checked elsewhere.
void solver_allow_resuming(solver_t *solver);

void solver_assert(solver_t *solver, term_t formula);

// A flag that makes the system's constraints hold at steps 0 to `step`. Nothing else does:
// assume it, or assert it if no later query is about a shorter run.
term_t solver_reach(solver_t *solver, unsigned step);

// Assumptions are any Boolean terms. The answer is unknown once `stop`, which may be null, is due;
// the solver stays usable.
answer_t solver_check(solver_t *solver, const term_t *assumptions, size_t count,
                      const stop_t *stop);

// After ANSWER_UNSAT: was this assumption needed? Not always a least set.
bool solver_needed(solver_t *solver, term_t assumption);

// After ANSWER_SAT: the value of a term that was in an assertion or assumption, or is built from
// the variables of such terms. False if it is irrational.
bool solver_value(solver_t *solver, term_t term, value_t *value);
bool solver_holds(solver_t *solver, term_t formula);

// After ANSWER_SAT: a trace of `length` steps with the model's step -1, free variables and function
// points, and as `cut` the elements cut or switched off. A machine computes the rest. Null if a
// value is irrational.
trace_t *solver_trace(solver_t *solver, size_t length);

#endif
