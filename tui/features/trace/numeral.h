// Values as spreadsheets write them.
#ifndef TUI_FEATURES_TRACE_NUMERAL_H
#define TUI_FEATURES_TRACE_NUMERAL_H

#include "lustre/lustre.h"

// What the numbers of one file have shown of its conventions.
typedef struct {
    bool comma_is_decimal;  // known beforehand, as in a file with semicolons
    bool saw_comma;         // a decimal comma
    bool saw_grouped_point; // a real such as 1.234, whose point may group thousands
} notation_t;

// Reads a value with a decimal point or comma, or a Boolean as 0 or 1. Refuses what is ambiguous.
bool numeral_read(const type_t *type, const char *text, notation_t *notation, value_t *value,
                  text_error_t *error);

#endif
