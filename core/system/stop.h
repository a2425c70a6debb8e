// Tells work when to give up. All zeroes never does.
#ifndef CORE_SYSTEM_STOP_H
#define CORE_SYSTEM_STOP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

typedef struct stop {
    atomic_bool requested;     // may be set from any thread or a signal handler
    double deadline;           // on the clock below, or 0 for none
    const struct stop *parent; // stops this one too, or null
} stop_t;

static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// A null stop is never due.
static inline bool stop_due(const stop_t *stop) {
    double now = 0;
    for (; stop; stop = stop->parent) {
        if (stop->deadline > 0 && now == 0)
            now = clock_seconds();
        if (stop->requested || (stop->deadline > 0 && now >= stop->deadline))
            return true;
    }
    return false;
}

// A stop that is due after `seconds`, or when its parent is.
#define STOP_AFTER(seconds, parent_stop)                                                           \
    ((stop_t){.deadline = clock_seconds() + (seconds), .parent = (parent_stop)})

// Due after this share of the time that the parent has left, if it has a deadline.
static inline stop_t stop_share(double share, const stop_t *parent) {
    double now = clock_seconds(), deadline = parent ? parent->deadline : 0;
    return (stop_t){.deadline = deadline > 0 ? now + share * (deadline - now) : 0,
                    .parent = parent};
}

#endif
