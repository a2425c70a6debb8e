// The evaluator: a system compiled to a straight line of exact operations, run a step at a time.
#ifndef CORE_SYSTEM_MACHINE_H
#define CORE_SYSTEM_MACHINE_H

#include "core/system/trace.h"

typedef struct machine machine_t;

// Computes the constraints, and whatever is watched, with all that these depend on.
machine_t *machine_new(const system_t *system);
// The same, but every variable is computed.
machine_t *machine_new_whole(const system_t *system);
// Computes only what is watched, and takes every variable from the trace as it stands.
machine_t *machine_new_reader(const system_t *system);
void machine_free(machine_t *machine);

// Computes the term from the next step on. Returns its slot for machine_slot_value.
uint32_t machine_watch(machine_t *machine, term_t term);

// Computes one step into the trace, from the step before and the step's free and cut variables.
// `first` is what TERM_INIT reads. Returns whether the constraints that are not cut hold.
bool machine_step(machine_t *machine, trace_t *trace, size_t step, bool first);

// Values at the step last computed: of a slot, and of a watched term, of a computed variable's
// definition (even if it is cut) or of any part of these.
value_t machine_slot_value(const machine_t *machine, uint32_t slot);
value_t machine_value(const machine_t *machine, term_t term);

// Are the values that the trace gives at step -1 (which `step` may be), or to the free and cut
// variables of another step, within their types?
bool trace_well_typed(const system_t *system, const trace_t *trace, long step);

// Computes the steps from 0 until `goal` is false, and returns that step. Returns NONE if that
// never happens, or if a constraint or a type is broken first.
uint32_t machine_replay(machine_t *machine, trace_t *trace, term_t goal);

#endif
