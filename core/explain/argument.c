#include "core/explain/argument.h"

#include "core/prove/houdini.h"
#include "core/smt/least.h"

// Replaces the proof if k steps and the lemmas less `dropped`, which may be null, still give one.
// Every lemma is an invariant, so only the step is in question.
static answer_t try_with_less(inductor_t *inductor, term_t goal, proof_t *proof, unsigned k,
                              term_t dropped, const stop_t *stop) {
    lemma_list_t claims = {0};
    vec_push(&claims, (lemma_t){goal, "property"});
    for (size_t i = 0; i < proof->lemmas.count; i++)
        if (proof->lemmas.items[i].term != dropped && proof->lemmas.items[i].term != goal)
            vec_push(&claims, proof->lemmas.items[i]);
    answer_t answer = !houdini_step(inductor, &claims, k, goal, stop) ? ANSWER_UNKNOWN
                      : claims.count                                  ? ANSWER_UNSAT
                                                                      : ANSWER_SAT;
    proof_t less = {.k = k, .lemmas = claims};
    if (answer == ANSWER_UNSAT)
        answer = inductor_check(inductor, goal, &less, NULL, stop);
    if (answer == ANSWER_UNSAT) {
        proof_free(proof);
        *proof = less;
    } else {
        proof_free(&less);
    }
    return answer;
}

static size_t term_size(term_t term) {
    map_t seen = {0};
    term_list_t parts = {0};
    term_subterms(term, &seen, &parts);
    size_t size = parts.count;
    map_free(&seen);
    vec_free(&parts);
    return size;
}

static int longer_first(const void *left, const void *right) {
    term_t a = ((const lemma_t *)left)->term, b = ((const lemma_t *)right)->term;
    size_t a_size = term_size(a), b_size = term_size(b);
    if (a_size != b_size)
        return a_size > b_size ? -1 : 1;
    return (a->id < b->id) - (a->id > b->id);
}

bool proof_make_least(const prover_t *prover, term_t goal, proof_t *proof) {
    inductor_t inductor = inductor_new(prover->smt, prover->system, NULL, NULL);
    bool least = true;
    for (unsigned k = 0; k < proof->k; k++)
        least &= try_with_less(&inductor, goal, proof, k, NULL, prover->stop) != ANSWER_UNKNOWN;
    lemma_list_t order;
    vec_copy(&order, &proof->lemmas);
    qsort(order.items, order.count, sizeof *order.items, longer_first);
    for (size_t i = 0; i < order.count; i++) {
        term_t lemma = order.items[i].term;
        if (lemmas_have(&proof->lemmas, lemma))
            least &= try_with_less(&inductor, goal, proof, proof->k, lemma, prover->stop) !=
                     ANSWER_UNKNOWN;
    }
    vec_free(&order);
    inductor_free(&inductor);
    return least;
}

typedef struct {
    const prover_t *prover;
    inductor_t inductor;
    term_list_t claims;
    const bitset_t *elements;
} tracer_t;

// What the proof of `claim` at step `last` may assume of `other`. The lemmas come before the goal,
// so the goal may use them at that step too; they then keep their equations to themselves.
static term_t hypothesis(const tracer_t *tracer, size_t claim, size_t other, unsigned last) {
    terms_t *terms = tracer->prover->system->terms;
    term_t all = term_bool(terms, true);
    for (unsigned step = 0; step < last + (claim == 0 && other != 0); step++)
        all = term_and(terms, all, term_at(terms, tracer->claims.items[other], (int)step));
    return all;
}

// Adds to the support the least that it lacks to give the claim at step `last`.
static bool extend_support(tracer_t *tracer, solver_t *solver, size_t claim, unsigned last,
                           support_t *support) {
    terms_t *terms = tracer->prover->system->terms;
    term_list_t fixed = {0}, optional = {0};
    vec_push(&fixed, solver_reach(solver, last));
    vec_push(&fixed, term_at(terms, term_not(terms, tracer->claims.items[claim]), (int)last));
    for (size_t other = 0; other < tracer->claims.count; other++) {
        term_t assumed = hypothesis(tracer, claim, other, last);
        if (bitset_has(support->claims, other))
            vec_push(&fixed, assumed);
        else if (!term_is_true(assumed) && solver == tracer->inductor.step)
            vec_push(&optional, assumed);
    }
    BITSET_EACH (element, tracer->elements) {
        if (bitset_has(support->elements, element))
            vec_push(&fixed, term_switch(terms, element));
        else
            vec_push(&optional, term_switch(terms, element));
    }
    bool proved = solver_least(solver, &fixed, &optional, tracer->prover->stop) == ANSWER_UNSAT;
    for (size_t other = 0; other < tracer->claims.count; other++)
        if (term_list_has(&optional, hypothesis(tracer, claim, other, last)))
            bitset_add(support->claims, other);
    for (size_t i = 0; i < optional.count; i++)
        if (optional.items[i]->op == TERM_SWITCH)
            bitset_add(support->elements, (size_t)optional.items[i]->payload);
    vec_free(&fixed);
    vec_free(&optional);
    return proved;
}

support_list_t proof_supports(const prover_t *prover, term_t goal, const proof_t *proof,
                              const bitset_t *elements) {
    tracer_t tracer = {.prover = prover,
                       .inductor = inductor_new(prover->smt, prover->system, NULL, elements),
                       .elements = elements};
    vec_push(&tracer.claims, goal);
    for (size_t i = 0; i < proof->lemmas.count; i++)
        vec_push(&tracer.claims, proof->lemmas.items[i].term);
    support_list_t supports = {0};
    bool proved = true;
    for (size_t claim = 0; proved && claim < tracer.claims.count; claim++) {
        support_t support = {bitset_new(elements->size), bitset_new(tracer.claims.count)};
        proved = extend_support(&tracer, tracer.inductor.step, claim, proof->k, &support);
        for (unsigned step = 0; proved && step < proof->k; step++)
            proved = extend_support(&tracer, tracer.inductor.base, claim, step, &support);
        vec_push(&supports, support);
    }
    if (!proved)
        support_list_free(&supports);
    vec_free(&tracer.claims);
    inductor_free(&tracer.inductor);
    return supports;
}

void support_list_free(support_list_t *supports) {
    for (size_t i = 0; i < supports->count; i++) {
        free(supports->items[i].elements);
        free(supports->items[i].claims);
    }
    vec_free(supports);
}
