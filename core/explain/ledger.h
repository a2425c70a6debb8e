// What is known about one goal's cores, and the classes that follow from it. It is the only place
// where an element gets its class. It may be used from several threads.
//
// An adequate set proves the goal; a cut set breaks it when cut. Each adequate set meets each cut
// set, and the minimal cores are the minimal hitting sets of all cut sets.
#ifndef CORE_EXPLAIN_LEDGER_H
#define CORE_EXPLAIN_LEDGER_H

#include <pthread.h>

#include "core/explain/explain.h"

// Sets with a way to find each by its content.
typedef struct {
    bitset_list_t *list;
    map_t places;
} set_index_t;

typedef struct {
    pthread_mutex_t lock;
    explanation_t result;
    const explain_observer_t *observer;
    bitset_list_t adequate;
    bitset_list_t cuts; // in the order found; none holds an earlier one
    set_index_t adequate_index, core_index, minimal_cut_index;
    bitset_t *common;   // to all adequate sets, so MUST lies inside it
    bitset_t *in_cores; // known to be in some minimal core
} ledger_t;

// Publishes the elements outside the cone as irrelevant. Takes `cone`.
ledger_t *ledger_new(const bitset_t *elements, bitset_t *cone, const explain_observer_t *observer);
// Frees the ledger and hands over its result.
explanation_t ledger_close(ledger_t *ledger);

void ledger_set_quick(ledger_t *ledger, const bitset_t *core);
void ledger_add_adequate(ledger_t *ledger, const bitset_t *set);
// Returns whether the set is known to be adequate. If so, and if it is a minimal hitting set of the
// cut sets, which the caller may vouch for, it is recorded as a core.
bool ledger_claim_core(ledger_t *ledger, const bitset_t *set, bool minimal);
// False if it says nothing new.
bool ledger_add_cut(ledger_t *ledger, const bitset_t *cut);
// Every minimal hitting set of the cut sets is a core.
void ledger_complete(ledger_t *ledger);

bool ledger_knows_cut(ledger_t *ledger, const bitset_t *cut);
// Cut set number `index`, which stays valid, or null past the last.
const bitset_t *ledger_cut(ledger_t *ledger, size_t index);
// Copies of the MUST elements, and of those that may yet turn out to be.
bitset_t *ledger_must(ledger_t *ledger);
bitset_t *ledger_must_candidates(ledger_t *ledger);
// Is there a cut set that meets `set` in this element alone?
bool ledger_needs(ledger_t *ledger, const bitset_t *set, uint32_t element);

// Drops members of `cut` while it still meets every adequate set. If what is left breaks the goal,
// it is a minimal cut set. False if `cut` itself misses an adequate set.
bool ledger_narrow(ledger_t *ledger, bitset_t *cut);
// `cut` breaks the goal. If ledger_narrow leaves it as it is, records it as minimal and returns
// true.
bool ledger_certify_cut(ledger_t *ledger, const bitset_t *cut);

#endif
