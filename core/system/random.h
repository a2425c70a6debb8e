// A seeded source of random numbers (SplitMix64), the same on every machine.
#ifndef CORE_SYSTEM_RANDOM_H
#define CORE_SYSTEM_RANDOM_H

#include <stdint.h>

typedef struct {
    uint64_t state;
} random_t;

static inline uint64_t random_next(random_t *source) {
    uint64_t word = source->state += 0x9E3779B97F4A7C15U;
    word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9U;
    word = (word ^ (word >> 27)) * 0x94D049BB133111EBU;
    return word ^ (word >> 31);
}

static inline uint64_t random_below(random_t *source, uint64_t bound) {
    return bound ? random_next(source) % bound : 0;
}

#endif
