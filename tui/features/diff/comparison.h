// Two models, analysed and lined up by the names of their properties and elements.
#ifndef TUI_FEATURES_DIFF_COMPARISON_H
#define TUI_FEATURES_DIFF_COMPARISON_H

#include "tui/feature.h"

enum { OLD, NEW, SIDES };

typedef struct {
    const char *path, *label;
    load_options_t loading;
} side_t;

// A goal or an element on each side; NONE where a side lacks it.
typedef struct {
    uint32_t index[SIDES];
    bool edited; // both have it, with another meaning
} pair_t;

typedef VEC(pair_t) pair_list_t;

// A main node on each side; null where a side lacks it.
typedef struct {
    subject_t *subjects[SIDES];
    pair_list_t goals, elements; // in the new order, each removed one after its old neighbour
} node_pair_t;

typedef struct {
    model_t *models[SIDES];
    analysis_t *analyses[SIDES];
    VEC(node_pair_t) nodes;
} comparison_t;

// Takes two models that have no errors. The analyses are not started.
comparison_t comparison_new(model_t *older, model_t *newer, const options_t *options);
void comparison_free(comparison_t *comparison);

// Null where the side lacks the goal.
const goal_t *pair_goal(const node_pair_t *node, pair_t goal, unsigned side);
const outcome_t *pair_outcome(const node_pair_t *node, pair_t goal, unsigned side);
// From whichever side has it.
const char *pair_goal_name(const node_pair_t *node, pair_t goal);
const char *pair_element_name(const node_pair_t *node, pair_t element);
// False where the side lacks the element, or does not explain the goal in terms of it.
bool pair_class(const node_pair_t *node, pair_t goal, pair_t element, unsigned side,
                element_class_t *element_class);
// Is the element's class certain on both sides, and not the same?
bool pair_class_changed(const node_pair_t *node, pair_t goal, pair_t element);
// Does one side lack the goal, or have another verdict?
bool pair_verdict_changed(const node_pair_t *node, pair_t goal);
// Are both verdicts known, and not the same?
bool pair_verdicts_differ(const node_pair_t *node, pair_t goal);
// Adds "valid", "falsified (3 steps)" or "absent".
void line_add_side_verdict(line_t *line, const node_pair_t *node, pair_t goal, unsigned side);

// `gloss diff`.
status_t comparison_report(const options_t *options);
// Opens the two side by side, in a session over this one. `property` may be null; the loadings'
// texts must outlive that session.
bool comparison_open(session_t *session, side_t older, side_t newer, const char *property);

#endif
