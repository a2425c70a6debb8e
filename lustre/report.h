// Collects diagnostics: one for each place, however often its node is inlined.
#ifndef LUSTRE_REPORT_H
#define LUSTRE_REPORT_H

#include <stdarg.h>

#include "lustre/lustre.h"

typedef struct {
    VEC(diagnostic_t) diagnostics;
    size_t errors, warnings;
    map_t places;
    arena_t arena; // the messages
} report_t;

// The place of what concerns the model as a whole.
#define NOWHERE ((span_t){0, NONE, NONE})

__attribute__((format(printf, 4, 0))) void
report_add(report_t *report, severity_t severity, span_t span, const char *format, va_list values);
__attribute__((format(printf, 3, 4))) void report_error(report_t *report, span_t span,
                                                        const char *format, ...);
__attribute__((format(printf, 3, 4))) void report_warning(report_t *report, span_t span,
                                                          const char *format, ...);
void report_sort(report_t *report);
void report_free(report_t *report);

#endif
