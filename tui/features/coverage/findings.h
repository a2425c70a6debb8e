// Findings in words and in JSON.
#ifndef TUI_FEATURES_COVERAGE_FINDINGS_H
#define TUI_FEATURES_COVERAGE_FINDINGS_H

#include "tui/features/coverage/place.h"

// "vacuous", "inconsistent" or "dead-end".
const char *finding_word(const finding_t *finding);
// Adds what was found, without the property's name or the conflict.
void line_add_finding(line_t *line, const model_t *model, const system_t *system,
                      const finding_t *finding);
json_t *json_of_finding(const model_t *model, const system_t *system, const finding_t *finding);

#endif
