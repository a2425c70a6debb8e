#include "core/explain/precedents.h"

#include <string.h>

enum { MOST_PRECEDENTS = 128, MOST_SETS = 32 };

static bool same_proof(const proof_t *a, const proof_t *b) {
    bool same = a->k == b->k && a->brief == b->brief && a->lemmas.count == b->lemmas.count;
    for (size_t i = 0; same && i < a->lemmas.count; i++)
        same = lemmas_have(&b->lemmas, a->lemmas.items[i].term);
    return same;
}

static void move_forward(precedents_t *precedents, size_t from, size_t to) {
    precedent_t moved = precedents->items[from];
    memmove(precedents->items + to + 1, precedents->items + to, (from - to) * sizeof moved);
    precedents->items[to] = moved;
}

static void drop_last(precedents_t *precedents) {
    precedent_t last = vec_pop(precedents);
    proof_free(&last.proof);
    bitset_list_free(&last.sets);
}

void precedents_add(precedents_t *precedents, const proof_t *proof, const bitset_t *set) {
    size_t place = 0;
    while (place < precedents->count && !same_proof(&precedents->items[place].proof, proof))
        place++;
    if (place == precedents->count)
        vec_push(precedents, (precedent_t){.proof = proof_clone(proof)});
    move_forward(precedents, place, 0);
    precedent_t *precedent = &precedents->items[0];
    if (precedent->sets.count < MOST_SETS)
        vec_push(&precedent->sets, bitset_clone(set));
    else
        bitset_assign(precedent->sets.items[precedent->uses % MOST_SETS], set);
    precedent->uses++;
    if (precedents->count > MOST_PRECEDENTS)
        drop_last(precedents);
}

void precedents_rank(precedents_t *precedents, const bitset_t *set) {
    for (size_t i = 0; i < precedents->count; i++) {
        precedent_t *precedent = &precedents->items[i];
        precedent->distance = SIZE_MAX;
        for (size_t j = 0; j < precedent->sets.count; j++) {
            size_t excess = bitset_count_outside(precedent->sets.items[j], set);
            precedent->distance = excess < precedent->distance ? excess : precedent->distance;
        }
        size_t place = i;
        while (place && precedents->items[place - 1].distance > precedent->distance)
            place--;
        move_forward(precedents, i, place);
    }
}

void precedents_free(precedents_t *precedents) {
    while (precedents->count)
        drop_last(precedents);
    vec_free(precedents);
}
