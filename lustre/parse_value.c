// Single values, as the user types them or a trace file has them.
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "lustre/lustre.h"
#include "lustre/text.h"

static bool find_constant(const char *const *names, uint32_t count, name_t text, value_t *value) {
    uint32_t alike = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (strlen(names[i]) != text.length || strncasecmp(names[i], text.text, text.length) != 0)
            continue;
        *value = i;
        alike++;
        if (strncmp(names[i], text.text, text.length) == 0)
            return true;
    }
    return alike == 1;
}

static bool read_value(const type_t *type, name_t text, value_t *value) {
    static const char *const truths[] = {"false", "true"}, *const digits[] = {"0", "1"};
    if (type->sort == SORT_BOOL)
        return find_constant(truths, 2, text, value) || find_constant(digits, 2, text, value);
    if (type->enumeration)
        return find_constant(type->enumeration->constants, type->enumeration->count, text, value);
    return value_parse(text.text, text.length, value) && type_admits(type, *value);
}

bool lustre_parse_value(const type_t *type, const char *text, value_t *value, text_error_t *error) {
    uint32_t start = 0, end = (uint32_t)strlen(text);
    while (isspace((unsigned char)text[start]))
        start++;
    while (end > start && isspace((unsigned char)text[end - 1]))
        end--;
    name_t word = {text + start, end - start};
    if (read_value(type, word, value))
        return true;
    char *name = lustre_type_text(type);
    text_t message = {0};
    text_add(&message, "'%.*s' is not a value of type %s", word.length < 40 ? (int)word.length : 40,
             word.text, name);
    for (uint32_t i = 0; type->enumeration && i < type->enumeration->count; i++)
        text_add(&message, "%s%s", i ? ", " : ": expected ", type->enumeration->constants[i]);
    *error = (text_error_t){.start = start, .end = end};
    snprintf(error->message, sizeof error->message, "%s", message.items);
    vec_free(&message);
    free(name);
    return false;
}
