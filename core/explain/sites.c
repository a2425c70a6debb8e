#include "core/explain/sites.h"

#include <string.h>

bool site_is_connective(const system_t *system, uint32_t site) {
    const site_t *sites = system->sites.items;
    site_kind_t kind = sites[site].kind;
    bool connective = site_is_boolean(&sites[site]) && sites[site].first_child != NONE &&
                      kind != SITE_PRE && kind != SITE_CALL && kind != SITE_OTHER;
    SITE_EACH_CHILD (child, system, site)
        connective &= site_is_boolean(&sites[child]);
    return connective && (kind != SITE_ARROW || site_arrow_first(system, site));
}

term_t call_clock(const system_t *system, uint32_t call) {
    term_t clock = system->calls.items[call].clock;
    return clock ? clock : term_bool(system->terms, true);
}

uint32_t site_child(const system_t *system, uint32_t site, size_t position) {
    SITE_EACH_CHILD (child, system, site)
        if (position-- == 0)
            return child;
    return NONE;
}

void sites_below(const system_t *system, uint32_t root, index_list_t *sites) {
    const site_t *all = system->sites.items;
    for (uint32_t at = root;;) {
        vec_push(sites, at);
        if (all[at].first_child != NONE) {
            at = all[at].first_child;
            continue;
        }
        while (at != root && all[at].next_sibling == NONE)
            at = all[at].parent;
        if (at == root)
            return;
        at = all[at].next_sibling;
    }
}

static term_list_t operands_of(const system_t *system, uint32_t site) {
    term_list_t operands = {0};
    vec_reserve(&operands, 3);
    SITE_EACH_CHILD (child, system, site)
        vec_push(&operands, system->sites.items[child].term);
    return operands;
}

term_t site_arrow_first(const system_t *system, uint32_t site) {
    const site_t *sites = system->sites.items, *arrow = &sites[site];
    term_t term = arrow->term, first = sites[arrow->first_child].term;
    term_t later = sites[sites[arrow->first_child].next_sibling].term;
    if (!term || !first || !later || first == later)
        return arrow->call == 0 ? term_init(system->terms) : NULL;
    // What runs on a clock has a first step of its own, which only the term knows.
    if (term->op == TERM_ITE && term->args[1] == first && term->args[2] == later)
        return term->args[0];
    if (term->sort == SORT_BOOL && first->op == TERM_CONST && later->op == TERM_CONST)
        return term_is(system->terms, term, first->payload);
    return NULL;
}

term_t site_branch_taken(const system_t *system, uint32_t site, size_t position) {
    const site_t *choice = &system->sites.items[site];
    if (choice->kind == SITE_IF && position > 0)
        return term_is(system->terms, system->sites.items[choice->first_child].term, position == 1);
    term_t first = choice->kind == SITE_ARROW ? site_arrow_first(system, site) : NULL;
    return first ? term_is(system->terms, first, position == 0) : NULL;
}

// The operand's value at the last step before this one at which the site's call ran.
static term_t delay(system_t *system, const site_t *site, term_t operand) {
    term_t clock = call_clock(system, site->call);
    if (term_is_true(clock)) {
        // Else the expression is on a clock of its own, which its site does not tell.
        bool plain =
            system_pre(system, system->sites.items[site->first_child].term, NULL) == site->term;
        return plain ? system_pre(system, operand, NULL) : NULL;
    }
    uint32_t held = system_add_internal(system, "~held", (type_t){.sort = operand->sort}, NULL);
    term_t before = system_pre_var(system, held);
    system->variables.items[held].definition = term_ite(system->terms, clock, operand, before);
    return before;
}

typedef struct {
    const term_list_t *old;
    const term_t *new;
    bitset_t *found;
    bool ambiguous;
} exchange_t;

static term_t exchange_operand(void *context, term_t term) {
    exchange_t *exchange = context;
    term_t result = NULL;
    for (size_t i = 0; i < exchange->old->count && term->op != TERM_CONST; i++) {
        if (exchange->old->items[i] != term)
            continue;
        exchange->ambiguous |= result && result != exchange->new[i];
        result = exchange->new[i];
        bitset_add(exchange->found, i);
    }
    return result;
}

// For operators that a site does not name: finds the operands in its term and exchanges them. That
// is right only if each is still there whole, and equal ones stay equal.
static term_t substitute(terms_t *terms, term_t term, const term_list_t *old, const term_t *new) {
    exchange_t exchange = {old, new, bitset_new(old->count), false};
    term_t result = term_rewrite(terms, term, exchange_operand, &exchange, NULL);
    for (size_t i = 0; i < old->count; i++) {
        bool kept_constant = old->items[i]->op == TERM_CONST && old->items[i] == new[i];
        exchange.ambiguous |= !kept_constant && !bitset_has(exchange.found, i);
    }
    free(exchange.found);
    return exchange.ambiguous ? NULL : result;
}

static term_t apply_changed(system_t *system, uint32_t index, const term_list_t *old,
                            const term_t *new) {
    terms_t *terms = system->terms;
    const site_t *site = &system->sites.items[index];
    switch (site->kind) {
    case SITE_NOT:
        return term_not(terms, new[0]);
    case SITE_AND:
        return term_all(terms, new, old->count);
    case SITE_OR:
        return term_any(terms, new, old->count);
    case SITE_XOR: {
        term_t parity = new[0];
        for (size_t i = 1; i < old->count; i++)
            parity = term_not(terms, term_eq(terms, parity, new[i]));
        return parity;
    }
    case SITE_IMPLIES:
        return term_implies(terms, new[0], new[1]);
    case SITE_IF:
        return term_ite(terms, new[0], new[1], new[2]);
    case SITE_ARROW: {
        term_t first = site_arrow_first(system, index);
        return first ? term_ite(terms, first, new[0], new[1]) : NULL;
    }
    case SITE_PRE:
        return delay(system, site, new[0]);
    case SITE_CALL:
        return NULL;
    default:
        return substitute(terms, site->term, old, new);
    }
}

term_t site_apply(system_t *system, uint32_t site, const term_t *operands) {
    term_t result = system->sites.items[site].term;
    term_list_t old = operands_of(system, site);
    if (result && old.count && memcmp(old.items, operands, old.count * sizeof *operands) != 0) {
        bool scalar = true;
        for (size_t i = 0; i < old.count; i++)
            scalar &= old.items[i] && operands[i];
        result = scalar ? apply_changed(system, site, &old, operands) : NULL;
    }
    vec_free(&old);
    return result;
}

term_t site_lift(system_t *system, uint32_t site, term_t replacement) {
    uint32_t parent = system->sites.items[site].parent;
    term_list_t operands = {0};
    vec_reserve(&operands, 3);
    SITE_EACH_CHILD (child, system, parent)
        vec_push(&operands, child == site ? replacement : system->sites.items[child].term);
    term_t result = site_apply(system, parent, operands.items);
    vec_free(&operands);
    return result;
}
