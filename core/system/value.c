#include "core/system/value.h"

#include <ctype.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "core/system/map.h"

// Words from 2^61 up to 2^62 point to an interned number. From 2^62 up they hold a numerator,
// offset by 2^30, and a denominator, 31 bits each.
#define FRACTION_TAG ((int64_t)1 << 62)
#define NUMERATOR_BITS 30
#define NUMERATOR_LIMIT ((int64_t)1 << NUMERATOR_BITS)
#define FIELD_MASK (((int64_t)1 << 31) - 1)

typedef struct interned {
    mpq_t number;
    struct interned *same_hash;
} interned_t;

typedef struct {
    int64_t numerator, denominator;
} fraction_t;

static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static map_t pool;
static _Thread_local bool rounding;

bool value_is_big(value_t value) {
    return value >= VALUE_SMALL_LIMIT && value < FRACTION_TAG;
}

size_t value_big_count(void) {
    pthread_mutex_lock(&pool_lock);
    size_t count = pool.count;
    pthread_mutex_unlock(&pool_lock);
    return count;
}

static mpq_srcptr big_number(value_t value) {
    return ((const interned_t *)(uintptr_t)(value - VALUE_SMALL_LIMIT))->number;
}

// True if both parts fit in 31 bits, so that cross products cannot overflow.
static bool unpack(value_t value, fraction_t *fraction) {
    if (value >= FRACTION_TAG) {
        *fraction = (fraction_t){(value >> 31 & FIELD_MASK) - NUMERATOR_LIMIT, value & FIELD_MASK};
        return true;
    }
    *fraction = (fraction_t){value, 1};
    return value > -FIELD_MASK && value < FIELD_MASK;
}

static uint64_t hash_integer(mpz_srcptr integer) {
    return hash_mix(hash_bytes(mpz_limbs_read(integer), mpz_size(integer) * sizeof(mp_limb_t)),
                    mpz_sgn(integer) < 0);
}

static value_t intern(const mpq_t number) {
    uint64_t hash = hash_mix(hash_integer(mpq_numref(number)), hash_integer(mpq_denref(number)));
    hash >>= 1;
    pthread_mutex_lock(&pool_lock);
    interned_t *first = (interned_t *)(uintptr_t)map_get(&pool, hash), *entry = first;
    while (entry && !mpq_equal(entry->number, number))
        entry = entry->same_hash;
    if (!entry) {
        entry = xcalloc(1, sizeof *entry);
        mpq_init(entry->number);
        mpq_set(entry->number, number);
        entry->same_hash = first;
        map_put(&pool, hash, (uintptr_t)entry);
    }
    pthread_mutex_unlock(&pool_lock);
    return VALUE_SMALL_LIMIT + (value_t)(uintptr_t)entry;
}

// For a fraction in lowest terms; false if it needs interning.
static bool pack(int64_t numerator, int64_t denominator, value_t *value) {
    if (denominator == 1) {
        *value = numerator;
        return value_is_small(numerator);
    }
    if (numerator <= -NUMERATOR_LIMIT || numerator >= NUMERATOR_LIMIT || denominator > FIELD_MASK)
        return false;
    *value = FRACTION_TAG | (numerator + NUMERATOR_LIMIT) << 31 | denominator;
    return true;
}

void value_allow_rounding(bool allowed) {
    rounding = allowed;
}

// The nearest number with as many binary digits as a packed numerator has; false if it is large.
static bool pack_nearest(double number, value_t *value) {
    int size;
    frexp(number, &size);
    int shift = NUMERATOR_BITS - 1 - (size > 0 ? size : 0);
    if (shift < 0 || !isfinite(number))
        return false;
    *value = value_from_fraction(llround(ldexp(number, shift)), (int64_t)1 << shift);
    return true;
}

value_t value_from_mpq(const mpq_t number) {
    value_t value;
    if (mpz_fits_slong_p(mpq_numref(number)) && mpz_fits_slong_p(mpq_denref(number)) &&
        pack(mpz_get_si(mpq_numref(number)), mpz_get_si(mpq_denref(number)), &value))
        return value;
    return rounding && pack_nearest(mpq_get_d(number), &value) ? value : intern(number);
}

static value_t take_mpq(mpq_t number) {
    value_t value = value_from_mpq(number);
    mpq_clear(number);
    return value;
}

static int64_t small_gcd(int64_t a, int64_t b) {
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

value_t value_from_fraction(int64_t numerator, int64_t denominator) {
    value_t value;
    if (denominator > 0 && numerator != INT64_MIN) {
        int64_t common = denominator == 1 ? 1 : small_gcd(numerator, denominator);
        if (pack(numerator / common, denominator / common, &value) ||
            (rounding && pack_nearest((double)numerator / (double)denominator, &value)))
            return value;
    }
    mpq_t number;
    mpq_init(number);
    mpz_set_si(mpq_numref(number), numerator);
    mpz_set_si(mpq_denref(number), denominator);
    mpq_canonicalize(number);
    return take_mpq(number);
}

void value_to_mpq(value_t value, mpq_t number) {
    fraction_t fraction;
    if (value_is_big(value)) {
        mpq_set(number, big_number(value));
        return;
    }
    unpack(value, &fraction);
    mpq_set_si(number, fraction.numerator, (unsigned long)fraction.denominator);
}

static void load(mpq_t number, value_t value) {
    mpq_init(number);
    value_to_mpq(value, number);
}

bool value_is_integer(value_t value) {
    if (value_is_big(value))
        return mpz_cmp_ui(mpq_denref(big_number(value)), 1) == 0;
    return value_is_small(value);
}

double value_to_double(value_t value) {
    fraction_t fraction;
    if (value_is_big(value))
        return mpq_get_d(big_number(value));
    unpack(value, &fraction);
    return (double)fraction.numerator / (double)fraction.denominator;
}

// Copies a run of digits to the end of `digits` and returns how many there were.
static size_t take_digits(const char **at, const char *end, char *digits) {
    size_t count = 0, held = strlen(digits);
    for (; *at < end && isdigit((unsigned char)**at); (*at)++)
        digits[held + count++] = **at;
    digits[held + count] = '\0';
    return count;
}

static bool take_mark(const char **at, const char *end, char mark) {
    bool found = *at < end && tolower((unsigned char)**at) == mark;
    *at += found;
    return found;
}

static bool take_minus(const char **at, const char *end) {
    return !take_mark(at, end, '+') && take_mark(at, end, '-');
}

static bool parse_into(const char *at, const char *end, char *digits, mpq_t number) {
    bool negative = take_minus(&at, end);
    size_t whole = take_digits(&at, end, digits);
    bool point = take_mark(&at, end, '.');
    long exponent = point ? -(long)take_digits(&at, end, digits) : 0;
    if (!whole && !exponent)
        return false;
    mpz_set_str(mpq_numref(number), digits, 10);
    digits[0] = '\0';
    if (!point && take_mark(&at, end, '/')) {
        if (!take_digits(&at, end, digits))
            return false;
        mpz_set_str(mpq_denref(number), digits, 10);
    } else if (take_mark(&at, end, 'e')) {
        bool down = take_minus(&at, end);
        long written = take_digits(&at, end, digits) ? strtol(digits, NULL, 10) : -1;
        if (written < 0 || written > VALUE_EXPONENT_LIMIT)
            return false;
        exponent += down ? -written : written;
    }
    if (at != end || mpz_sgn(mpq_denref(number)) == 0)
        return false;
    if (exponent)
        mpz_ui_pow_ui(mpq_denref(number), 10, (unsigned long)labs(exponent));
    if (exponent > 0) {
        mpz_mul(mpq_numref(number), mpq_numref(number), mpq_denref(number));
        mpz_set_ui(mpq_denref(number), 1);
    }
    mpq_canonicalize(number);
    if (negative)
        mpq_neg(number, number);
    return true;
}

bool value_parse(const char *text, size_t length, value_t *value) {
    char *digits = xcalloc(length + 1, 1);
    mpq_t number;
    mpq_init(number);
    bool parsed = parse_into(text, text + length, digits, number);
    if (parsed)
        *value = value_from_mpq(number);
    mpq_clear(number);
    free(digits);
    return parsed;
}

char *value_text(value_t value) {
    if (value_is_small(value))
        return xformat("%lld", (long long)value);
    mpq_t number;
    load(number, value);
    size_t room = mpz_sizeinbase(mpq_numref(number), 10) + mpz_sizeinbase(mpq_denref(number), 10);
    char *text = mpq_get_str(xcalloc(room + 3, 1), 10, number);
    mpq_clear(number);
    return text;
}

static value_t with_rationals(void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr), value_t a,
                              value_t b) {
    mpq_t left, right;
    load(left, a);
    load(right, b);
    operation(left, left, right);
    mpq_clear(right);
    return take_mpq(left);
}

value_t value_add(value_t a, value_t b) {
    fraction_t x, y;
    if (value_is_small(a) && value_is_small(b) && value_is_small(a + b))
        return a + b;
    if (unpack(a, &x) && unpack(b, &y))
        return value_from_fraction(x.numerator * y.denominator + y.numerator * x.denominator,
                                   x.denominator * y.denominator);
    return with_rationals(mpq_add, a, b);
}

value_t value_multiply(value_t a, value_t b) {
    fraction_t x, y;
    int64_t product;
    if (value_is_small(a) && value_is_small(b) && !__builtin_mul_overflow(a, b, &product) &&
        value_is_small(product))
        return product;
    if (unpack(a, &x) && unpack(b, &y))
        return value_from_fraction(x.numerator * y.numerator, x.denominator * y.denominator);
    return with_rationals(mpq_mul, a, b);
}

value_t value_negate(value_t a) {
    return value_multiply(a, -1);
}

value_t value_subtract(value_t a, value_t b) {
    return value_add(a, value_negate(b));
}

value_t value_divide(value_t a, value_t b) {
    fraction_t x, y;
    if (b == 0)
        return 0;
    if (!unpack(a, &x) || !unpack(b, &y))
        return with_rationals(mpq_div, a, b);
    int64_t sign = y.numerator < 0 ? -1 : 1;
    return value_from_fraction(sign * x.numerator * y.denominator,
                               sign * x.denominator * y.numerator);
}

value_t value_numerator(value_t a) {
    return value_multiply(a, value_denominator(a));
}

value_t value_denominator(value_t a) {
    if (!value_is_big(a))
        return value_is_small(a) ? 1 : a & FIELD_MASK;
    mpq_t number;
    mpq_init(number);
    mpq_set_z(number, mpq_denref(big_number(a)));
    return take_mpq(number);
}

value_t value_floor(value_t a) {
    if (value_is_small(a))
        return a;
    mpq_t number;
    load(number, a);
    mpz_fdiv_q(mpq_numref(number), mpq_numref(number), mpq_denref(number));
    mpz_set_ui(mpq_denref(number), 1);
    return take_mpq(number);
}

static void integer_mod(mpq_ptr result, mpq_srcptr a, mpq_srcptr b) {
    mpz_mod(mpq_numref(result), mpq_numref(a), mpq_numref(b));
}

value_t value_mod(value_t a, value_t b) {
    if (b == 0)
        return 0;
    if (!value_is_small(a) || !value_is_small(b))
        return with_rationals(integer_mod, a, b);
    return a % b < 0 ? a % b + llabs(b) : a % b;
}

value_t value_div(value_t a, value_t b) {
    if (b != 0 && value_is_small(a) && value_is_small(b))
        return value_from_fraction((a - value_mod(a, b)) / b, 1);
    return value_divide(value_subtract(a, value_mod(a, b)), b);
}

value_t value_abs(value_t a) {
    return value_sign(a) < 0 ? value_negate(a) : a;
}

static void integer_gcd(mpq_ptr result, mpq_srcptr a, mpq_srcptr b) {
    mpz_gcd(mpq_numref(result), mpq_numref(a), mpq_numref(b));
}

value_t value_gcd(value_t a, value_t b) {
    if (value_is_small(a) && value_is_small(b))
        return small_gcd(a, b);
    return with_rationals(integer_gcd, a, b);
}

value_t value_bit_and(value_t a, value_t b, unsigned width) {
    mpq_t left, right;
    load(left, a);
    load(right, b);
    mpz_and(mpq_numref(left), mpq_numref(left), mpq_numref(right));
    mpz_fdiv_r_2exp(mpq_numref(left), mpq_numref(left), width);
    mpq_clear(right);
    return take_mpq(left);
}

int value_sign(value_t a) {
    fraction_t fraction;
    if (value_is_big(a))
        return mpq_sgn(big_number(a));
    unpack(a, &fraction);
    return (fraction.numerator > 0) - (fraction.numerator < 0);
}

int value_compare(value_t a, value_t b) {
    fraction_t x, y;
    if (value_is_small(a) && value_is_small(b))
        return (a > b) - (a < b);
    if (unpack(a, &x) && unpack(b, &y)) {
        int64_t left = x.numerator * y.denominator, right = y.numerator * x.denominator;
        return (left > right) - (left < right);
    }
    mpq_t left, right;
    load(left, a);
    load(right, b);
    int order = mpq_cmp(left, right);
    mpq_clears(left, right, NULL);
    return order;
}
