// The abstractor in a session.
#ifndef TUI_FEATURES_ABSTRACT_VIEWS_H
#define TUI_FEATURES_ABSTRACT_VIEWS_H

#include "tui/features/abstract/survey.h"

// A predicate as the user typed it.
typedef struct {
    char *text;
    bool observed;
} given_t;

typedef struct {
    survey_t survey;
    VEC(given_t) given;
    bool automatic; // the survey began with the default predicates
    uint32_t state; // that the state view is about
    page_t rows;    // of the graph view; the states of a large graph follow, drawn on demand
    bool fresh;     // that view has not shown this graph yet

    // The search for a run to a state.
    session_t *session;
    job_t *search;
    uint32_t sought;
} browser_t;

extern const feature_t abstract_feature;
extern const view_class_t graph_view, state_view;
extern const command_t abstract_commands[];

static inline browser_t *browser_of(session_t *session) {
    return session_state(session, &abstract_feature);
}

// Drops the graph and its predicates, and cancels its jobs.
void browser_clear(session_t *session);
// After an edit or a cut: asks for the same graph of the new system, with the predicates that fit.
void browser_follow(session_t *session);
// Shows the state's neighbourhood.
void browser_visit(session_t *session, uint32_t state);
// The state under the cursor of either view, or NONE.
uint32_t browser_selection(session_t *session);

#endif
