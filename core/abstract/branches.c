// Three guesses, each read as if the values before the step were still there after it:
//   if g then Busy ...            mode = Busy => g
//   ... and  if g then e  for y   mode = Busy => y = e
//   if pre x < n then pre x + 1   x - 1 < n
#include "core/abstract/branches.h"

#include "core/prove/literals.h"

enum { MAX_VISITS = 4000, MAX_CANDIDATES = 600, MAX_GUARDS = 12, MAX_NESTING = 24 };

typedef struct {
    term_t variable, value;
    term_t entered; // the innermost condition that is true here, or null
    term_list_t guards;
} branch_t;

typedef struct {
    const system_t *system;
    VEC(branch_t) branches;
    size_t visits; // of choices and branches, which shared terms multiply
    map_t undelayed, offered;
    lemma_list_t *candidates;
} guesser_t;

// The term past the first step, if it is an arrow.
static term_t after_start(term_t term) {
    while (term->op == TERM_ITE && term->args[0]->op == TERM_INIT)
        term = term->args[2];
    return term;
}

// The variable whose previous value the term is, directly or by a name of its own; or NONE.
static uint32_t delayed_variable(const system_t *system, term_t term) {
    term = after_start(term);
    if (term->op == TERM_VAR && system->variables.items[term->payload].definition)
        term = after_start(system->variables.items[term->payload].definition);
    return term->op == TERM_PRE ? (uint32_t)term->payload : NONE;
}

static term_t undelay_leaf(void *context, term_t term) {
    const system_t *system = context;
    uint32_t variable = delayed_variable(system, term);
    if (variable != NONE)
        return system_var(system, variable);
    return term->op == TERM_INIT ? term_bool(system->terms, false) : NULL;
}

static term_t undelay(guesser_t *guesser, term_t term) {
    return term_rewrite(guesser->system->terms, term, undelay_leaf, (void *)guesser->system,
                        &guesser->undelayed);
}

// Adds what the condition, if it has this truth value, says for certain.
static void add_guards(const system_t *system, term_t condition, bool truth, unsigned depth,
                       term_list_t *guards) {
    term_t definition = condition->op == TERM_VAR && delayed_variable(system, condition) == NONE
                            ? system->variables.items[condition->payload].definition
                            : NULL;
    if (depth > MAX_NESTING || guards->count >= MAX_GUARDS)
        return;
    if (condition->op == TERM_NOT) {
        add_guards(system, condition->args[0], !truth, depth + 1, guards);
    } else if (condition->op == (truth ? TERM_AND : TERM_OR)) {
        for (uint32_t i = 0; i < condition->count; i++)
            add_guards(system, condition->args[i], truth, depth + 1, guards);
    } else if (definition) {
        add_guards(system, after_start(definition), truth, depth + 1, guards);
    } else {
        vec_push(guards, term_is(system->terms, condition, truth));
    }
}

// `branch` has the guards so far, and the rest of the definition as its value.
static void collect(guesser_t *guesser, branch_t branch, unsigned depth) {
    term_t choice = after_start(branch.value);
    if (guesser->visits++ >= MAX_VISITS || depth > MAX_NESTING)
        return;
    if (choice->op != TERM_ITE) {
        branch_t leaf = {branch.variable, choice, branch.entered, {0}};
        vec_copy(&leaf.guards, &branch.guards);
        vec_push(&guesser->branches, leaf);
        return;
    }
    for (int truth = 1; truth >= 0; truth--) {
        branch_t inner = {
            branch.variable, choice->args[truth ? 1 : 2], truth ? choice->args[0] : NULL, {0}};
        add_guards(guesser->system, choice->args[0], truth, 0, &inner.guards);
        for (size_t i = 0; i < branch.guards.count && inner.guards.count < MAX_GUARDS; i++)
            vec_push(&inner.guards, branch.guards.items[i]);
        collect(guesser, inner, depth + 1);
        vec_free(&inner.guards);
    }
}

static void offer(guesser_t *guesser, term_t candidate) {
    if (candidate->op == TERM_CONST || guesser->offered.count >= MAX_CANDIDATES ||
        map_get(&guesser->offered, candidate->id))
        return;
    map_put(&guesser->offered, candidate->id, true);
    vec_push(guesser->candidates, (lemma_t){candidate, "branch"});
}

static void guess_for_mode(guesser_t *guesser, const branch_t *branch) {
    terms_t *terms = guesser->system->terms;
    term_t mode = term_is(terms, branch->variable, branch->value->payload);
    for (size_t i = 0; i < branch->guards.count; i++) {
        term_t guard = undelay(guesser, branch->guards.items[i]);
        if (guard != branch->guards.items[i])
            offer(guesser,
                  term_implies(terms, mode,
                               term_replace(terms, guard, mode, term_bool(terms, true), NULL)));
    }
    for (size_t i = 0; branch->entered && i < guesser->branches.count; i++) {
        const branch_t *other = &guesser->branches.items[i];
        if (other->entered == branch->entered && other->variable != branch->variable)
            offer(guesser,
                  term_implies(terms, mode,
                               term_eq(terms, other->variable, undelay(guesser, other->value))));
    }
}

static void guess_for_counter(guesser_t *guesser, const branch_t *branch) {
    terms_t *terms = guesser->system->terms;
    term_t next = undelay(guesser, branch->value);
    if (next->op != TERM_ADD || next->count != 2 || next->args[0] != branch->variable)
        return;
    term_t before = term_subtract(terms, branch->variable, next->args[1]);
    for (size_t i = 0; i < branch->guards.count; i++) {
        term_t guard = undelay(guesser, branch->guards.items[i]);
        term_t moved = term_replace(terms, guard, branch->variable, before, NULL);
        if (moved != guard)
            offer(guesser, literal_canonical(terms, moved));
    }
}

void branch_candidates(const system_t *system, const bitset_t *variables,
                       lemma_list_t *candidates) {
    guesser_t guesser = {.system = system, .candidates = candidates};
    BITSET_EACH (variable, variables) {
        term_t definition = system->variables.items[variable].definition;
        if (definition && after_start(definition)->op == TERM_ITE)
            collect(&guesser, (branch_t){system_var(system, variable), definition, NULL, {0}}, 0);
    }
    for (size_t i = 0; i < guesser.branches.count; i++) {
        const branch_t *branch = &guesser.branches.items[i];
        if (branch->value->op == TERM_CONST)
            guess_for_mode(&guesser, branch);
        else
            guess_for_counter(&guesser, branch);
    }
    for (size_t i = 0; i < guesser.branches.count; i++)
        vec_free(&guesser.branches.items[i].guards);
    vec_free(&guesser.branches);
    map_free(&guesser.undelayed);
    map_free(&guesser.offered);
}
