#include "core/explain/ranking.h"

static const double FADING = 0.96;

void ranking_begin(rank_t *ranks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ranks[i].seconds *= FADING;
        ranks[i].successes *= FADING;
        ranks[i].tried = false;
    }
}

double rank_price(const rank_t *rank) {
    return (rank->seconds + rank->guess) / (rank->successes + 1);
}

size_t ranking_next(rank_t *ranks, size_t count) {
    size_t best = count;
    for (size_t i = 0; i < count; i++)
        if (!ranks[i].tried && (best == count || rank_price(&ranks[i]) < rank_price(&ranks[best])))
            best = i;
    if (best < count)
        ranks[best].tried = true;
    return best;
}

void rank_note(rank_t *rank, double seconds, bool success) {
    rank->seconds += seconds;
    rank->successes += success;
}
