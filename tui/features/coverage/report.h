// The coverage report, in each of its forms.
#ifndef TUI_FEATURES_COVERAGE_REPORT_H
#define TUI_FEATURES_COVERAGE_REPORT_H

#include "tui/features/coverage/matrix.h"

void coverage_text(const audit_t *audit, page_t *page);
json_t *coverage_json(const audit_t *audit);

typedef void (*coverage_writer_t)(const audit_t *audit, FILE *stream);

void coverage_csv(const audit_t *audit, FILE *stream);
void coverage_html(const audit_t *audit, FILE *stream);

// False with errno set.
bool coverage_write(const audit_t *audit, coverage_writer_t writer, const char *path);

#endif
