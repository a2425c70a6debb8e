// Contracts. What a claim becomes depends on the call:
//
//                         assumption    guarantee or mode
//   main node             constraint    goal
//   call                  goal          goal, while the assumptions have held so far
//   abstracted call       goal          constraint, while the assumptions have held so far
//
// A node is checked for inputs of their declared types, so a call's are among its assumptions.
// Likewise the subranges of an abstracted body's outputs are among its guarantees.
#include "lustre/flatten.h"

// A node's own contract, or one that it imports.
typedef struct contract {
    const node_t *node;
    scope_t *ghosts, *modes;
    struct contract *imports, *next;
} contract_t;

typedef struct {
    bool is_main, abstracted;
    term_list_t assumptions, modes;
    term_t honoured; // the assumptions have held so far
    span_t first_mode;
} agreement_t;

static void enter_contract(flattener_t *f, contract_t *contract) {
    f->place.contract = contract;
    f->place.scope = contract->ghosts;
}

stream_t read_mode(flattener_t *f, const expr_t *expr) {
    const contract_t *contract = f->place.contract;
    for (uint32_t i = 0; contract && i + 1 < expr->count; i++) {
        contract = contract->imports;
        while (contract && !name_equal(contract->node->label.name, expr->args[i]->name))
            contract = contract->next;
    }
    name_t name = expr->args[expr->count - 1]->name;
    uint32_t index = contract ? table_find(contract->modes->table, name) : NONE;
    if (index == NONE)
        return fail(f, expr->span, "unknown mode '%.*s'", NAME(name));
    return contract->modes->slots[index].stream;
}

// Binds the parameters from `first` on to a group of expressions.
static void bind_parameters(flattener_t *f, scope_t *parameters, uint32_t first, uint32_t count,
                            const expr_t *group) {
    f->place.quiet = true;
    stream_t values = evaluate_group(f, group);
    f->place.quiet = false;
    settle_bare_pres(f, values);
    values = stream_expect_members(f, values, count, group->span);
    for (uint32_t i = 0; i < count; i++)
        parameters->slots[first + i] =
            (slot_t){stream_member(values, i), NONE, .state = SLOT_DEFINED};
}

static void check_parameters(flattener_t *f, scope_t *parameters, span_t span) {
    scope_t *outer = f->place.scope;
    f->place.scope = parameters;
    for (size_t i = 0; i < parameters->table->declarations.count; i++) {
        const declaration_t *parameter = &parameters->table->declarations.items[i];
        const shape_t *shape = resolve_type(f, parameter->type);
        parameters->slots[i].stream = stream_expect(f, parameters->slots[i].stream, shape, span);
        f->place.owner = parameter->label.name;
        if (parameter->kind == DECLARED_INPUT ||
            !f->system->calls.items[f->place.instance->call].abstracted)
            require_range(f, parameters->slots[i].stream, shape, parameter->label.span);
    }
    f->place.scope = outer;
}

static contract_t *declare_contract(flattener_t *f, const node_t *node, scope_t *parameters);

static contract_t *declare_import(flattener_t *f, const statement_t *import) {
    node_t *node = program_find_node(f->program, import->name, true);
    if (!node) {
        fail(f, import->expr->span, "unknown contract '%.*s'", NAME(import->name));
        return NULL;
    }
    if (!spend(f, 1 + node->table.declarations.count, import->span))
        return NULL;
    node->flattened = true;
    scope_t *parameters =
        scope_new(f, &node->table, next_prefix(f, node, f->place.scope->prefix), &f->globals);
    f->place.owner = import->name;
    bind_parameters(f, parameters, 0, node->inputs, import->expr);
    bind_parameters(f, parameters, node->inputs, node->outputs, import->provided);
    check_parameters(f, parameters, import->span);
    return declare_contract(f, node, parameters);
}

// Ghosts and modes may be read before the lines that define them.
static contract_t *declare_contract(flattener_t *f, const node_t *node, scope_t *parameters) {
    contract_t *contract = SCRATCH(f, contract_t, 1), **last = &contract->imports;
    contract->node = node;
    contract->ghosts = scope_new(f, &node->ghosts, parameters->prefix, parameters);
    contract->modes = scope_new(f, &node->modes, parameters->prefix, NULL);
    for (uint32_t i = 0; i < node->ghosts.declarations.count; i++)
        if (node->ghosts.declarations.items[i].kind != DECLARED_CONSTANT)
            scope_declare(f, contract->ghosts, i, f->place.instance->call);
    for (uint32_t i = 0; i < node->modes.declarations.count; i++)
        scope_declare(f, contract->modes, i, f->place.instance->call);
    for (const statement_t *item = node->contract; item; item = item->next) {
        enter_contract(f, contract);
        if (item->kind == STATEMENT_IMPORT && (*last = declare_import(f, item)))
            last = &(*last)->next;
    }
    return contract;
}

// Assumes or checks a claim whose expression has the site `site`.
static void settle_claim(flattener_t *f, const statement_t *claim, bool assumed, uint32_t site,
                         term_t term) {
    bool assumption = claim->kind == STATEMENT_ASSUME, mode = claim->kind == STATEMENT_MODE;
    if (assumed) {
        element_kind_t kind = assumption ? ELEMENT_ASSUMPTION
                              : mode     ? ELEMENT_MODE
                                         : ELEMENT_GUARANTEE;
        add_assumed(
            f,
            (element_t){
                .kind = kind, .site = site, .span = claim->span, .name_span = claim->keyword},
            f->place.owner, term);
        return;
    }
    settle_bare_pres(f, stream_of(f, &shape_bool, term));
    const char *kind = assumption ? "assumption" : mode ? "mode" : "guarantee";
    add_goal(f, (goal_t){.kind = kind, .term = term, .site = site, .span = claim->span},
             f->place.owner);
}

static void flatten_assumptions(flattener_t *f, contract_t *contract, agreement_t *call) {
    uint32_t number = 0;
    enter_contract(f, contract);
    for (const statement_t *item = contract->node->contract; item; item = item->next) {
        if (item->kind == STATEMENT_EQUATION)
            flatten_statement(f, item);
        if (item->kind != STATEMENT_ASSUME)
            continue;
        f->place.owner = claim_title(f, item, "assume", number++);
        uint32_t site = next_site(f);
        term_t term = call->is_main ? evaluate_claim(f, item->expr, true)
                                    : evaluate_condition(f, item->expr, USE_UNKNOWN);
        settle_claim(f, item, call->is_main, site, term);
        if (!call->is_main)
            vec_push(&call->assumptions, term);
    }
    for (uint32_t i = 0; i < contract->node->ghosts.declarations.count; i++)
        scope_read(f, contract->ghosts, i);
    for (contract_t *import = contract->imports; import; import = import->next)
        flatten_assumptions(f, import, call);
}

// All of a mode's lines of one kind, as one conjunction.
static term_t evaluate_mode_lines(flattener_t *f, const statement_t *mode, statement_kind_t kind,
                                  bool assumed) {
    size_t count = 0;
    span_t span = mode->keyword;
    for (const statement_t *line = mode->body; line; line = line->next) {
        if (line->kind == kind && !count++)
            span = line->span;
        if (line->kind == kind)
            span.end = line->span.end;
    }
    uint32_t site = count == 1 ? NONE : site_open(f, count ? SITE_AND : SITE_CONSTANT, span);
    term_t *terms = SCRATCH(f, term_t, count), *next = terms;
    for (const statement_t *line = mode->body; line; line = line->next)
        if (line->kind == kind)
            *next++ = kind == STATEMENT_ENSURE ? evaluate_claim(f, line->expr, assumed)
                                               : evaluate_condition(f, line->expr, USE_UNKNOWN);
    term_t all = term_all(f->terms, terms, count);
    site_close(f, site, stream_of(f, &shape_bool, all));
    return all;
}

// A mode is a variable, true while its requirements are met, and then promises its `ensure`s.
static term_t evaluate_mode(flattener_t *f, const statement_t *mode, agreement_t *call) {
    scope_t *modes = f->place.contract->modes;
    uint32_t site = site_open(f, SITE_IMPLIES, mode->span);
    term_t required = evaluate_mode_lines(f, mode, STATEMENT_REQUIRE, false);
    assignment_t active = {modes, table_find(modes->table, mode->name),
                           stream_of(f, &shape_bool, required), mode->span, mode->keyword};
    define_variable(f, &active, NONE);
    if (assigned_slot(&active)->stream.shape)
        required = assigned_slot(&active)->stream.terms[0];
    if (!call->modes.count)
        call->first_mode = mode->keyword;
    vec_push(&call->modes, required);
    if (call->is_main)
        add_witness(f, "mode", "reachable", required, mode->keyword);
    guard_push(f, required, true);
    term_t term = term_implies(f->terms, required,
                               evaluate_mode_lines(f, mode, STATEMENT_ENSURE, call->abstracted));
    f->guards.count--;
    site_close(f, site, stream_of(f, &shape_bool, term));
    return term;
}

static void flatten_promises(flattener_t *f, contract_t *contract, agreement_t *call) {
    uint32_t number = 0;
    enter_contract(f, contract);
    for (const statement_t *item = contract->node->contract; item; item = item->next) {
        if (item->kind != STATEMENT_GUARANTEE && item->kind != STATEMENT_MODE)
            continue;
        f->place.owner = claim_title(f, item, "guarantee", number);
        number += item->kind == STATEMENT_GUARANTEE;
        uint32_t site = next_site(f);
        term_t term = item->kind == STATEMENT_MODE
                          ? evaluate_mode(f, item, call)
                          : evaluate_claim(f, item->expr, call->abstracted);
        settle_claim(f, item, call->abstracted, site, term_implies(f->terms, call->honoured, term));
    }
    for (contract_t *import = contract->imports; import; import = import->next)
        flatten_promises(f, import, call);
}

static void assume_declared_inputs(flattener_t *f, agreement_t *call) {
    const instance_t *instance = f->place.instance;
    const node_t *node = instance->node;
    for (uint32_t i = 0; i < node->inputs; i++) {
        stream_t input = instance->scope->slots[i].stream;
        if (!input.shape)
            continue;
        vec_push(&call->assumptions, stream_in_range(f, input, input.shape));
        if (call->abstracted && declaration_of(node, i)->constant && !node->is_function)
            vec_push(&call->assumptions, term_or(f->terms, timing_first(f, f->place.timing),
                                                 stream_equal(f, input, stream_delay(f, input))));
    }
}

// A free variable would keep its subrange come what may, so the output copies one that has none.
static void promise_range(flattener_t *f, uint32_t output, term_t honoured) {
    const instance_t *instance = f->place.instance;
    const slot_t *slot = &instance->scope->slots[output];
    if (!slot->stream.shape || !slot->stream.shape->ranged)
        return;
    for (uint32_t i = 0; !instance->node->is_function && i < slot->stream.shape->width; i++) {
        variable_t variable = f->system->variables.items[slot->variable + i];
        uint32_t unbounded = system_add_internal(f->system, variable.name,
                                                 type_without_subrange(&variable.type), NULL);
        f->system->variables.items[slot->variable + i].definition =
            system_var(f->system, unbounded);
    }
    label_t label = declaration_of(instance->node, output)->label;
    char *title = xformat("%.*s~range", NAME(label.name));
    add_assumed(
        f,
        (element_t){
            .kind = ELEMENT_GUARANTEE, .site = NONE, .span = label.span, .name_span = label.span},
        name_of(title),
        term_implies(f->terms, honoured, stream_in_range(f, slot->stream, slot->stream.shape)));
    free(title);
}

// A function has no past, so its contract heeds only the present step.
static term_t held_so_far(flattener_t *f, term_t now) {
    const instance_t *instance = f->place.instance;
    if (term_is_true(now) || instance->node->is_function)
        return now;
    char *stem = xformat("%s~assumed", instance->scope->prefix);
    stream_t held = fresh_variables(f, stem, &shape_bool, instance->node->label.span);
    free(stem);
    if (!held.shape)
        return now;
    term_t earlier = term_ite(f->terms, timing_first(f, f->place.timing), term_bool(f->terms, true),
                              stream_delay(f, held).terms[0]);
    variable_t *variable = &f->system->variables.items[held.terms[0]->payload];
    variable->definition = term_and(f->terms, now, earlier);
    variable->call = instance->call;
    return held.terms[0];
}

void flatten_contract(flattener_t *f, bool abstracted) {
    place_t outer = f->place;
    agreement_t call = {.is_main = f->system->calls.items[outer.instance->call].parent == NONE,
                        .abstracted = abstracted};
    const node_t *node = outer.instance->node;
    contract_t *contract = declare_contract(f, node, outer.scope);
    flatten_assumptions(f, contract, &call);
    if (!call.is_main)
        assume_declared_inputs(f, &call);
    call.honoured =
        held_so_far(f, term_all(f->terms, call.assumptions.items, call.assumptions.count));
    guard_push(f, call.honoured, true);
    flatten_promises(f, contract, &call);
    f->guards.count--;
    f->place = outer;
    for (uint32_t i = 0; abstracted && node->has_body && i < node->outputs; i++)
        promise_range(f, node->inputs + i, call.honoured);
    if (call.is_main && call.modes.count) {
        add_goal(f,
                 (goal_t){.kind = "exhaustive",
                          .term = term_any(f->terms, call.modes.items, call.modes.count),
                          .site = NONE,
                          .span = call.first_mode},
                 name_of("modes~exhaustive"));
    }
    vec_free(&call.assumptions);
    vec_free(&call.modes);
}
