#include "core/system/draw.h"

enum {
    FEW_VALUES = 16,  // a range this narrow is drawn from evenly
    LARGEST_BIT = 18, // of a draw that is large for no reason in the model
    SHARES = 16,      // the way between two numbers is divided into so many
};

// ---- What the constraints say of the inputs

typedef struct {
    urn_t *urn;
    const system_t *system;
    const bitset_t *cut;
    uint32_t *leader; // by variable: leads to one member of its ring, the same for all
} reading_t;

static term_t definition_of(const reading_t *reading, term_t term) {
    if (term->op != TERM_VAR)
        return NULL;
    const variable_t *variable = &reading->system->variables.items[term->payload];
    return bitset_has(reading->cut, variable->element) ? NULL : variable->definition;
}

// Looks through the variables that only name an input or a constant.
static term_t unnamed(const reading_t *reading, term_t term) {
    for (term_t next; (next = definition_of(reading, term));)
        term = next;
    return term;
}

static uint32_t leader_of(const reading_t *reading, uint32_t input) {
    uint32_t *leader = reading->leader;
    while (leader[input] != input)
        input = leader[input] = leader[leader[input]];
    return input;
}

static void tie(const reading_t *reading, uint32_t a, uint32_t b) {
    if (leader_of(reading, a) == leader_of(reading, b))
        return;
    reading->leader[leader_of(reading, a)] = leader_of(reading, b);
    leeway_t *leeway = reading->urn->leeway;
    uint32_t after = leeway[a].tied;
    leeway[a].tied = leeway[b].tied;
    leeway[b].tied = after;
}

// A bound that would leave no value is ignored.
static void narrow(type_t *type, bool high, value_t bound) {
    if (!type_admits(type, bound))
        return;
    *(high ? &type->has_high : &type->has_low) = true;
    *(high ? &type->high : &type->low) = bound;
}

static void heed_order(const reading_t *reading, term_t low, term_t high, bool strict) {
    leeway_t *leeway = reading->urn->leeway;
    value_t gap = strict && low->sort == SORT_INT;
    if (low->op == TERM_VAR && high->op == TERM_CONST)
        narrow(&leeway[low->payload].type, true, value_subtract(high->payload, gap));
    else if (low->op == TERM_CONST && high->op == TERM_VAR)
        narrow(&leeway[high->payload].type, false, value_add(low->payload, gap));
}

static void heed(const reading_t *reading, term_t fact) {
    bool holds = fact->op != TERM_NOT;
    fact = holds ? fact : unnamed(reading, fact->args[0]);
    if (fact->op == TERM_VAR) {
        narrow(&reading->urn->leeway[fact->payload].type, !holds, holds ? 1 : 0);
        return;
    }
    if (fact->op != TERM_LE && fact->op != TERM_LT && !(fact->op == TERM_EQ && holds))
        return;
    term_t left = unnamed(reading, fact->args[!holds]), right = unnamed(reading, fact->args[holds]);
    heed_order(reading, left, right, (fact->op == TERM_LT) == holds);
    if (fact->op != TERM_EQ)
        return;
    heed_order(reading, right, left, false);
    if (left->op == TERM_VAR && right->op == TERM_VAR)
        tie(reading, (uint32_t)left->payload, (uint32_t)right->payload);
}

static void read_constraints(const reading_t *reading) {
    term_list_t open = {0};
    map_t seen = {0};
    for (size_t i = 0; i < reading->system->constraints.count; i++)
        if (!bitset_has(reading->cut, reading->system->constraints.items[i].element))
            vec_push(&open, reading->system->constraints.items[i].term);
    while (open.count) {
        term_t fact = unnamed(reading, vec_pop(&open));
        if (map_get(&seen, fact->id))
            continue;
        map_put(&seen, fact->id, true);
        for (size_t i = 0; fact->op == TERM_AND && i < fact->count; i++)
            vec_push(&open, fact->args[i]);
        heed(reading, fact);
    }
    vec_free(&open);
    map_free(&seen);
}

static void take_bounds(type_t *type, const type_t *other) {
    if (other->has_low)
        narrow(type, false, other->low);
    if (other->has_high)
        narrow(type, true, other->high);
}

// Each member of a ring takes the bounds of all.
static void share_bounds(const reading_t *reading) {
    leeway_t *leeway = reading->urn->leeway;
    for (uint32_t i = 0; i < reading->system->variables.count; i++)
        take_bounds(&leeway[leader_of(reading, i)].type, &leeway[i].type);
    for (uint32_t i = 0; i < reading->system->variables.count; i++)
        take_bounds(&leeway[i].type, &leeway[leader_of(reading, i)].type);
}

urn_t urn_new(const system_t *system, const bitset_t *cut, const slice_t *slice) {
    size_t count = system->variables.count;
    urn_t urn = {.leeway = xcalloc(count, sizeof(leeway_t))};
    reading_t reading = {&urn, system, cut, xcalloc(count, sizeof(uint32_t))};
    for (uint32_t i = 0; i < count; i++) {
        urn.leeway[i] = (leeway_t){system->variables.items[i].type, i};
        reading.leader[i] = i;
    }
    read_constraints(&reading);
    share_bounds(&reading);
    for (size_t i = 0; i < slice->inputs.count; i++) {
        uint32_t input = slice->inputs.items[i];
        if (input < count && leader_of(&reading, input) == input)
            vec_push(&urn.inputs, input);
    }
    for (size_t i = 0; i < slice->terms.count; i++)
        if (slice->terms.items[i]->op == TERM_CONST)
            vec_push(&urn.constants[slice->terms.items[i]->sort], slice->terms.items[i]->payload);
    free(reading.leader);
    return urn;
}

void urn_free(urn_t *urn) {
    vec_free(&urn->inputs);
    free(urn->leeway);
    for (size_t sort = 0; sort < COUNT(urn->constants); sort++)
        vec_free(&urn->constants[sort]);
}

// ---- Drawing

static value_t draw_constant(const urn_t *urn, random_t *random, sort_t sort) {
    const value_list_t *constants = &urn->constants[sort];
    return constants->count ? constants->items[random_below(random, constants->count)] : 0;
}

static value_t draw_between(random_t *random, sort_t sort, value_t from, value_t to) {
    value_t span = value_subtract(to, from);
    if (sort == SORT_INT && value_is_small(span))
        return value_add(span < 0 ? to : from,
                         (value_t)random_below(random, (uint64_t)llabs(span) + 1));
    value_t share = value_from_fraction((int64_t)random_below(random, SHARES + 1), SHARES);
    value_t value = value_add(from, value_multiply(span, share));
    return sort == SORT_INT ? value_floor(value) : value;
}

static value_t draw_number(const urn_t *urn, random_t *random, sort_t sort) {
    value_t constant = draw_constant(urn, random, sort);
    uint64_t way = random_below(random, 16);
    if (way < 4)
        return (value_t)random_below(random, 12) - 2;
    if (way < 6)
        return constant;
    if (way < 12)
        return value_add(constant, (value_t)random_below(random, 3) - 1);
    if (way < 14)
        return draw_between(random, sort, constant, draw_constant(urn, random, sort));
    return (way == 14 ? 1 : -1) * ((value_t)1 << random_below(random, LARGEST_BIT));
}

static bool has_few_values(const type_t *type) {
    return type->sort == SORT_INT && value_is_small(type->low) && value_is_small(type->high) &&
           type->high - type->low < FEW_VALUES;
}

value_t urn_draw(const urn_t *urn, random_t *random, const type_t *type) {
    if (type->sort == SORT_BOOL)
        return type->has_low    ? type->low
               : type->has_high ? type->high
                                : random_below(random, 2) > 0;
    bool closed = type->has_low && type->has_high;
    if (closed && (type->enumeration || has_few_values(type) || random_below(random, 4) == 0))
        return draw_between(random, type->sort, type->low, type->high);
    value_t value = draw_number(urn, random, type->sort);
    if (type_admits(type, value))
        return value;
    if (closed && random_below(random, 2))
        return draw_between(random, type->sort, type->low, type->high);
    return type->has_low && value_compare(value, type->low) < 0 ? type->low : type->high;
}

value_t urn_draw_other(const urn_t *urn, random_t *random, const type_t *type, value_t old) {
    static const value_t strides[] = {-1, 1, -2, 2};
    value_t value = type->sort == SORT_BOOL ? !old
                    : random_below(random, 5)
                        ? urn_draw(urn, random, type)
                        : value_add(old, strides[random_below(random, COUNT(strides))]);
    return type_admits(type, value) ? value : old;
}

void urn_set(const urn_t *urn, value_t *row, uint32_t input, value_t value) {
    uint32_t member = input;
    do {
        if (type_admits(&urn->leeway[member].type, value))
            row[member] = value;
        member = urn->leeway[member].tied;
    } while (member != input);
}

void urn_stir(const urn_t *urn, random_t *random, value_t *row) {
    if (!urn->inputs.count)
        return;
    do {
        uint32_t input = urn->inputs.items[random_below(random, urn->inputs.count)];
        urn_set(urn, row, input, urn_draw_other(urn, random, &urn->leeway[input].type, row[input]));
    } while (random_below(random, 3) == 0);
}
