// Expressions and values that the user types.
#include <ctype.h>
#include <stdio.h>
#include <strings.h>

#include "lustre/flatten.h"
#include "lustre/parser.h"

// Stands for the typed text among the model's files.
#define TYPED_TEXT (NONE >> 2)

static bool is_known_name(const void *flattener, name_t name) {
    const flattener_t *f = flattener;
    return name_map_get(&f->system->variable_names, name.text, name.length) != NONE ||
           name_map_get(&f->annex.aggregate_names, name.text, name.length) != NONE ||
           table_find(&f->program->constants, name) != NONE;
}

static void take_error(const report_t *report, uint32_t length, text_error_t *error) {
    const diagnostic_t *first = report->diagnostics.items;
    while (first->severity != SEVERITY_ERROR)
        first++;
    bool typed = first->span.file == TYPED_TEXT;
    *error = (text_error_t){.start = typed ? first->span.start : 0,
                            .end = typed ? first->span.end : length};
    snprintf(error->message, sizeof error->message, "%s", first->message);
}

// `wanted` may be null.
static term_t parse_typed(const model_t *model, system_t *system, const char *text,
                          const shape_t *wanted, text_error_t *error) {
    program_t *typed = xcalloc(1, sizeof *typed);
    flattener_t f;
    flattener_start(&f, model->program, system, PURPOSE_PROMPT);
    f.report = &typed->report;
    f.annex = *model_annex(model, system);
    name_t whole = {text, (uint32_t)strnlen(text, LIMIT_SOURCE_BYTES)};
    const expr_t *expr = parse_lone_expression(typed, whole, TYPED_TEXT, is_known_name, &f);
    stream_t value = !expr    ? NO_STREAM
                     : wanted ? evaluate_as(&f, expr, wanted)
                              : evaluate(&f, expr);
    if (value.shape && !shape_is_scalar(value.shape))
        fail(&f, expr->span, "expected a single value, but this is %s",
             shape_text(&f.scratch, value.shape));
    term_t term = value.shape && !typed->report.errors ? value.terms[0] : NULL;
    if (typed->report.errors)
        take_error(&typed->report, whole.length, error);
    flattener_finish(&f);
    program_free(typed);
    return term;
}

term_t lustre_parse_term(const model_t *model, system_t *system, const char *text,
                         text_error_t *error) {
    return parse_typed(model, system, text, NULL, error);
}

term_t lustre_parse_condition(const model_t *model, system_t *system, const char *text,
                              text_error_t *error) {
    return parse_typed(model, system, text, &shape_bool, error);
}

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
