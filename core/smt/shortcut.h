// Inside core/smt: what is tried on a large netlist before Z3 is given the whole of it. Z3's time
// grows faster than the netlist, as it decides every atom again after each conflict; the time of
// these means does not.
#ifndef CORE_SMT_SHORTCUT_H
#define CORE_SMT_SHORTCUT_H

#include "core/smt/cases.h"
#include "core/smt/repair.h"

typedef struct {
    bounds_t bounds;
    repair_t repair;
    cases_t cases;
    claim_list_t supposed;
    map_t needed;
    unsigned misses, rest; // queries in a row that it has not answered, and those yet to skip
} shortcut_t;

shortcut_t *shortcut_new(encoding_t *encoding);
void shortcut_free(shortcut_t *shortcut);

// After ANSWER_SAT the repair has the values, and after ANSWER_UNSAT `needed` marks the gates
// of a core.
answer_t shortcut_check(shortcut_t *shortcut, const index_list_t *assumed, const stop_t *stop);

#endif
