// Places in the source, as reports about coverage and tests quote them.
#ifndef TUI_FEATURES_COVERAGE_PLACE_H
#define TUI_FEATURES_COVERAGE_PLACE_H

#include "core/explain/finding.h"
#include "tui/feature.h"

// How long a search goes on without settling anything: --patience.
double options_patience(const options_t *options);

// From 1, in the span's own file.
uint32_t span_line(const model_t *model, span_t span);

// Adds the span's text on one line, cut short if it is long.
void line_add_quote(line_t *line, const model_t *model, span_t span);
// Adds "line 9", with the file if it is an included one, and the call unless it is the main node.
void line_add_place(line_t *line, const model_t *model, const system_t *system, span_t span,
                    uint32_t call);
// "because of ", to go before the elements.
const char *conflict_words(const conflict_t *conflict);
void line_add_conflict(line_t *line, const system_t *system, const conflict_t *conflict);
// The whole part of a percentage, so that only all is 100.
unsigned percent_of(size_t part, size_t whole);

// Sets "file", "line", "column" and "text".
void json_set_place(json_t *object, const model_t *model, span_t span);
// Sets `key` to the elements, and "minimal".
void json_set_conflict(json_t *object, const char *key, const system_t *system,
                       const conflict_t *conflict);

void packet_put_conflict(packet_t *packet, const conflict_t *conflict);
conflict_t packet_get_conflict(packet_t *packet);

// Lights the names of those of the line's elements that are in the conflict.
void source_paint_conflict(source_line_t *line, const system_t *system, const conflict_t *conflict);

#endif
