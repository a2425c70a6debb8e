// Functions without a body in view, which the solver may interpret as it likes.
#include "lustre/flatten.h"

// An uninterpreted function may give anything, but only within its result's type.
static term_t apply_function(flattener_t *f, uint32_t function, const type_t *type, stream_t args) {
    term_t result =
        term_make(f->terms, TERM_APPLY, type->sort, function, args.terms, args.shape->width);
    return term_ite(f->terms, type_contains(f->terms, type, result), result,
                    term_const(f->terms, type->sort, type_default(type)));
}

// Declares a function for each scalar of an output, and returns the first.
static uint32_t declare_functions(flattener_t *f, const node_t *node, uint32_t output,
                                  const shape_t *shape, stream_t args) {
    system_t *system = f->system;
    uint32_t arity = args.shape->width, first = (uint32_t)system->functions.count;
    sort_t *parameters = arena_alloc(&system->arena, arity * sizeof *parameters);
    for (uint32_t i = 0; i < arity; i++)
        parameters[i] = args.terms[i]->sort;
    for (uint32_t i = 0; i < shape->width; i++) {
        f->name.count = 0;
        text_add(&f->name, "%.*s", NAME(node->label.name));
        if (node->outputs > 1 || !shape_is_scalar(shape))
            text_add(&f->name, ".%.*s", NAME(declaration_of(node, output)->label.name));
        sort_t sort = shape_scalar(shape, i, &f->name)->type.sort;
        vec_push(&system->functions,
                 (function_t){system_text(system, f->name.items), sort, parameters, arity});
    }
    return first;
}

static stream_t apply_output(flattener_t *f, const node_t *node, uint32_t output,
                             const shape_t *shape, stream_t args) {
    if (!shape || !args.shape ||
        !spend(f, (uint64_t)shape->width * (args.shape->width / 4 + 1), node->label.span))
        return NO_STREAM;
    uint64_t key = hash_mix(hash_mix(node->index, output), shape->width);
    for (uint32_t i = 0; i < args.shape->width; i++)
        key = hash_mix(key, args.terms[i]->sort + 1U);
    if (!map_get(&f->functions, key >> 1))
        map_put(&f->functions, key >> 1, declare_functions(f, node, output, shape, args) + 1U);
    uint32_t first = (uint32_t)map_get(&f->functions, key >> 1) - 1;
    term_t *terms = SCRATCH(f, term_t, shape->width);
    for (uint32_t i = 0; i < shape->width; i++) {
        const type_t *type = &shape_scalar(shape, i, NULL)->type;
        type_t trusted = node->has_body ? type_without_subrange(type) : *type;
        terms[i] = apply_function(f, first + i, &trusted, args);
    }
    return (stream_t){shape, terms};
}

bool is_uninterpreted(const node_t *node) {
    for (uint32_t i = 0; i < node->inputs; i++)
        if (declaration_of(node, i)->constant)
            return false;
    return node->is_function && !node->has_body && !node->contract;
}

stream_t call_uninterpreted(flattener_t *f, const node_t *node, const expr_t *call, stream_t args) {
    stream_t *outputs = SCRATCH(f, stream_t, node->outputs);
    scope_t *outer = f->place.scope;
    for (uint32_t i = 0; i < node->inputs + node->outputs; i++) {
        f->place.scope = &f->globals;
        const shape_t *shape = resolve_type(f, declaration_of(node, i)->type);
        f->place.scope = outer;
        if (i >= node->inputs) {
            outputs[i - node->inputs] = apply_output(f, node, i, shape, args);
            continue;
        }
        span_t span = argument_span(call, node, i);
        stream_t value = stream_expect(f, stream_member(args, i), shape, span);
        require_range(f, value, shape, span);
        if (!value.shape)
            args = NO_STREAM;
    }
    return stream_group(f, outputs, node->outputs, call->span);
}

stream_t call_at_prompt(flattener_t *f, const expr_t *call) {
    for (uint32_t i = 0; i < f->system->functions.count; i++) {
        function_t function = f->system->functions.items[i];
        if (!name_equal(call->name, name_of(function.name)))
            continue;
        stream_t args = evaluate_group(f, call);
        bool fits = args.shape && args.shape->width == function.arity;
        for (uint32_t k = 0; fits && k < function.arity; k++)
            fits = args.terms[k]->sort == function.parameters[k];
        if (!fits)
            return fail(f, call->span, "these are not the arguments of '%s'", function.name);
        return stream_of(
            f, shape_of_type(&f->scratch, &(type_t){.sort = function.result}),
            term_make(f->terms, TERM_APPLY, function.result, i, args.terms, function.arity));
    }
    return fail(f, call->span,
                "a node cannot be called here; name a variable of a call, such as "
                "%.*s~0.x",
                NAME(call->name));
}

void make_functional(flattener_t *f, const instance_t *instance) {
    const node_t *node = instance->node;
    stream_t args = scope_group(f, instance->scope, 0, node->inputs, node->label.span);
    for (uint32_t i = node->inputs; i < node->inputs + node->outputs; i++) {
        const slot_t *slot = &instance->scope->slots[i];
        stream_t value = apply_output(f, node, i, slot->stream.shape, args);
        for (uint32_t k = 0; value.shape && k < value.shape->width; k++)
            f->system->variables.items[slot->variable + k].definition = value.terms[k];
    }
}
