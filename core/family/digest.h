// SHA-256 digests: of bytes, and of what a goal or an element means.
#ifndef CORE_FAMILY_DIGEST_H
#define CORE_FAMILY_DIGEST_H

#include "core/system/system.h"

enum { DIGEST_BYTES = 32, DIGEST_DIGITS = 2 * DIGEST_BYTES };

typedef struct {
    uint8_t bytes[DIGEST_BYTES];
} digest_t;

typedef struct {
    char digits[DIGEST_DIGITS + 1];
} digest_text_t;

digest_t digest_of_bytes(const void *bytes, size_t length);
bool digest_equal(const digest_t *a, const digest_t *b);
// Some of its bits, fit to be a map's key.
uint64_t digest_key(const digest_t *digest);
digest_text_t digest_text(const digest_t *digest);
// Reads DIGEST_DIGITS hexadecimal digits from the start of a string.
bool digest_parse(const char *text, digest_t *digest);

// One digest a goal, of all that its verdict can depend on. Goals of any two systems that have
// equal digests have the same verdict, and shortest counterexamples of the same length.
void digest_slices(const system_t *system, const term_t *goals, size_t count, digest_t *digests);

// One digest an element, of its own equations and constraints. The caller frees them.
digest_t *digest_elements(const system_t *system);
// Of a goal's own expression, without the equations behind it.
digest_t digest_goal(const system_t *system, const goal_t *goal);

#endif
