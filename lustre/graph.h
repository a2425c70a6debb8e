// Which nodes call which, and which of them are main nodes.
#ifndef LUSTRE_GRAPH_H
#define LUSTRE_GRAPH_H

#include "lustre/syntax.h"

typedef VEC(node_t *) node_list_t;

// Refuses recursion, and lets each node's facts take in those of what it calls. The program's
// named types must have their shapes.
void check_call_graph(program_t *program);
// `wanted` may be null. Empty after an error.
node_list_t choose_main_nodes(program_t *program, const char *wanted);

#endif
