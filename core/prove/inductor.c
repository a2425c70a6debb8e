#include "core/prove/inductor.h"

#include "core/smt/least.h"

inductor_t inductor_new(smt_t *smt, const system_t *system, const bitset_t *cut,
                        const bitset_t *switched) {
    return (inductor_t){
        .system = system,
        .base = solver_new(smt, system, (solver_setup_t){START_INITIAL, cut, switched}),
        .step = solver_new(smt, system, (solver_setup_t){START_ANYWHERE, cut, switched}),
    };
}

void inductor_free(inductor_t *inductor) {
    solver_free(inductor->base);
    solver_free(inductor->step);
    vec_free(&inductor->given);
    vec_free(&inductor->facts);
}

bool inductor_take_facts(inductor_t *inductor, store_t *store) {
    size_t known = inductor->facts.count;
    store_facts(store, known, &inductor->facts);
    return inductor->facts.count > known;
}

void inductor_switch_on(inductor_t *inductor, const bitset_t *elements) {
    inductor->given.count = 0;
    BITSET_EACH (element, elements)
        vec_push(&inductor->given, term_switch(inductor->system->terms, element));
}

static solver_t *solver_of(const inductor_t *inductor, start_t start) {
    return start == START_INITIAL ? inductor->base : inductor->step;
}

// Facts follow from the base's own steps, so only the step solver is told them.
static void assert_facts(inductor_t *inductor, unsigned last) {
    terms_t *terms = inductor->system->terms;
    size_t steps = last < inductor->steps_told ? inductor->steps_told : last + 1;
    for (size_t step = 0; step < steps; step++) {
        term_t reach = solver_reach(inductor->step, (unsigned)step);
        for (size_t i = step < inductor->steps_told ? inductor->facts_told : 0;
             i < inductor->facts.count; i++) {
            term_t fact = term_at(terms, inductor->facts.items[i].term, (int)step);
            solver_assert(inductor->step, term_implies(terms, reach, fact));
        }
    }
    inductor->steps_told = steps;
    inductor->facts_told = inductor->facts.count;
}

// A hypothesis as it is assumed at one of the `span` steps before the last.
static term_t assumed(const inductor_t *inductor, term_t hypothesis, unsigned step, unsigned span,
                      unsigned last) {
    terms_t *terms = inductor->system->terms;
    return span > last ? term_held_before(terms, hypothesis)
                       : term_at(terms, hypothesis, (int)step);
}

// `span` is `last`, or else 1 with `last` 0: the hypotheses then speak of the state alone.
static answer_t refute(inductor_t *inductor, start_t start, const lemma_list_t *hypotheses,
                       term_t claim, unsigned span, unsigned last, const stop_t *stop) {
    terms_t *terms = inductor->system->terms;
    solver_t *solver = solver_of(inductor, start);
    if (start == START_ANYWHERE)
        assert_facts(inductor, last);
    term_list_t assumptions = {0};
    vec_push(&assumptions, solver_reach(solver, last));
    vec_push(&assumptions, term_at(terms, term_not(terms, claim), (int)last));
    for (size_t i = 0; hypotheses && i < hypotheses->count; i++)
        for (unsigned step = 0; step < span; step++)
            vec_push(&assumptions, assumed(inductor, hypotheses->items[i].term, step, span, last));
    answer_t answer = solver_check_both(solver, &assumptions, &inductor->given, stop);
    vec_free(&assumptions);
    return answer;
}

answer_t inductor_refute(inductor_t *inductor, start_t start, const lemma_list_t *hypotheses,
                         term_t claim, unsigned last, const stop_t *stop) {
    return refute(inductor, start, hypotheses, claim, last, last, stop);
}

answer_t inductor_refute_briefly(inductor_t *inductor, const lemma_list_t *hypotheses, term_t claim,
                                 const stop_t *stop) {
    return refute(inductor, START_ANYWHERE, hypotheses, claim, 1, 0, stop);
}

void inductor_note_switches(const inductor_t *inductor, solver_t *solver, bitset_t *used) {
    for (size_t i = 0; used && i < inductor->given.count; i++)
        if (solver_needed(solver, inductor->given.items[i]))
            bitset_add(used, (size_t)inductor->given.items[i]->payload);
}

// Moves the lemmas that the last step query needed from `offered` to `claims`.
static void claim_needed(inductor_t *inductor, unsigned k, unsigned last, lemma_list_t *offered,
                         lemma_list_t *claims) {
    size_t kept = 0;
    for (size_t i = 0; i < offered->count; i++) {
        bool needed = false;
        for (unsigned step = 0; step < k && !needed; step++)
            needed = solver_needed(inductor->step,
                                   assumed(inductor, offered->items[i].term, step, k, last));
        if (needed)
            vec_push(claims, offered->items[i]);
        else
            offered->items[kept++] = offered->items[i];
    }
    offered->count = kept;
}

// Proves the step for the goal, then for the lemmas that this used, and so on until no new one is
// used. `claims` starts with the goal and ends with all that was proved.
static answer_t check_step(inductor_t *inductor, const proof_t *proof, unsigned last,
                           lemma_list_t *claims, bitset_t *used, const stop_t *stop) {
    lemma_list_t offered = {0}, hypotheses = {0};
    for (size_t i = 0; i < proof->lemmas.count; i++)
        if (proof->lemmas.items[i].term != claims->items[0].term)
            vec_push(&offered, proof->lemmas.items[i]);
    answer_t answer = ANSWER_UNSAT;
    for (size_t proved = 0; proved < claims->count && answer == ANSWER_UNSAT;) {
        // Z3 leans on the earlier assumptions first, so those already claimed lead.
        hypotheses.count = 0;
        for (size_t i = 0; i < claims->count + offered.count; i++)
            vec_push(&hypotheses,
                     i < claims->count ? claims->items[i] : offered.items[i - claims->count]);
        lemma_list_t fresh = {claims->items + proved, claims->count - proved, 0};
        proved = claims->count;
        answer = refute(inductor, START_ANYWHERE, &hypotheses,
                        lemmas_together(inductor->system->terms, &fresh), proof->k, last, stop);
        if (answer == ANSWER_UNSAT) {
            inductor_note_switches(inductor, inductor->step, used);
            claim_needed(inductor, proof->k, last, &offered, claims);
        }
    }
    vec_free(&offered);
    vec_free(&hypotheses);
    return answer;
}

answer_t inductor_check(inductor_t *inductor, term_t goal, proof_t *proof, bitset_t *used,
                        const stop_t *stop) {
    unsigned last = proof->brief ? 0 : proof->k;
    lemma_list_t claims = {0};
    vec_push(&claims, (lemma_t){goal, "property"});
    answer_t answer = check_step(inductor, proof, last, &claims, used, stop);
    term_t all = lemmas_together(inductor->system->terms, &claims);
    for (unsigned step = 0; step < last && answer == ANSWER_UNSAT; step++) {
        answer = inductor_refute(inductor, START_INITIAL, &claims, all, step, stop);
        if (answer == ANSWER_UNSAT)
            inductor_note_switches(inductor, inductor->base, used);
    }
    if (answer == ANSWER_UNSAT) {
        proof->lemmas.count = 0;
        for (size_t i = 1; i < claims.count; i++)
            vec_push(&proof->lemmas, claims.items[i]);
    }
    vec_free(&claims);
    return answer;
}
