// Rows that stand for elements: each shows its statement, and leads to it in the source.
#ifndef TUI_FEATURES_CORES_LISTING_H
#define TUI_FEATURES_CORES_LISTING_H

#include "tui/session/session.h"

// Adds the element's line number, call and statement, as one line without comments. Each site of
// `elided`, which may be null, reads "_". One without any is cut short at the pane's edge.
void line_add_statement(line_t *line, const view_t *view, uint32_t element, const bitset_t *elided);

// Adds "a", "a and b" or "a, b and c", with `last` for "and"; past `limit` names, "a, b and 7
// more".
void line_add_names(line_t *line, style_t style, const system_t *system, const bitset_t *set,
                    const char *last, size_t limit);

#endif
