#include "core/prove/domain.h"

#include "core/prove/affine.h"
#include "core/prove/linear.h"

enum {
    MOST_MODES = 12,       // values of a variable that still count as modes
    MOST_LIMITS = 20000,   // over all guards
    MOST_PAIRED = 4000,    // the same, when there are pairs
    MOST_AFFINE = 40,      // variables in the affine equations
    PATIENT_WIDENINGS = 4, // after these, a bound skips ever more constants
};

// first + sign * second; a sign of 0 makes it a single variable. Booleans count as 0 and 1.
typedef struct {
    uint32_t first, second; // positions among the measures, whose first ones are the variables
    value_t sign;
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
    limit_t *limits; // two a measure; null until a state has met the guard
    affine_t hull;
    lemma_list_t lemmas;
    bool stale;
} region_t;

struct domain {
    const system_t *system;
    index_list_t variables, affine_variables;
    VEC(measure_t) measures;
    VEC(region_t) regions;
    value_list_t thresholds, point;
};

static sort_t sort_of(const domain_t *domain, uint32_t position) {
    return domain->system->variables.items[domain->variables.items[position]].type.sort;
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
                     (region_t){domain->variables.items[i], modes.items[j], .stale = true});
    }
    vec_free(&modes);
}

static void add_pairs(domain_t *domain) {
    for (uint32_t i = 0; i < domain->variables.count; i++)
        for (uint32_t j = 0; j < i && domain->measures.count < MOST_PAIRED; j++)
            for (value_t sign = -1; sign <= 1 && sort_of(domain, i) != SORT_BOOL &&
                                    sort_of(domain, i) == sort_of(domain, j);
                 sign += 2)
                vec_push(&domain->measures, (measure_t){j, i, sign});
}

static void choose_variables(domain_t *domain, const slice_t *slice) {
    size_t reals = 0, integers = 0;
    for (size_t i = 0; i < slice->state.count; i++) {
        uint32_t position = (uint32_t)domain->variables.count;
        vec_push(&domain->variables, slice->state.items[i]);
        vec_push(&domain->measures, (measure_t){position, position, 0});
        reals += sort_of(domain, position) == SORT_REAL;
        integers += sort_of(domain, position) == SORT_INT;
    }
    sort_t commoner = reals > integers ? SORT_REAL : SORT_INT;
    for (uint32_t i = 0; i < domain->variables.count; i++)
        if (sort_of(domain, i) == commoner && domain->affine_variables.count < MOST_AFFINE)
            vec_push(&domain->affine_variables, domain->variables.items[i]);
}

domain_t *domain_new(const system_t *system, const slice_t *slice, shapes_t shapes) {
    domain_t *domain = xcalloc(1, sizeof *domain);
    domain->system = system;
    choose_variables(domain, slice);
    vec_push(&domain->regions, (region_t){NONE, .stale = true});
    if (shapes >= SHAPES_GUARDED && domain->variables.count * domain->variables.count < MOST_LIMITS)
        add_guards(domain);
    if (shapes == SHAPES_PAIRS)
        add_pairs(domain);
    bool adds = shapes == SHAPES_PAIRS     ? domain->measures.count > domain->variables.count
                : shapes == SHAPES_GUARDED ? domain->regions.count > 1
                                           : domain->variables.count > 0;
    if (!adds || domain->regions.count * domain->measures.count >
                     (shapes == SHAPES_PAIRS ? MOST_PAIRED : MOST_LIMITS)) {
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
        value_t value = row[domain->variables.items[measure->first]];
        if (measure->sign)
            value = value_add(value, value_multiply(measure->sign,
                                                    row[domain->variables.items[measure->second]]));
        value = i % 2 ? value_negate(value) : value;
        if (!fresh && value_compare(value, limit->value) <= 0)
            continue;
        changed = true;
        if (sort_of(domain, measure->first) != SORT_BOOL)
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
        bool met = region->variable == NONE || row[region->variable] == region->value;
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

// Does limit number `index` follow from the guard, the unguarded one, or those on its two
// variables?
static bool is_implied(const domain_t *domain, const region_t *region, size_t index) {
    const measure_t *measure = &domain->measures.items[index / 2];
    value_t value = region->limits[index].value;
    if (region->variable != NONE && says_as_much(&domain->regions.items[0].limits[index], value))
        return true;
    if (!measure->sign)
        return domain->variables.items[measure->first] == region->variable;
    const limit_t *first = &region->limits[2 * measure->first + index % 2];
    const limit_t *second =
        &region->limits[2 * measure->second + (index % 2 != (measure->sign < 0))];
    return !first->lost && says_as_much(second, value_subtract(value, first->value));
}

static term_t limit_term(const domain_t *domain, arena_t *arena, const limit_t *limit,
                         size_t index) {
    const measure_t *measure = &domain->measures.items[index / 2];
    term_t first = system_var(domain->system, domain->variables.items[measure->first]);
    term_t second = system_var(domain->system, domain->variables.items[measure->second]);
    if (first->sort == SORT_BOOL)
        return term_is(domain->system->terms, first, index % 2 != 0);
    value_t side = index % 2 ? -1 : 1;
    linear_t form = linear_mix(arena, side, linear_atom(arena, first), side * measure->sign,
                               linear_atom(arena, second));
    form.constant = value_negate(limit->value);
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
    term_t guard = guarded
                       ? term_is(terms, system_var(domain->system, region->variable), region->value)
                       : term_bool(terms, true);
    region->lemmas.count = 0;
    region->stale = false;
    if (!region->limits) {
        vec_push(&region->lemmas, (lemma_t){term_not(terms, guard), "value set"});
        return;
    }
    arena_t arena = {0};
    for (size_t i = 0; i < 2 * domain->measures.count; i++) {
        if (region->limits[i].lost || is_implied(domain, region, i))
            continue;
        term_t limit = limit_term(domain, &arena, &region->limits[i], i);
        bool boolean = sort_of(domain, domain->measures.items[i / 2].first) == SORT_BOOL;
        const char *origin = boolean ? (guarded ? "implication" : "constant")
                                     : (guarded ? "bound per mode" : "bound");
        vec_push(&region->lemmas, (lemma_t){term_implies(terms, guard, limit), origin});
    }
    bool adds = !guarded || region->hull.count > domain->regions.items[0].hull.count;
    for (size_t i = 0; adds && i < region->hull.count; i++) {
        term_t equation = equation_term(domain, &arena, affine_row(&region->hull, i));
        if (equation != guard)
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
