#include "lustre/graph.h"

#define ON_PATH NONE

static bool is_ranged(const program_t *program, const type_expr_t *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    for (const binder_t *field = type->fields; field; field = field->next)
        if (is_ranged(program, field->type))
            return true;
    uint32_t index = type->kind == TYPE_NAMED ? table_find(&program->types, type->name) : NONE;
    const shape_t *shape = index == NONE ? NULL : program->types.declarations.items[index].shape;
    return type->kind == TYPE_SUBRANGE || (shape && shape->ranged);
}

static bool declares_range(const program_t *program, const node_t *node, size_t from, size_t to) {
    for (size_t i = from; i < to; i++) {
        const declaration_t *declaration = &node->table.declarations.items[i];
        if (declaration->kind != DECLARED_CONSTANT && is_ranged(program, declaration->type))
            return true;
    }
    return false;
}

static void take_in(const program_t *program, node_t *node, const node_t *callee) {
    node->size += callee->size;
    if (node->size > LIMIT_GROWTH)
        node->size = LIMIT_GROWTH + 1;
    node->has_memory |= callee->has_memory;
    if (callee->is_contract)
        node->has_promises |= callee->has_promises;
    else
        node->has_checks = node->has_checks || callee->has_checks || callee->contract ||
                           declares_range(program, callee, 0, callee->inputs);
}

// False after an error, which leaves the nodes on the path unfinished.
static bool visit(program_t *program, node_t *node, uint32_t depth) {
    uint32_t height = 1;
    node->height = ON_PATH;
    node->size += node->table.declarations.count * (node->has_body ? 1 + VARIABLE_COST : 1);
    node->has_memory |= !node->has_body && !node->is_function && !node->is_contract;
    for (size_t i = 0; i < node->callees.count; i++) {
        label_t label = node->callees.items[i].label;
        node_t *callee = program_find_node(program, label.name, node->callees.items[i].imports);
        if (!callee)
            continue;
        callee->called = true;
        if (callee->height == ON_PATH) {
            report_error(&program->report, label.span, "'%.*s' is recursive: it %s itself%s%.*s",
                         NAME(label.name), callee->is_contract ? "imports" : "calls",
                         callee == node ? "" : " through ",
                         callee == node ? 0 : (int)node->label.name.length, node->label.name.text);
            return false;
        }
        if (depth + callee->height >= LIMIT_CALL_DEPTH) {
            report_error(&program->report, label.span, "calls are nested past the limit of %d",
                         LIMIT_CALL_DEPTH);
            return false;
        }
        if (!callee->height && !visit(program, callee, depth + 1))
            return false;
        height = callee->height >= height ? callee->height + 1 : height;
        take_in(program, node, callee);
    }
    if (node->is_function && node->has_memory)
        report_error(&program->report, node->label.span,
                     "a function cannot depend on time or choice; declare '%.*s' as a node",
                     NAME(node->label.name));
    if (node->has_body)
        node->has_checks =
            node->has_checks || node->has_promises ||
            declares_range(program, node, node->inputs, node->table.declarations.count);
    node->height = height;
    return true;
}

void check_call_graph(program_t *program) {
    for (size_t i = 0; i < program->nodes.count; i++)
        if (!program->nodes.items[i]->height && !visit(program, program->nodes.items[i], 0))
            return;
}

static bool is_marked(const node_t *node) {
    return node->marked_main;
}

static bool is_uncalled_with_checks(const node_t *node) {
    return !node->called && node->has_body && node->has_checks;
}

static bool has_body(const node_t *node) {
    return node->has_body;
}

static bool is_callable(const node_t *node) {
    return !node->is_contract;
}

node_list_t choose_main_nodes(program_t *program, const char *wanted) {
    static const struct {
        bool (*fits)(const node_t *);
        bool last_only;
    } rules[] = {{is_marked, false},
                 {is_uncalled_with_checks, false},
                 {has_body, true},
                 {is_callable, true}};
    node_list_t mains = {0};
    if (wanted) {
        node_t *node = program_find_node(program, name_of(wanted), false);
        if (node)
            vec_push(&mains, node);
        else
            report_error(&program->report, NOWHERE, "the model has no node '%s'", wanted);
        return mains;
    }
    for (size_t rule = 0; rule < COUNT(rules) && !mains.count; rule++) {
        for (size_t i = 0; i < program->nodes.count; i++) {
            if (!rules[rule].fits(program->nodes.items[i]))
                continue;
            if (rules[rule].last_only)
                mains.count = 0;
            vec_push(&mains, program->nodes.items[i]);
        }
    }
    if (!mains.count)
        report_error(&program->report, (span_t){0}, "the model has no node");
    return mains;
}
