#include "tui/features/trace/number.h"

#include <ctype.h>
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

// Is it like 1,234 or 12.345.678, with this mark?
static bool looks_grouped(const char *text, char mark) {
    text += *text == '-' || *text == '+';
    size_t digits = strspn(text, "0123456789");
    if (digits < 1 || digits > 3 || *text == '0' || text[digits] != mark)
        return false;
    for (text += digits; *text == mark; text += 4)
        if (strspn(text + 1, "0123456789") != 3)
            return false;
    return !*text;
}

static bool refuse(text_error_t *error, const char *text, const char *why) {
    snprintf(error->message, sizeof error->message, "'%.40s' %s", text, why);
    return false;
}

static bool is_ambiguous(const type_t *type, const char *text, notation_t *notation) {
    bool point = looks_grouped(text, '.'), comma = looks_grouped(text, ',');
    if (type->sort == SORT_INT)
        return point || comma;
    notation->saw_grouped_point |= point;
    bool unsure = comma && !notation->comma_is_decimal && !notation->saw_comma;
    notation->saw_comma |= strchr(text, ',') != NULL;
    return unsure || (notation->saw_comma && notation->saw_grouped_point);
}

static bool read_numeral(const type_t *type, const char *text, notation_t *notation, value_t *value,
                         text_error_t *error) {
    if (is_ambiguous(type, text, notation))
        return refuse(error, text,
                      "is ambiguous: a point or comma in this file may separate thousands; save "
                      "the numbers without thousands separators");
    char *plain = xstrdup(text + (*text == '+'));
    for (char *at = plain; *at; at++)
        *at = (char)(*at == ',' ? '.' : tolower((unsigned char)*at));
    bool parsed = value_parse(plain, strlen(plain), value);
    free(plain);
    if (parsed)
        return type_admits(type, *value) || lustre_parse_value(type, text, value, error);
    return refuse(error, text,
                  "is not a number like -7, 2.5 or 1/3; a spreadsheet may have given it "
                  "thousands separators or a unit, or made a date of it");
}

bool number_read(const type_t *type, const char *text, notation_t *notation, value_t *value,
                 text_error_t *error) {
    const char *digits = text + (*text == '-' || *text == '+');
    size_t count = strspn(digits, "0123456789");
    if (type->enumeration || (!count && *digits != '.' && *digits != ','))
        return lustre_parse_value(type, text, value, error);
    if (count && count < 18 && !digits[count]) {
        *value = strtoll(text, NULL, 10);
        return type_admits(type, *value) || lustre_parse_value(type, text, value, error);
    }
    return type->sort == SORT_BOOL ? lustre_parse_value(type, text, value, error)
                                   : read_numeral(type, text, notation, value, error);
}
