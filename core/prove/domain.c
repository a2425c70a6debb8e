#include "core/prove/domain.h"

#include "core/prove/affine.h"
#include "core/prove/linear.h"

enum {
    MOST_MODES = 12,       // values of a variable that still count as modes
    MOST_LIMITS = 20000,   // over all guards
    MOST_PAIRED = 6000,    // the same, when there are pairs or sums
    MOST_SUMMED = 8,       // numbers in a state whose every sum is tried
    MOST_CONJUNCTIONS = 3, // as guards
    MOST_UNFOLDED = 12,    // definitions in one of them
    MOST_AFFINE = 40,      // variables in the affine equations
    PATIENT_WIDENINGS = 4, // after these, a bound skips ever more constants
};

// A sum of variables, less one more if `subtracts`. Booleans stand alone, and count as 0 and 1.
typedef struct {
    uint32_t positions[MOST_SUMMED]; // among the measures, whose first ones are the variables
    uint32_t count;
    bool subtracts; // the last
} measure_t;

// An upper limit on a measure, or on its negation.
typedef struct {
    value_t value;
    unsigned widenings;
    bool lost;
} limit_t;

typedef struct {
    uint32_t variable; // or NONE for the guard true
    value_t value;
    term_t guard;    // says so in terms of the state
    bool by_sign;    // `value` is then whether the variable is positive
    limit_t *limits; // two a measure; null until a state has met the guard
    affine_t hull;
    lemma_list_t lemmas;
    bool stale;
} region_t;

struct domain {
    const system_t *system;
    term_t sunk;
    index_list_t variables, affine_variables;
    VEC(measure_t) measures;
    VEC(region_t) regions;
    value_list_t thresholds, point;
};

static sort_t sort_of(const domain_t *domain, uint32_t position) {
    return domain->system->variables.items[domain->variables.items[position]].type.sort;
}

// Sums of enum constants would make no sense to a reader.
static bool is_number(const domain_t *domain, uint32_t position) {
    const type_t *type = &domain->system->variables.items[domain->variables.items[position]].type;
    return type->sort != SORT_BOOL && !type->enumeration;
}

static int compare_values(const void *a, const void *b) {
    return value_compare(*(const value_t *)a, *(const value_t *)b);
}

static void sort_distinct(value_list_t *values) {
    if (values->count)
        qsort(values->items, values->count, sizeof(value_t), compare_values);
    size_t kept = 0;
    for (size_t i = 0; i < values->count; i++)
        if (!kept || values->items[i] != values->items[kept - 1])
            values->items[kept++] = values->items[i];
    values->count = kept;
}

static void collect_thresholds(domain_t *domain, const slice_t *slice) {
    for (value_t near = -1; near <= 1; near++)
        vec_push(&domain->thresholds, near);
    for (size_t i = 0; i < slice->terms.count; i++) {
        term_t term = slice->terms.items[i];
        for (value_t near = -1; term->op == TERM_CONST && term->sort != SORT_BOOL && near <= 1;
             near++) {
            if (near && term->sort == SORT_REAL)
                continue;
            vec_push(&domain->thresholds, value_add(term->payload, near));
            vec_push(&domain->thresholds, value_negate(value_add(term->payload, near)));
        }
    }
    sort_distinct(&domain->thresholds);
}

// The values of a variable that only ever selects among constants; none for any other.
static void find_modes(const system_t *system, uint32_t variable, value_list_t *modes) {
    const type_t *type = &system->variables.items[variable].type;
    modes->count = 0;
    for (value_t value = 0; value < (type->sort == SORT_BOOL ? 2
                                     : type->enumeration     ? type->enumeration->count
                                                             : 0);
         value++)
        vec_push(modes, value);
    term_list_t open = {0};
    map_t seen = {0};
    if (!modes->count && type->sort == SORT_INT)
        vec_push(&open, system_var(system, variable));
    while (open.count) {
        term_t term = vec_pop(&open);
        if (map_get(&seen, term->id))
            continue;
        map_put(&seen, term->id, true);
        bool read = term->op == TERM_VAR || term->op == TERM_PRE;
        if (term->op == TERM_CONST) {
            vec_push(modes, term->payload);
        } else if (term->op == TERM_ITE) {
            vec_push(&open, term->args[1]);
            vec_push(&open, term->args[2]);
        } else if (read && system->variables.items[term->payload].definition) {
            vec_push(&open, system->variables.items[term->payload].definition);
        } else {
            modes->count = open.count = 0;
        }
    }
    if (modes->count > MOST_MODES)
        modes->count = 0;
    vec_free(&open);
    map_free(&seen);
}

static void add_guards(domain_t *domain) {
    value_list_t modes = {0};
    for (size_t i = 0; i < domain->variables.count; i++) {
        find_modes(domain->system, domain->variables.items[i], &modes);
        for (size_t j = 0; j < modes.count; j++)
            vec_push(&domain->regions,
                     (region_t){domain->variables.items[i], modes.items[j],
                                term_is(domain->system->terms,
                                        system_var(domain->system, domain->variables.items[i]),
                                        modes.items[j]),
                                .stale = true});
    }
    vec_free(&modes);
}

typedef struct {
    const domain_t *domain;
    unsigned budget; // of definitions to look through; 0 once the term has turned out to need more
} unfolding_t;

static term_t unfold_to_state(void *context, term_t term) {
    unfolding_t *unfolding = context;
    const domain_t *domain = unfolding->domain;
    if (term->op != TERM_VAR)
        return NULL;
    for (size_t i = 0; i < domain->variables.count; i++)
        if (domain->variables.items[i] == term->payload)
            return term;
    term_t definition = domain->system->variables.items[term->payload].definition;
    if (!definition || (definition->has & TERM_HAS_MEMORY) || unfolding->budget <= 1) {
        unfolding->budget = 0;
        return term;
    }
    unfolding->budget--;
    return term_rewrite(domain->system->terms, definition, unfold_to_state, unfolding, NULL);
}

// A goal's antecedent is often a conjunction over the state, and the slice lists it early.
static void add_conjunctions(domain_t *domain, const slice_t *slice) {
    for (size_t i = 0, added = 0; i < slice->terms.count && added < MOST_CONJUNCTIONS; i++) {
        term_t term = slice->terms.items[i];
        const variable_t *variable =
            term->op == TERM_VAR ? &domain->system->variables.items[term->payload] : NULL;
        if (!variable || !variable->definition || variable->definition->op != TERM_AND)
            continue;
        unfolding_t unfolding = {domain, MOST_UNFOLDED};
        term_t guard = unfold_to_state(&unfolding, term);
        if (!unfolding.budget || guard == term)
            continue;
        vec_push(&domain->regions, (region_t){(uint32_t)term->payload, true, guard, .stale = true});
        added++;
    }
}

static void add_pairs(domain_t *domain) {
    for (uint32_t i = 0; i < domain->variables.count; i++)
        for (uint32_t j = 0; j < 2 * i && domain->measures.count < MOST_PAIRED; j++)
            if (is_number(domain, i) && is_number(domain, j / 2) &&
                sort_of(domain, i) == sort_of(domain, j / 2))
                vec_push(&domain->measures, (measure_t){{j / 2, i}, 2, j % 2});
}

static void add_signs(domain_t *domain) {
    terms_t *terms = domain->system->terms;
    for (uint32_t i = 0; i < 2 * domain->variables.count; i++) {
        if (!is_number(domain, i / 2))
            continue;
        term_t number = system_var(domain->system, domain->variables.items[i / 2]);
        term_t positive = term_lt(terms, term_const(terms, number->sort, 0), number);
        vec_push(&domain->regions,
                 (region_t){(uint32_t)number->payload, i % 2, term_is(terms, positive, i % 2),
                            .by_sign = true, .stale = true});
    }
}

// Counters that share a stock, where some of it can leak, obey bounds such as a + b + c <= n.
static void add_sums(domain_t *domain) {
    index_list_t numbers = {0};
    for (uint32_t i = 0; i < domain->variables.count; i++)
        if (is_number(domain, i) && sort_of(domain, i) == SORT_INT)
            vec_push(&numbers, i);
    for (uint32_t chosen = 0; numbers.count <= MOST_SUMMED && chosen < 1U << numbers.count;
         chosen++) {
        measure_t sum = {0};
        for (uint32_t i = 0; i < numbers.count; i++)
            if (chosen >> i & 1)
                sum.positions[sum.count++] = numbers.items[i];
        if (sum.count > 2)
            vec_push(&domain->measures, sum);
        for (uint32_t i = 0; sum.count >= 2 && i < numbers.count; i++) {
            if (chosen >> i & 1)
                continue;
            measure_t difference = sum;
            difference.positions[difference.count++] = numbers.items[i];
            difference.subtracts = true;
            vec_push(&domain->measures, difference);
        }
    }
    vec_free(&numbers);
}

// The sign of a part of the measure, or of its negation where the limit's `index` is odd.
static value_t sign_of(const measure_t *measure, uint32_t part, size_t index) {
    return (measure->subtracts && part + 1 == measure->count) != (index % 2) ? -1 : 1;
}

static void choose_variables(domain_t *domain, const slice_t *slice) {
    size_t reals = 0, integers = 0;
    for (size_t i = 0; i < slice->state.count; i++) {
        uint32_t position = (uint32_t)domain->variables.count;
        vec_push(&domain->variables, slice->state.items[i]);
        vec_push(&domain->measures, (measure_t){{position}, 1, false});
        reals += sort_of(domain, position) == SORT_REAL;
        integers += sort_of(domain, position) == SORT_INT;
    }
    sort_t commoner = reals > integers ? SORT_REAL : SORT_INT;
    for (uint32_t i = 0; i < domain->variables.count; i++)
        if (is_number(domain, i) && sort_of(domain, i) == commoner &&
            domain->affine_variables.count < MOST_AFFINE)
            vec_push(&domain->affine_variables, domain->variables.items[i]);
}

domain_t *domain_new(const system_t *system, const slice_t *slice, const term_list_t *sinks,
                     shapes_t shapes) {
    domain_t *domain = xcalloc(1, sizeof *domain);
    domain->system = system;
    domain->sunk = term_any(system->terms, sinks->items, sinks->count);
    choose_variables(domain, slice);
    vec_push(&domain->regions,
             (region_t){NONE, .guard = term_bool(system->terms, true), .stale = true});
    if (shapes >= SHAPES_GUARDED &&
        domain->variables.count * domain->variables.count < MOST_LIMITS) {
        add_guards(domain);
        add_conjunctions(domain, slice);
    }
    size_t guards = domain->regions.count;
    if (shapes == SHAPES_PAIRS || shapes == SHAPES_SIGNS)
        add_pairs(domain);
    if (shapes == SHAPES_SIGNS)
        add_signs(domain);
    if (shapes == SHAPES_SUMS)
        add_sums(domain);
    bool adds = shapes == SHAPES_SIGNS     ? domain->regions.count > guards
                : shapes >= SHAPES_PAIRS   ? domain->measures.count > domain->variables.count
                : shapes == SHAPES_GUARDED ? domain->regions.count > 1
                                           : domain->variables.count > 0;
    if (!adds || domain->regions.count * domain->measures.count >
                     (shapes >= SHAPES_PAIRS ? MOST_PAIRED : MOST_LIMITS)) {
        domain_free(domain);
        return NULL;
    }
    collect_thresholds(domain, slice);
    return domain;
}

void domain_free(domain_t *domain) {
    if (!domain)
        return;
    for (size_t i = 0; i < domain->regions.count; i++) {
        free(domain->regions.items[i].limits);
        affine_free(&domain->regions.items[i].hull);
        vec_free(&domain->regions.items[i].lemmas);
    }
    vec_free(&domain->variables);
    vec_free(&domain->affine_variables);
    vec_free(&domain->measures);
    vec_free(&domain->regions);
    vec_free(&domain->thresholds);
    vec_free(&domain->point);
    free(domain);
}

static void widen(const domain_t *domain, limit_t *limit, value_t value) {
    const value_list_t *thresholds = &domain->thresholds;
    size_t at = 0;
    while (at < thresholds->count && value_compare(thresholds->items[at], value) < 0)
        at++;
    limit->lost = at == thresholds->count;
    if (limit->lost)
        return;
    if (++limit->widenings > PATIENT_WIDENINGS)
        at += (size_t)1 << (limit->widenings - PATIENT_WIDENINGS - 1);
    limit->value = thresholds->items[at < thresholds->count ? at : thresholds->count - 1];
}

static bool join_region(domain_t *domain, region_t *region, const value_t *row) {
    bool fresh = !region->limits, changed = fresh;
    if (fresh) {
        region->limits = xcalloc(2 * domain->measures.count, sizeof *region->limits);
        region->hull = affine_of_point(domain->point.items, domain->point.count);
    }
    changed |= affine_join(&region->hull, domain->point.items);
    for (size_t i = 0; i < 2 * domain->measures.count; i++) {
        const measure_t *measure = &domain->measures.items[i / 2];
        limit_t *limit = &region->limits[i];
        if (limit->lost)
            continue;
        value_t value = 0;
        for (uint32_t part = 0; part < measure->count; part++)
            value = value_add(
                value, value_multiply(sign_of(measure, part, i),
                                      row[domain->variables.items[measure->positions[part]]]));
        if (!fresh && value_compare(value, limit->value) <= 0)
            continue;
        changed = true;
        if (sort_of(domain, measure->positions[0]) != SORT_BOOL)
            widen(domain, limit, value);
        else
            *limit = (limit_t){value, .lost = value == (i % 2 == 0)};
    }
    return changed;
}

bool domain_join(domain_t *domain, const value_t *row) {
    domain->point.count = 0;
    for (size_t i = 0; i < domain->affine_variables.count; i++)
        vec_push(&domain->point, row[domain->affine_variables.items[i]]);
    bool changed = false, all_stale = false;
    for (size_t i = 0; i < domain->regions.count; i++) {
        region_t *region = &domain->regions.items[i];
        value_t value = region->variable == NONE ? region->value : row[region->variable];
        bool met = (region->by_sign ? value_sign(value) > 0 : value) == region->value;
        bool grown = met && join_region(domain, region, row);
        // The other regions state only what they add to the first.
        all_stale |= grown && i == 0;
        region->stale |= grown || all_stale;
        changed |= grown;
    }
    return changed;
}

static bool says_as_much(const limit_t *limit, value_t value) {
    return !limit->lost && value_compare(limit->value, value) <= 0;
}

// Does limit number `index` follow from the guard, the unguarded one, or those on its
// variables?
static bool is_implied(const domain_t *domain, const region_t *region, size_t index) {
    const measure_t *measure = &domain->measures.items[index / 2];
    value_t value = region->limits[index].value;
    if (region->variable != NONE && says_as_much(&domain->regions.items[0].limits[index], value))
        return true;
    if (measure->count == 1)
        return !region->by_sign &&
               domain->variables.items[measure->positions[0]] == region->variable;
    limit_t whole = {0};
    for (uint32_t part = 0; part < measure->count; part++) {
        const limit_t *limit =
            &region->limits[2 * measure->positions[part] + (sign_of(measure, part, index) < 0)];
        whole.lost |= limit->lost;
        whole.value = value_add(whole.value, limit->value);
    }
    return says_as_much(&whole, value);
}

static term_t limit_term(const domain_t *domain, arena_t *arena, const limit_t *limit,
                         size_t index) {
    const measure_t *measure = &domain->measures.items[index / 2];
    linear_t form = {.constant = value_negate(limit->value)};
    for (uint32_t part = 0; part < measure->count; part++) {
        term_t variable =
            system_var(domain->system, domain->variables.items[measure->positions[part]]);
        if (variable->sort == SORT_BOOL)
            return term_is(domain->system->terms, variable, index % 2 != 0);
        form =
            linear_mix(arena, 1, form, sign_of(measure, part, index), linear_atom(arena, variable));
    }
    return linear_compare(domain->system->terms, arena, TERM_LE, form);
}

static term_t equation_term(const domain_t *domain, arena_t *arena, const value_t *factors) {
    linear_t form = {.constant = factors[domain->affine_variables.count]};
    for (size_t i = 0; i < domain->affine_variables.count; i++)
        if (factors[i])
            form = linear_mix(
                arena, 1, form, factors[i],
                linear_atom(arena, system_var(domain->system, domain->affine_variables.items[i])));
    return linear_compare(domain->system->terms, arena, TERM_EQ, form);
}

static void state_region(domain_t *domain, region_t *region) {
    terms_t *terms = domain->system->terms;
    bool guarded = region->variable != NONE;
    term_t afloat = term_not(terms, domain->sunk), guard = term_and(terms, afloat, region->guard);
    region->lemmas.count = 0;
    region->stale = false;
    if (!region->limits) {
        if (region->guard != domain->sunk)
            vec_push(&region->lemmas, (lemma_t){term_not(terms, guard), "value set"});
        return;
    }
    arena_t arena = {0};
    for (size_t i = 0; i < 2 * domain->measures.count; i++) {
        if (region->limits[i].lost || is_implied(domain, region, i))
            continue;
        term_t limit = limit_term(domain, &arena, &region->limits[i], i);
        bool boolean = sort_of(domain, domain->measures.items[i / 2].positions[0]) == SORT_BOOL;
        const char *origin = boolean ? (guarded ? "implication" : "constant")
                                     : (guarded ? "bound per mode" : "bound");
        vec_push(&region->lemmas, (lemma_t){term_implies(terms, guard, limit), origin});
    }
    bool adds = !guarded || region->hull.count > domain->regions.items[0].hull.count;
    for (size_t i = 0; adds && i < region->hull.count; i++) {
        term_t equation = equation_term(domain, &arena, affine_row(&region->hull, i));
        if (equation != region->guard)
            vec_push(&region->lemmas, (lemma_t){term_implies(terms, guard, equation),
                                                guarded ? "equation per mode" : "equation"});
    }
    arena_free(&arena);
}

void domain_lemmas(domain_t *domain, lemma_list_t *lemmas) {
    lemmas->count = 0;
    for (size_t i = 0; i < domain->regions.count; i++) {
        region_t *region = &domain->regions.items[i];
        if (region->stale)
            state_region(domain, region);
        for (size_t j = 0; j < region->lemmas.count; j++)
            vec_push(lemmas, region->lemmas.items[j]);
    }
}
