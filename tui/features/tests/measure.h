// The coverage of existing tests, for `gloss sim`.
#ifndef TUI_FEATURES_TESTS_MEASURE_H
#define TUI_FEATURES_TESTS_MEASURE_H

#include "core/simulate/run.h"
#include "tui/feature.h"

// If --criterion or --goal is given, measures the runs, each of one of the model's systems. Adds
// "goals" and "criteria" to `json`, or prints text if that is null.
status_t tests_measure(const options_t *options, const model_t *model, run_t *const *runs,
                       const char *const *names, size_t count, json_t *json);

#endif
