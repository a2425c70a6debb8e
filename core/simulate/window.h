// Questions about a scenario, put to a solver that holds only its last few steps.
//
// The steps before the window are folded into values for the state that it starts from. Those that
// are forced are facts. The others are only the witness's, so a run found with them is real, and
// a refutation is real if it does without them. If neither comes, the window doubles. So the cost
// of a question depends on how far back its answer lies, and not on the length of the run.
#ifndef CORE_SIMULATE_WINDOW_H
#define CORE_SIMULATE_WINDOW_H

#include "core/simulate/scenario.h"
#include "core/smt/solver.h"
#include "core/system/draw.h"

// The live solvers, for the scenarios of one system and cut.
typedef struct {
    smt_t *smt;
    circuit_t *circuit;
    urn_t urn;
    struct {
        solver_t *solver;
        size_t uses;
    } lanes[32]; // by the logarithm of the window's length
} simulator_t;

// Borrows both.
simulator_t *simulator_new(smt_t *smt, circuit_t *circuit);
void simulator_free(simulator_t *simulator);

typedef enum { PREMISE_STATE, PREMISE_FIXED, PREMISE_CONDITION } premise_kind_t;

// One thing that a scenario says about a step.
typedef struct {
    premise_kind_t kind;
    long step;
    uint32_t variable;
    value_t value;
    const char *text; // of a condition
    term_t formula;   // in the window
} premise_t;

typedef VEC(premise_t) premise_list_t;

// From step `start` to the scenario's end. All zeroes is a window that is not open.
typedef struct {
    solver_t *solver; // borrowed
    size_t start;
    term_list_t frame; // the constraints, whether it starts a run, and the pinned points
    premise_list_t premises;
    term_list_t guesses; // the witness's state where that is not forced
} window_t;

// `solver` is null for one of the simulator's, which is good until the next window opens.
void window_open(window_t *window, simulator_t *simulator, scenario_t *scenario, size_t start,
                 solver_t *solver);
void window_close(window_t *window);
// A term about a step of the scenario, as a formula of the window.
term_t window_at(const window_t *window, const scenario_t *scenario, term_t term, size_t step);
// Checks the window with the guesses, and with `extra`, which may be null.
answer_t window_check(window_t *window, const term_list_t *extra, const stop_t *stop);

// Has the scenario a run in which `question` holds at `step`? It looks at most `reach` steps
// further back. The window is left as it was for the answer; close it in any case.
answer_t window_ask(window_t *window, simulator_t *simulator, scenario_t *scenario, term_t question,
                    size_t step, size_t reach, const stop_t *stop);

// After ANSWER_SAT: makes the solver's run the witness. False if that has irrational values.
bool window_adopt(window_t *window, scenario_t *scenario);

#endif
