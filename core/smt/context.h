// Inside core/smt: the Z3 context, and checks that can be stopped.
#ifndef CORE_SMT_CONTEXT_H
#define CORE_SMT_CONTEXT_H

#include <pthread.h>
#include <z3.h>

#include "core/smt/solver.h"

typedef enum {
    ARITHMETIC_LIGHT, // Z3's older simplex, which is the faster on many small linear queries
    ARITHMETIC_FULL,  // its default
} arithmetic_t;

struct smt {
    Z3_context z3;
    Z3_sort sorts[3];        // by sort_t
    Z3_params parameters[2]; // by arithmetic_t

    Z3_solver idle;  // for what needs a solver but no formulas
    uint32_t effort; // of the shortcuts, in Z3's units

    // A second thread watches the running check and interrupts it when its stop is due.
    pthread_mutex_t lock;
    pthread_cond_t wake;
    pthread_t watcher;
    bool watching, parked, closing;
    Z3_solver running;
    const stop_t *stop;
    unsigned checks, interrupts;
};

// Has a Z3 call on this thread failed since the last time this was asked?
bool smt_take_failure(void);

Z3_solver smt_new_solver(smt_t *smt, arithmetic_t arithmetic);
// Releases it unless it is null, and leaves null.
void smt_drop_solver(smt_t *smt, Z3_solver *solver);

// After ANSWER_UNKNOWN the solver may have lost assertions, and must be replaced.
answer_t smt_check(smt_t *smt, Z3_solver solver, const Z3_ast *assumptions, size_t count,
                   const stop_t *stop);
// After ANSWER_UNSAT: marks the assumptions that were needed. False if Z3 does not say.
bool smt_read_core(smt_t *smt, Z3_solver solver, map_t *needed);

#endif
