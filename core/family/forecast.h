// Inside core/family: proofs for the variants still to come.
//
// Where a system is an earlier one with some constants moved, and the invariant moved with them,
// the next ones are likely to go on in that line. So the number of further moves becomes a variable
// of the system, and one check proves the invariant for a range of its values. Each value gives a
// dossier. A later system profits only if its slice is identical, so a wrong guess costs only time.
#ifndef CORE_FAMILY_FORECAST_H
#define CORE_FAMILY_FORECAST_H

#include "core/family/heir.h"

// How an old invariant has just proved some goals.
typedef struct {
    const dossier_t *source;
    const drift_t *drift; // since the source
    follow_t follow;
    const index_list_t *goals;
    const lemma_list_t *lemmas; // as they were in the source
    unsigned k;
} trend_t;

// Adds to the heir's forecasts.
void forecast(heir_t *heir, const trend_t *trend);

#endif
