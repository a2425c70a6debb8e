// The parts of the tests feature that its table names.
#ifndef TUI_FEATURES_TESTS_TESTS_H
#define TUI_FEATURES_TESTS_TESTS_H

#include "tui/features/tests/campaign.h"

// Where a goal is painted.
typedef struct {
    span_t span;
    uint32_t call;
} painting_t;

typedef struct {
    campaign_t campaign;       // its system is null until it is first asked for
    VEC(painting_t) paintings; // by goal
    index_list_t order;        // the goals as the view lists them
} tests_state_t;

extern const feature_t tests_feature;
extern const view_class_t tests_view;

status_t tests_run(const options_t *options);

// The session's, for its present system, started or not.
campaign_t *session_campaign(session_t *session);
// Shows the test in the trace view.
void tests_open(session_t *session, uint32_t test, size_t step);
void tests_decorate(session_t *session, source_line_t *line);

#endif
