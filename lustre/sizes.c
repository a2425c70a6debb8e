#include "lustre/flatten.h"

static bool has_open_constant(const table_t *table) {
    for (size_t i = 0; i < table->declarations.count; i++) {
        const declaration_t *declaration = &table->declarations.items[i];
        if (declaration->constant ||
            (declaration->kind == DECLARED_CONSTANT && !declaration->value && !declaration->folded))
            return true;
    }
    return false;
}

static void narrow_by(type_t *range, term_t variable, term_t fact) {
    if (fact->op != TERM_LE && fact->op != TERM_LT && fact->op != TERM_EQ)
        return;
    for (int side = 0; side < 2; side++) {
        term_t other = fact->args[!side];
        if (fact->args[side] != variable || other->op != TERM_CONST)
            continue;
        value_t bound = value_add(other->payload, fact->op != TERM_LT ? 0 : side ? 1 : -1);
        if (!side || fact->op == TERM_EQ)
            type_narrow(range, true, bound);
        if (side || fact->op == TERM_EQ)
            type_narrow(range, false, bound);
    }
}

// What the variable's type and the assumed conjunctions say of it.
static type_t range_of(const system_t *system, term_t variable) {
    type_t range = system->variables.items[variable->payload].type;
    for (size_t i = 0; i < system->constraints.count; i++) {
        term_t fact = system->constraints.items[i].term;
        narrow_by(&range, variable, fact);
        for (uint32_t k = 0; fact->op == TERM_AND && k < fact->count; k++)
            narrow_by(&range, variable, fact->args[k]);
    }
    return range;
}

// The variables that the sizes read, if each is a bounded input and the cases are few.
static size_case_t find_parameters(program_t *program, const flattener_t *f) {
    size_case_t sizes = {0};
    map_t seen = {0};
    term_list_t terms = {0};
    for (size_t i = 0; i < f->open_sizes.count; i++)
        term_subterms(f->open_sizes.items[i], &seen, &terms);
    uint64_t cases = 1;
    for (size_t i = 0; i < terms.count && cases && cases <= LIMIT_SIZE_CASES; i++) {
        if (terms.items[i]->op != TERM_VAR)
            continue;
        const variable_t *variable = &f->system->variables.items[terms.items[i]->payload];
        type_t range = range_of(f->system, terms.items[i]);
        bool plain = !variable->definition && variable->type.sort == SORT_INT &&
                     strlen(variable->name) == variable->span.end - variable->span.start;
        cases *= plain ? type_count(&range, LIMIT_SIZE_CASES) : 0;
        vec_push(&sizes, (size_parameter_t){
                             arena_text(&program->arena, variable->name, strlen(variable->name)),
                             variable->span, range.low, range.high, range.low});
    }
    if (!cases || cases > LIMIT_SIZE_CASES)
        vec_free(&sizes);
    map_free(&seen);
    vec_free(&terms);
    return sizes;
}

// A trial run, whose errors nobody sees, tells which constants size arrays.
size_case_t first_size_case(program_t *program, node_t *node) {
    if (node->size > LIMIT_GROWTH ||
        (!has_open_constant(&node->table) && !has_open_constant(&program->constants)))
        return (size_case_t){0};
    report_t unseen = {0};
    flattener_t f;
    flattener_start(&f, program, system_new(""), PURPOSE_BUILD);
    f.report = &unseen;
    flatten_root(&f, node);
    size_case_t sizes = find_parameters(program, &f);
    annex_free(&f.annex);
    system_free(f.system);
    flattener_finish(&f);
    report_free(&unseen);
    return sizes;
}

bool next_size_case(size_case_t *sizes) {
    for (size_t i = sizes->count; i-- > 0;) {
        size_parameter_t *parameter = &sizes->items[i];
        bool last = parameter->value == parameter->high;
        parameter->value = last ? parameter->low : value_add(parameter->value, 1);
        if (!last)
            return true;
    }
    return false;
}
