// Inside core/smt: the part of a query that lies near one gate: some definitions, the demands on
// their variables, and the ranges at their edge. What is impossible there is impossible in the
// whole.
#ifndef CORE_SMT_PIECE_H
#define CORE_SMT_PIECE_H

#include "core/smt/bounds.h"

typedef struct {
    const bounds_t *bounds;
    claim_t claim;      // in question
    index_list_t gates; // the claim's and then the nearest first
    VEC(bool) opened;   // by place among them: the gate's operands are in the piece
    map_t places;       // by gate, plus one
    claim_list_t given; // limits of some of the gates
    bool whole;         // a greater size would add nothing

    map_t demand_at;   // a variable to the first demand, plus one, in which it is the latest
    index_list_t next; // by demand: another with the same variable, or NONE
} piece_t;

void piece_free(piece_t *piece);

// Call it when the demands have changed.
void piece_renew(piece_t *piece);

// Makes it a piece of about `size` gates around the claim.
void piece_gather(piece_t *piece, claim_t claim, size_t size);

#endif
