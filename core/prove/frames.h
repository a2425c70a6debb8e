// PDR's frames, and the one query that it asks of them.
//
// A lemma at level j holds at the first j steps of every run. The query at level j is about a
// step that is the first, or follows a state of frame j; so it covers the steps 0 to j, and one
// answer settles both initiation and consecution.
#ifndef CORE_PROVE_FRAMES_H
#define CORE_PROVE_FRAMES_H

#include "core/prove/task.h"

// A conjunction of literals over one step's variables.
typedef term_list_t cube_t;

typedef struct {
    cube_t cube; // what the lemma rules out
    unsigned level;
    unsigned tried; // the last round in which it could not move up
} blocked_t;

typedef struct {
    task_t *task;
    smt_t *smt;
    term_t goal;
    slice_t slice;
    solver_t *solver;
    machine_t *machine;
    VEC(blocked_t) lemmas;
    term_list_t level_flags;
    lemma_list_t facts;
    unsigned round; // of propagation; the caller counts them from 1
    size_t queries; // since the solver was made
} frames_t;

// Lets frames from elsewhere help. Both hooks run on PDR's thread.
struct advisor {
    // Before PDR tries to block a cube at `level`, of `top` levels; it may block cubes itself.
    void (*advise)(void *context, frames_t *frames, const cube_t *cube, unsigned level,
                   unsigned top, const stop_t *stop);
    // Before the frames are freed.
    void (*retire)(void *context, const frames_t *frames);
    void *context;
};

frames_t frames_new(task_t *task, smt_t *smt, term_t goal);
void frames_free(frames_t *frames);

// Tells the solver the store's new facts, and replaces it once it is clogged with past queries.
void frames_refresh(frames_t *frames);

// Can a step at `level` - 1 enter the cube from outside? If not, the cube is cut down to the
// literals that this took.
answer_t frames_enter(frames_t *frames, cube_t *cube, unsigned level, const stop_t *stop);

// After ANSWER_SAT. Returns false if the step cannot be replayed. Else sets `first`, and if the
// step is not the first, fills `predecessor` and `choices` as preimage does.
bool frames_step_back(frames_t *frames, const cube_t *cube, bool *first, cube_t *predecessor,
                      term_list_t *choices);

// Does a lemma at this level or above already rule the cube out?
bool frames_exclude(const frames_t *frames, const cube_t *cube, unsigned level);
// Adds the lemma, and drops those that it makes redundant.
void frames_block(frames_t *frames, const cube_t *cube, unsigned level);

// Moves the lemmas of one level up where they hold. ANSWER_UNSAT if none is left there: the lemmas
// above are then inductive.
answer_t frames_propagate(frames_t *frames, unsigned level, const stop_t *stop);
void frames_lemmas_above(const frames_t *frames, unsigned level, lemma_list_t *lemmas);

// Is each literal of `wide` implied by one of `narrow`?
bool cube_covers(const cube_t *wide, const cube_t *narrow);
bool literal_is_bound(term_t literal);

#endif
