#include "core/system/system.h"

#include <string.h>

system_t *system_new(const char *name) {
    system_t *system = xcalloc(1, sizeof *system);
    system->terms = terms_new();
    system->name = system_text(system, name);
    return system;
}

static void index_name(name_map_t *names, const char *name, size_t index) {
    name_map_put(names, name, strlen(name), (uint32_t)index);
}

system_t *system_clone(const system_t *system) {
    system_t *clone = xcalloc(1, sizeof *clone);
    clone->terms = terms_retain(system->terms);
    clone->name = system->name;
    vec_copy(&clone->variables, &system->variables);
    vec_copy(&clone->elements, &system->elements);
    vec_copy(&clone->constraints, &system->constraints);
    vec_copy(&clone->goals, &system->goals);
    vec_copy(&clone->calls, &system->calls);
    vec_copy(&clone->sites, &system->sites);
    vec_copy(&clone->functions, &system->functions);
    clone->variable_names = name_map_clone(&system->variable_names);
    clone->element_names = name_map_clone(&system->element_names);
    clone->annotated = system->annotated;
    clone->stem_counts = map_clone(&system->stem_counts);
    clone->delays = map_clone(&system->delays);
    return clone;
}

void system_free(system_t *system) {
    if (!system)
        return;
    terms_release(system->terms);
    vec_free(&system->variables);
    vec_free(&system->elements);
    vec_free(&system->constraints);
    vec_free(&system->goals);
    vec_free(&system->calls);
    vec_free(&system->sites);
    vec_free(&system->functions);
    name_map_free(&system->variable_names);
    name_map_free(&system->element_names);
    map_free(&system->delays);
    map_free(&system->stem_counts);
    arena_free(&system->arena);
    free(system);
}

const char *system_text(system_t *system, const char *text) {
    return arena_text(&system->arena, text, strlen(text));
}

uint32_t system_add_variable(system_t *system, variable_t variable) {
    variable.name = system_text(system, variable.name);
    index_name(&system->variable_names, variable.name, system->variables.count);
    vec_push(&system->variables, variable);
    return (uint32_t)system->variables.count - 1;
}

uint32_t system_add_element(system_t *system, element_t element) {
    element.name = system_text(system, element.name);
    index_name(&system->element_names, element.name, system->elements.count);
    vec_push(&system->elements, element);
    return (uint32_t)system->elements.count - 1;
}

uint32_t system_add_internal(system_t *system, const char *stem, type_t type, term_t definition) {
    char *name = NULL;
    // Numbered per stem, so that a name outlives edits elsewhere in the model.
    uint64_t counter = hash_bytes(stem, strlen(stem)) >> 1;
    uint64_t number = map_get(&system->stem_counts, counter);
    do {
        free(name);
        name = xformat("%s~%llu", stem, (unsigned long long)number++);
    } while (system_find_variable(system, name) != NONE);
    map_put(&system->stem_counts, counter, number);
    uint32_t index = system_add_variable(system, (variable_t){.name = name,
                                                              .type = type,
                                                              .role = ROLE_INTERNAL,
                                                              .definition = definition,
                                                              .element = NONE});
    free(name);
    return index;
}

uint32_t system_find_variable(const system_t *system, const char *name) {
    return name_map_get(&system->variable_names, name, strlen(name));
}

uint32_t system_find_element(const system_t *system, const char *name) {
    return name_map_get(&system->element_names, name, strlen(name));
}

uint32_t system_find_goal(const system_t *system, const char *name) {
    for (uint32_t i = 0; i < system->goals.count; i++)
        if (strcmp(system->goals.items[i].name, name) == 0)
            return i;
    return NONE;
}

static term_t read_variable(const system_t *system, term_op_t op, uint32_t variable) {
    sort_t sort = system->variables.items[variable].type.sort;
    return term_make(system->terms, op, sort, variable, NULL, 0);
}

term_t system_var(const system_t *system, uint32_t variable) {
    return read_variable(system, TERM_VAR, variable);
}

term_t system_pre_var(const system_t *system, uint32_t variable) {
    return read_variable(system, TERM_PRE, variable);
}

static term_t delay_variable(void *system, term_t term) {
    if (!(term->has & TERM_HAS_VAR))
        return term;
    return term->op == TERM_VAR ? system_pre_var(system, (uint32_t)term->payload) : NULL;
}

term_t system_pre(system_t *system, term_t term, const type_t *type) {
    if (!(term->has & TERM_HAS_MEMORY))
        return term_rewrite(system->terms, term, delay_variable, system, NULL);
    uint64_t known = map_get(&system->delays, term->id);
    if (!known) {
        type_t held = type && type->inherent ? *type : (type_t){.sort = term->sort};
        known = system_add_internal(system, "~pre", held, term) + 1U;
        map_put(&system->delays, term->id, known);
    }
    return system_pre_var(system, (uint32_t)known - 1);
}

static uint32_t by_zero_function(system_t *system, term_op_t op) {
    static const sort_t sorts[] = {SORT_INT, SORT_REAL};
    const char *name = op == TERM_DIV ? "~div0" : op == TERM_MOD ? "~mod0" : "~divide0";
    for (uint32_t i = 0; i < system->functions.count; i++)
        if (strcmp(system->functions.items[i].name, name) == 0)
            return i;
    const sort_t *sort = &sorts[op == TERM_DIVIDE];
    vec_push(&system->functions, (function_t){name, *sort, sort, 1});
    return (uint32_t)system->functions.count - 1;
}

term_t system_divide(system_t *system, term_op_t op, term_t dividend, term_t divisor) {
    terms_t *terms = system->terms;
    term_t quotient = term_binary(terms, op, dividend, divisor), zero = term_is(terms, divisor, 0);
    if (term_is_false(zero))
        return quotient;
    uint32_t function = by_zero_function(system, op);
    return term_ite(terms, zero,
                    term_make(terms, TERM_APPLY, dividend->sort, function, &dividend, 1), quotient);
}

term_t type_contains(terms_t *terms, const type_t *type, term_t term) {
    term_t within = term_bool(terms, true);
    if (type->has_low)
        within = term_le(terms, term_const(terms, type->sort, type->low), term);
    if (type->has_high)
        within = term_and(terms, within,
                          term_le(terms, term, term_const(terms, type->sort, type->high)));
    return within;
}

bool type_admits(const type_t *type, value_t value) {
    if (type->sort == SORT_BOOL && value != 0 && value != 1)
        return false;
    return (type->sort == SORT_REAL || value_is_integer(value)) &&
           (!type->has_low || value_compare(type->low, value) <= 0) &&
           (!type->has_high || value_compare(value, type->high) <= 0);
}

value_t type_default(const type_t *type) {
    if (type->has_low && value_sign(type->low) > 0)
        return type->low;
    return type->has_high && value_sign(type->high) < 0 ? type->high : 0;
}

char *type_value_text(const type_t *type, value_t value) {
    if (type->sort == SORT_BOOL)
        return xstrdup(value ? "true" : "false");
    if (type->enumeration && value >= 0 && value < type->enumeration->count)
        return xstrdup(type->enumeration->constants[value]);
    return value_text(value);
}

void system_cut(system_t *system, const bitset_t *elements) {
    for (size_t i = 0; i < system->variables.count; i++) {
        variable_t *variable = &system->variables.items[i];
        if (!bitset_has(elements, variable->element))
            continue;
        variable->definition = NULL;
        if (!variable->type.inherent)
            variable->type.has_low = variable->type.has_high = false;
    }
    for (size_t i = 0; i < system->constraints.count; i++)
        if (bitset_has(elements, system->constraints.items[i].element))
            system->constraints.items[i].term = term_bool(system->terms, true);
}

bitset_t *system_choose_elements(const system_t *system, element_choice_t choice) {
    if (choice == ELEMENTS_DEFAULT)
        choice = system->annotated ? ELEMENTS_ANNOTATED : ELEMENTS_ALL;
    bitset_t *chosen = bitset_new(system->elements.count);
    for (size_t i = 0; i < system->elements.count; i++) {
        const element_t *element = &system->elements.items[i];
        if (choice == ELEMENTS_ALL ||
            (choice == ELEMENTS_EQUATIONS ? element->kind == ELEMENT_EQUATION : element->annotated))
            bitset_add(chosen, i);
    }
    return chosen;
}
