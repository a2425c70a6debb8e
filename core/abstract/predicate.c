#include "core/abstract/predicate.h"

#include "core/system/slice.h"

enum {
    MAX_ATOMS = 12,
    MAX_MODE_VALUES = 16,
    // The product of the sizes of the modes taken by default. Booleans are less often real modes.
    MAX_MODE_STATES = 2048,
    MAX_WITH_BOOLEANS = 256,
};

static term_t without_not(term_t term) {
    return term->op == TERM_NOT ? term->args[0] : term;
}

uint32_t predicates_find(const predicate_list_t *predicates, term_t term) {
    for (uint32_t i = 0; i < predicates->count; i++)
        if (without_not(predicates->items[i].term) == without_not(term))
            return i;
    return NONE;
}

bool predicates_add(predicate_list_t *predicates, predicate_t predicate) {
    if (predicate.term->op == TERM_CONST || predicates_find(predicates, predicate.term) != NONE)
        return false;
    vec_push(predicates, predicate);
    return true;
}

// The Boolean terms that a term is made of, or none for an atom.
static const term_t *boolean_parts(const system_t *system, term_t term, size_t *count) {
    *count = 0;
    if (term->op == TERM_VAR) {
        const term_t *definition = &system->variables.items[term->payload].definition;
        *count = *definition && !((*definition)->has & TERM_HAS_MEMORY);
        return definition;
    }
    if (term->op != TERM_APPLY && term->count && term->args[0]->sort == SORT_BOOL)
        *count = term->count;
    return term->args;
}

static void add_atoms(const system_t *system, term_t goal, size_t most, term_list_t *atoms) {
    term_list_t queue = {0};
    map_t seen = {0};
    size_t found = 0;
    vec_push(&queue, goal);
    for (size_t next = 0; next < queue.count; next++) {
        term_t term = queue.items[next];
        size_t count, waiting = queue.count - next - 1;
        const term_t *parts = boolean_parts(system, term, &count);
        if (!count || found + waiting + count > most) {
            vec_push(atoms, term);
            found++;
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            if (parts[i]->op != TERM_CONST && !map_get(&seen, parts[i]->id))
                vec_push(&queue, parts[i]);
            map_put(&seen, parts[i]->id, true);
        }
    }
    vec_free(&queue);
    map_free(&seen);
}

term_list_t goal_atoms(const system_t *system, const term_t *goals, size_t count) {
    term_list_t atoms = {0};
    for (size_t i = 0; i < count; i++)
        add_atoms(system, goals[i], MAX_ATOMS / count, &atoms);
    return atoms;
}

// Appends the terms that `root` may take its value from, through branches and copies, unless `seen`
// has them.
static void follow_copies(const system_t *system, term_t root, map_t *seen, term_list_t *sources) {
    term_list_t stack = {0};
    vec_push(&stack, root);
    while (stack.count) {
        term_t term = vec_pop(&stack);
        if (map_get(seen, term->id))
            continue;
        map_put(seen, term->id, true);
        if (term->op == TERM_ITE) {
            vec_push(&stack, term->args[2]);
            vec_push(&stack, term->args[1]);
        } else if (term->op == TERM_PRE) {
            vec_push(&stack, system_var(system, (uint32_t)term->payload));
        } else if (term->op == TERM_VAR && system->variables.items[term->payload].definition) {
            vec_push(&stack, system->variables.items[term->payload].definition);
        } else {
            vec_push(sources, term);
        }
    }
    vec_free(&stack);
}

static bool is_test(term_t term) {
    return term->op == TERM_EQ && term->args[1]->op == TERM_CONST;
}

// Marks by id the variables whose values are compared with a constant somewhere.
static map_t find_tested(const system_t *system, const slice_t *slice) {
    map_t tested = {0};
    term_list_t sources = {0};
    for (size_t i = 0; i < slice->terms.count; i++)
        if (is_test(slice->terms.items[i]))
            follow_copies(system, slice->terms.items[i]->args[0], &tested, &sources);
    vec_free(&sources);
    return tested;
}

// The values of a mode variable that is not Boolean; none for any other variable.
static term_list_t mode_values(const system_t *system, uint32_t variable) {
    const enumeration_t *enumeration = system->variables.items[variable].type.enumeration;
    term_list_t values = {0};
    if (enumeration) {
        for (uint32_t i = 0; i < enumeration->count; i++)
            vec_push(&values, term_const(system->terms, SORT_INT, i));
        return values;
    }
    map_t seen = {0};
    follow_copies(system, system_var(system, variable), &seen, &values);
    map_free(&seen);
    bool few_constants = values.count >= 2 && values.count <= MAX_MODE_VALUES;
    for (size_t i = 0; i < values.count; i++)
        few_constants &= values.items[i]->op == TERM_CONST;
    values.count = few_constants ? values.count : 0;
    return values;
}

static bool may_be_mode(const variable_t *variable) {
    return variable->definition && variable->role != ROLE_INTERNAL;
}

// Returns the product of their sizes.
static size_t add_valued_modes(predicate_list_t *predicates, const system_t *system,
                               const slice_t *slice) {
    map_t tested = find_tested(system, slice);
    size_t product = 1;
    for (size_t i = 0; i < slice->state.count; i++) {
        const variable_t *variable = &system->variables.items[slice->state.items[i]];
        term_t read = system_var(system, slice->state.items[i]);
        if (!may_be_mode(variable) || read->sort == SORT_BOOL ||
            !(variable->type.enumeration || map_get(&tested, read->id)))
            continue;
        term_list_t values = mode_values(system, slice->state.items[i]);
        if (values.count && values.count * product <= MAX_MODE_STATES) {
            product *= values.count;
            for (size_t j = 0; j < values.count; j++)
                predicates_add(predicates,
                               (predicate_t){.term = term_eq(system->terms, read, values.items[j]),
                                             .origin = "mode",
                                             .spare = true});
        }
        vec_free(&values);
    }
    map_free(&tested);
    return product;
}

static void add_modes(predicate_list_t *predicates, const system_t *system, const slice_t *slice) {
    size_t product = add_valued_modes(predicates, system, slice);
    for (size_t i = 0; i < slice->state.count && 2 * product <= MAX_WITH_BOOLEANS; i++) {
        term_t read = system_var(system, slice->state.items[i]);
        if (read->sort == SORT_BOOL && may_be_mode(&system->variables.items[read->payload]) &&
            predicates_add(predicates,
                           (predicate_t){.term = read, .origin = "mode", .spare = true}))
            product *= 2;
    }
}

// Without goals, the modes are those behind the main node's outputs.
static slice_t slice_for_modes(const system_t *system, const term_t *goals, size_t count) {
    term_list_t outputs = {0};
    for (uint32_t i = 0; !count && i < system->variables.count; i++)
        if (system->variables.items[i].role == ROLE_OUTPUT && !system->variables.items[i].call)
            vec_push(&outputs, system_var(system, i));
    slice_t slice = slice_of(system, NULL, count ? goals : outputs.items, count + outputs.count);
    vec_free(&outputs);
    return slice;
}

void predicates_add_defaults(predicate_list_t *predicates, const system_t *system,
                             const term_t *goals, size_t count) {
    term_list_t atoms = goal_atoms(system, goals, count);
    for (size_t i = 0; i < atoms.count; i++)
        predicates_add(predicates, (predicate_t){.term = atoms.items[i], .origin = "property"});
    vec_free(&atoms);

    slice_t slice = slice_for_modes(system, goals, count);
    add_modes(predicates, system, &slice);
    slice_free(&slice);
}

static term_t tested_by(const predicate_t *predicate) {
    return is_test(predicate->term) ? predicate->term->args[0] : predicate->term;
}

bool predicates_drop_last_mode(predicate_list_t *predicates) {
    const predicate_t *items = predicates->items;
    size_t kept = predicates->count;
    while (kept && items[kept - 1].spare &&
           tested_by(&items[kept - 1]) == tested_by(&vec_last(predicates)))
        kept--;
    if (!kept || !items[kept - 1].spare)
        return false;
    predicates->count = kept;
    return true;
}

void predicates_split_modes(predicate_list_t *predicates, const system_t *system) {
    for (size_t i = 0; i < predicates->count; i++) {
        term_t test = without_not(predicates->items[i].term);
        if (!is_test(test) || test->args[0]->op != TERM_VAR)
            continue;
        term_list_t values = mode_values(system, (uint32_t)test->args[0]->payload);
        predicates->items[i].split |= values.count > 0;
        vec_free(&values);
    }
}

static bool any_observed(const predicate_list_t *predicates) {
    for (size_t i = 0; i < predicates->count; i++)
        if (predicates->items[i].observed)
            return true;
    return false;
}

void predicates_observe_defaults(predicate_list_t *predicates, const system_t *system,
                                 const term_t *goals, size_t count) {
    if (any_observed(predicates))
        return;
    term_list_t atoms = goal_atoms(system, goals, count);
    for (size_t i = 0; i < atoms.count; i++) {
        uint32_t index = predicates_find(predicates, atoms.items[i]);
        if (index != NONE)
            predicates->items[index].observed = true;
    }
    vec_free(&atoms);
    bool all = !any_observed(predicates);
    for (size_t i = 0; all && i < predicates->count; i++)
        predicates->items[i].observed = true;
}
