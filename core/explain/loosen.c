// Each statement is rebuilt from its leaves up, with a variable for each scalar of each operand.
// A site does not name its operator in full, so a guess is used only if it gives the site's own
// terms from its children's. Where none does, the site is opaque and keeps its terms.
#include "core/explain/loosen.h"

#include "core/explain/sites.h"

// The scalars of an expression; none where the site does not keep them.
typedef struct {
    const term_t *terms;
    size_t count;
} parts_t;

static const term_t no_terms[] = {NULL};

// Before loosening, and after.
typedef enum { WRITTEN, LOOSE } version_t;

typedef struct {
    loosened_t result;
    system_t *system;
    map_t rebuilt;        // site to its terms, where they have changed
    index_list_t *inputs; // by call
    map_t callees;        // see call_key
    arena_t arena;
} loosener_t;

static const site_t *site_at(const loosener_t *loosener, uint32_t site) {
    return &loosener->system->sites.items[site];
}

static parts_t parts_of(const loosener_t *loosener, uint32_t index, version_t version) {
    const site_t *site = site_at(loosener, index);
    parts_t parts = {site->parts && !site->term ? site->parts : &site->term, site->term != NULL};
    while (site->parts && site->parts[parts.count])
        parts.count++;
    const term_t *rebuilt = (const term_t *)(uintptr_t)map_get(&loosener->rebuilt, index);
    parts.terms = version == LOOSE && rebuilt ? rebuilt : parts.terms;
    return parts;
}

static parts_t child_parts(const loosener_t *loosener, uint32_t site, size_t position,
                           version_t version) {
    uint32_t child = site_child(loosener->system, site, position);
    return child == NONE ? (parts_t){no_terms, 0} : parts_of(loosener, child, version);
}

static bool has_changed(const loosener_t *loosener, uint32_t site) {
    return map_get(&loosener->rebuilt, site) != 0;
}

// ---- Operators. Each gives the site's new terms, or returns false.

static bool choose(const loosener_t *loosener, uint32_t site, const term_t conditions[2],
                   term_t *new) {
    size_t first = site_at(loosener, site)->kind == SITE_IF;
    parts_t own = parts_of(loosener, site, WRITTEN);
    for (version_t version = WRITTEN; version <= LOOSE; version++) {
        parts_t then = child_parts(loosener, site, first, version);
        parts_t otherwise = child_parts(loosener, site, first + 1, version);
        if (!conditions[version] || then.count != own.count || otherwise.count != own.count)
            return false;
        for (size_t i = 0; i < own.count; i++) {
            new[i] = term_ite(loosener->system->terms, conditions[version], then.terms[i],
                              otherwise.terms[i]);
            if (version == WRITTEN && new[i] != own.terms[i])
                return false;
        }
    }
    return true;
}

static bool rebuild_if(const loosener_t *loosener, uint32_t site, term_t *new) {
    parts_t old = child_parts(loosener, site, 0, WRITTEN);
    return old.count == 1 &&
           choose(loosener, site,
                  (term_t[]){*old.terms, *child_parts(loosener, site, 0, LOOSE).terms}, new);
}

static bool rebuild_arrow(const loosener_t *loosener, uint32_t site, term_t *new) {
    parts_t own = parts_of(loosener, site, WRITTEN),
            first = child_parts(loosener, site, 0, WRITTEN);
    term_t start = site_at(loosener, site)->call == 0 ? term_init(loosener->system->terms) : NULL;
    // What runs on a clock has a first step of its own, which only the terms know.
    for (size_t i = 0; i < own.count && i < first.count; i++)
        if (own.terms[i]->op == TERM_ITE && own.terms[i]->args[1] == first.terms[i])
            start = own.terms[i]->args[0];
    return choose(loosener, site, (term_t[]){start, start}, new);
}

// Of a term with memory, `pre` first reads a value that no operand bears on. That stays so.
static bool rebuild_pre(const loosener_t *loosener, uint32_t site, term_t *new) {
    system_t *system = loosener->system;
    parts_t own = parts_of(loosener, site, WRITTEN), old = child_parts(loosener, site, 0, WRITTEN);
    parts_t operand = child_parts(loosener, site, 0, LOOSE);
    for (size_t i = 0; i < own.count; i++) {
        if (old.count != own.count || operand.count != own.count ||
            system_pre(system, old.terms[i], NULL) != own.terms[i])
            return false;
        new[i] = system_pre(system, operand.terms[i], NULL);
        if (old.terms[i]->has & TERM_HAS_MEMORY)
            new[i] = term_ite(system->terms, term_init(system->terms), own.terms[i], new[i]);
    }
    return true;
}

static term_t equality(const loosener_t *loosener, uint32_t site, version_t version) {
    parts_t a = child_parts(loosener, site, 0, version),
            b = child_parts(loosener, site, 1, version);
    term_list_t equal = {0};
    for (size_t i = 0; a.count == b.count && i < a.count; i++)
        vec_push(&equal, term_eq(loosener->system->terms, a.terms[i], b.terms[i]));
    term_t all = equal.count ? term_all(loosener->system->terms, equal.items, equal.count) : NULL;
    vec_free(&equal);
    return all;
}

static bool rebuild_equality(const loosener_t *loosener, uint32_t site, term_t *new) {
    terms_t *terms = loosener->system->terms;
    term_t own = site_at(loosener, site)->term, old = equality(loosener, site, WRITTEN);
    if (!old || (own != old && own != term_not(terms, old)))
        return false;
    *new = equality(loosener, site, LOOSE);
    *new = own == old ? *new : term_not(terms, *new);
    return true;
}

static bool is_leaf(term_t term) {
    return term->op == TERM_CONST || term->op == TERM_VAR;
}

// Notes what each scalar of a child has become. False where that would be ambiguous.
static bool note_members(const loosener_t *loosener, uint32_t child, map_t *became) {
    parts_t old = parts_of(loosener, child, WRITTEN), new = parts_of(loosener, child, LOOSE);
    for (size_t i = 0; i < old.count; i++) {
        uint64_t known = map_get(became, old.terms[i]->id);
        // A leaf could also be a constant index, or belong to a variable whose parts are not kept.
        if ((known && known != (uintptr_t)new.terms[i]) ||
            (is_leaf(old.terms[i]) && new.terms[i] != old.terms[i]))
            return false;
        map_put(became, old.terms[i]->id, (uintptr_t)new.terms[i]);
    }
    return true;
}

// Literals, members, updates and slices only pick among their children's scalars.
static bool rebuild_selection(const loosener_t *loosener, uint32_t site, term_t *new) {
    map_t became = {0};
    bool selects = true;
    SITE_EACH_CHILD (child, loosener->system, site)
        selects = selects && note_members(loosener, child, &became);
    parts_t own = parts_of(loosener, site, WRITTEN);
    bool moved = false;
    for (size_t i = 0; selects && i < own.count; i++) {
        term_t found = (term_t)(uintptr_t)map_get(&became, own.terms[i]->id);
        new[i] = found ? found : own.terms[i];
        selects = found || is_leaf(own.terms[i]);
        moved |= new[i] != own.terms[i];
    }
    map_free(&became);
    return selects && moved;
}

static bool is_all_scalar(const loosener_t *loosener, uint32_t site) {
    bool scalar = site_at(loosener, site)->term;
    SITE_EACH_CHILD (child, loosener->system, site)
        scalar &= site_at(loosener, child)->term != NULL;
    return scalar;
}

static bool rebuild_scalar(const loosener_t *loosener, uint32_t site, term_t *new) {
    term_list_t operands = {0};
    SITE_EACH_CHILD (child, loosener->system, site)
        vec_push(&operands, *parts_of(loosener, child, LOOSE).terms);
    *new = site_apply(loosener->system, site, operands.items);
    vec_free(&operands);
    return *new != NULL;
}

static bool rebuild_operator(const loosener_t *loosener, uint32_t site, term_t *new) {
    site_kind_t kind = site_at(loosener, site)->kind;
    return kind == SITE_PRE                ? rebuild_pre(loosener, site, new)
           : is_all_scalar(loosener, site) ? rebuild_scalar(loosener, site, new)
           : kind == SITE_IF               ? rebuild_if(loosener, site, new)
           : kind == SITE_ARROW            ? rebuild_arrow(loosener, site, new)
           : kind == SITE_COMPARE ? rebuild_equality(loosener, site, new)
                                  : kind == SITE_OTHER && rebuild_selection(loosener, site, new);
}

// ---- Definitions

// The variable's definition with another expression; null if `old` is not its expression. On a
// clock, that is the first branch of the definition.
static term_t redefined(const system_t *system, uint32_t variable, term_t old, term_t new) {
    term_t whole = system->variables.items[variable].definition;
    if (whole == old)
        return new;
    bool held = whole && whole->op == TERM_ITE && whole->args[1] == old &&
                whole->args[2] == system_pre_var(system, variable);
    return held ? term_ite(system->terms, whole->args[0], new, whole->args[2]) : NULL;
}

static bool defines(const system_t *system, const uint32_t *variables, const term_t *terms,
                    size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!redefined(system, variables[i], terms[i], terms[i]))
            return false;
    return true;
}

// Gives the variables the site's new terms. Either list may be a stretch of the other, as with one
// argument among a call's inputs, or one target of a tuple; but it must fit in one place only.
static bool define(const loosener_t *loosener, const index_list_t *variables, uint32_t site) {
    system_t *system = loosener->system;
    parts_t old = parts_of(loosener, site, WRITTEN), new = parts_of(loosener, site, LOOSE);
    bool within = old.count < variables->count;
    size_t count = within ? old.count : variables->count, fits = 0, place = 0;
    for (size_t at = 0; at + count <= (within ? variables->count : old.count); at++) {
        if (defines(system, variables->items + (within ? at : 0), old.terms + (within ? 0 : at),
                    count)) {
            fits++;
            place = at;
        }
    }
    for (size_t i = 0; fits == 1 && i < count; i++) {
        uint32_t variable = variables->items[i + (within ? place : 0)];
        size_t part = i + (within ? 0 : place);
        system->variables.items[variable].definition =
            redefined(system, variable, old.terms[part], new.terms[part]);
    }
    return fits == 1;
}

static uint64_t call_key(uint32_t caller, span_t span) {
    return hash_mix(hash_mix(hash_mix(caller, span.file), span.start), span.end) >> 1;
}

static void index_calls(loosener_t *loosener) {
    const system_t *system = loosener->system;
    loosener->inputs = xcalloc(system->calls.count, sizeof *loosener->inputs);
    for (uint32_t i = 0; i < system->variables.count; i++)
        if (system->variables.items[i].role == ROLE_INPUT)
            vec_push(&loosener->inputs[system->variables.items[i].call], i);
    // A call that a quantifier or an index repeats is NONE: the site does not tell which it is.
    for (uint32_t i = 1; i < system->calls.count; i++) {
        uint64_t key = call_key(system->calls.items[i].parent, system->calls.items[i].span);
        map_put(&loosener->callees, key, map_get(&loosener->callees, key) ? NONE : i);
    }
}

static bool pass_arguments(const loosener_t *loosener, uint32_t index) {
    const site_t *site = site_at(loosener, index);
    uint64_t callee = map_get(&loosener->callees, call_key(site->call, site->span));
    bool passed = callee && callee != NONE;
    for (size_t i = 0; passed && i < loosener->inputs[callee].count; i++)
        passed = loosener->system->variables.items[loosener->inputs[callee].items[i]].definition;
    SITE_EACH_CHILD (child, loosener->system, index) {
        if (!passed || !has_changed(loosener, child))
            continue;
        // A constant input is read as its value, not through its variable.
        parts_t old = parts_of(loosener, child, WRITTEN);
        for (size_t i = 0; i < old.count; i++)
            passed &= old.terms[i]->op != TERM_CONST;
        passed = passed && define(loosener, &loosener->inputs[callee], child);
    }
    return passed;
}

// ---- Operands

static bool weighs_operands(const site_t *site) {
    return site->kind == SITE_AND || site->kind == SITE_OR || site->kind == SITE_IMPLIES ||
           site->kind == SITE_IF || site->kind == SITE_ARROW;
}

// What the sites above say of a site.
enum { IS_RESULT = 1, IS_DELAYED = 2 };

// Lists the sites of an expression, each before its children, and notes their roles: whether the
// site's value can become the root's, and whether it lies under `pre`.
static index_list_t survey(const system_t *system, uint32_t root, map_t *roles) {
    index_list_t sites = {0};
    sites_below(system, root, &sites);
    map_put(roles, root, IS_RESULT);
    for (size_t i = 1; i < sites.count; i++) {
        uint32_t site = sites.items[i], above = system->sites.items[site].parent;
        const site_t *parent = &system->sites.items[above];
        bool passes = parent->kind == SITE_ARROW || parent->kind == SITE_PRE ||
                      (parent->kind == SITE_IF && site != parent->first_child);
        map_put(roles, site,
                (map_get(roles, above) & (passes ? IS_RESULT | IS_DELAYED : IS_DELAYED)) |
                    (parent->kind == SITE_PRE ? IS_DELAYED : 0));
    }
    return sites;
}

// An enum or a machine integer stays within its type, where that can be told.
static type_t operand_type(const system_t *system, term_t term, const type_t *type) {
    if (term->op == TERM_VAR || term->op == TERM_PRE)
        type = &system->variables.items[term->payload].type;
    return type && type->inherent ? *type : (type_t){.sort = term->sort};
}

static void add_operand(loosener_t *loosener, uint32_t site, const type_t *type, bool delayed) {
    system_t *system = loosener->system;
    terms_t *table = system->terms;
    parts_t old = parts_of(loosener, site, WRITTEN), parts = parts_of(loosener, site, LOOSE);
    term_t *terms = arena_alloc(&loosener->arena, parts.count * sizeof *terms);
    uint32_t element = NONE;
    for (size_t i = 0; i < parts.count; i++) {
        term_t term = parts.terms[i];
        uint32_t index =
            system_add_internal(system, "~operand", operand_type(system, old.terms[i], type), term);
        if (i == 0)
            element = system_add_element(
                system, (element_t){.name = system->variables.items[index].name, .site = NONE});
        system->variables.items[index].element = element;
        terms[i] = system_var(system, index);
        // No definition binds step -1, which an unguarded `pre` reads.
        if (delayed && !(term->has & TERM_HAS_MEMORY)) {
            term_t same =
                term_eq(table, system_pre_var(system, index), system_pre(system, term, NULL));
            vec_push(&system->constraints,
                     (constraint_t){term_implies(table, term_init(table), same), element});
        }
    }
    vec_push(&loosener->result.sites, site);
    map_put(&loosener->rebuilt, site, (uintptr_t)terms);
}

static void rebuild(loosener_t *loosener, uint32_t site) {
    bool changed = false, followed;
    SITE_EACH_CHILD (child, loosener->system, site)
        changed |= has_changed(loosener, child);
    size_t count = parts_of(loosener, site, WRITTEN).count;
    if (changed && site_at(loosener, site)->kind == SITE_CALL) {
        followed = pass_arguments(loosener, site);
    } else if (changed) {
        term_t *new = arena_alloc(&loosener->arena, (count + 1) * sizeof *new);
        followed = count && rebuild_operator(loosener, site, new);
        if (followed)
            map_put(&loosener->rebuilt, site, (uintptr_t)new);
    } else {
        return;
    }
    if (!followed)
        bitset_add(loosener->result.opaque, site);
}

// `type` is that of a scalar expression's variable, or null.
static void loosen_expression(loosener_t *loosener, uint32_t root, const type_t *type) {
    map_t roles = {0};
    index_list_t sites = survey(loosener->system, root, &roles);
    while (sites.count) {
        uint32_t site = vec_pop(&sites);
        uint64_t role = map_get(&roles, site);
        rebuild(loosener, site);
        if (site != root && weighs_operands(site_at(loosener, site_at(loosener, site)->parent)) &&
            parts_of(loosener, site, WRITTEN).count)
            add_operand(loosener, site, role & IS_RESULT ? type : NULL, role & IS_DELAYED);
    }
    vec_free(&sites);
    map_free(&roles);
}

// ---- Statements

// On a clock, the expression is the conclusion of the constraint.
static bool constrain(const loosener_t *loosener, constraint_t *constraint, uint32_t root) {
    term_t whole = constraint->term, old = site_at(loosener, root)->term;
    term_t new = *parts_of(loosener, root, LOOSE).terms;
    bool clocked = whole->op == TERM_OR && whole->count == 2 && whole->args[1] == old;
    if (whole == old || clocked)
        constraint->term =
            whole == old ? new : term_or(loosener->system->terms, whole->args[0], new);
    return whole == old || clocked;
}

static uint32_t root_of(const system_t *system, uint32_t element) {
    return element == NONE ? NONE : system->elements.items[element].site;
}

static void loosen_statements(loosener_t *loosener, const bitset_t *core) {
    system_t *system = loosener->system;
    size_t elements = system->elements.count, constraints = system->constraints.count;
    index_list_t *defined = xcalloc(elements, sizeof *defined);
    for (uint32_t i = 0; i < system->variables.count; i++)
        if (system->variables.items[i].definition && system->variables.items[i].element != NONE)
            vec_push(&defined[system->variables.items[i].element], i);

    // The targets of a tuple share one expression.
    bitset_t *done = bitset_new(system->sites.count);
    BITSET_EACH (element, core) {
        uint32_t root = root_of(system, element);
        if (root == NONE || bitset_has(done, root))
            continue;
        bitset_add(done, root);
        bool typed = defined[element].count && site_at(loosener, root)->term;
        type_t type = typed ? system->variables.items[*defined[element].items].type : (type_t){0};
        loosen_expression(loosener, root, &type);
    }
    for (uint32_t element = 0; element < elements; element++) {
        uint32_t root = root_of(system, element);
        if (defined[element].count && root != NONE && has_changed(loosener, root) &&
            !define(loosener, &defined[element], root))
            bitset_add(loosener->result.opaque, root);
        vec_free(&defined[element]);
    }
    for (size_t i = 0; i < constraints; i++) {
        uint32_t root = root_of(system, system->constraints.items[i].element);
        if (root != NONE && has_changed(loosener, root) &&
            !constrain(loosener, &system->constraints.items[i], root))
            bitset_add(loosener->result.opaque, root);
    }
    free(defined);
    free(done);
}

loosened_t loosen(const system_t *system, const bitset_t *cut, const bitset_t *core) {
    system_t *copy = system_clone(system);
    system_cut(copy, cut);
    loosener_t loosener = {
        {copy, system->elements.count, .opaque = bitset_new(system->sites.count)}, .system = copy};
    index_calls(&loosener);
    loosen_statements(&loosener, core);
    for (size_t i = 0; i < copy->calls.count; i++)
        vec_free(&loosener.inputs[i]);
    free(loosener.inputs);
    map_free(&loosener.callees);
    map_free(&loosener.rebuilt);
    arena_free(&loosener.arena);
    return loosener.result;
}

void loosened_free(loosened_t *loosened) {
    system_free(loosened->system);
    vec_free(&loosened->sites);
    free(loosened->opaque);
}

// An argument goes to its call's inputs, whatever lies above the call.
bool loosened_follows(const loosened_t *loosened, uint32_t site) {
    const site_t *sites = loosened->system->sites.items;
    do {
        site = sites[site].parent;
        if (site != NONE && bitset_has(loosened->opaque, site))
            return false;
    } while (site != NONE && sites[site].kind != SITE_CALL);
    return true;
}
