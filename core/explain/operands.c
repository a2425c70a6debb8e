// Each operand becomes a variable with an element of its own, in a copy of the system that is cut
// down to the core. A minimal core over those elements is then the operands that are needed.
#include "core/explain/operands.h"

#include "core/explain/explain.h"
#include "core/explain/reprove.h"
#include "core/explain/sites.h"

typedef struct {
    system_t *system;
    size_t first_operand; // element
    index_list_t sites;   // of the operands, in the order of their elements
    bitset_t *opaque;     // sites through which a change below cannot be followed
    const operands_observer_t *observer;
} splitter_t;

static bool weighs_operands(const site_t *site) {
    return site->kind == SITE_AND || site->kind == SITE_OR || site->kind == SITE_IMPLIES ||
           site->kind == SITE_IF || site->kind == SITE_ARROW;
}

// Lists the sites to rebuild, each before its children, and marks those whose value can become the
// root's. A variable under `pre` would have a step -1 of its own, and so change the meaning.
static index_list_t reach_sites(const system_t *system, uint32_t root, map_t *results) {
    index_list_t sites = {0};
    vec_push(&sites, root);
    map_put(results, root, true);
    for (size_t i = 0; i < sites.count; i++) {
        uint32_t index = sites.items[i];
        const site_t *site = &system->sites.items[index];
        if (site->kind == SITE_PRE || site->kind == SITE_CALL || !site->term)
            continue;
        SITE_EACH_CHILD (child, system, index) {
            vec_push(&sites, child);
            if (site->kind == SITE_ARROW || (site->kind == SITE_IF && child != site->first_child))
                map_put(results, child, map_get(results, index));
        }
    }
    return sites;
}

static term_t add_operand(splitter_t *splitter, uint32_t site, term_t term, const type_t *type) {
    system_t *system = splitter->system;
    uint32_t index = system_add_internal(
        system, "~operand", type && type->inherent ? *type : (type_t){.sort = term->sort}, term);
    variable_t *variable = &system->variables.items[index];
    variable->element =
        system_add_element(system, (element_t){.name = variable->name, .site = NONE});
    vec_push(&splitter->sites, site);
    return system_var(system, index);
}

// The site's term over its children's new ones, where they have any.
static term_t rebuild(splitter_t *splitter, uint32_t index, const map_t *rebuilt) {
    system_t *system = splitter->system;
    term_list_t operands = {0};
    vec_reserve(&operands, 3);
    SITE_EACH_CHILD (child, system, index) {
        term_t operand = (term_t)(uintptr_t)map_get(rebuilt, child);
        vec_push(&operands, operand ? operand : system->sites.items[child].term);
    }
    term_t term = site_apply(system, index, operands.items);
    vec_free(&operands);
    if (!term)
        bitset_add(splitter->opaque, index);
    return term ? term : system->sites.items[index].term;
}

static term_t split_expression(splitter_t *splitter, uint32_t root, const type_t *type) {
    const system_t *system = splitter->system;
    map_t results = {0}, rebuilt = {0};
    index_list_t sites = reach_sites(system, root, &results);
    term_t term = NULL;
    while (sites.count) {
        uint32_t site = vec_pop(&sites);
        term = rebuild(splitter, site, &rebuilt);
        if (term && site != root &&
            weighs_operands(&system->sites.items[system->sites.items[site].parent]))
            term = add_operand(splitter, site, term, map_get(&results, site) ? type : NULL);
        map_put(&rebuilt, site, (uintptr_t)term);
    }
    vec_free(&sites);
    map_free(&results);
    map_free(&rebuilt);
    return term;
}

// A definition or constraint with the element's expression split. On a clock, the expression is
// the first branch of a definition and the conclusion of a constraint.
static term_t split_statement(splitter_t *splitter, term_t whole, uint32_t element,
                              const type_t *type) {
    const system_t *system = splitter->system;
    uint32_t root = system->elements.items[element].site;
    term_t written = root == NONE ? NULL : system->sites.items[root].term;
    if (whole == written)
        return split_expression(splitter, root, type);
    bool clocked = whole->op == TERM_ITE || (whole->op == TERM_OR && whole->count == 2);
    if (!clocked || whole->args[1] != written)
        return whole;
    term_t args[] = {whole->args[0], split_expression(splitter, root, type),
                     whole->args[whole->count - 1]};
    return term_make(system->terms, whole->op, whole->sort, 0, args, whole->count);
}

static void split_core(splitter_t *splitter, const bitset_t *core) {
    system_t *system = splitter->system;
    for (size_t i = 0, count = system->variables.count; i < count; i++) {
        variable_t variable = system->variables.items[i];
        if (!variable.definition || !bitset_has(core, variable.element))
            continue;
        term_t split =
            split_statement(splitter, variable.definition, variable.element, &variable.type);
        system->variables.items[i].definition = split;
    }
    for (size_t i = 0; i < system->constraints.count; i++) {
        constraint_t *constraint = &system->constraints.items[i];
        if (bitset_has(core, constraint->element))
            constraint->term =
                split_statement(splitter, constraint->term, constraint->element, NULL);
    }
}

static bool lies_below(const system_t *system, uint32_t site, const bitset_t *sites) {
    do
        site = system->sites.items[site].parent;
    while (site != NONE && !bitset_has(sites, site));
    return site != NONE;
}

static void tell_unneeded(void *context, const bitset_t *needed) {
    const splitter_t *splitter = context;
    bitset_t *unneeded = bitset_new(splitter->opaque->size);
    bitset_t *hiding = bitset_clone(splitter->opaque);
    for (size_t i = splitter->sites.count; i--;) { // parents first
        uint32_t site = splitter->sites.items[i];
        if (bitset_has(needed, splitter->first_operand + i) ||
            lies_below(splitter->system, site, hiding))
            continue;
        bitset_add(unneeded, site);
        bitset_add(hiding, site);
    }
    splitter->observer->unneeded(splitter->observer->context, unneeded);
    free(unneeded);
    free(hiding);
}

static bool weigh_operands(splitter_t *splitter, const prover_t *prover, term_t goal,
                           const proof_t *proof) {
    bitset_t *operands = bitset_new(splitter->system->elements.count);
    for (size_t i = splitter->first_operand; i < operands->size; i++)
        bitset_add(operands, i);
    explain_observer_t observer = {.quick_core = tell_unneeded, .context = splitter};
    explanation_t explanation = explain(prover, goal, proof, operands, EXPLAIN_MINIMAL, &observer);
    bool minimal = explanation.cores.count > 0;
    if (minimal)
        tell_unneeded(splitter, explanation.cores.items[0]);
    explanation_free(&explanation);
    free(operands);
    return minimal;
}

bool operands_unneeded(const prover_t *prover, term_t goal, const result_t *valid,
                       const bitset_t *elements, const bitset_t *core,
                       const operands_observer_t *observer) {
    splitter_t splitter = {.system = system_clone(prover->system),
                           .first_operand = prover->system->elements.count,
                           .opaque = bitset_new(prover->system->sites.count),
                           .observer = observer};
    bitset_t *cut = bitset_minus(elements, core);
    system_cut(splitter.system, cut);
    split_core(&splitter, core);
    prover_t split = prover_for_copy(prover, splitter.system);
    result_t result = reprove(&split, goal, valid);
    bool minimal =
        result.verdict == VERDICT_VALID && weigh_operands(&splitter, &split, goal, &result.proof);
    result_free(&result);
    store_free(split.store);
    free(cut);
    free(splitter.opaque);
    vec_free(&splitter.sites);
    system_free(splitter.system);
    return minimal;
}
