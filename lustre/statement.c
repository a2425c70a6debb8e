// Equations and assertions, and the elements that they become.
#include <stdio.h>

#include "lustre/flatten.h"

uint32_t next_site(const flattener_t *f) {
    return f->growth > LIMIT_GROWTH ? NONE : (uint32_t)f->system->sites.count;
}

static uint32_t add_element(flattener_t *f, element_t element, const char *prefix, name_t title) {
    f->name.count = 0;
    text_add(&f->name, "%s%.*s", prefix, NAME(title));
    element.name = unique_name(f, &f->system->element_names);
    element.call = f->place.instance->call;
    return system_add_element(f->system, element);
}

uint32_t add_equation_element(flattener_t *f, const assignment_t *assignment, uint32_t site) {
    const declaration_t *declaration = assigned_declaration(assignment);
    return add_element(f,
                       (element_t){.kind = ELEMENT_EQUATION,
                                   .annotated = declaration->annotated,
                                   .site = site,
                                   .span = assignment->span,
                                   .name_span = assignment->name_span},
                       assignment->scope->prefix, declaration->label.name);
}

uint32_t add_assumed(flattener_t *f, element_t element, name_t title, term_t term) {
    uint32_t index = add_element(f, element, f->place.scope->prefix, title);
    term = term_implies(f->terms, f->place.timing->clock, term);
    vec_push(&f->system->constraints, (constraint_t){term, index});
    settle_bare_pres(f, NO_STREAM);
    return index;
}

void define_variable(flattener_t *f, const assignment_t *assignment, uint32_t element) {
    slot_t *slot = assigned_slot(assignment);
    name_t name = assigned_declaration(assignment)->label.name;
    if (slot->state == SLOT_DEFINED)
        fail(f, assignment->name_span, "'%.*s' is defined twice", NAME(name));
    slot->state = SLOT_DEFINED;
    const shape_t *shape = slot->stream.shape;
    if (!shape || !assignment->value.shape)
        return;
    for (uint32_t i = 0; i < shape->width; i++) {
        variable_t *variable = &f->system->variables.items[slot->variable + i];
        variable->definition = assignment->value.terms[i];
        variable->element = element;
    }
    if (!shape->ranged)
        return;
    // A variable has its value whether or not anything reads it, so no guard counts.
    f->place.owner = name;
    guard_restart(f);
    require_range(f, slot->stream, shape, assignment->name_span);
    f->guards.count--;
}

bool find_target(flattener_t *f, label_t label, assignment_t *assignment) {
    *assignment = (assignment_t){.name_span = label.span};
    assignment->scope = scope_find(f, label.name, &assignment->index);
    name_t whole = label.name;
    if (!assignment->scope && table_find_start(f->place.scope->table, &whole) != NONE)
        fail(f, label.span, "'%.*s' must be defined as a whole", NAME(whole));
    else if (!assignment->scope)
        fail(f, label.span, "unknown variable '%.*s'", NAME(label.name));
    else if (assigned_declaration(assignment)->kind == DECLARED_INPUT)
        fail(f, label.span, "'%.*s' is an input, and cannot have an equation", NAME(label.name));
    else if (assigned_declaration(assignment)->kind == DECLARED_CONSTANT)
        fail(f, label.span, "'%.*s' is a constant, and cannot have an equation", NAME(label.name));
    else
        return true;
    return false;
}

// The right side of `a[i][j] = ...`, for each value of the indices.
static stream_t evaluate_indexed(flattener_t *f, const expr_t *expr, const binder_t *index,
                                 const shape_t *shape) {
    if (!index)
        return evaluate_as(f, expr, shape);
    if (shape->kind != SHAPE_ARRAY)
        return fail(f, index->label.span, "expected an array before this index, but it is %s",
                    shape_text(&f->scratch, shape));
    bound_t bound = {index->label.name, .next = f->place.bound};
    stream_t *parts = SCRATCH(f, stream_t, shape->count);
    f->place.bound = &bound;
    for (uint32_t i = 0; i < shape->count && (!i || parts[i - 1].shape); i++) {
        bound.stream = stream_number(f, i);
        parts[i] = evaluate_indexed(f, expr, index->next, shape->element);
    }
    f->place.bound = bound.next;
    return stream_join(f, shape, parts, shape->count);
}

static stream_t evaluate_right_side(flattener_t *f, const statement_t *equation, uint32_t targets) {
    const target_t *first = equation->targets;
    for (const target_t *target = first; target; target = target->next)
        if (target->indices && targets > 1)
            return unsupported(f, target->label.span, "indices on one of several variables");
    if (!first || !first->indices)
        return stream_expect_members(f, evaluate(f, equation->expr), targets, equation->expr->span);
    assignment_t array;
    if (!find_target(f, first->label, &array) || !assigned_slot(&array)->stream.shape)
        return NO_STREAM;
    uint32_t site = site_open(f, SITE_OTHER, equation->expr->span);
    stream_t value =
        evaluate_indexed(f, equation->expr, first->indices, assigned_slot(&array)->stream.shape);
    site_close(f, site, value);
    return value;
}

// `a, _ = f(x)`
static bool is_discarded(const flattener_t *f, const target_t *target) {
    uint32_t index = NONE;
    return name_equal(target->label.name, name_of("_")) &&
           !scope_find(f, target->label.name, &index);
}

void evaluate_equation(flattener_t *f, const statement_t *equation, assignments_t *assignments) {
    uint32_t count = 0, member = 0;
    for (const target_t *target = equation->targets; target; target = target->next)
        count++;
    f->place.owner = count ? equation->targets->label.name : name_of("call");
    stream_t value = evaluate_right_side(f, equation, count);
    settle_bare_pres(f, value);
    for (const target_t *target = equation->targets; target; target = target->next, member++) {
        assignment_t assignment;
        if (is_discarded(f, target) || !find_target(f, target->label, &assignment))
            continue;
        assignment.span = equation->span;
        assignment.value =
            stream_expect(f, stream_member(value, member), assigned_slot(&assignment)->stream.shape,
                          count == 1 ? equation->expr->span : target->label.span);
        vec_push(assignments, assignment);
        vec_push(&f->equations, assignment);
    }
}

name_t claim_title(flattener_t *f, const statement_t *claim, const char *stem, uint32_t number) {
    if (claim->name.length)
        return claim->name;
    enum { ROOM = sizeof "guarantee~4294967295" };
    char *title = SCRATCH(f, char, ROOM);
    return (name_t){title, (uint32_t)snprintf(title, ROOM, "%s~%u", stem, number)};
}

static void flatten_assertion(flattener_t *f, const statement_t *statement) {
    element_t element = {.kind = ELEMENT_ASSERTION,
                         .site = next_site(f),
                         .span = statement->span,
                         .name_span = statement->keyword};
    name_t name = claim_title(f, statement, "assert", f->place.instance->assertions++);
    f->place.owner = name;
    add_assumed(f, element, name, evaluate_claim(f, statement->expr, true));
    f->place.owner = (name_t){0};
}

static void note_further_equations(flattener_t *f) {
    for (size_t i = 0; i < f->equations.count && f->purpose == PURPOSE_BUILD; i++) {
        const assignment_t *equation = &f->equations.items[i];
        const slot_t *slot = assigned_slot(equation);
        uint32_t element =
            slot->stream.shape ? f->system->variables.items[slot->variable].element : NONE;
        if (element != NONE &&
            f->system->elements.items[element].span.start != equation->span.start)
            vec_push(&f->annex.further_equations,
                     (further_equation_t){element, equation->span, equation->name_span});
    }
    f->equations.count = 0;
}

void flatten_statement(flattener_t *f, const statement_t *statement) {
    if (statement->kind == STATEMENT_ASSERT) {
        flatten_assertion(f, statement);
    } else if (statement->kind == STATEMENT_PROPERTY || statement->kind == STATEMENT_REACH) {
        flatten_property(f, statement);
    } else {
        assignments_t assignments = {0};
        uint32_t site = next_site(f);
        evaluate_definitions(f, statement, &assignments);
        for (size_t i = 0; i < assignments.count; i++)
            define_variable(f, &assignments.items[i],
                            add_equation_element(f, &assignments.items[i], site));
        note_further_equations(f);
        vec_free(&assignments);
    }
}
