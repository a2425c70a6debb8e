// What a variable can be at one step of a scenario.
#ifndef CORE_SIMULATE_OUTLOOK_H
#define CORE_SIMULATE_OUTLOOK_H

#include "core/simulate/window.h"

enum { OUTLOOK_VALUES = 8 };

typedef enum {
    BOUND_UNKNOWN,
    BOUND_NONE,     // proved to have none
    BOUND_FAR,      // it can lie beyond 10^30, and no more is known
    BOUND_REACHED,  // it can have this value, and none beyond
    BOUND_EXCLUDED, // a real that stays short of this value, and comes close
} bound_kind_t;

typedef struct {
    bound_kind_t kind;
    value_t value;
} bound_t;

typedef struct {
    value_t values[OUTLOOK_VALUES]; // some that it can have, in order
    size_t count;
    bool complete; // and no others; with one value it is forced
    bool many;     // it has more than fit
    bound_t low, high;
} outlook_t;

// Is there nothing more to find?
bool outlook_settled(const outlook_t *outlook, const type_t *type);

// Told whenever more is known of a variable.
typedef struct {
    void (*learnt)(void *context, uint32_t variable, const outlook_t *outlook);
    void *context;
} outlook_observer_t;

// Works on the variables until all are settled or the stop is due: the easy questions first.
void outlook_survey(simulator_t *simulator, scenario_t *scenario, size_t step,
                    const index_list_t *variables, outlook_observer_t observer, const stop_t *stop);

#endif
