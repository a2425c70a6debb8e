// A test plan: the goals that a suite should meet, as conditions on one step of an extended system.
#ifndef CORE_TESTGEN_PLAN_H
#define CORE_TESTGEN_PLAN_H

#include "core/explain/finding.h"

typedef enum {
    CRITERION_BRANCH,   // each `if` takes each branch
    CRITERION_DECISION, // each decision is true, and false
    CRITERION_MCDC,     // each condition has each value where its decision does not mask it
    CRITERION_OMCDC,    // and where its effect reaches an output, now or through delays
    CRITERION_UFC,      // each atom of a property is the unique cause of its holding
    CRITERION_MUST,     // a fault in each MUST equation would break the property
    CRITERION_USER,
    CRITERION_COUNT,
} criterion_t;

typedef enum { GOAL_UNKNOWN, GOAL_COVERED, GOAL_UNREACHABLE } goal_status_t;

typedef struct {
    criterion_t criterion;
    uint32_t site;     // the condition, decision or atom; or NONE
    bool value;        // that it is to have
    uint32_t element;  // the equation that it is about, or NONE
    uint32_t property; // for CRITERION_UFC and CRITERION_MUST, else NONE
    uint32_t number;   // for CRITERION_USER: among the user's goals
    term_t term;       // true at a step that meets the goal

    goal_status_t status;
    uint32_t test, step; // if covered
    conflict_t conflict; // if unreachable; its elements are null until it has been found
} test_goal_t;

typedef VEC(test_goal_t) test_goal_list_t;

void test_goal_list_free(test_goal_list_t *goals);

// Does nothing to a goal that is settled.
void test_goal_cover(test_goal_t *goal, uint32_t test, uint32_t step);

// A free variable that may say of a value: "a delay will carry this to an output". `evidence`, read
// at the next step, says whether that was true.
typedef struct {
    uint32_t variable;
    term_t evidence;
} promise_t;

typedef struct {
    const system_t *base;
    system_t *system; // extends `base`
    test_goal_list_t goals;
    VEC(promise_t) promises;
    term_t fault;    // the element that is cut in the faulty copy of the model, or null
    bool incomplete; // some MUST elements may be missing
} plan_t;

// Borrows the system.
plan_t *plan_new(const system_t *base);
void plan_free(plan_t *plan);

// Adds the goals of the criteria from CRITERION_BRANCH to CRITERION_OMCDC, given as bits.
void plan_add_structure(plan_t *plan, unsigned criteria);
void plan_add_ufc(plan_t *plan, uint32_t property);
// Finds the MUST equations of the properties among `elements`. The prover is for the base system.
void plan_add_must(plan_t *plan, const prover_t *prover, const index_list_t *properties,
                   const bitset_t *elements, double patience);
// `term` is about plan->system.
void plan_add_user(plan_t *plan, term_t term, uint32_t number);

// A new variable of the system: `term` has held at every step so far.
term_t system_so_far(system_t *system, term_t term);

#endif
