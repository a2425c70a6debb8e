// Old lemmas in PDR's frames (Dureja and Rozier, FuseIC3, FMCAD 2017). One that holds at a level is
// taken over. One that does not is repaired: its cube gains literals until it cannot be entered,
// and then loses again those of them that it can do without.
#ifndef CORE_FAMILY_REPAIR_H
#define CORE_FAMILY_REPAIR_H

#include "core/prove/frames.h"

typedef enum {
    REPAIR_NONE,  // PDR gets no old frames, and leaves none
    REPAIR_LAZY,  // only for a cube that PDR has to block, from the old lemma that is most like it
    REPAIR_EAGER, // every old lemma, as each new frame opens
} repair_t;

typedef struct repairer repairer_t;

// Those lemmas that come first are preferred.
repairer_t *repairer_new(terms_t *terms, const lemma_list_t *old, repair_t mode);
void repairer_free(repairer_t *repairer);

// For a prover; null for REPAIR_NONE.
const advisor_t *repairer_advisor(repairer_t *repairer);
// Once that prover has returned: did an old lemma enter the goal's frames?
bool repairer_helped(const repairer_t *repairer, term_t goal);
// And appends the frames that it left, highest first, as lemmas_add_unseen does.
void repairer_frames(repairer_t *repairer, map_t *seen, lemma_list_t *lemmas);

#endif
