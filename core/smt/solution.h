// Inside core/smt: the values of gates in one solution. Those that it leaves open are computed on
// demand, from the usual values of the free gates.
#ifndef CORE_SMT_SOLUTION_H
#define CORE_SMT_SOLUTION_H

#include "core/smt/encoding.h"

typedef struct {
    encoding_t *encoding;
    bool irrational; // some value that was asked for

    Z3_model z3; // or null
    value_list_t values;
    size_t given;       // all gates before this one have their values
    index_list_t stamp; // by gate: `number`, if it has its value
    uint32_t number;
    index_list_t path;
} solution_t;

void solution_free(solution_t *solution);
void solution_forget(solution_t *solution);

// After one of these it is known, until it is forgotten. False if Z3 gives none.
bool solution_read(solution_t *solution, Z3_solver solver);
void solution_adopt(solution_t *solution, const value_list_t *values);

static inline bool solution_is_known(const solution_t *solution) {
    return solution->z3 || solution->given;
}

value_t solution_value(solution_t *solution, uint32_t gate);

#endif
