#include "core/abstract/facts.h"

#include "core/abstract/branches.h"
#include "core/explain/argument.h"
#include "core/prove/houdini.h"
#include "core/prove/invariants.h"
#include "core/smt/least.h"
#include "core/system/slice.h"

// Counts as so many more parts of a fact.
enum { OBSCURITY = 100 };

static bool confirm_branch_facts(const prover_t *prover, const term_list_t *about) {
    const system_t *system = prover->system;
    slice_t slice = slice_of(system, NULL, about->items, about->count);
    lemma_list_t candidates = {0};
    branch_candidates(system, slice.variables, &candidates);
    inductor_t inductor = inductor_new(prover->smt, system, NULL, NULL);
    inductor_take_facts(&inductor, prover->store);
    bool finished = houdini(&inductor, &candidates, 1, prover->stop);
    if (finished)
        store_add_facts(prover->store, candidates.items, candidates.count, 1);
    inductor_free(&inductor);
    vec_free(&candidates);
    slice_free(&slice);
    return finished;
}

bool facts_generate(const prover_t *prover, const term_list_t *about) {
    const system_t *system = prover->system;
    term_list_t all = {0};
    for (uint32_t i = 0; !about && i < system->variables.count; i++)
        vec_push(&all, system_var(system, i));
    for (size_t i = 0; !about && i < system->goals.count; i++)
        vec_push(&all, system->goals.items[i].term);
    about = about ? about : &all;
    bool finished = invariants_generate(prover, about) && confirm_branch_facts(prover, about);
    vec_free(&all);
    return finished;
}

// Every variable is free in it, within the bounds that need no proof.
static system_t *without_equations(const system_t *system) {
    system_t *bare = system_clone(system);
    for (size_t i = 0; i < bare->variables.count; i++) {
        variable_t *variable = &bare->variables.items[i];
        if (variable->definition && !variable->type.inherent)
            variable->type.has_low = variable->type.has_high = false;
        variable->definition = NULL;
    }
    return bare;
}

typedef struct {
    size_t size, place;
} ranked_t;

static int larger_first(const void *a, const void *b) {
    const ranked_t *left = a, *right = b;
    if (left->size != right->size)
        return left->size > right->size ? -1 : 1;
    return (left->place < right->place) - (left->place > right->place);
}

// Sums and orders of enumeration constants mean little to a reader.
static bool computes_with_enumeration(const system_t *system, term_t term) {
    for (uint32_t i = 0; term->op != TERM_EQ && i < term->count; i++)
        if (term->args[i]->op == TERM_VAR &&
            system->variables.items[term->args[i]->payload].type.enumeration)
            return true;
    return false;
}

// The order in which to try doing without the facts: of two that say the same the shorter stays.
static ranked_t *rank(const system_t *system, const lemma_list_t *facts) {
    ranked_t *ranked = xcalloc(facts->count, sizeof *ranked);
    for (size_t i = 0; i < facts->count; i++) {
        term_list_t parts = {0};
        map_t seen = {0};
        term_subterms(facts->items[i].term, &seen, &parts);
        ranked[i] = (ranked_t){parts.count, i};
        for (size_t j = 0; j < parts.count; j++)
            ranked[i].size += computes_with_enumeration(system, parts.items[j]) ? OBSCURITY : 0;
        vec_free(&parts);
        map_free(&seen);
    }
    qsort(ranked, facts->count, sizeof *ranked, larger_first);
    return ranked;
}

// A fact that stays is asserted, so each check assumes only those yet to be tried.
static void find_implied(const prover_t *prover, const lemma_list_t *facts, const term_list_t *kept,
                         bitset_t *implied) {
    system_t *bare = without_equations(prover->system);
    terms_t *terms = bare->terms;
    solver_t *solver = solver_new(prover->smt, bare, (solver_setup_t){.start = START_ANYWHERE});
    ranked_t *ranked = rank(bare, facts);
    // Flag i makes the facts ranked after i hold.
    term_list_t rest = {0};
    for (size_t i = 0; i < facts->count; i++) {
        term_t flag = term_fresh_flag(terms);
        if (i)
            solver_assert(solver,
                          term_implies(terms, vec_last(&rest),
                                       term_and(terms, flag, facts->items[ranked[i].place].term)));
        vec_push(&rest, flag);
    }
    for (size_t i = 0; i < facts->count; i++) {
        term_t fact = facts->items[ranked[i].place].term;
        term_t query[] = {rest.items[i], term_not(terms, fact)};
        if (!term_list_has(kept, fact) &&
            solver_check(solver, query, COUNT(query), prover->stop) == ANSWER_UNSAT)
            bitset_add(implied, ranked[i].place);
        else
            solver_assert(solver, fact);
    }
    vec_free(&rest);
    free(ranked);
    solver_free(solver);
    system_free(bare);
}

bool facts_list(const prover_t *prover, const term_list_t *kept, lemma_list_t *facts) {
    store_facts(prover->store, 0, facts);
    bitset_t *implied = bitset_new(facts->count);
    find_implied(prover, facts, kept, implied);
    size_t count = 0;
    for (size_t i = 0; i < facts->count; i++)
        if (!bitset_has(implied, i))
            facts->items[count++] = facts->items[i];
    facts->count = count;
    free(implied);
    return !stop_due(prover->stop);
}

bitset_t *facts_needed(const prover_t *prover, const lemma_list_t *facts, term_t goal) {
    proof_t proof = {0};
    proof.k = store_facts(prover->store, 0, &proof.lemmas);
    proof.lemmas.count = 0;
    for (size_t i = 0; i < facts->count; i++)
        if (facts->items[i].term != goal)
            vec_push(&proof.lemmas, facts->items[i]);
    bitset_t *needed = NULL;
    if (proof_check(prover->smt, prover->system, NULL, goal, &proof, NULL, prover->stop) ==
            ANSWER_UNSAT &&
        proof_make_least(prover, goal, &proof)) {
        needed = bitset_new(facts->count);
        for (size_t i = 0; i < facts->count; i++)
            if (lemmas_have(&proof.lemmas, facts->items[i].term))
                bitset_add(needed, i);
    }
    proof_free(&proof);
    return needed;
}
