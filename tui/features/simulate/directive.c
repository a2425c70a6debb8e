#include "tui/features/simulate/directive.h"

#include <string.h>

bool directive_read_condition(tracer_t *tracer, const char *text, directive_list_t *directives) {
    term_t term = tracer_parse(tracer, text);
    if (term)
        vec_push(
            directives,
            (directive_t){DIRECT_CONDITION, NONE, 0, {term, system_text(tracer->system, text)}});
    return term;
}

// "x 3" or "x = 3", as a variable, or NONE, and the text of its value.
static uint32_t split_fix(const system_t *system, const char *text, const char **written) {
    size_t length = strcspn(text, " =");
    *written = text + length + strspn(text + length, " =");
    return name_map_get(&system->variable_names, text, length);
}

static bool parse_value(const system_t *system, uint32_t variable, const char *written,
                        value_t *value, text_error_t *error) {
    type_t type = given_type(&system->variables.items[variable]);
    return lustre_parse_value(&type, written, value, error);
}

// Is the name that of a variable, or of a record or array that holds it?
static bool names_part(const char *name, size_t length, const char *variable) {
    return strncmp(variable, name, length) == 0 && strchr(".[", variable[length]);
}

static bool refuse_name(tracer_t *tracer, const char *name, size_t length) {
    for (size_t i = 0; length && i < tracer->system->variables.count; i++) {
        const char *part = tracer->system->variables.items[i].name;
        if (names_part(name, length, part))
            return session_fail(tracer->session,
                                "%.*s has parts: fix one, such as %s, or use :constrain",
                                (int)length, name, part);
    }
    return session_fail(tracer->session, "there is no signal '%.*s'", (int)length, name);
}

bool directive_read_fix(tracer_t *tracer, const char *text, directive_list_t *directives) {
    system_t *system = tracer->system;
    const char *written;
    directive_t directive = {DIRECT_FIX, split_fix(system, text, &written), 0, {0}};
    if (directive.variable == NONE)
        return refuse_name(tracer, text, strcspn(text, " ="));
    const char *name = system->variables.items[directive.variable].name;
    text_error_t error;
    if (!parse_value(system, directive.variable, written, &directive.value, &error))
        return session_fail(tracer->session, "%s: %s", name, error.message);
    char *label = xformat("%s = %s", name, written);
    directive.condition.text = system_text(system, label);
    free(label);
    if (run_given_index(tracer_run(tracer), directive.variable) == NONE) {
        directive.kind = DIRECT_CONDITION;
        directive.condition.term =
            term_is(system->terms, system_var(system, directive.variable), directive.value);
    }
    vec_push(directives, directive);
    return true;
}

term_t directive_read_again(tracer_t *tracer, const char *text) {
    system_t *system = tracer->system;
    const char *written;
    uint32_t variable = split_fix(system, text, &written);
    value_t value;
    text_error_t error;
    // A value is more freely spelt than Lustre allows: `r = 1/3`.
    if (variable != NONE && strchr(text, '=') &&
        parse_value(system, variable, written, &value, &error))
        return term_is(system->terms, system_var(system, variable), value);
    return lustre_parse_condition(tracer->session->model, system, text, &error);
}

bool directive_read_targets(tracer_t *tracer, directive_kind_t kind, const char *name,
                            directive_list_t *directives) {
    system_t *system = tracer->system;
    char *label = xformat("%s %s", kind == DIRECT_RANDOM ? "random" : "free", name);
    directive_t directive = {kind, NONE, 0, {NULL, system_text(system, label)}};
    free(label);
    size_t length = strlen(name), before = directives->count;
    for (uint32_t i = 0; i < system->variables.count; i++) {
        const char *other = system->variables.items[i].name;
        directive.variable = i;
        if (names_part(name, length, other) &&
            (kind == DIRECT_OPEN || run_given_index(tracer_run(tracer), i) != NONE))
            vec_push(directives, directive);
    }
    directive.variable = NONE;
    if (directives->count == before && strcmp(name, "all") == 0)
        vec_push(directives, directive);
    return directives->count > before ||
           session_fail(tracer->session, "there is no %s '%s'",
                        kind == DIRECT_OPEN ? "signal" : "input", name);
}

// The text after the word, or null if it does not start with that.
static const char *after_word(const char *text, const char *word) {
    size_t length = strlen(word);
    if (strncmp(text, word, length) != 0 || (text[length] && text[length] != ' '))
        return NULL;
    return text + length + strspn(text + length, " ");
}

bool directive_read(tracer_t *tracer, const char *text, directive_list_t *directives) {
    const char *fixed = after_word(text, "fix"), *drawn = after_word(text, "random");
    const char *freed = after_word(text, "free"), *rest = fixed ? fixed : drawn ? drawn : freed;
    if (!rest || name_map_get(&tracer->system->variable_names, text, strcspn(text, " ")) != NONE)
        return directive_read_condition(tracer, text, directives);
    if (fixed)
        return directive_read_fix(tracer, fixed, directives);
    return directive_read_targets(tracer, drawn ? DIRECT_RANDOM : DIRECT_OPEN, *rest ? rest : "all",
                                  directives);
}
