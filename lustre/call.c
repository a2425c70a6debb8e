// Calls. A call declares its node's variables at once; the body waits its turn in a queue, so
// that the depth of calls costs no stack.
#include "lustre/flatten.h"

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

span_t argument_span(const expr_t *call, const node_t *node, uint32_t index) {
    return call->count == node->inputs ? call->args[index]->span : call->span;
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

// A node with memory keeps its arguments as `pre` does, so only its clock guards them.
static stream_t evaluate_kept_arguments(flattener_t *f, const expr_t *call, const node_t *node,
                                        const timing_t *timing) {
    bool after_start = f->place.after_start;
    f->place.after_start = false;
    guard_barrier(f);
    guard_push(f, timing->clock, true);
    stream_t args = evaluate_arguments(f, call, node->inputs);
    f->guards.count -= 2;
    f->place.after_start = after_start;
    return args;
}

static stream_t call_node(flattener_t *f, node_t *node, const expr_t *call, timing_t *timing) {
    const char *outer = f->place.instance->scope->prefix, *prefix = next_prefix(f, node, outer);
    uint64_t key = count_key(node, outer), count = map_get(&f->call_counts, key);
    stream_t args = node->has_memory ? evaluate_kept_arguments(f, call, node, timing)
                                     : evaluate_arguments(f, call, node->inputs);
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
    stream_t result = scope_group(f, instance->scope, node->inputs, node->outputs, call->span);
    if (shared)
        shared->result = result;
    return result;
}

stream_t evaluate_call(flattener_t *f, const expr_t *call, timing_t *timing) {
    if (f->place.constant)
        return fail(f, call->span, "expected a constant, but this is a call");
    if (f->purpose == PURPOSE_PROMPT)
        return call_at_prompt(f, call);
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
