#include "core/prove/houdini.h"

static bool sift(inductor_t *inductor, start_t start, lemma_list_t *candidates, unsigned last,
                 bool briefly, term_t vital, const stop_t *stop) {
    terms_t *terms = inductor->system->terms;
    solver_t *solver = start == START_INITIAL ? inductor->base : inductor->step;
    while (candidates->count) {
        term_t all = lemmas_together(terms, candidates);
        answer_t answer = briefly ? inductor_refute_briefly(inductor, candidates, all, stop)
                                  : inductor_refute(inductor, start, candidates, all, last, stop);
        if (answer != ANSWER_SAT)
            return answer == ANSWER_UNSAT;
        size_t kept = 0;
        for (size_t i = 0; candidates->count > 1 && i < candidates->count; i++)
            if (solver_holds(solver, term_at(terms, candidates->items[i].term, (int)last)))
                candidates->items[kept++] = candidates->items[i];
        // A model that breaks none is no true model, and would be found again and again.
        candidates->count = kept < candidates->count ? kept : 0;
        if (vital && !lemmas_have(candidates, vital))
            candidates->count = 0;
    }
    return true;
}

bool houdini_base(inductor_t *inductor, lemma_list_t *candidates, unsigned k, const stop_t *stop) {
    for (unsigned step = 0; step < k; step++)
        if (!sift(inductor, START_INITIAL, candidates, step, false, NULL, stop))
            return false;
    return true;
}

bool houdini_step(inductor_t *inductor, lemma_list_t *candidates, unsigned k, term_t vital,
                  const stop_t *stop) {
    return sift(inductor, START_ANYWHERE, candidates, k, false, vital, stop);
}

bool houdini_briefly(inductor_t *inductor, lemma_list_t *candidates, term_t vital,
                     const stop_t *stop) {
    return sift(inductor, START_ANYWHERE, candidates, 0, true, vital, stop);
}

bool houdini(inductor_t *inductor, lemma_list_t *candidates, unsigned k, const stop_t *stop) {
    return houdini_base(inductor, candidates, k, stop) &&
           houdini_step(inductor, candidates, k, NULL, stop);
}
