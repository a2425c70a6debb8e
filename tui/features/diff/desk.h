// Two models side by side: a row for each property, then one for each element with its classes.
#ifndef TUI_FEATURES_DIFF_DESK_H
#define TUI_FEATURES_DIFF_DESK_H

#include "tui/features/diff/comparison.h"

// The feature's state in a session.
typedef struct {
    comparison_t comparison;
    side_t sides[SIDES];
    size_t node, goal; // selected: an index into the nodes, and one into that node's goals
    uint64_t news;
} desk_t;

extern const feature_t diff_feature;
extern const view_class_t diff_view;

desk_t *desk_of(session_t *session);
// The selected one.
const node_pair_t *desk_node(const desk_t *desk);
void desk_select(session_t *session, size_t node, size_t goal);
bool desk_row_differs(const desk_t *desk, size_t row);

#endif
