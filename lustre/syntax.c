#include "lustre/syntax.h"

void junction_operands(const expr_t *chain, expr_list_t *operands) {
    expr_list_t pending = {0};
    vec_push(&pending, chain);
    while (pending.count) {
        const expr_t *next = vec_pop(&pending);
        if (next->kind != EXPR_CHAIN || next->op != chain->op)
            vec_push(operands, next);
        else
            for (uint32_t i = next->count; i-- > 0;)
                vec_push(&pending, next->args[i]);
    }
    vec_free(&pending);
}

uint32_t table_find_start(const table_t *table, name_t *name) {
    for (name_t start = *name; start.length; start = name_shorten(start)) {
        uint32_t index = table_find(table, start);
        if (index != NONE) {
            *name = start;
            return index;
        }
    }
    return NONE;
}

node_t *program_find_node(const program_t *program, name_t name, bool contract) {
    uint32_t index = name_map_get(contract ? &program->contract_names : &program->node_names,
                                  name.text, name.length);
    return index == NONE ? NULL : program->nodes.items[index];
}

static void table_free(table_t *table) {
    vec_free(&table->declarations);
    name_map_free(&table->names);
}

const annex_t *model_annex(const model_t *model, const system_t *system) {
    static const annex_t empty = {0};
    for (size_t i = 0; i < model->systems.count; i++)
        if (model->systems.items[i]->terms == system->terms)
            return &model->program->annexes.items[i];
    return &empty;
}

const equation_list_t *model_further_equations(const model_t *model, const system_t *system) {
    return &model_annex(model, system)->further_equations;
}

void annex_free(annex_t *annex) {
    name_map_free(&annex->aggregate_names);
    vec_free(&annex->aggregates);
    vec_free(&annex->further_equations);
}

void program_free(program_t *program) {
    for (size_t i = 0; i < program->nodes.count; i++) {
        node_t *node = program->nodes.items[i];
        table_free(&node->table);
        table_free(&node->ghosts);
        table_free(&node->modes);
        vec_free(&node->callees);
    }
    for (size_t i = 0; i < program->annexes.count; i++)
        annex_free(&program->annexes.items[i]);
    table_free(&program->constants);
    table_free(&program->types);
    vec_free(&program->nodes);
    name_map_free(&program->node_names);
    name_map_free(&program->contract_names);
    vec_free(&program->mentions);
    vec_free(&program->annexes);
    report_free(&program->report);
    arena_free(&program->arena);
    free(program);
}
