// Regular expressions (PCRE2). One without a capital letter ignores case.
#ifndef TUI_TEXT_PATTERN_H
#define TUI_TEXT_PATTERN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct pattern pattern_t;

// Null for a bad pattern, with a message that the caller frees.
pattern_t *pattern_new(const char *text, char **error);
void pattern_free(pattern_t *pattern);
const char *pattern_text(const pattern_t *pattern);

// Finds the first match, never an empty one, from byte `*start` on, as the bytes [*start, *end).
bool pattern_find(pattern_t *pattern, const char *text, size_t *start, size_t *end);
bool pattern_matches(pattern_t *pattern, const char *text);
// Has a search been too costly to finish? Such a pattern matches nothing from then on.
bool pattern_gave_up(const pattern_t *pattern);

#endif
