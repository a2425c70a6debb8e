// Inside core/smt: puts pieces to a small Z3 solver. A model that calls one node many times has
// many pieces of one shape, and each shape is asked about once.
#ifndef CORE_SMT_JUDGE_H
#define CORE_SMT_JUDGE_H

#include "core/smt/encoding.h"
#include "core/smt/piece.h"

typedef struct {
    encoding_t *encoding;
    Z3_solver z3; // empty between pieces, or null
    value_list_t shape;
    // By shape: a place in `rulings`, which has an answer and then whether it needed each limit.
    name_map_t ruling_of;
    index_list_t rulings;
    arena_t shapes;
    size_t words; // in those
} judge_t;

void judge_free(judge_t *judge);

// Can the piece's claim be breached? After ANSWER_UNSAT, `premises` has gained the given limits
// that this rests on.
answer_t judge_piece(judge_t *judge, const piece_t *piece, claim_list_t *premises,
                     const stop_t *stop);

#endif
