#include "tui/features/trace/numeral.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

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

bool numeral_read(const type_t *type, const char *text, notation_t *notation, value_t *value,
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
