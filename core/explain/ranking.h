// Orders some means to one end by what their successes have lately cost.
#ifndef CORE_EXPLAIN_RANKING_H
#define CORE_EXPLAIN_RANKING_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double guess; // seconds for a success, until its record says more
    double seconds, successes;
    bool tried; // in this pass
} rank_t;

// Begins a pass, and lets the records fade, so that a means that has fallen behind is tried again.
void ranking_begin(rank_t *ranks, size_t count);
// The cheapest that this pass has not tried, or `count`.
size_t ranking_next(rank_t *ranks, size_t count);
double rank_price(const rank_t *rank);
void rank_note(rank_t *rank, double seconds, bool success);

#endif
