// Coverage in a session: the list of findings and figures, and the matrix.
#ifndef TUI_FEATURES_COVERAGE_VIEWS_H
#define TUI_FEATURES_COVERAGE_VIEWS_H

#include "tui/features/coverage/matrix.h"

typedef enum { ENTRY_FINDING, ENTRY_GOAL, ENTRY_ELEMENT, ENTRY_TEXT } entry_kind_t;

typedef struct {
    audit_t audit;
    matrix_t matrix;           // as the views were last built
    uint64_t news, edition;    // what it is made from, and how many there have been
    VEC(entry_kind_t) entries; // what each row of the coverage view is; its tag says which
    bool transposed;           // the matrix has a row for each property
} coverage_state_t;

extern const feature_t coverage_feature;
extern const view_class_t coverage_view, matrix_view;

// Starts the audit, unless it has been.
coverage_state_t *coverage_state(session_t *session);
void coverage_decorate(session_t *session, source_line_t *line);

#endif
