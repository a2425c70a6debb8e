// What names stand for: variables, constants, and at the prompt a system's flattened names.
#include "lustre/flatten.h"

// How many bytes of a variable's name, and how many bound names to look past, cost one expression.
enum { NAME_BYTES_PER_COST = 48, BOUND_NAMES_PER_COST = 16 };

scope_t *scope_new(flattener_t *f, const table_t *table, const char *prefix, scope_t *parent) {
    scope_t *scope = SCRATCH(f, scope_t, 1);
    *scope = (scope_t){table, SCRATCH(f, slot_t, table->declarations.count), prefix, parent};
    for (size_t i = 0; i < table->declarations.count; i++)
        scope->slots[i].variable = NONE;
    return scope;
}

const char *unique_name(flattener_t *f, const name_map_t *names) {
    size_t length = f->name.count;
    if (name_map_get(names, f->name.items, length) == NONE)
        return f->name.items;
    uint64_t stem = hash_mix(hash_bytes(f->name.items, length), (uintptr_t)names) >> 1;
    uint64_t number = map_get(&f->name_clashes, stem);
    do {
        f->name.count = length;
        text_add(&f->name, "~%llu", (unsigned long long)++number);
    } while (name_map_get(names, f->name.items, f->name.count) != NONE);
    map_put(&f->name_clashes, stem, number);
    return f->name.items;
}

static stream_t read_variables(flattener_t *f, const shape_t *shape, uint32_t first) {
    term_t *terms = SCRATCH(f, term_t, shape->width);
    for (uint32_t i = 0; i < shape->width; i++)
        terms[i] = system_var(f->system, first + i);
    return (stream_t){shape, terms};
}

// Adds the scalars of the variable whose name the flattener holds.
static stream_t add_variables(flattener_t *f, variable_t variable, const shape_t *shape) {
    uint32_t first = (uint32_t)f->system->variables.count;
    size_t stem = f->name.count;
    if (!spend(f, shape->width * (VARIABLE_COST + (stem + shape->depth) / NAME_BYTES_PER_COST),
               variable.span))
        return NO_STREAM;
    if (!shape_is_scalar(shape) && f->purpose == PURPOSE_BUILD) {
        name_map_put(&f->annex.aggregate_names, arena_text(f->shapes, f->name.items, stem), stem,
                     (uint32_t)f->annex.aggregates.count);
        vec_push(&f->annex.aggregates, (aggregate_t){shape, first});
    }
    for (uint32_t i = 0; i < shape->width; i++) {
        f->name.count = stem;
        variable.type = shape_scalar(shape, i, &f->name)->type;
        variable.name = unique_name(f, &f->system->variable_names);
        system_add_variable(f->system, variable);
    }
    return read_variables(f, shape, first);
}

stream_t fresh_variables(flattener_t *f, const char *stem, const shape_t *shape, span_t span) {
    if (!spend(f, (uint64_t)shape->width * VARIABLE_COST, span))
        return NO_STREAM;
    uint32_t first = (uint32_t)f->system->variables.count;
    for (uint32_t i = 0; i < shape->width; i++) {
        uint32_t index =
            system_add_internal(f->system, stem, shape_scalar(shape, i, NULL)->type, NULL);
        f->system->variables.items[index].span = span;
    }
    return read_variables(f, shape, first);
}

void keep_constant(flattener_t *f, stream_t variables) {
    for (uint32_t i = 0; variables.shape && i < variables.shape->width; i++) {
        term_t now = variables.terms[i], before = system_pre_var(f->system, (uint32_t)now->payload);
        term_t same = term_ite(f->terms, term_init(f->terms), term_bool(f->terms, true),
                               term_eq(f->terms, now, before));
        vec_push(&f->system->constraints, (constraint_t){same, NONE});
    }
}

void scope_declare(flattener_t *f, scope_t *scope, uint32_t index, uint32_t call) {
    const declaration_t *declaration = &scope->table->declarations.items[index];
    slot_t *slot = &scope->slots[index];
    scope_t *outer = f->place.scope;
    f->place.scope = scope;
    slot->state = SLOT_BUSY;
    const shape_t *shape = declaration->type ? resolve_type(f, declaration->type) : &shape_bool;
    f->place.scope = outer;
    slot->state = SLOT_READY;
    if (!shape)
        return;
    role_t role = declaration->kind == DECLARED_OUTPUT ? ROLE_OUTPUT
                  : declaration->kind == DECLARED_LOCAL || declaration->kind == DECLARED_MODE
                      ? ROLE_LOCAL
                      : ROLE_INPUT;
    slot->variable = (uint32_t)f->system->variables.count;
    f->name.count = 0;
    text_add(&f->name, "%s%.*s", scope->prefix, NAME(declaration->label.name));
    slot->stream = add_variables(
        f,
        (variable_t){.role = role, .element = NONE, .call = call, .span = declaration->label.span},
        shape);
}

void declare_open_constant(flattener_t *f, scope_t *scope, uint32_t index, uint32_t call) {
    span_t span = scope->table->declarations.items[index].label.span;
    slot_t *slot = &scope->slots[index];
    scope_declare(f, scope, index, call);
    for (size_t i = 0; slot->stream.shape && i < f->sizes.count; i++) {
        const size_parameter_t *size = &f->sizes.items[i];
        if (size->span.file != span.file || size->span.start != span.start)
            continue;
        slot->stream.terms = stream_number(f, size->value).terms;
        f->system->variables.items[slot->variable].definition = slot->stream.terms[0];
        return;
    }
    keep_constant(f, slot->stream);
}

static stream_t read_flattened(flattener_t *f, name_t name) {
    uint32_t index = name_map_get(&f->system->variable_names, name.text, name.length);
    if (index != NONE)
        return read_variables(
            f, shape_of_type(&f->scratch, &f->system->variables.items[index].type), index);
    index = name_map_get(&f->annex.aggregate_names, name.text, name.length);
    if (index == NONE)
        return NO_STREAM;
    aggregate_t aggregate = f->annex.aggregates.items[index];
    return read_variables(f, aggregate.shape, aggregate.first_variable);
}

static stream_t free_constant(flattener_t *f, scope_t *scope, uint32_t index) {
    label_t label = scope->table->declarations.items[index].label;
    if (f->purpose == PURPOSE_PROMPT) {
        stream_t known = read_flattened(f, label.name);
        return known.shape ? known
                           : fail(f, label.span, "the free constant '%.*s' is not used in '%s'",
                                  NAME(label.name), f->system->name);
    }
    declare_open_constant(f, scope, index, 0);
    return scope->slots[index].stream;
}

static stream_t defined_constant(flattener_t *f, const declaration_t *declaration) {
    stream_t value = evaluate_constant(f, declaration->value);
    if (!declaration->type)
        return value.shape && value.shape->kind == SHAPE_GROUP
                   ? fail(f, declaration->value->span, "a constant has one value")
                   : value;
    const shape_t *shape = resolve_type(f, declaration->type);
    value = stream_expect(f, value, shape, declaration->value->span);
    if (value.shape && term_is_false(stream_in_range(f, value, shape)))
        return fail(f, declaration->value->span, "this value is outside the subrange of '%.*s'",
                    NAME(declaration->label.name));
    require_range(f, value, shape, declaration->label.span);
    return value;
}

static stream_t folded_constant(flattener_t *f, const declaration_t *declaration) {
    const shape_t *shape = declaration->shape;
    term_t *terms = SCRATCH(f, term_t, shape->width);
    for (uint32_t i = 0; i < shape->width; i++)
        terms[i] =
            term_const(f->terms, shape_scalar(shape, i, NULL)->type.sort, declaration->folded[i]);
    return (stream_t){shape, terms};
}

stream_t scope_read(flattener_t *f, scope_t *scope, uint32_t index) {
    const declaration_t *declaration = &scope->table->declarations.items[index];
    slot_t *slot = &scope->slots[index];
    if (slot->state >= SLOT_READY)
        return slot->stream;
    if (slot->state == SLOT_EMPTY && declaration->kind == DECLARED_LOCAL)
        return fail(f, declaration->label.span,
                    "'%.*s' is local to the body, so a contract cannot read it",
                    NAME(declaration->label.name));
    if (slot->state == SLOT_BUSY || declaration->kind != DECLARED_CONSTANT)
        return fail(f, declaration->label.span, "'%.*s' is defined in terms of itself",
                    NAME(declaration->label.name));
    place_t outer = f->place;
    f->place =
        (place_t){outer.instance, scope, .timing = &f->base, .owner = declaration->label.name};
    guard_restart(f);
    slot->state = SLOT_BUSY;
    slot->stream = declaration->folded  ? folded_constant(f, declaration)
                   : declaration->value ? defined_constant(f, declaration)
                                        : free_constant(f, scope, index);
    slot->state = SLOT_READY;
    f->guards.count--;
    f->place = outer;
    return slot->stream;
}

stream_t scope_group(flattener_t *f, const scope_t *scope, uint32_t first, uint32_t count,
                     span_t span) {
    stream_t *parts = SCRATCH(f, stream_t, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = scope->slots[first + i].stream;
    return stream_group(f, parts, count, span);
}

scope_t *scope_find(const flattener_t *f, name_t name, uint32_t *index) {
    scope_t *scope = f->place.scope;
    while (scope && (*index = table_find(scope->table, name)) == NONE)
        scope = scope->parent;
    return scope;
}

// Reads exactly this name. False if nothing has it.
static bool read_exactly(flattener_t *f, name_t name, span_t span, stream_t *value) {
    uint32_t passed = 0;
    for (const bound_t *bound = f->place.bound; bound; bound = bound->next) {
        if (++passed % BOUND_NAMES_PER_COST == 0)
            spend(f, 1, span);
        if (name_equal(bound->name, name)) {
            *value = bound->stream;
            return true;
        }
    }
    if (f->purpose == PURPOSE_PROMPT && !f->place.constant &&
        (*value = read_flattened(f, name)).shape)
        return true;
    uint32_t index = NONE;
    scope_t *scope = scope_find(f, name, &index);
    if (!scope)
        return false;
    const declaration_t *declaration = &scope->table->declarations.items[index];
    if (f->place.constant && declaration->kind != DECLARED_CONSTANT && !declaration->constant)
        *value = fail(f, span, "expected a constant, but '%.*s' is a variable", NAME(name));
    else
        *value = scope_read(f, scope, index);
    return true;
}

stream_t read_name(flattener_t *f, const expr_t *expr) {
    name_t whole = expr->name;
    stream_t value;
    for (name_t start = whole; start.length; start = name_shorten(start))
        if (read_exactly(f, start, expr->span, &value))
            return select_path(f, value,
                               (name_t){whole.text + start.length, whole.length - start.length},
                               expr->span);
    if (program_find_node(f->program, whole, false))
        return fail(f, expr->span, "'%.*s' is a node, and needs arguments", NAME(whole));
    return fail(f, expr->span, "unknown name '%.*s'", NAME(whole));
}
