// The store of lemmas and traces: what has been learnt about one system, and hints from elsewhere.
// Proofs of several goals, subsets of one model, its edits and its variants all meet here.
// It may be used from several threads.
#ifndef CORE_PROVE_STORE_H
#define CORE_PROVE_STORE_H

#include "core/system/trace.h"

typedef struct {
    term_t term;        // holds at every step from 0, if proved
    const char *origin; // a string constant: "pdr", "bound", "property", ...
} lemma_t;

typedef VEC(lemma_t) lemma_list_t;

term_t lemmas_together(terms_t *terms, const lemma_list_t *lemmas);
bool lemmas_have(const lemma_list_t *lemmas, term_t term);

typedef struct store store_t;

store_t *store_new(void);
void store_free(store_t *store);

// Records lemmas that are k-inductive together with the facts already held.
void store_add_facts(store_t *store, const lemma_t *lemmas, size_t count, unsigned k);
// Appends the facts from number `from` on, and returns a k for which all facts together are
// inductive.
unsigned store_facts(store_t *store, size_t from, lemma_list_t *facts);

// A hint is a lemma that may hold. The engines try it, and never trust it.
void store_add_hint(store_t *store, lemma_t hint);
void store_hints(store_t *store, size_t from, lemma_list_t *hints);

// Takes a trace that broke a goal, here or in a related system, with or without cut elements.
// Only its free and cut variables count: whoever uses it replays it first.
void store_add_trace(store_t *store, trace_t *trace);
// Trace number `index`, which stays the store's, or null past the last.
const trace_t *store_trace(store_t *store, size_t index);

#endif
