#include "lustre/build.h"

#include "core/system/slice.h"
#include "lustre/flatten.h"
#include "lustre/graph.h"

enum { NAMES_IN_CYCLE = 8 };

static void start(flattener_t *f, program_t *program, const char *name, purpose_t purpose) {
    flattener_start(f, program, system_new(name), purpose);
    f->report = &program->report;
    f->shapes = &program->arena;
}

static const shape_t *keep_shape(arena_t *arena, const shape_t *shape) {
    if (shape_is_scalar(shape) || shape->name.length)
        return shape;
    if (shape->kind == SHAPE_ARRAY)
        return shape_array(arena, keep_shape(arena, shape->element), shape->count);
    field_t *fields = arena_alloc(arena, shape->count * sizeof *fields);
    for (uint32_t i = 0; i < shape->count; i++)
        fields[i] = (field_t){shape->fields[i].name, keep_shape(arena, shape->fields[i].shape), 0};
    return shape_compound(arena, shape->kind, fields, shape->count);
}

// Works out the types and constants once, for all systems.
static void check_globals(flattener_t *f, program_t *program) {
    for (uint32_t i = 0; i < program->constants.declarations.count; i++) {
        declaration_t *constant = &program->constants.declarations.items[i];
        stream_t value = constant->folded ? NO_STREAM : scope_read(f, &f->globals, i);
        if (!value.shape || !stream_is_constant(value))
            continue;
        value_t *folded = arena_alloc(&program->arena, value.shape->width * sizeof *folded);
        for (uint32_t k = 0; k < value.shape->width; k++)
            folded[k] = value.terms[k]->payload;
        constant->shape = keep_shape(&program->arena, value.shape);
        constant->folded = folded;
    }
    for (size_t i = 0; i < program->types.declarations.count; i++) {
        label_t label = program->types.declarations.items[i].label;
        resolve_type_name(f, label.name, label.span);
    }
}

static void check_unused_nodes(flattener_t *f, const program_t *program) {
    for (size_t i = 0; i < program->nodes.count && f->growth <= LIMIT_GROWTH; i++)
        if (!program->nodes.items[i]->flattened)
            flatten_root(f, program->nodes.items[i]);
}

static void report_cycle(report_t *report, const system_t *system, const index_list_t *cycle) {
    // It starts at the equation that comes first.
    const variable_t *variables = system->variables.items;
    size_t first = 0;
    for (size_t i = 1; i < cycle->count; i++)
        if (variables[cycle->items[i]].element < variables[cycle->items[first]].element)
            first = i;
    text_t text = {0};
    for (size_t i = 0; i < cycle->count && i <= NAMES_IN_CYCLE; i++)
        text_add(&text, "%s -> ",
                 i < NAMES_IN_CYCLE ? variables[cycle->items[(first + i) % cycle->count]].name
                                    : "...");
    const variable_t *variable = &variables[cycle->items[first]];
    report_error(report,
                 variable->element == NONE ? variable->span
                                           : system->elements.items[variable->element].name_span,
                 "instantaneous cycle: %s%s; break it with 'pre', or pass --allow-cycles",
                 text.items, variable->name);
    vec_free(&text);
}

static void resolve_cycles(report_t *report, system_t *system, bool allowed) {
    index_list_t cycle = {0};
    if (allowed)
        system_break_cycles(system);
    else if (system_find_cycle(system, &cycle))
        report_cycle(report, system, &cycle);
    vec_free(&cycle);
}

// "buffer", or "buffer (n = 3)".
static const char *system_name(arena_t *arena, const node_t *node, const size_case_t *sizes) {
    text_t text = {0};
    text_add(&text, "%.*s", NAME(node->label.name));
    for (size_t i = 0; i < sizes->count; i++) {
        char *value = value_text(sizes->items[i].value);
        text_add(&text, "%s%s = %s%s", i ? ", " : " (", sizes->items[i].name, value,
                 i + 1 == sizes->count ? ")" : "");
        free(value);
    }
    const char *name = arena_text(arena, text.items, text.count);
    vec_free(&text);
    return name;
}

// `growth` is shared by all of a model's systems.
static system_t *build_system(program_t *program, node_t *node, const size_case_t *sizes,
                              const load_options_t *options, uint64_t *growth) {
    flattener_t f;
    start(&f, program, system_name(&program->arena, node, sizes), PURPOSE_BUILD);
    // A contract is checked by one system, and so not for each size.
    f.compositional = options->compositional && !sizes->count;
    f.sizes = *sizes;
    f.growth = *growth;
    // What is sure to be too large is refused before any of it is built.
    if (options->compositional || f.growth + node->size <= LIMIT_GROWTH ||
        spend(&f, node->size, node->label.span))
        flatten_root(&f, node);
    if (!program->report.errors) {
        hold_variables(&f);
        order_goals(f.system);
        warn_of_bare_pres(&f);
    }
    if (f.growth <= LIMIT_GROWTH)
        resolve_cycles(&program->report, f.system, options->allow_cycles);
    *growth = f.growth;
    vec_push(&program->annexes, f.annex);
    flattener_finish(&f);
    return f.system;
}

static node_t *node_of_call(const program_t *program, const call_t *call) {
    return program_find_node(program, name_of(call->node), false);
}

// Each contract that stands for a node gets a system that checks it.
static void add_abstracted(const program_t *program, const system_t *system, node_list_t *roots,
                           bitset_t *listed) {
    for (size_t i = 1; i < system->calls.count; i++) {
        node_t *node = node_of_call(program, &system->calls.items[i]);
        if (system->calls.items[i].abstracted && node->has_body &&
            !bitset_has(listed, node->index)) {
            bitset_add(listed, node->index);
            vec_push(roots, node);
        }
    }
}

static void build_roots(model_t *model, const load_options_t *options, uint64_t *growth) {
    program_t *program = model->program;
    node_list_t roots = choose_main_nodes(program, options->main_node);
    bitset_t *listed = bitset_new(program->nodes.count);
    for (size_t i = 0; i < roots.count; i++)
        bitset_add(listed, roots.items[i]->index);
    for (size_t i = 0; i < roots.count && *growth <= LIMIT_GROWTH; i++) {
        size_case_t sizes = first_size_case(program, roots.items[i]);
        do {
            system_t *system = build_system(program, roots.items[i], &sizes, options, growth);
            vec_push(&model->systems, system);
            add_abstracted(program, system, &roots, listed);
        } while (next_size_case(&sizes) && !program->report.errors);
        vec_free(&sizes);
    }
    free(listed);
    vec_free(&roots);
}

void build_systems(model_t *model, const load_options_t *options) {
    program_t *program = model->program;
    flattener_t checker;
    start(&checker, program, "", PURPOSE_CHECK);
    check_globals(&checker, program);
    size_t errors = program->report.errors;
    check_call_graph(program);
    if (program->report.errors == errors && checker.growth <= LIMIT_GROWTH) {
        // This finds the nodes that cannot be checked on their own, and so are never abstracted.
        if (options->compositional)
            check_unused_nodes(&checker, program);
        build_roots(model, options, &checker.growth);
        check_unused_nodes(&checker, program);
    }
    system_free(checker.system);
    flattener_finish(&checker);
}

uint32_t model_contract_system(const model_t *model, const system_t *system, uint32_t call) {
    const node_t *node = node_of_call(model->program, &system->calls.items[call]);
    for (uint32_t i = 0; node && node->has_body && i < model->systems.count; i++)
        if (strcmp(model->systems.items[i]->name, system->calls.items[call].node) == 0)
            return i;
    return NONE;
}
