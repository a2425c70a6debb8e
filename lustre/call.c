// Calls. A call declares its node's variables at once; the body waits its turn in a queue, so
// that the depth of calls costs no stack.
#include "lustre/flatten.h"

static const declaration_t *declaration_of(const node_t *node, uint32_t index) {
    return &node->table.declarations.items[index];
}

static uint64_t count_key(const node_t *node, const char *outer) {
    return hash_mix(hash_bytes(outer, strlen(outer)),
                    hash_bytes(node->label.name.text, node->label.name.length)) >>
           1;
}

const char *next_prefix(flattener_t *f, const node_t *node, const char *outer) {
    uint64_t key = count_key(node, outer), number = map_get(&f->call_counts, key);
    map_put(&f->call_counts, key, number + 1);
    f->name.count = 0;
    text_add(&f->name, "%s%.*s~%llu.", outer, NAME(node->label.name), (unsigned long long)number);
    return system_text(f->system, f->name.items);
}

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

static stream_t slot_group(flattener_t *f, const scope_t *scope, uint32_t first, uint32_t count,
                           span_t span) {
    stream_t *parts = SCRATCH(f, stream_t, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = scope->slots[first + i].stream;
    return stream_group(f, parts, count, span);
}

// Is the node just a name for some function of its inputs?
static bool is_uninterpreted(const node_t *node) {
    for (uint32_t i = 0; i < node->inputs; i++)
        if (declaration_of(node, i)->constant)
            return false;
    return node->is_function && !node->has_body && !node->contract;
}

// Where an argument is written, if each gives one value.
static span_t argument_span(const expr_t *call, const node_t *node, uint32_t index) {
    return call->count == node->inputs ? call->args[index]->span : call->span;
}

static stream_t call_uninterpreted(flattener_t *f, const node_t *node, const expr_t *call,
                                   stream_t args) {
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

static instance_t *add_instance(flattener_t *f, node_t *node, const char *prefix, timing_t *timing,
                                span_t span) {
    const instance_t *parent = f->place.instance;
    instance_t *instance = SCRATCH(f, instance_t, 1);
    *instance = (instance_t){node, scope_new(f, &node->table, prefix, &f->globals), timing,
                             node->has_memory ? term_bool(f->terms, true) : guard_term(f),
                             .call = (uint32_t)f->system->calls.count};
    bool abstracted = !node->has_body || (f->compositional && parent && node->has_promises &&
                                          !node->transparent && !node->needs_caller);
    const char *name =
        arena_text(&f->system->arena, node->label.name.text, node->label.name.length);
    vec_push(&f->system->calls, (call_t){prefix, name, parent ? parent->call : NONE, timing->clock,
                                         abstracted, span, node->span});
    vec_push(&f->instances, instance);
    return instance;
}

static place_t place_of(instance_t *instance) {
    return (place_t){instance, instance->scope, .timing = instance->timing};
}

static void pass_argument(flattener_t *f, instance_t *instance, uint32_t index, stream_t value,
                          span_t span) {
    const declaration_t *input = declaration_of(instance->node, index);
    slot_t *slot = &instance->scope->slots[index];
    assignment_t assignment = {instance->scope, index,
                               stream_expect(f, value, slot->stream.shape, span), span, span};
    assignment_t listed = assignment;
    listed.span = listed.name_span = input->label.span;
    define_variable(f, &assignment,
                    input->annotated ? add_equation_element(f, &listed, NONE) : NONE);
    if (input->constant && !assignment.value.shape)
        slot->stream = NO_STREAM;
    else if (input->constant && (!input->annotated || stream_is_constant(assignment.value)))
        slot->stream.terms = assignment.value.terms;
}

// Constant inputs come first, because the other types may depend on them. `call` is null for a
// root, whose inputs are free.
static void declare_inputs(flattener_t *f, instance_t *instance, const expr_t *call,
                           stream_t args) {
    const node_t *node = instance->node;
    for (int constant = 1; constant >= 0; constant--) {
        for (uint32_t i = 0; i < node->inputs; i++) {
            if (declaration_of(node, i)->constant != constant)
                continue;
            (constant && !call ? declare_open_constant : scope_declare)(f, instance->scope, i,
                                                                        instance->call);
            if (call)
                pass_argument(f, instance, i, stream_member(args, i), argument_span(call, node, i));
        }
    }
}

static void declare_variables(flattener_t *f, instance_t *instance, const expr_t *call,
                              stream_t args) {
    const node_t *node = instance->node;
    place_t outer = f->place;
    f->place = place_of(instance);
    declare_inputs(f, instance, call, args);
    bool opened = !f->system->calls.items[instance->call].abstracted &&
                  (!call || f->purpose == PURPOSE_BUILD);
    size_t count = opened ? node->table.declarations.count : node->inputs + node->outputs;
    for (uint32_t i = node->inputs; i < count; i++)
        if (declaration_of(node, i)->kind != DECLARED_CONSTANT)
            scope_declare(f, instance->scope, i, instance->call);
    f->place = outer;
}

// Within `a[i] = ...` or a quantifier, a call whose arguments do not vary is one call.
typedef struct {
    const expr_t *call;
    const instance_t *caller;
    timing_t timing;
    stream_t args, result;
} shared_call_t;

static shared_call_t *share_call(flattener_t *f, shared_call_t wanted) {
    uint32_t width = wanted.args.shape->width;
    uint64_t key = hash_mix(hash_bytes(wanted.args.terms, width * sizeof(term_t)),
                            hash_mix((uintptr_t)wanted.call, (uintptr_t)wanted.caller)) >>
                   1;
    shared_call_t *known = (shared_call_t *)(uintptr_t)map_get(&f->shared_calls, key);
    if (known && known->call == wanted.call && known->caller == wanted.caller &&
        known->timing.clock == wanted.timing.clock && known->timing.reset == wanted.timing.reset &&
        known->args.shape->width == width &&
        memcmp(known->args.terms, wanted.args.terms, width * sizeof(term_t)) == 0)
        return known;
    known = SCRATCH(f, shared_call_t, 1);
    *known = wanted;
    map_put(&f->shared_calls, key, (uintptr_t)known);
    return known;
}

static stream_t evaluate_arguments(flattener_t *f, const expr_t *call, uint32_t expected) {
    stream_t args = evaluate_group(f, call);
    if (!args.shape || stream_members(args) == expected)
        return args;
    return fail(f, call->span, "'%.*s' takes %u argument%s, not %u", NAME(call->name), expected,
                expected == 1 ? "" : "s", stream_members(args));
}

static stream_t call_node(flattener_t *f, node_t *node, const expr_t *call, timing_t *timing) {
    const char *outer = f->place.instance->scope->prefix, *prefix = next_prefix(f, node, outer);
    uint64_t key = count_key(node, outer), count = map_get(&f->call_counts, key);
    stream_t args = evaluate_arguments(f, call, node->inputs);
    shared_call_t *shared = NULL;
    if (f->place.bound && args.shape)
        shared = share_call(f, (shared_call_t){call, f->place.instance, *timing, .args = args});
    if (shared && shared->result.shape) {
        if (map_get(&f->call_counts, key) == count)
            map_put(&f->call_counts, key, count - 1);
        return shared->result;
    }
    if (!spend(f, node->table.declarations.count + 1, call->span))
        return NO_STREAM;
    instance_t *instance = add_instance(f, node, prefix, timing, call->span);
    if (shared)
        instance->guard = term_bool(f->terms, true);
    declare_variables(f, instance, call, args);
    stream_t result = slot_group(f, instance->scope, node->inputs, node->outputs, call->span);
    if (shared)
        shared->result = result;
    return result;
}

// At the prompt there are no calls, only the functions that the system has.
static stream_t call_function(flattener_t *f, const expr_t *call) {
    for (uint32_t i = 0; i < f->system->functions.count; i++) {
        function_t function = f->system->functions.items[i];
        if (!name_equal(call->name, (name_t){function.name, (uint32_t)strlen(function.name)}))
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

stream_t evaluate_call(flattener_t *f, const expr_t *call, timing_t *timing) {
    if (f->place.constant)
        return fail(f, call->span, "expected a constant, but this is a call");
    if (f->purpose == PURPOSE_PROMPT)
        return call_function(f, call);
    node_t *node = program_find_node(f->program, call->name, false);
    if (!node) {
        evaluate_group(f, call);
        return fail(f, call->span, "unknown node '%.*s'", NAME(call->name));
    }
    if (is_uninterpreted(node))
        return call_uninterpreted(f, node, call, evaluate_arguments(f, call, node->inputs));
    if (f->place.timeless && node->has_memory)
        return unsupported(f, call->span, "a node call under an assumed 'exists' without bounds");
    return call_node(f, node, call, timing);
}

// Equal inputs give a function equal outputs, even where only its contract is known.
static void make_functional(flattener_t *f, const instance_t *instance) {
    const node_t *node = instance->node;
    stream_t args = slot_group(f, instance->scope, 0, node->inputs, node->label.span);
    for (uint32_t i = node->inputs; i < node->inputs + node->outputs; i++) {
        const slot_t *slot = &instance->scope->slots[i];
        stream_t value = apply_output(f, node, i, slot->stream.shape, args);
        for (uint32_t k = 0; value.shape && k < value.shape->width; k++)
            f->system->variables.items[slot->variable + k].definition = value.terms[k];
    }
}

static void check_definitions(flattener_t *f, const instance_t *instance) {
    const node_t *node = instance->node;
    for (uint32_t i = node->inputs; i < node->table.declarations.count; i++) {
        label_t label = declaration_of(node, i)->label;
        declared_t kind = declaration_of(node, i)->kind;
        if (kind == DECLARED_CONSTANT)
            scope_read(f, instance->scope, i);
        else if (instance->scope->slots[i].state == SLOT_DEFINED)
            continue;
        else if (kind == DECLARED_LOCAL)
            fail(f, label.span, "'%.*s' has no equation", NAME(label.name));
        else
            report_warning(f->report, label.span, "'%.*s' has no equation, so it is free",
                           NAME(label.name));
    }
}

static void flatten_instance(flattener_t *f, instance_t *instance) {
    node_t *node = instance->node;
    bool abstracted = f->system->calls.items[instance->call].abstracted;
    place_t outer = f->place;
    f->place = place_of(instance);
    guard_push(f, instance->guard, true);
    if (node->contract)
        flatten_contract(f, abstracted);
    if (abstracted && node->is_function)
        make_functional(f, instance);
    if (!abstracted) {
        f->system->annotated |= node->has_ivc;
        for (const statement_t *statement = node->body; statement; statement = statement->next)
            flatten_statement(f, statement);
        check_definitions(f, instance);
    }
    node->flattened |= !abstracted || !node->has_body;
    f->guards.count--;
    f->place = outer;
}

void flatten_root(flattener_t *f, node_t *node) {
    size_t root = f->instances.count;
    declare_variables(f, add_instance(f, node, "", &f->base, (span_t){0}), NULL, NO_STREAM);
    flatten_instance(f, f->instances.items[root]);
    for (size_t i = root + 1;
         f->purpose == PURPOSE_BUILD && i < f->instances.count && f->growth <= LIMIT_GROWTH; i++)
        flatten_instance(f, f->instances.items[i]);
}
