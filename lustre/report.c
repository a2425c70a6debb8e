#include "lustre/report.h"

#include <stdio.h>
#include <string.h>

#include "lustre/limits.h"

enum { LONGEST_MESSAGE = 1000 };

void report_add(report_t *report, severity_t severity, span_t span, const char *format,
                va_list values) {
    bool error = severity == SEVERITY_ERROR;
    uint64_t place = (uint64_t)span.file << 33 | (uint64_t)span.start << 1 | error;
    size_t *count = error ? &report->errors : &report->warnings;
    size_t limit = error ? LIMIT_ERRORS : LIMIT_WARNINGS;
    if (*count > limit || map_get(&report->places, place))
        return;
    map_put(&report->places, place, 1);
    char message[LONGEST_MESSAGE];
    if (++*count > limit) {
        snprintf(message, sizeof message, "further %s are not shown",
                 error ? "errors" : "warnings");
        span = NOWHERE;
    } else {
        vsnprintf(message, sizeof message, format, values);
    }
    bool placed = span.start != NONE;
    vec_push(&report->diagnostics,
             (diagnostic_t){severity, placed, placed ? span : (span_t){.file = span.file},
                            arena_text(&report->arena, message, strlen(message))});
}

void report_error(report_t *report, span_t span, const char *format, ...) {
    va_list values;
    va_start(values, format);
    report_add(report, SEVERITY_ERROR, span, format, values);
    va_end(values);
}

void report_warning(report_t *report, span_t span, const char *format, ...) {
    va_list values;
    va_start(values, format);
    report_add(report, SEVERITY_WARNING, span, format, values);
    va_end(values);
}

static uint64_t rank(const diagnostic_t *diagnostic) {
    uint64_t file = diagnostic->placed ? diagnostic->span.file : NONE >> 1;
    return file << 33 | (uint64_t)diagnostic->span.start << 1 | diagnostic->severity;
}

static int compare_places(const void *a, const void *b) {
    return (rank(a) > rank(b)) - (rank(a) < rank(b));
}

void report_sort(report_t *report) {
    if (report->diagnostics.count)
        qsort(report->diagnostics.items, report->diagnostics.count, sizeof(diagnostic_t),
              compare_places);
}

void report_free(report_t *report) {
    vec_free(&report->diagnostics);
    map_free(&report->places);
    arena_free(&report->arena);
}
