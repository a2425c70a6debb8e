// Why a goal holds: its cores, and the class of each element.
#ifndef CORE_EXPLAIN_EXPLAIN_H
#define CORE_EXPLAIN_EXPLAIN_H

#include "core/prove/prove.h"

typedef enum {
    EXPLAIN_QUICK,   // one core, read off the proof; it may not be minimal
    EXPLAIN_MINIMAL, // one minimal core
    EXPLAIN_MUST,    // every MUST element
    EXPLAIN_ALL,     // every minimal core, and so every class
} explain_mode_t;

typedef enum { CLASS_UNDECIDED, CLASS_MUST, CLASS_MAY, CLASS_IRRELEVANT } element_class_t;

// All sets are over the system's elements. A chosen element in none of the three classes is
// undecided.
typedef struct {
    bitset_t *must, *may, *irrelevant;
    bitset_t *cone;         // the chosen elements that the goal or a constraint depends on
    bitset_t *quick;        // the core read off the proof; null if stopped before that
    bitset_list_t cores;    // minimal, and sorted
    bitset_list_t cut_sets; // minimal sets whose joint cut breaks the goal, sorted
    bool finished;          // the mode's job is done
    bool complete;          // these are all the minimal cores, and no element is undecided
} explanation_t;

void explanation_free(explanation_t *explanation);

// Called from any of the prover's threads, one call at a time, as soon as a fact is certain.
// No fact is told twice or taken back. Each hook may be null.
typedef struct {
    void (*classified)(void *context, const bitset_t *elements, element_class_t element_class);
    void (*quick_core)(void *context, const bitset_t *core);
    void (*core)(void *context, const bitset_t *core);
    void (*cut_set)(void *context, const bitset_t *cut_set);
    void *context;
} explain_observer_t;

// Explains a goal that `proof` proves, in terms of the chosen `elements`; the rest are given.
// It starts from the hints and traces in the prover's store, and leaves its own there, so a second
// call with more time, or on an edited model, has less to do. `observer` may be null.
explanation_t explain(const prover_t *prover, term_t goal, const proof_t *proof,
                      const bitset_t *elements, explain_mode_t mode,
                      const explain_observer_t *observer);

#endif
