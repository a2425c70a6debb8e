// Inside core/smt: asks Z3 about one gate in a small solver, which holds only the definitions and
// demands near it. What is impossible there is impossible in the whole.
#ifndef CORE_SMT_PIECE_H
#define CORE_SMT_PIECE_H

#include "core/smt/bounds.h"
#include "core/smt/encoding.h"

typedef struct {
    const bounds_t *bounds;
    encoding_t *encoding;
    map_t demand_at;   // a name to the first demand, plus one, in which it is the latest
    index_list_t next; // by demand: another with the same name, or NONE

    index_list_t gates; // of the piece, nearest first
    map_t inside;
    claim_list_t offered;
    formula_list_t assumptions; // one for each of those
} piece_t;

void piece_free(piece_t *piece);

// Call it when the bounds have changed.
void piece_renew(piece_t *piece);

// Can the claim be breached, by about `size` gates around its own? After ANSWER_UNSAT, `premises`
// has gained the limits that this rests on. `whole` tells whether a greater size would add nothing.
answer_t piece_breach(piece_t *piece, claim_t claim, size_t size, claim_list_t *premises,
                      bool *whole, const stop_t *stop);

#endif
