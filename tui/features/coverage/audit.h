// The audit: the search for findings, in two jobs beside the analysis, and what it has found.
#ifndef TUI_FEATURES_COVERAGE_AUDIT_H
#define TUI_FEATURES_COVERAGE_AUDIT_H

#include "tui/features/coverage/place.h"

typedef enum { AUDIT_CONSISTENCY, AUDIT_VACUITY, AUDIT_PARTS } audit_part_t;

// Of one subject.
typedef struct {
    finding_list_t findings; // those about the whole model first
    bool reported[AUDIT_PARTS];
    size_t open[AUDIT_PARTS]; // questions that were given up
} audited_t;

typedef struct {
    const analysis_t *analysis;
    audited_t *subjects; // as the analysis's; null before the start
    job_t *jobs[AUDIT_PARTS];
    uint64_t news; // counts what has arrived
} audit_t;

// The jobs are the session's, if there is one. The audit must not move while they run.
void audit_start(audit_t *audit, const analysis_t *analysis, session_t *session);
// Leaves it all zeroes.
void audit_free(audit_t *audit);

// Has every question about the subject been answered?
bool audit_complete(const audit_t *audit, size_t subject);
// Says which searches are unfinished, or that they found nothing; else adds nothing.
void line_add_audit_remark(line_t *line, const audit_t *audit, size_t subject);

#endif
