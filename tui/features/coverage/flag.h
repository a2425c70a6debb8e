// The flag beside a vacuous or inconsistent proof, as hooks in the analysis's worker.
#ifndef TUI_FEATURES_COVERAGE_FLAG_H
#define TUI_FEATURES_COVERAGE_FLAG_H

#include "tui/feature.h"

bool flag_annotate(worker_t *worker, uint32_t goal, const result_t *result,
                   const explanation_t *explanation, json_t *notes);
void flag_finish(worker_t *worker);

#endif
