// Expressions that the user types.
#include <stdio.h>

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
                          const shape_t *wanted, const enumeration_t **enumeration,
                          text_error_t *error) {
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
    if (term && enumeration)
        *enumeration = value.shape->type.enumeration;
    if (typed->report.errors)
        take_error(&typed->report, whole.length, error);
    flattener_finish(&f);
    program_free(typed);
    return term;
}

term_t lustre_parse_term(const model_t *model, system_t *system, const char *text,
                         const enumeration_t **enumeration, text_error_t *error) {
    return parse_typed(model, system, text, NULL, enumeration, error);
}

term_t lustre_parse_condition(const model_t *model, system_t *system, const char *text,
                              text_error_t *error) {
    return parse_typed(model, system, text, &shape_bool, NULL, error);
}
