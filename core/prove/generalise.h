// Turns a cube that PDR has blocked into a wider one that it can block too.
#ifndef CORE_PROVE_GENERALISE_H
#define CORE_PROVE_GENERALISE_H

#include "core/prove/frames.h"

// All zeroes is a new one.
typedef struct {
    map_t activity; // how many lemmas have used each literal's sum or variable
    map_t shapes;   // a cube's literals less their constants, to its latest place in `past`
    VEC(cube_t) past;
    arena_t arena;
} generaliser_t;

void generaliser_free(generaliser_t *generaliser);

// Puts first the literals that lemmas have used most, as a solver favours its first assumptions.
void generaliser_order(generaliser_t *generaliser, cube_t *cube);

// `cube`, a part of the obligation `whole`, cannot be entered at `level`. It becomes another such
// cube that covers `whole`.
void generalise(generaliser_t *generaliser, frames_t *frames, const cube_t *whole, cube_t *cube,
                unsigned level, const stop_t *stop);

#endif
