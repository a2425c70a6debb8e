#include "tests/support/random_model.h"

#include <stdio.h>

#include "core/system/random.h"
#include "tests/support/exhaustive.h"

enum { GOALS = 2, TRIES = 24 };

static const char *mode_names[] = {"Off", "Idle", "Busy"};
static const enumeration_t modes = {"mode", mode_names, COUNT(mode_names)};

typedef struct {
    system_t *system;
    terms_t *terms;
    random_t random;
    uint32_t streams;  // the inputs and outputs, which come first among the variables
    uint32_t readable; // those below this one can be read without `pre`, which rules out cycles
} maker_t;

static uint32_t below(maker_t *maker, uint64_t bound) {
    return (uint32_t)random_below(&maker->random, bound);
}

static bool one_in(maker_t *maker, unsigned odds) {
    return below(maker, odds) == 0;
}

static const type_t *type_of(const maker_t *maker, uint32_t variable) {
    return &maker->system->variables.items[variable].type;
}

static term_t number(const maker_t *maker, value_t value) {
    return term_const(maker->terms, SORT_INT, value);
}

static type_t any_type(maker_t *maker) {
    if (below(maker, 5) < 2)
        return (type_t){.sort = SORT_BOOL};
    type_t type = {.sort = SORT_INT, .has_low = true, .has_high = true, .inherent = true};
    if (one_in(maker, 4)) {
        type.enumeration = &modes;
        type.high = modes.count - 1;
        return type;
    }
    type.low = one_in(maker, 4) ? -1 : 0;
    type.high = type.low + 1 + below(maker, 3);
    return type;
}

static term_t any_constant(maker_t *maker, const type_t *type) {
    if (type->sort == SORT_BOOL)
        return term_bool(maker->terms, one_in(maker, 2));
    return number(maker, type->low + below(maker, (uint64_t)(type->high - type->low + 1)));
}

static bool compatible(const type_t *a, const type_t *b) {
    return a->sort == b->sort && a->enumeration == b->enumeration;
}

static term_t read_stream(maker_t *maker, uint32_t stream) {
    if (stream < maker->readable && !one_in(maker, 5))
        return system_var(maker->system, stream);
    term_t before = system_pre_var(maker->system, stream);
    if (one_in(maker, 6))
        return before;
    term_t first = any_constant(maker, type_of(maker, stream));
    return term_ite(maker->terms, term_init(maker->terms), first, before);
}

// Of the type's sort and enumeration, but maybe outside its bounds.
static term_t any_operand(maker_t *maker, const type_t *type) {
    for (int tries = 0; tries < 4; tries++) {
        uint32_t stream = below(maker, maker->streams);
        if (compatible(type, type_of(maker, stream)))
            return read_stream(maker, stream);
    }
    return any_constant(maker, type);
}

static term_t any_literal(maker_t *maker) {
    uint32_t stream = below(maker, maker->streams);
    type_t type = *type_of(maker, stream);
    term_t atom = read_stream(maker, stream);
    if (type.sort == SORT_INT || one_in(maker, 6)) {
        term_t other = one_in(maker, 3) || type.sort == SORT_BOOL ? any_operand(maker, &type)
                                                                  : any_constant(maker, &type);
        bool ordered = type.sort == SORT_INT && !type.enumeration && one_in(maker, 2);
        atom = term_binary(maker->terms, ordered ? TERM_LE : TERM_EQ, atom, other);
    }
    return one_in(maker, 2) ? atom : term_not(maker->terms, atom);
}

static term_t any_junction(maker_t *maker, term_op_t op, unsigned count) {
    term_t junction = any_literal(maker);
    while (--count)
        junction = term_binary(maker->terms, op, junction, any_literal(maker));
    return junction;
}

static term_t any_condition(maker_t *maker) {
    term_op_t op = one_in(maker, 2) ? TERM_AND : TERM_OR;
    term_t condition = any_junction(maker, op, 1 + below(maker, 2));
    return one_in(maker, 12) ? system_pre(maker->system, condition, NULL) : condition;
}

// Brings a number within the type's bounds, by wrapping or by saturating.
static term_t confine(maker_t *maker, const type_t *type, term_t term) {
    terms_t *terms = maker->terms;
    if (type->sort == SORT_BOOL || type->enumeration)
        return term;
    term_t low = number(maker, type->low), high = number(maker, type->high);
    if (one_in(maker, 2))
        return term_ite(terms, term_lt(terms, term, low), low,
                        term_ite(terms, term_lt(terms, high, term), high, term));
    term_t size = number(maker, type->high - type->low + 1);
    return term_add(terms, term_binary(terms, TERM_MOD, term_subtract(terms, term, low), size),
                    low);
}

static term_t any_value(maker_t *maker, const type_t *type) {
    if (type->sort == SORT_BOOL)
        return any_condition(maker);
    if (one_in(maker, 3))
        return any_constant(maker, type);
    term_t value = any_operand(maker, type);
    if (!type->enumeration && one_in(maker, 2)) {
        term_t other = any_operand(maker, type);
        value = term_add(maker->terms, value,
                         one_in(maker, 2) ? other : term_scale(maker->terms, -1, other));
    }
    return confine(maker, type, value);
}

// A counter, a latch or a mode that holds until something changes it.
static term_t any_register(maker_t *maker, uint32_t variable) {
    terms_t *terms = maker->terms;
    type_t type = *type_of(maker, variable);
    term_t held = system_pre_var(maker->system, variable), next;
    if (type.sort == SORT_INT && !type.enumeration)
        next = confine(maker, &type, term_add(terms, held, number(maker, 1 + one_in(maker, 4))));
    else
        next = any_value(maker, &type);
    if (!one_in(maker, 3))
        next = term_ite(terms, any_condition(maker), next, held);
    if (one_in(maker, 10))
        return next;
    return term_ite(terms, term_init(terms), term_const(terms, type.sort, type.low), next);
}

static term_t any_definition(maker_t *maker, uint32_t variable) {
    type_t type = *type_of(maker, variable);
    maker->readable = variable;
    if (one_in(maker, 2))
        return any_register(maker, variable);
    term_t value = any_value(maker, &type);
    if (one_in(maker, 2))
        return value;
    term_t condition = one_in(maker, 4) ? term_init(maker->terms) : any_condition(maker);
    return term_ite(maker->terms, condition, value, any_value(maker, &type));
}

static uint32_t add_element(maker_t *maker, const char *name, element_kind_t kind) {
    return system_add_element(maker->system, (element_t){.name = name, .kind = kind, .site = NONE});
}

static uint32_t add_variable(maker_t *maker, const char *stem, unsigned index, type_t type,
                             role_t role) {
    char name[16];
    snprintf(name, sizeof name, "%s%u", stem, index);
    uint32_t element = role == ROLE_INPUT ? NONE : add_element(maker, name, ELEMENT_EQUATION);
    return system_add_variable(
        maker->system, (variable_t){.name = name, .type = type, .role = role, .element = element});
}

static term_t swap_variable(void *context, term_t term) {
    const term_t *pair = context;
    return term == pair[0] ? pair[1] : NULL;
}

// Says again what an earlier variable says, as a copy of it or of its equation.
static term_t twin_definition(maker_t *maker, uint32_t variable, uint32_t original) {
    const system_t *system = maker->system;
    if (one_in(maker, 4))
        return system_var(system, original);
    term_t pair[] = {system_pre_var(system, original), system_pre_var(system, variable)};
    return term_rewrite(maker->terms, system->variables.items[original].definition, swap_variable,
                        pair, NULL);
}

static void add_streams(maker_t *maker) {
    uint32_t inputs = 1 + below(maker, 2), outputs = 3 + below(maker, 4);
    index_list_t originals = {0};
    for (uint32_t i = 0; i < inputs; i++) {
        type_t type = any_type(maker);
        type.inherent = type.enumeration != NULL;
        add_variable(maker, "in", i, type, ROLE_INPUT);
    }
    for (uint32_t i = 0; i < outputs; i++) {
        uint32_t original = i && one_in(maker, 4) ? inputs + below(maker, i) : NONE;
        type_t type = original == NONE ? any_type(maker) : *type_of(maker, original);
        add_variable(maker, "v", i, type, ROLE_OUTPUT);
        vec_push(&originals, original);
    }
    maker->streams = inputs + outputs;
    for (uint32_t i = 0; i < outputs; i++) {
        term_t definition = originals.items[i] == NONE
                                ? any_definition(maker, inputs + i)
                                : twin_definition(maker, inputs + i, originals.items[i]);
        maker->system->variables.items[inputs + i].definition = definition;
    }
    vec_free(&originals);
    maker->readable = maker->streams;
}

// Zero for a tautology, and more for each element that the valid claim cannot do without.
static unsigned interest(const system_t *system, term_t claim) {
    bitset_t *cut = system_choose_elements(system, ELEMENTS_ALL);
    unsigned score = exhaustive_shortest(system, cut, claim) > 0;
    for (size_t i = 0; score && i < system->elements.count; i++) {
        bitset_clear(cut);
        bitset_add(cut, i);
        score += exhaustive_shortest(system, cut, claim) > 0;
    }
    free(cut);
    return score;
}

// The best of some random clauses: the valid one that needs most, or the one that fails last.
static term_t any_claim(maker_t *maker, bool should_hold) {
    term_t best = NULL;
    unsigned best_score = 0;
    for (int tries = 0; tries < TRIES; tries++) {
        term_t claim = any_junction(maker, TERM_OR, 1 + below(maker, 3));
        unsigned score = exhaustive_shortest(maker->system, NULL, claim);
        if (should_hold)
            score = score ? 0 : interest(maker->system, claim);
        if (!best || score > best_score) {
            best = claim;
            best_score = score;
        }
    }
    return best;
}

static void add_assertion(maker_t *maker, unsigned index) {
    // One that already holds can stand in for equations.
    term_t term = one_in(maker, 3) ? any_claim(maker, true) : any_junction(maker, TERM_OR, 2);
    char name[16];
    snprintf(name, sizeof name, "assert%u", index);
    constraint_t constraint = {term, add_element(maker, name, ELEMENT_ASSERTION)};
    vec_push(&maker->system->constraints, constraint);
}

static term_t any_property(maker_t *maker) {
    if (one_in(maker, 4))
        return any_claim(maker, false);
    term_t property = any_claim(maker, true);
    for (unsigned more = below(maker, 4); more; more--) {
        term_op_t op = one_in(maker, 3) ? TERM_AND : TERM_OR;
        property = term_binary(maker->terms, op, property, any_claim(maker, true));
    }
    return property;
}

static void add_goal(maker_t *maker, unsigned index) {
    system_t *system = maker->system;
    term_t property = any_property(maker);
    uint32_t variable = add_variable(maker, "ok", index, (type_t){.sort = SORT_BOOL}, ROLE_LOCAL);
    system->variables.items[variable].definition = property;
    vec_push(&system->goals, (goal_t){.name = system->variables.items[variable].name,
                                      .kind = "property",
                                      .term = system_var(system, variable),
                                      .site = NONE});
}

system_t *random_model(uint64_t seed) {
    system_t *system = system_new("main");
    maker_t maker = {.system = system, .terms = system->terms, .random = {seed}};
    vec_push(&system->calls, (call_t){.prefix = "",
                                      .node = system->name,
                                      .parent = NONE,
                                      .clock = term_bool(system->terms, true)});
    add_streams(&maker);
    for (unsigned i = 0; i < 3 && one_in(&maker, 2); i++)
        add_assertion(&maker, i);
    for (unsigned i = 0; i < GOALS; i++)
        add_goal(&maker, i);
    return system;
}

void random_model_mutate(system_t *system, uint64_t seed) {
    maker_t maker = {.system = system, .terms = system->terms, .random = {~seed}};
    uint32_t inputs = 0;
    for (; system->variables.items[maker.streams].role <= ROLE_OUTPUT; maker.streams++)
        inputs += system->variables.items[maker.streams].role == ROLE_INPUT;
    if (system->constraints.count && one_in(&maker, 4)) {
        maker.readable = maker.streams;
        term_t term = any_junction(&maker, TERM_OR, 2);
        system->constraints.items[below(&maker, system->constraints.count)].term = term;
        return;
    }
    uint32_t variable = inputs + below(&maker, maker.streams - inputs);
    term_t definition;
    do
        definition = any_definition(&maker, variable);
    while (definition == system->variables.items[variable].definition);
    system->variables.items[variable].definition = definition;
}

static uint64_t setting(const char *name, uint64_t usual) {
    const char *text = getenv(name);
    return text && *text ? strtoull(text, NULL, 10) : usual;
}

seeds_t random_model_seeds(uint64_t usual) {
    uint64_t first = setting("GLOSS_FIRST_SEED", 0);
    return (seeds_t){first, first + setting("GLOSS_SEEDS", usual)};
}
