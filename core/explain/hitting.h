// Walks through the minimal hitting sets of a family that may grow on the way (after MMCS: Murakami
// and Uno, 2014). Each set given is a minimal hitting set of the family at that moment. A walk
// during which the family did not grow gives all of them.
#ifndef CORE_EXPLAIN_HITTING_H
#define CORE_EXPLAIN_HITTING_H

#include "core/system/bitset.h"
#include "core/system/stop.h"

typedef struct hitting hitting_t;

// `size` is that of the sets.
hitting_t *hitting_new(size_t size);
void hitting_free(hitting_t *hitting);

void hitting_add(hitting_t *hitting, const bitset_t *set);

// The next set, which is valid until the next call; null at the end, or when the stop is due.
const bitset_t *hitting_next(hitting_t *hitting, const stop_t *stop);

// Drops members of `set` while it still meets each set of the family. False, with `set` as it was,
// if it does not meet them all.
bool hitting_narrow(const bitset_list_t *family, bitset_t *set);

#endif
