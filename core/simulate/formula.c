#include "core/simulate/formula.h"

// Bounds the depth of the recursion too.
enum { VISIT_LIMIT = 300 };

typedef struct {
    scenario_t *scenario;
    const system_t *system;
    system_t *into;
    long step;
    unsigned visits;
} expansion_t;

static term_t expand(expansion_t *expansion, term_t term, long step);

static term_t open_value(expansion_t *expansion, const variable_t *variable, long step) {
    char *name =
        step == expansion->step ? xstrdup(variable->name) : xformat("%s@%ld", variable->name, step);
    uint32_t index = system_find_variable(expansion->into, name);
    if (index == NONE)
        index = system_add_variable(
            expansion->into, (variable_t){.name = name, .type = variable->type, .element = NONE});
    free(name);
    return system_var(expansion->into, index);
}

static term_t expand_variable(expansion_t *expansion, uint32_t index, long step) {
    const variable_t *variable = &expansion->system->variables.items[index];
    run_t *witness = expansion->scenario->witness;
    if (!scenario_is_loose(expansion->scenario, step, index))
        return term_const(expansion->into->terms, variable->type.sort,
                          run_row(witness, step)[index]);
    if (step < 0 || run_given_index(witness, index) != NONE)
        return open_value(expansion, variable, step);
    return expand(expansion, variable->definition, step);
}

static term_t expand(expansion_t *expansion, term_t term, long step) {
    terms_t *terms = expansion->into->terms;
    if (++expansion->visits > VISIT_LIMIT)
        return NULL;
    if (term->op == TERM_VAR || term->op == TERM_PRE)
        return expand_variable(expansion, (uint32_t)term->payload, step - (term->op == TERM_PRE));
    if (term->op == TERM_INIT)
        return term_bool(terms, step == 0);
    term_list_t operands = {0};
    term_t result = NULL;
    for (size_t i = 0; i <= term->count; i++) {
        if (i == term->count) {
            result = term_make(terms, term->op, term->sort, term->payload, operands.items, i);
            break;
        }
        term_t operand = expand(expansion, term->args[i], step);
        if (!operand)
            break;
        if (term->op == TERM_ITE && i == 0 && operand->op == TERM_CONST) {
            result = expand(expansion, term->args[operand->payload ? 1 : 2], step);
            break;
        }
        vec_push(&operands, operand);
    }
    vec_free(&operands);
    return result;
}

term_t scenario_formula(scenario_t *scenario, size_t step, uint32_t variable, system_t **system) {
    expansion_t expansion = {scenario, run_system(scenario->witness), system_new("formula"),
                             (long)step, 0};
    vec_copy(&expansion.into->functions, &expansion.system->functions);
    *system = expansion.into;
    return expand_variable(&expansion, variable, (long)step);
}
