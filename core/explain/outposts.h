// A bounded search from the rare states that the forager has reached. Simulation gets past timers
// and long chains of modes, and the solver finds the exact faults that break the goal from there.
#ifndef CORE_EXPLAIN_OUTPOSTS_H
#define CORE_EXPLAIN_OUTPOSTS_H

#include "core/explain/forager.h"
#include "core/smt/solver.h"

typedef struct outposts outposts_t;

// Borrows its arguments. `slice` is the goal's, and the forager's too. `cut` and `switched` are as
// in solver_setup_t.
outposts_t *outposts_new(smt_t *smt, const system_t *system, term_t goal, const slice_t *slice,
                         forager_t *forager, const bitset_t *cut, const bitset_t *switched);
void outposts_free(outposts_t *outposts);

// A run that breaks the goal at most `steps` after such a state, with the `switches` on; or null.
// It is yet to be replayed.
trace_t *outposts_search(outposts_t *outposts, const term_list_t *switches, unsigned steps,
                         const stop_t *stop);

#endif
