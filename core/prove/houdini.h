// Houdini (Flanagan and Leino): the greatest subset of some candidates that is k-inductive.
#ifndef CORE_PROVE_HOUDINI_H
#define CORE_PROVE_HOUDINI_H

#include "core/prove/inductor.h"

// Drops candidates until the rest are k-inductive together, given the inductor's facts, and
// returns true. False if it was stopped; calling again goes on from there.
bool houdini(inductor_t *inductor, lemma_list_t *candidates, unsigned k, const stop_t *stop);

// The step alone, for candidates that are known to hold on the first k steps. It returns true
// early, with none left, if `vital` (which may be null) is dropped.
bool houdini_step(inductor_t *inductor, lemma_list_t *candidates, unsigned k, term_t vital,
                  const stop_t *stop);

// The base alone: drops the candidates that fail on one of the first k steps.
bool houdini_base(inductor_t *inductor, lemma_list_t *candidates, unsigned k, const stop_t *stop);

// Both for k = 1 on one step, for a brief proof. It may drop more.
bool houdini_briefly(inductor_t *inductor, lemma_list_t *candidates, term_t vital,
                     const stop_t *stop);

#endif
