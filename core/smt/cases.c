#include "core/smt/cases.h"

#include "core/smt/split.h"

enum {
    LEAST_SIZE = 20,
    GROWTH = 3,
    LARGEST_SIZE = 600,
    LARGEST_SHARE = 8, // a piece is at most this part of the netlist
    TOTAL_SHARE = 8,   // and all pieces together at most so many times its size
};

void cases_free(cases_t *cases) {
    piece_free(&cases->piece);
    judge_free(&cases->judge);
    vec_free(&cases->lemmas);
    vec_free(&cases->premises);
}

static void apply(cases_t *cases, case_lemma_t lemma) {
    if (bounds_give(cases->bounds, lemma.claim, NULL))
        return;
    reason_t reason = 0;
    for (size_t i = lemma.first; i < lemma.first + lemma.count; i++)
        if (!bounds_give(cases->bounds, cases->premises.items[i], &reason))
            return;
    bounds_take(cases->bounds, lemma.claim, reason);
}

// Too many lemmas would cost more than the bounds themselves.
bool cases_recall(cases_t *cases) {
    if (cases->premises.count > cases->bounds->ranges.count)
        cases->lemmas.count = cases->premises.count = 0;
    for (size_t i = 0; i < cases->lemmas.count; i++)
        apply(cases, cases->lemmas.items[i]);
    return !cases->bounds->refuted;
}

// Tries pieces that grow, and takes their gates from `allowance`.
static void prove_claim(cases_t *cases, claim_t claim, long *allowance, const stop_t *stop) {
    size_t largest = LEAST_SIZE * GROWTH + cases->bounds->ranges.count / LARGEST_SHARE,
           first = cases->premises.count;
    for (size_t size = LEAST_SIZE; *allowance > 0 && !stop_due(stop); size *= GROWTH) {
        piece_gather(&cases->piece, claim, size);
        answer_t answer = judge_piece(&cases->judge, &cases->piece, &cases->premises, stop);
        *allowance -= (long)cases->piece.gates.count;
        if (answer == ANSWER_UNSAT) {
            vec_push(&cases->lemmas, (case_lemma_t){claim, first, cases->premises.count - first});
            apply(cases, vec_last(&cases->lemmas));
        }
        if (answer != ANSWER_SAT || cases->piece.whole || size * GROWTH > largest ||
            size * GROWTH > LARGEST_SIZE)
            return;
    }
}

bool cases_refute(cases_t *cases, uint32_t demand, claim_t *open, const stop_t *stop) {
    bounds_t *bounds = cases->bounds;
    claim_list_t claims = {0};
    reason_t reason = split_demand(bounds, demand, &claims);
    piece_renew(&cases->piece);
    long allowance = TOTAL_SHARE * (long)bounds->ranges.count;
    bool proved = true;
    for (size_t i = 0; i < claims.count && proved && !bounds->refuted; i++) {
        *open = claims.items[i];
        if (!bounds_give(bounds, *open, NULL))
            prove_claim(cases, *open, &allowance, stop);
        proved = bounds_give(bounds, *open, &reason);
    }
    if (proved)
        bounds_refute(bounds, reason);
    vec_free(&claims);
    return bounds->refuted;
}
