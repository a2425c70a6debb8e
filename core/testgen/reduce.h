// Reduces candidate tests to a few short ones that meet the same goals.
#ifndef CORE_TESTGEN_REDUCE_H
#define CORE_TESTGEN_REDUCE_H

#include "core/testgen/suite.h"

typedef struct {
    run_t *run;
    hit_list_t hits;
} candidate_t;

typedef VEC(candidate_t) candidate_list_t;

// Takes the candidates, and points each covered goal at a test of the suite. It does less
// once the stop is due.
run_list_t suite_reduce(plan_t *plan, meter_t *meter, candidate_list_t *candidates,
                        const stop_t *stop);

#endif
