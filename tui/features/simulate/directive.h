// Reads what the user asks of a step. Each adds to the list, or fails with a message.
#ifndef TUI_FEATURES_SIMULATE_DIRECTIVE_H
#define TUI_FEATURES_SIMULATE_DIRECTIVE_H

#include "core/simulate/scenario.h"
#include "tui/features/trace/state.h"

// "fix X VALUE", "random [X]", "free [X]" or a condition.
bool directive_read(tracer_t *tracer, const char *text, directive_list_t *directives);
bool directive_read_condition(tracer_t *tracer, const char *text, directive_list_t *directives);
// "x 3" or "x = 3". Fixing what is computed is a condition on it.
bool directive_read_fix(tracer_t *tracer, const char *text, directive_list_t *directives);
// A signal, a record or array for all its parts, or "all".
bool directive_read_targets(tracer_t *tracer, directive_kind_t kind, const char *name,
                            directive_list_t *directives);

// The term for a condition's text in an edited model, or null. Call tracer_widen afterwards.
term_t directive_read_again(tracer_t *tracer, const char *text);

#endif
