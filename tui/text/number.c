#include "tui/text/number.h"

#include <string.h>

#include "tui/text/line.h"

enum {
    EXACT_PLACES = 12, // a spreadsheet keeps 15 digits
    SHORT_PLACES = 6,
};

// The value as a decimal of at most so many places, or null if it has none.
static char *decimal_text(value_t value, int most_places) {
    value_t scaled = value_abs(value);
    int places = 0;
    do {
        scaled = value_multiply(scaled, 10);
    } while (++places < most_places && !value_is_integer(scaled));
    if (!value_is_integer(scaled))
        return NULL;
    char *digits = value_text(scaled);
    int length = (int)strlen(digits), whole = length > places ? length - places : 0;
    char *text = xformat("%s%s%.*s.%.*s%s", value_sign(value) < 0 ? "-" : "", whole ? "" : "0",
                         whole, digits, places - (length - whole), "000000000000", digits + whole);
    free(digits);
    return text;
}

char *number_exact(const type_t *type, value_t value) {
    char *text = type->sort == SORT_REAL ? decimal_text(value, EXACT_PLACES) : NULL;
    return text ? text : type_value_text(type, value);
}

char *number_short(const type_t *type, value_t value) {
    if (type->sort != SORT_REAL)
        return type_value_text(type, value);
    char *text = decimal_text(value, SHORT_PLACES);
    return text ? text : xformat("%s%.5g", glyph("≈", "~"), value_to_double(value));
}
