// Walks the step's terms along the branches that it took. State variables become atoms as they are;
// a numeric input x becomes the atom `x at step 1`, and is projected away at the end.
#include "core/prove/preimage.h"

#include "core/prove/projection.h"

enum { COST_LIMIT = 1 << 20 };

typedef struct {
    const system_t *system;
    const bitset_t *cut;
    const machine_t *machine;
    terms_t *terms;
    arena_t arena;
    map_t justified, costs, forms, input_values;
    term_list_t inputs;
    relation_list_t relations;
    term_list_t *cube, *choices;
} walk_t;

static value_t value_of(const walk_t *walk, term_t term) {
    return machine_value(walk->machine, term);
}

static term_t definition_of(const walk_t *walk, term_t variable) {
    const variable_t *record = &walk->system->variables.items[variable->payload];
    return bitset_has(walk->cut, record->element) ? NULL : record->definition;
}

// Does one argument of this AND or OR settle it?
static bool is_decided(const walk_t *walk, term_t term) {
    return (term->op == TERM_AND || term->op == TERM_OR) &&
           value_of(walk, term) == (term->op == TERM_OR);
}

static term_t taken_branch(const walk_t *walk, term_t choice) {
    return choice->args[value_of(walk, choice->args[0]) ? 1 : 2];
}

static term_t cheapest_reason(walk_t *walk, term_t junction);

// Roughly how many literals it takes to justify the term's value.
static uint64_t cost_of(walk_t *walk, term_t term) {
    if (map_get(&walk->justified, term->id))
        return 0;
    uint64_t cost = map_get(&walk->costs, term->id);
    if (cost)
        return cost - 1;
    if (term->op == TERM_PRE) {
        cost = term->sort == SORT_BOOL ? 2 : 3;
    } else if (term->op == TERM_VAR) {
        cost = definition_of(walk, term) ? cost_of(walk, definition_of(walk, term)) : 0;
    } else if (term->op == TERM_ITE) {
        cost = cost_of(walk, term->args[0]) + cost_of(walk, taken_branch(walk, term));
    } else if (is_decided(walk, term)) {
        cost = cost_of(walk, cheapest_reason(walk, term));
    } else {
        for (uint32_t i = 0; i < term->count; i++)
            cost += cost_of(walk, term->args[i]);
    }
    cost = cost < COST_LIMIT ? cost : COST_LIMIT;
    map_put(&walk->costs, term->id, cost + 1);
    return cost;
}

static term_t cheapest_reason(walk_t *walk, term_t junction) {
    term_t best = NULL;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = 0; i < junction->count && least; i++) {
        if (value_of(walk, junction->args[i]) != (junction->op == TERM_OR))
            continue;
        uint64_t cost = cost_of(walk, junction->args[i]);
        if (cost < least) {
            best = junction->args[i];
            least = cost;
        }
    }
    return best;
}

static void relate(walk_t *walk, linear_t form, term_op_t op, value_t slack) {
    if (!form.count)
        return;
    if (op == TERM_LT && form.items[0].atom->sort == SORT_INT) {
        form.constant = value_add(form.constant, 1);
        slack = value_add(slack, 1);
        op = TERM_LE;
    }
    vec_push(&walk->relations, (relation_t){form, op, slack});
}

// `form`, whose value is `value`, stands in the relation `op` to `bound`; `sign` -1 turns it round.
static void relate_to(walk_t *walk, value_t sign, linear_t form, value_t value, term_op_t op,
                      value_t bound) {
    form.constant = value_subtract(form.constant, bound);
    relate(walk, linear_scale(&walk->arena, sign, form), op,
           value_multiply(sign, value_subtract(value, bound)));
}

static linear_t new_input(walk_t *walk, term_t term) {
    term_t atom = term_at(walk->terms, term, 1);
    vec_push(&walk->inputs, atom);
    map_put(&walk->input_values, atom->id, (uint64_t)value_of(walk, term));
    return linear_atom(&walk->arena, atom);
}

static linear_t input_form(walk_t *walk, term_t variable) {
    const variable_t *record = &walk->system->variables.items[variable->payload];
    linear_t form = new_input(walk, variable);
    if (record->definition && !record->type.inherent)
        return form;
    if (record->type.has_low)
        relate_to(walk, -1, form, value_of(walk, variable), TERM_LE, record->type.low);
    if (record->type.has_high)
        relate_to(walk, 1, form, value_of(walk, variable), TERM_LE, record->type.high);
    return form;
}

static bool has_input(linear_t form) {
    for (uint32_t i = 0; i < form.count; i++)
        if (form.items[i].atom->op == TERM_AT)
            return true;
    return false;
}

static void justify(walk_t *walk, term_t formula);
static linear_t form_of(walk_t *walk, term_t term);

// A quotient of inputs by a constant is one more input, held between two multiples.
static linear_t quotient_form(walk_t *walk, term_t term, linear_t dividend) {
    value_t divisor = term->args[1]->payload, whole = value_of(walk, term->args[0]);
    term_t atom =
        term_at(walk->terms, term_binary(walk->terms, TERM_DIV, term->args[0], term->args[1]), 1);
    if (!term_list_has(&walk->inputs, atom)) {
        vec_push(&walk->inputs, atom);
        map_put(&walk->input_values, atom->id, (uint64_t)value_div(whole, divisor));
    }
    linear_t quotient = linear_atom(&walk->arena, atom);
    linear_t rest = linear_mix(&walk->arena, 1, dividend, value_negate(divisor), quotient);
    relate_to(walk, -1, rest, value_mod(whole, divisor), TERM_LE, 0);
    relate_to(walk, 1, rest, value_mod(whole, divisor), TERM_LT, value_abs(divisor));
    return term->op == TERM_DIV ? quotient : rest;
}

// A term that is not linear, rebuilt over the state. Arguments that read inputs keep their values.
static term_t opaque_term(walk_t *walk, term_t term) {
    term_t *args = arena_alloc(&walk->arena, term->count * sizeof *args);
    for (uint32_t i = 0; i < term->count; i++) {
        term_t argument = term->args[i];
        value_t value = value_of(walk, argument);
        args[i] = term_const(walk->terms, argument->sort, value);
        if (argument->sort == SORT_BOOL) {
            justify(walk, argument);
            continue;
        }
        linear_t form = form_of(walk, argument);
        if (has_input(form))
            relate_to(walk, 1, form, value, TERM_EQ, value);
        else
            args[i] = linear_term(walk->terms, form, argument->sort);
    }
    return term_make(walk->terms, term->op, term->sort, term->payload, args, term->count);
}

static linear_t compute_form(walk_t *walk, term_t term) {
    linear_t form = {0};
    switch (term->op) {
    case TERM_CONST:
        return (linear_t){.constant = term->payload};
    case TERM_PRE:
        return linear_atom(&walk->arena, system_var(walk->system, (uint32_t)term->payload));
    case TERM_VAR:
        return definition_of(walk, term) ? form_of(walk, definition_of(walk, term))
                                         : input_form(walk, term);
    case TERM_ITE:
        justify(walk, term->args[0]);
        return form_of(walk, taken_branch(walk, term));
    case TERM_ADD:
        for (uint32_t i = 0; i < term->count; i++)
            form = linear_mix(&walk->arena, 1, form, 1, form_of(walk, term->args[i]));
        return form;
    case TERM_MUL:
        if (term->args[0]->op == TERM_CONST)
            return linear_scale(&walk->arena, term->args[0]->payload, form_of(walk, term->args[1]));
        break;
    case TERM_DIV:
    case TERM_MOD:
        form = form_of(walk, term->args[0]);
        if (term->args[1]->op == TERM_CONST && term->args[1]->payload && has_input(form))
            return quotient_form(walk, term, form);
        break;
    default:
        break;
    }
    return linear_of(&walk->arena, opaque_term(walk, term));
}

static linear_t form_of(walk_t *walk, term_t term) {
    linear_t *form = (linear_t *)(uintptr_t)map_get(&walk->forms, term->id);
    if (!form) {
        form = arena_alloc(&walk->arena, sizeof *form);
        *form = compute_form(walk, term);
        map_put(&walk->forms, term->id, (uintptr_t)form);
    }
    return *form;
}

static void justify_comparison(walk_t *walk, term_t comparison) {
    term_t left = comparison->args[0], right = comparison->args[1];
    linear_t left_form = form_of(walk, left);
    linear_t form = linear_mix(&walk->arena, 1, left_form, -1, form_of(walk, right));
    value_t difference = value_subtract(value_of(walk, left), value_of(walk, right));
    if (value_of(walk, comparison))
        relate(walk, form, comparison->op, difference);
    else if (comparison->op == TERM_EQ)
        relate_to(walk, -value_sign(difference), form, difference, TERM_LT, 0);
    else
        relate_to(walk, -1, form, difference, comparison->op == TERM_LE ? TERM_LT : TERM_LE, 0);
}

// Adds what it takes for the formula to keep its value.
static void justify(walk_t *walk, term_t formula) {
    if (map_get(&walk->justified, formula->id))
        return;
    map_put(&walk->justified, formula->id, true);
    value_t truth = value_of(walk, formula);
    if (formula->op == TERM_PRE || formula->op == TERM_APPLY) {
        term_t atom = formula->op == TERM_APPLY
                          ? opaque_term(walk, formula)
                          : system_var(walk->system, (uint32_t)formula->payload);
        vec_push(walk->cube, term_is(walk->terms, atom, truth));
    } else if (formula->op == TERM_VAR) {
        if (definition_of(walk, formula))
            justify(walk, definition_of(walk, formula));
        else if (walk->choices)
            vec_push(walk->choices, term_is(walk->terms, formula, truth));
    } else if (formula->op == TERM_ITE) {
        justify(walk, formula->args[0]);
        justify(walk, taken_branch(walk, formula));
    } else if (is_decided(walk, formula)) {
        justify(walk, cheapest_reason(walk, formula));
    } else if (formula->count && formula->args[0]->sort != SORT_BOOL) {
        justify_comparison(walk, formula);
    } else {
        for (uint32_t i = 0; i < formula->count; i++)
            justify(walk, formula->args[i]);
    }
}

// Of two bounds on one sum only the tighter stays.
static void add_bound(walk_t *walk, map_t *places, term_op_t op, linear_t form) {
    term_t bound = linear_compare(walk->terms, &walk->arena, op, form);
    if (bound->op == TERM_CONST)
        return;
    uint64_t place = map_get(places, bound->args[0]->id);
    if (!place) {
        vec_push(walk->cube, bound);
        map_put(places, bound->args[0]->id, walk->cube->count);
        return;
    }
    int order =
        value_compare(bound->args[1]->payload, walk->cube->items[place - 1]->args[1]->payload);
    if (order < 0 || (order == 0 && bound->op == TERM_LT))
        walk->cube->items[place - 1] = bound;
}

static void add_bounds(walk_t *walk) {
    for (size_t i = walk->inputs.count; i-- > 0;) {
        term_t input = walk->inputs.items[i];
        project(&walk->arena, &walk->relations, input,
                (value_t)map_get(&walk->input_values, input->id));
    }
    map_t places = {0};
    for (size_t i = 0; i < walk->relations.count; i++) {
        relation_t relation = walk->relations.items[i];
        add_bound(walk, &places, relation.op == TERM_LT ? TERM_LT : TERM_LE, relation.form);
        if (relation.op == TERM_EQ)
            add_bound(walk, &places, TERM_LE, linear_scale(&walk->arena, -1, relation.form));
    }
    map_free(&places);
}

void preimage(const system_t *system, const bitset_t *cut, const machine_t *machine,
              const term_list_t *targets, term_list_t *cube, term_list_t *choices) {
    walk_t walk = {system, cut, machine, system->terms, .cube = cube, .choices = choices};
    cube->count = 0;
    for (size_t i = 0; i < targets->count; i++)
        justify(&walk, targets->items[i]);
    for (size_t i = 0; i < system->constraints.count; i++)
        if (!bitset_has(cut, system->constraints.items[i].element))
            justify(&walk, system->constraints.items[i].term);
    add_bounds(&walk);
    arena_free(&walk.arena);
    map_free(&walk.justified);
    map_free(&walk.costs);
    map_free(&walk.forms);
    map_free(&walk.input_values);
    vec_free(&walk.inputs);
    vec_free(&walk.relations);
}
