// Values as text. The caller frees each result.
#ifndef TUI_TEXT_NUMBER_H
#define TUI_TEXT_NUMBER_H

#include "core/system/system.h"

// Exact: a real is "2.5" where its decimal ends, else "1/3".
char *number_exact(const type_t *type, value_t value);
// A real that has no short decimal is rounded and marked: "≈0.3333".
char *number_short(const type_t *type, value_t value);

#endif
