// Refutes an abstract path that no run follows, and names the predicates that would tell why.
#ifndef CORE_ABSTRACT_REFUTE_H
#define CORE_ABSTRACT_REFUTE_H

#include "core/abstract/explore.h"

// `path` leads from the root to a state where `goal` may be false, but no run of its length breaks
// the goal. Appends to `proposed` terms that the graph does not track exactly; none if the solver
// could not tell.
void refute_path(explorer_t *explorer, const index_list_t *path, term_t goal, const stop_t *stop,
                 term_list_t *proposed);

#endif
