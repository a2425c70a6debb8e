// Inside core/smt: asks Z3 about one gate in a small solver, which holds only the definitions and
// demands near it. What is impossible there is impossible in the whole.
#ifndef CORE_SMT_PIECE_H
#define CORE_SMT_PIECE_H

#include "core/smt/bounds.h"
#include "core/smt/encoding.h"

// A limit of a gate's range that a refutation rests on.
typedef struct {
    uint32_t gate;
    side_t side;
    value_t limit;
} premise_t;

typedef VEC(premise_t) premise_list_t;

typedef struct {
    const bounds_t *bounds;
    encoding_t *encoding;
    map_t demand_at;   // a name to the first demand, plus one, in which it is the latest
    index_list_t next; // by demand: another with the same name, or NONE

    index_list_t gates; // of the piece, nearest first
    map_t inside;
    premise_list_t offered;
    formula_list_t assumptions; // one for each of those
} piece_t;

void piece_free(piece_t *piece);

// Call it when the bounds have changed.
void piece_renew(piece_t *piece);

// Can the gate have the truth, by about `size` gates around it? After ANSWER_UNSAT, `premises` has
// gained those that this rests on. `whole` tells whether a greater size would add nothing.
answer_t piece_check(piece_t *piece, wish_t wish, size_t size, premise_list_t *premises,
                     bool *whole, const stop_t *stop);

#endif
