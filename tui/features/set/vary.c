#include "tui/features/set/vary.h"

#include <ctype.h>
#include <string.h>

static const char *trimmed(set_t *set, const char *start, const char *end) {
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (end > start && isspace((unsigned char)end[-1]))
        end--;
    char *text = xformat("%.*s", (int)(end - start), start);
    const char *kept = set_text(set, text);
    free(text);
    return kept;
}

// The next comma outside any brackets, or the end.
static const char *item_end(const char *text) {
    for (int depth = 0; *text && (*text != ',' || depth > 0); text++)
        depth += (strchr("([{", *text) != NULL) - (strchr(")]}", *text) != NULL);
    return text;
}

static bool read_number(set_t *set, const char *start, const char *end, value_t *value) {
    const char *text = trimmed(set, start, end);
    return value_parse(text, strlen(text), value);
}

// A real is written in decimals, which is how it was given.
static const char *number_text(set_t *set, value_t value, bool real) {
    int places = real;
    for (value = real ? value_multiply(value, 10) : value; !value_is_integer(value); places++)
        value = value_multiply(value, 10);
    char *digits = value_text(value_abs(value));
    int missing = places + 1 - (int)strlen(digits);
    char *padded = xformat("%.*d%s", missing > 0 ? missing : 0, 0, digits);
    int whole = (int)strlen(padded) - places;
    char *text = xformat("%s%.*s%s%s", value_sign(value) < 0 ? "-" : "", whole, padded,
                         real ? "." : "", padded + whole);
    const char *kept = set_text(set, text);
    free(text);
    free(padded);
    free(digits);
    return kept;
}

// FROM..TO or FROM..TO:STEP. Returns what is wrong with it, or null.
static const char *add_range(axis_t *axis, set_t *set, const char *item) {
    const char *dots = strstr(item, ".."), *end = strchr(item, '\0'), *colon = strchrnul(dots, ':');
    value_t from, to, step = 1;
    if (strpbrk(item, "/eE") || !read_number(set, item, dots, &from) ||
        !read_number(set, dots + 2, colon, &to) ||
        (*colon && !read_number(set, colon + 1, end, &step)))
        return "a range is FROM..TO or FROM..TO:STEP, in plain numbers";
    if (value_sign(step) <= 0)
        return "a step must be above 0";
    bool real = strchr(item, '.') != dots || strchr(dots + 2, '.');
    int direction = value_compare(from, to) <= 0 ? 1 : -1;
    if (value_compare(value_divide(value_abs(value_subtract(to, from)), step),
                      MOST_MEMBERS - (value_t)axis->values.count) >= 0)
        return "that is more variants than a set may have";
    for (; direction * value_compare(from, to) <= 0;
         from = value_add(from, value_multiply(direction, step)))
        vec_push(&axis->values, number_text(set, from, real));
    return NULL;
}

static const char *read_axis(axis_t *axis, set_t *set, const char *text) {
    const char *equals = strchr(text, '=');
    axis->name = equals ? trimmed(set, text, equals) : "";
    if (!equals || !*axis->name)
        return "write NAME=VALUES, such as N=1..8 or ON=true,false";
    for (const char *end = equals; *end;) {
        const char *start = end + 1;
        end = item_end(start);
        const char *item = trimmed(set, start, end), *problem = NULL;
        if (!*item)
            problem = "a value is missing";
        else if (strstr(item, "..") && !strpbrk(item, "([{"))
            problem = add_range(axis, set, item);
        else
            vec_push(&axis->values, item);
        if (problem)
            return problem;
    }
    return NULL;
}

bool axes_read(axis_list_t *axes, set_t *set, const options_t *options) {
    for (const char *text; (text = option_nth(options, "vary", axes->count));) {
        vec_push(axes, (axis_t){0});
        const char *problem = read_axis(&vec_last(axes), set, text);
        for (size_t i = 0; !problem && i + 1 < axes->count; i++)
            if (axes->items[i].name == vec_last(axes).name)
                problem = "that constant is varied already";
        if (problem) {
            shell_fail("--vary '%s': %s", text, problem);
            return false;
        }
    }
    return true;
}

void axes_free(axis_list_t *axes) {
    for (size_t i = 0; i < axes->count; i++)
        vec_free(&axes->items[i].values);
    vec_free(axes);
}
