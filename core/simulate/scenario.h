// A scenario: a set of runs of one length, told as one of them, the witness, and as what may differ
// from it. It needs no solver; simulator.h changes it.
#ifndef CORE_SIMULATE_SCENARIO_H
#define CORE_SIMULATE_SCENARIO_H

#include "core/simulate/circuit.h"
#include "core/system/random.h"

typedef struct {
    term_t term;
    const char *text; // borrowed
} condition_t;

typedef VEC(condition_t) condition_list_t;

// A step that has no note is the same in every run: the witness's.
typedef struct {
    long step;      // -1 has a note if it is open
    bitset_t *open; // the given variables that are not fixed; null for none
    // The variables that are not known to have one value, given the steps up to this one. Null if
    // there are none, nothing is open, and the step reads no open point of a function.
    bitset_t *loose;
    condition_list_t conditions;
} note_t;

void note_free(note_t *note);

typedef enum { DIRECT_FIX, DIRECT_RANDOM, DIRECT_OPEN, DIRECT_CONDITION } directive_kind_t;

// What the user asks of a step. Opening all variables also drops the step's conditions, and opening
// one, given or not, drops those that mention it.
typedef struct {
    directive_kind_t kind;
    uint32_t variable; // a given one, or NONE for all that are given
    value_t value;
    condition_t condition; // for the other kinds, only its text counts
} directive_t;

typedef VEC(directive_t) directive_list_t;

typedef struct {
    run_t *witness;         // keeps the constraints and all conditions
    VEC(note_t) notes;      // by step
    size_t pinned;          // so many of the witness's function points hold in every run
    directive_list_t rules; // for each new step
    random_t random;
} scenario_t;

// Exactly the first `length` steps of the run. With none, step -1 is open.
scenario_t *scenario_new(circuit_t *circuit, run_t *run, size_t length);
scenario_t *scenario_clone(const scenario_t *scenario);
void scenario_free(scenario_t *scenario);

static inline size_t scenario_length(const scenario_t *scenario) {
    return run_length(scenario->witness);
}

// Null if the step has none.
note_t *scenario_note(const scenario_t *scenario, long step);
bool scenario_is_open(const scenario_t *scenario, long step, uint32_t variable);
bool scenario_is_loose(const scenario_t *scenario, long step, uint32_t variable);
// Drops the later steps.
void scenario_truncate(scenario_t *scenario, size_t length);
// Makes the witness the only run.
void scenario_pick_witness(scenario_t *scenario, circuit_t *circuit);
// Moves to the circuit's system, which extends the old one by defined variables.
void scenario_widen(scenario_t *scenario, circuit_t *circuit);

// Works out `loose` for the last step, which lacks it, from its open variables and the step before,
// by propagating the values that are forced.
void scenario_propagate(scenario_t *scenario, circuit_t *circuit);

// The latest step, at most `step`, from which on the earlier steps count only by forced values.
size_t scenario_independent_from(const scenario_t *scenario, const circuit_t *circuit, size_t step);

// The witness before `step`, and then the steps that a solver found from there.
run_t *scenario_rebased(const scenario_t *scenario, size_t step, const trace_t *found);

// Appends, for each pinned point, the formula that gives its result.
void scenario_point_formulas(const scenario_t *scenario, term_list_t *formulas);

#endif
