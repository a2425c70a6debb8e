// Inside core/smt: what is tried before Z3 is given the whole netlist. Z3's time grows faster than
// the netlist, as it decides every atom again after each conflict; the time of these means does
// not.
#ifndef CORE_SMT_SHORTCUT_H
#define CORE_SMT_SHORTCUT_H

#include "core/smt/cases.h"
#include "core/smt/repair.h"

enum { BY_SEARCH, BY_CASES, SHORTCUT_MEANS };

typedef struct {
    smt_t *smt;
    bounds_t bounds;
    repair_t repair;
    cases_t cases;
    claim_list_t supposed;
    map_t *needed;

    // A means is tried while it has credit: the seconds that it has saved or been granted, less
    // those that it has spent.
    double credit[SHORTCUT_MEANS];
    double z3_seconds; // what Z3 lately takes for a query, or 0
    bool z3_was_slow;
    size_t granted; // gates that have earned credit
} shortcut_t;

// Borrows its arguments.
shortcut_t *shortcut_new(encoding_t *encoding, map_t *needed);
void shortcut_free(shortcut_t *shortcut);

// After ANSWER_SAT the repair has the values, and after ANSWER_UNSAT `needed` marks the gates
// of a core.
answer_t shortcut_check(shortcut_t *shortcut, const index_list_t *assumed, const stop_t *stop);
// Z3 took this long for a query that the shortcut left to it.
void shortcut_note_z3(shortcut_t *shortcut, double seconds);

#endif
