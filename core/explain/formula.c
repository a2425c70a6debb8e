#include "core/explain/formula.h"

#include <string.h>

typedef struct {
    const system_t *system;
    formula_t formula;
    map_t unfolded; // elements
    VEC(part_t) pending;
} builder_t;

static bool is_conjunct(const formula_t *formula, const part_t *part) {
    return part->demanded == formula->parts.items[0].demanded;
}

static bool is_implication(const system_t *system, uint32_t site) {
    if (system->sites.items[site].kind == SITE_ARROW)
        site = site_child(system, site, 1);
    return system->sites.items[site].kind == SITE_IMPLIES;
}

// The expression that gives a variable its value, and the element that says so.
typedef struct {
    uint32_t element, site;
} naming_t;

static const naming_t UNNAMED = {NONE, NONE};

// Generated models often define a free variable by `assert v = e`.
static naming_t asserted_naming(const system_t *system, term_t variable) {
    const site_t *sites = system->sites.items;
    for (size_t i = 0; i < system->constraints.count; i++) {
        constraint_t constraint = system->constraints.items[i];
        if (constraint.element == NONE || constraint.term->op != TERM_EQ ||
            constraint.term->args[0] != variable)
            continue;
        uint32_t root = system->elements.items[constraint.element].site;
        if (root == NONE || sites[root].kind != SITE_COMPARE)
            continue;
        uint32_t right = site_child(system, root, 1);
        if (sites[right].term == constraint.term->args[1])
            return (naming_t){constraint.element, right};
    }
    return UNNAMED;
}

// It holds at the steps when the site's call runs.
static naming_t naming_of(const system_t *system, const site_t *site) {
    if (site->term->op != TERM_VAR || (site->kind != SITE_VARIABLE && site->kind != SITE_CALL))
        return UNNAMED;
    const variable_t *variable = &system->variables.items[site->term->payload];
    term_t definition = variable->definition;
    if (!definition)
        return asserted_naming(system, site->term);
    uint32_t root =
        variable->element == NONE ? NONE : system->elements.items[variable->element].site;
    if (definition->op == TERM_ITE && definition->args[0] == call_clock(system, site->call))
        definition = definition->args[1];
    bool names = root != NONE && system->sites.items[root].term == definition;
    return names ? (naming_t){variable->element, root} : UNNAMED;
}

// A variable in a consequent is usually the design's own, so only an implication is unfolded there.
static bool unfold(builder_t *builder, uint32_t index) {
    const system_t *system = builder->system;
    part_t part = builder->formula.parts.items[index];
    naming_t naming = part.demanded ? naming_of(system, &system->sites.items[part.site]) : UNNAMED;
    if (naming.element == NONE || map_get(&builder->unfolded, naming.element))
        return false;
    if (is_conjunct(&builder->formula, &part))
        vec_push(&builder->formula.own, naming.element);
    else if (!is_implication(system, naming.site))
        return false;
    map_put(&builder->unfolded, naming.element, true);
    vec_push(&builder->pending,
             (part_t){naming.site, index, 0, part.polarity, part.demanded, NONE});
    return true;
}

static unsigned child_polarity(site_kind_t kind, size_t position, unsigned polarity) {
    if (kind == SITE_XOR || kind == SITE_COMPARE || (kind == SITE_IF && position == 0))
        return POLARITY_MIXED;
    bool negates = kind == SITE_NOT || (kind == SITE_IMPLIES && position == 0);
    return negates && polarity != POLARITY_MIXED ? POLARITY_MIXED - polarity : polarity;
}

// When a true operator needs this operand to be true; null if it never plainly does.
static term_t child_demand(const system_t *system, uint32_t site, size_t position) {
    site_kind_t kind = system->sites.items[site].kind;
    if (kind == SITE_AND)
        return term_bool(system->terms, true);
    if (kind == SITE_IMPLIES && position == 1)
        return system->sites.items[site_child(system, site, 0)].term;
    return site_branch_taken(system, site, position);
}

// `a => b`, or `if a then b else true`. But `a => false` only says `not a`.
static bool is_consequent(const system_t *system, uint32_t site, size_t position, uint32_t child) {
    const site_t *sites = system->sites.items;
    if (position != 1 || sites[child].term->op == TERM_CONST)
        return false;
    return sites[site].kind == SITE_IMPLIES ||
           (sites[site].kind == SITE_IF && term_is_true(sites[sites[child].next_sibling].term));
}

static void add_operands(builder_t *builder, uint32_t index) {
    const system_t *system = builder->system;
    part_t part = builder->formula.parts.items[index];
    const site_t *site = &system->sites.items[part.site];
    size_t first = builder->pending.count, position = 0;
    SITE_EACH_CHILD (child, system, part.site) {
        term_t demand = part.demanded ? child_demand(system, part.site, position) : NULL;
        bool consequent = demand && is_consequent(system, part.site, position, child);
        vec_push(&builder->pending,
                 (part_t){child, index, 0, child_polarity(site->kind, position, part.polarity),
                          demand ? term_and(system->terms, part.demanded, demand) : NULL,
                          consequent ? site->first_child : NONE});
        position++;
    }
    // The stack gives them back in reverse.
    for (size_t last = builder->pending.count; first + 1 < last; first++) {
        part_t swapped = builder->pending.items[--last];
        builder->pending.items[last] = builder->pending.items[first];
        builder->pending.items[first] = swapped;
    }
}

formula_t formula_of(const system_t *system, uint32_t root) {
    builder_t builder = {.system = system};
    if (root == NONE || !site_is_boolean(&system->sites.items[root]))
        return builder.formula;
    term_t clock = call_clock(system, system->sites.items[root].call);
    vec_push(&builder.pending, (part_t){root, NONE, 0, POLARITY_POSITIVE, clock, NONE});
    while (builder.pending.count) {
        part_t part = vec_pop(&builder.pending);
        uint32_t index = (uint32_t)builder.formula.parts.count;
        part.end = index + 1;
        vec_push(&builder.formula.parts, part);
        if (!unfold(&builder, index) && site_is_connective(system, part.site))
            add_operands(&builder, index);
    }
    part_t *parts = builder.formula.parts.items;
    for (size_t i = builder.formula.parts.count - 1; i > 0; i--)
        if (parts[parts[i].parent].end < parts[i].end)
            parts[parts[i].parent].end = parts[i].end;
    vec_free(&builder.pending);
    map_free(&builder.unfolded);
    return builder.formula;
}

void formula_free(formula_t *formula) {
    vec_free(&formula->parts);
    vec_free(&formula->own);
}

term_t formula_with(system_t *system, const formula_t *formula, uint32_t part, term_t replacement) {
    const part_t *parts = formula->parts.items;
    for (; replacement && !is_conjunct(formula, &parts[part]); part = parts[part].parent)
        if (system->sites.items[parts[part].site].parent == parts[parts[part].parent].site)
            replacement = site_lift(system, parts[part].site, replacement);
    return replacement ? term_implies(system->terms, parts[0].demanded, replacement) : NULL;
}

bool goal_is_requirement(const goal_t *goal) {
    static const char *const implied[] = {"range", "index", "division", "lemma"};
    for (size_t i = 0; i < COUNT(implied); i++)
        if (strcmp(goal->kind, implied[i]) == 0)
            return false;
    return !goal->witness;
}
