// Exact, unbounded numbers in one word. Booleans are 0 and 1, enum constants their index.
//
// An integer below 2^61 in size is itself. Small fractions are packed into the word, and all
// other numbers are interned for the life of the process, so a value needs no release and
// equal values are equal words. Order and arithmetic go through the functions below.
#ifndef CORE_SYSTEM_VALUE_H
#define CORE_SYSTEM_VALUE_H

#include <gmp.h>

#include "core/system/memory.h"

typedef int64_t value_t;
typedef VEC(value_t) value_list_t;

#define VALUE_SMALL_LIMIT ((int64_t)1 << 61)

// Is the word the integer itself?
static inline bool value_is_small(value_t value) {
    return value > -VALUE_SMALL_LIMIT && value < VALUE_SMALL_LIMIT;
}

// Does the value take memory beyond its word?
bool value_is_big(value_t value);
// How many such values the process holds, roughly.
size_t value_big_count(void);
// While this is on, the calling thread gets a near fraction in place of a long one, which would be
// interned. It is for searches whose finds are replayed exactly.
void value_allow_rounding(bool allowed);
bool value_is_integer(value_t value);

value_t value_from_fraction(int64_t numerator, int64_t denominator);
value_t value_from_mpq(const mpq_t number);
void value_to_mpq(value_t value, mpq_t number);
double value_to_double(value_t value);

// Reads "-7", "1/3", "2.50" or "1.5e-3"; false if the text is none of these, or its exponent is
// past VALUE_EXPONENT_LIMIT.
enum { VALUE_EXPONENT_LIMIT = 10000 };
bool value_parse(const char *text, size_t length, value_t *value);
// "-7" or "1/3"; the caller frees it.
char *value_text(value_t value);

value_t value_add(value_t a, value_t b);
value_t value_negate(value_t a);
value_t value_subtract(value_t a, value_t b);
value_t value_multiply(value_t a, value_t b);
// Exact and Euclidean division. A zero divisor gives 0: terms guard against it themselves.
value_t value_divide(value_t a, value_t b);
value_t value_div(value_t a, value_t b);
value_t value_mod(value_t a, value_t b);
value_t value_floor(value_t a);
value_t value_abs(value_t a);
value_t value_numerator(value_t a);
value_t value_denominator(value_t a);
// Of integers; never negative.
value_t value_gcd(value_t a, value_t b);
// Of integers, in two's complement, as an unsigned number of `width` bits.
value_t value_bit_and(value_t a, value_t b, unsigned width);

// Negative, zero or positive.
int value_compare(value_t a, value_t b);
int value_sign(value_t a);

#endif
