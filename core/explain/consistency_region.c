// Each input is given a response, a term over the state, and the region is the condition with the
// responses in place of the inputs. Any responses are sound; good ones make the region large. They
// come from the equalities that the example step satisfies, and then from its tightest linear
// bounds, as in model-based projection (Loos and Weispfenning). What is left keeps its value.
#include "core/explain/consistency_region.h"

#include "core/prove/linear.h"
#include "core/system/machine.h"
#include "core/system/slice.h"

// The sum of inputs plus `rest` stand in `relation` to 0.
typedef struct {
    linear_t inputs;
    term_t rest;
    value_t value; // of the sum, in the example
    term_op_t relation;
} form_t;

typedef struct {
    const system_t *system;
    terms_t *terms;
    const stop_t *stop;
    trace_t *example;
    machine_t *reader;
    term_t *responses; // by variable
    map_t rewritten, visited;
    term_list_t pending; // formulas that must keep the value that they have in the example
    VEC(form_t) forms;
    arena_t arena; // for their sums
} search_t;

// ---- Substitutions

typedef struct {
    const system_t *system;
    map_t done;
} inliner_t;

static term_t inline_definition(void *context, term_t term) {
    inliner_t *inliner = context;
    const system_t *system = inliner->system;
    if (term->op == TERM_INIT)
        return term_bool(system->terms, false);
    term_t definition =
        term->op == TERM_VAR ? system->variables.items[term->payload].definition : NULL;
    return definition
               ? term_rewrite(system->terms, definition, inline_definition, inliner, &inliner->done)
               : NULL;
}

term_t step_condition(const system_t *system) {
    term_list_t parts = {0};
    for (size_t i = 0; i < system->constraints.count; i++)
        vec_push(&parts, system->constraints.items[i].term);
    slice_t slice = slice_of(system, NULL, NULL, 0);
    for (size_t i = 0; i < slice.inputs.count; i++) {
        uint32_t input = slice.inputs.items[i];
        vec_push(&parts, type_contains(system->terms, &system->variables.items[input].type,
                                       system_var(system, input)));
    }
    inliner_t inliner = {.system = system};
    term_t condition =
        term_rewrite(system->terms, term_all(system->terms, parts.items, parts.count),
                     inline_definition, &inliner, &inliner.done);
    map_free(&inliner.done);
    slice_free(&slice);
    vec_free(&parts);
    return condition;
}

static term_t put_response(void *context, term_t term) {
    search_t *search = context;
    if (!(term->has & TERM_HAS_VAR))
        return term;
    term_t response = term->op == TERM_VAR ? search->responses[term->payload] : NULL;
    return response
               ? term_rewrite(search->terms, response, put_response, search, &search->rewritten)
               : NULL;
}

static term_t with_responses(search_t *search, term_t term) {
    map_clear(&search->rewritten);
    return term_rewrite(search->terms, term, put_response, search, &search->rewritten);
}

static term_t advance(void *context, term_t term) {
    const search_t *search = context;
    return term->op == TERM_PRE ? system_var(search->system, (uint32_t)term->payload) : NULL;
}

// ---- The example

static void begin_pass(search_t *search, term_t condition) {
    machine_watch(search->reader, condition);
    machine_step(search->reader, search->example, 0, false);
    map_clear(&search->visited);
    vec_push(&search->pending, condition);
}

static value_t value_of(const search_t *search, term_t term) {
    return machine_value(search->reader, term);
}

static term_t next_pending(search_t *search) {
    while (search->pending.count) {
        term_t term = vec_pop(&search->pending);
        if ((term->has & TERM_HAS_VAR) && !map_get(&search->visited, term->id)) {
            map_put(&search->visited, term->id, true);
            return term;
        }
    }
    return NULL;
}

static bool is_comparison(term_t term) {
    return term->op >= TERM_EQ && term->op <= TERM_LT && term->args[0]->sort != SORT_BOOL;
}

// Queues the operands that give a connective its value.
static void push_reasons(search_t *search, term_t term) {
    value_t value = value_of(search, term);
    bool one_suffices = (term->op == TERM_AND && !value) || (term->op == TERM_OR && value);
    term_t chosen = NULL;
    for (size_t i = 0; i < term->count; i++) {
        term_t operand = term->args[i];
        if (term->op == TERM_ITE && i > 0 && (i == 1) != value_of(search, term->args[0]))
            continue;
        if (!one_suffices)
            vec_push(&search->pending, operand);
        else if (value_of(search, operand) == value && (!chosen || !(operand->has & TERM_HAS_VAR)))
            chosen = operand;
    }
    if (chosen)
        vec_push(&search->pending, chosen);
}

// Gives each input in the term that has no response its value in the example.
static void pin_inputs(search_t *search, term_t term) {
    map_t seen = {0};
    term_list_t parts = {0};
    term_subterms(term, &seen, &parts);
    for (size_t i = 0; i < parts.count; i++) {
        term_t part = parts.items[i];
        if (part->op == TERM_VAR && !search->responses[part->payload])
            search->responses[part->payload] =
                term_const(search->terms, part->sort, trace_row(search->example, 0)[part->payload]);
    }
    vec_free(&parts);
    map_free(&seen);
}

// ---- Equalities

static bool try_define(search_t *search, term_t input, term_t response) {
    if (input->op != TERM_VAR || search->responses[input->payload])
        return false;
    map_t seen = {0};
    term_list_t read = {0};
    term_subterms(response, &seen, &read);
    for (size_t i = 0; i < read.count; i++)
        if (read.items[i]->op == TERM_VAR && search->responses[read.items[i]->payload])
            term_subterms(search->responses[read.items[i]->payload], &seen, &read);
    bool circular = map_get(&seen, input->id);
    if (!circular)
        search->responses[input->payload] = response;
    vec_free(&read);
    map_free(&seen);
    return !circular;
}

static void respond_by_equalities(search_t *search, term_t condition) {
    begin_pass(search, condition);
    for (term_t term; (term = next_pending(search));) {
        if (term->op == TERM_EQ && value_of(search, term) &&
            (try_define(search, term->args[0], term->args[1]) ||
             try_define(search, term->args[1], term->args[0])))
            continue;
        if (!is_comparison(term) && term->op != TERM_APPLY)
            push_reasons(search, term);
    }
}

// ---- Linear bounds

static void add_input(search_t *search, form_t *form, term_t input, value_t factor) {
    form->inputs =
        linear_mix(&search->arena, 1, form->inputs, factor, linear_atom(&search->arena, input));
}

static void add_form(search_t *search, form_t *form, value_t factor, const form_t *other) {
    terms_t *terms = search->terms;
    form->inputs = linear_mix(&search->arena, 1, form->inputs, factor, other->inputs);
    form->rest = term_add(terms, form->rest, term_scale(terms, factor, other->rest));
    form->value = value_add(form->value, value_multiply(factor, other->value));
}

static void add_constant(terms_t *terms, form_t *form, value_t constant) {
    form->rest = term_add(terms, form->rest, term_const(terms, form->rest->sort, constant));
    form->value = value_add(form->value, constant);
}

static void linearise(search_t *search, form_t *form, value_t factor, term_t term) {
    bool open = term->has & TERM_HAS_VAR;
    if (term->op == TERM_VAR) {
        add_input(search, form, term, factor);
    } else if (open && term->op == TERM_ADD) {
        for (size_t i = 0; i < term->count && !stop_due(search->stop); i++)
            linearise(search, form, factor, term->args[i]);
    } else if (open && term->op == TERM_MUL && term->args[0]->op == TERM_CONST) {
        linearise(search, form, value_multiply(factor, term->args[0]->payload), term->args[1]);
    } else if (open && term->op == TERM_ITE) {
        vec_push(&search->pending, term->args[0]);
        linearise(search, form, factor, term->args[value_of(search, term->args[0]) ? 1 : 2]);
    } else {
        if (open)
            pin_inputs(search, term);
        form->rest = term_add(search->terms, form->rest, term_scale(search->terms, factor, term));
    }
}

static void add_comparison(search_t *search, term_t term) {
    value_t difference =
        value_subtract(value_of(search, term->args[0]), value_of(search, term->args[1]));
    form_t form = {.rest = term_const(search->terms, term->args[0]->sort, 0), .relation = term->op};
    value_t sign = 1;
    if (!value_of(search, term)) {
        form.relation = term->op == TERM_LT ? TERM_LE : TERM_LT;
        sign = value_sign(difference) < 0 ? 1 : -1;
    }
    form.value = value_multiply(sign, difference);
    linearise(search, &form, sign, term->args[0]);
    linearise(search, &form, -sign, term->args[1]);
    if (form.relation == TERM_LT && form.rest->sort == SORT_INT) {
        add_constant(search->terms, &form, 1);
        form.relation = TERM_LE;
    }
    vec_push(&search->forms, form);
}

// An equality on the input if there is one, else the nearest bound whose factor has this sign.
static const form_t *tightest(const search_t *search, term_t input, int sign) {
    const form_t *best = NULL;
    value_t best_slack = 0;
    for (size_t i = 0; i < search->forms.count; i++) {
        const form_t *form = &search->forms.items[i];
        value_t factor = linear_factor(form->inputs, input);
        if (factor != 0 && form->relation == TERM_EQ)
            return form;
        if (value_sign(factor) != sign)
            continue;
        value_t slack = value_divide(value_negate(form->value), value_abs(factor));
        int order = best ? value_compare(slack, best_slack) : -1;
        if (order < 0 || (order == 0 && form->relation == TERM_LT)) {
            best = form;
            best_slack = slack;
        }
    }
    return best;
}

// Sets an integer input to the nearest value that a bound `factor * input + rest <= 0` admits.
static void round_to_bound(search_t *search, term_t input, const form_t *bound, form_t *equation) {
    terms_t *terms = search->terms;
    value_t factor = linear_factor(bound->inputs, input),
            example = trace_row(search->example, 0)[input->payload];
    value_t rest = value_subtract(bound->value, value_multiply(factor, example));
    value_t sign = -value_sign(factor), divisor = value_abs(factor);
    add_input(search, equation, input, 1);
    equation->rest = term_scale(terms, sign,
                                term_binary(terms, TERM_DIV, term_scale(terms, -1, bound->rest),
                                            term_const(terms, SORT_INT, divisor)));
    equation->value =
        value_add(example, value_multiply(sign, value_div(value_negate(rest), divisor)));
}

// An equation `input + ... = 0` that keeps all the forms true.
static form_t choose_equation(search_t *search, term_t input) {
    terms_t *terms = search->terms;
    sort_t sort = input->sort;
    form_t equation = {.rest = term_const(terms, sort, 0)};
    const form_t *lower = tightest(search, input, -1), *upper = tightest(search, input, 1);
    const form_t *bound = lower ? lower : upper;
    value_t factor = bound ? linear_factor(bound->inputs, input) : 0;
    bool rounds = sort == SORT_INT && value_abs(factor) != 1;
    if (!bound || search->responses[input->payload] || (rounds && bound->inputs.count > 1)) {
        value_t value = trace_row(search->example, 0)[input->payload];
        add_input(search, &equation, input, 1);
        equation.rest = term_const(terms, sort, value_negate(value));
    } else if (rounds) {
        round_to_bound(search, input, bound, &equation);
    } else if (bound->relation == TERM_LT && lower && upper) {
        add_form(search, &equation, value_divide(1, value_multiply(2, factor)), lower);
        add_form(search, &equation,
                 value_divide(1, value_multiply(2, linear_factor(upper->inputs, input))), upper);
    } else {
        add_form(search, &equation, value_divide(1, factor), bound);
        if (bound->relation == TERM_LT)
            add_constant(terms, &equation, value_sign(factor));
    }
    return equation;
}

static void eliminate(search_t *search, term_t input) {
    terms_t *terms = search->terms;
    form_t equation = choose_equation(search, input);
    linear_t others =
        linear_mix(&search->arena, 1, equation.inputs, -1, linear_atom(&search->arena, input));
    search->responses[input->payload] = term_scale(
        terms, -1, term_add(terms, equation.rest, linear_term(terms, others, input->sort)));
    for (size_t i = 0; i < search->forms.count; i++) {
        value_t factor = linear_factor(search->forms.items[i].inputs, input);
        if (factor != 0)
            add_form(search, &search->forms.items[i], value_negate(factor), &equation);
    }
}

static void respond_by_bounds(search_t *search, term_t condition) {
    begin_pass(search, condition);
    for (term_t term; (term = next_pending(search));) {
        if (is_comparison(term))
            add_comparison(search, term);
        else if (term->op == TERM_APPLY)
            pin_inputs(search, term);
        else
            push_reasons(search, term);
    }
    for (size_t i = 0; i < search->forms.count && !stop_due(search->stop); i++)
        while (search->forms.items[i].inputs.count)
            eliminate(search, search->forms.items[i].inputs.items[0].atom);
    pin_inputs(search, condition);
}

term_t viable_region(const system_t *system, term_t condition, trace_t *step, const stop_t *stop) {
    search_t search = {.system = system,
                       .terms = system->terms,
                       .stop = stop,
                       .example = step,
                       .reader = machine_new_reader(system),
                       .responses = xcalloc(system->variables.count, sizeof(term_t))};
    respond_by_equalities(&search, condition);
    condition = with_responses(&search, condition);
    respond_by_bounds(&search, condition);
    term_t region = NULL;
    if (!stop_due(stop))
        region =
            term_rewrite(search.terms, with_responses(&search, condition), advance, &search, NULL);
    arena_free(&search.arena);
    vec_free(&search.forms);
    vec_free(&search.pending);
    map_free(&search.rewritten);
    map_free(&search.visited);
    machine_free(search.reader);
    free(search.responses);
    return region;
}
