// The coverage of existing tests, for `gloss sim`.
#ifndef TUI_FEATURES_TESTS_MEASURE_H
#define TUI_FEATURES_TESTS_MEASURE_H

#include "tui/feature.h"
#include "tui/features/trace/trace_file.h"

// If --criterion or --goal is given, measures the files that have a run. Adds
// "goals" and "criteria" to `json`, or prints text if that is null.
status_t tests_measure(const options_t *options, const model_t *model, const trace_file_t *files,
                       char *const *names, size_t count, json_t *json);

#endif
