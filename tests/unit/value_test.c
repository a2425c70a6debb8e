// Values against GMP, on both sides of every border between their representations.
#include "tests/support/unit.h"

#include "core/system/value.h"

// Powers of two at which a word, a packed field or a cross product changes its form.
static const unsigned borders[] = {0, 2, 30, 31, 32, 61, 62, 63, 64};
static const unsigned long denominators[] = {
    1, 2, 3, (1UL << 31) - 2, (1UL << 31) - 1, 1UL << 31, (1UL << 61) + 1};

enum { SAMPLES = COUNT(borders) * 6 * COUNT(denominators) };

// Those with denominator 1 come first.
static mpq_t numbers[SAMPLES];
static value_t values[SAMPLES];
static const size_t integers = COUNT(borders) * 6;

static int make_samples(void **state) {
    (void)state;
    for (size_t i = 0; i < SAMPLES; i++) {
        mpz_ptr numerator = mpq_numref(numbers[i]);
        mpq_init(numbers[i]);
        mpz_setbit(numerator, borders[i % integers / 6]);
        mpz_add_ui(numerator, numerator, i % 3);
        mpz_sub_ui(numerator, numerator, 1);
        if (i % 6 >= 3)
            mpz_neg(numerator, numerator);
        mpz_set_ui(mpq_denref(numbers[i]), denominators[i / integers]);
        mpq_canonicalize(numbers[i]);
        values[i] = value_from_mpq(numbers[i]);
    }
    return 0;
}

static int free_samples(void **state) {
    (void)state;
    for (size_t i = 0; i < SAMPLES; i++)
        mpq_clear(numbers[i]);
    return 0;
}

// The value is the number, and is the one word that stands for it.
static void expect(value_t value, const mpq_t number) {
    mpq_t held;
    mpq_init(held);
    value_to_mpq(value, held);
    assert_true(mpq_equal(held, number));
    assert_int_equal(value, value_from_mpq(number));
    mpq_clear(held);
}

static void expect_integer(value_t value, const mpz_t integer) {
    mpq_t number;
    mpq_init(number);
    mpq_set_z(number, integer);
    expect(value, number);
    mpq_clear(number);
}

static int sign(int order) {
    return (order > 0) - (order < 0);
}

TEST(single_values_agree_with_gmp) {
    mpq_t result;
    mpq_init(result);
    for (size_t i = 0; i < SAMPLES; i++) {
        mpz_srcptr numerator = mpq_numref(numbers[i]), denominator = mpq_denref(numbers[i]);
        expect(values[i], numbers[i]);
        expect_integer(value_numerator(values[i]), numerator);
        expect_integer(value_denominator(values[i]), denominator);
        assert_int_equal(value_is_integer(values[i]), mpz_cmp_ui(denominator, 1) == 0);
        assert_int_equal(value_sign(values[i]), mpq_sgn(numbers[i]));
        mpq_neg(result, numbers[i]);
        expect(value_negate(values[i]), result);
        mpq_abs(result, numbers[i]);
        expect(value_abs(values[i]), result);
        mpz_fdiv_q(mpq_numref(result), numerator, denominator);
        expect_integer(value_floor(values[i]), mpq_numref(result));
        if (mpz_fits_slong_p(numerator))
            expect(value_from_fraction(mpz_get_si(numerator), mpz_get_si(denominator)), numbers[i]);
    }
    mpq_clear(result);
}

TEST(arithmetic_and_order_agree_with_gmp) {
    mpq_t result;
    mpq_init(result);
    for (size_t pair = 0; pair < (size_t)SAMPLES * SAMPLES; pair++) {
        size_t a = pair / SAMPLES, b = pair % SAMPLES;
        mpq_add(result, numbers[a], numbers[b]);
        expect(value_add(values[a], values[b]), result);
        mpq_sub(result, numbers[a], numbers[b]);
        expect(value_subtract(values[a], values[b]), result);
        mpq_mul(result, numbers[a], numbers[b]);
        expect(value_multiply(values[a], values[b]), result);
        assert_int_equal(sign(value_compare(values[a], values[b])),
                         sign(mpq_cmp(numbers[a], numbers[b])));
        if (mpq_sgn(numbers[b]) == 0)
            continue;
        mpq_div(result, numbers[a], numbers[b]);
        expect(value_divide(values[a], values[b]), result);
    }
    mpq_clear(result);
}

TEST(integer_operations_agree_with_gmp) {
    mpz_t result;
    mpz_init(result);
    for (size_t pair = 0; pair < integers * integers; pair++) {
        value_t a = values[pair / integers], b = values[pair % integers];
        mpz_srcptr x = mpq_numref(numbers[pair / integers]),
                   y = mpq_numref(numbers[pair % integers]);
        mpz_gcd(result, x, y);
        expect_integer(value_gcd(a, b), result);
        for (unsigned width = 8; width <= 64; width *= 2) {
            mpz_and(result, x, y);
            mpz_fdiv_r_2exp(result, result, width);
            expect_integer(value_bit_and(a, b, width), result);
        }
        if (b == 0)
            continue;
        mpz_mod(result, x, y);
        expect_integer(value_mod(a, b), result);
        (mpz_sgn(y) > 0 ? mpz_fdiv_q : mpz_cdiv_q)(result, x, y);
        expect_integer(value_div(a, b), result);
    }
    mpz_clear(result);
}

TEST(division_is_euclidean_and_total) {
    assert_int_equal(value_div(-7, 2), -4);
    assert_int_equal(value_mod(-7, 2), 1);
    assert_int_equal(value_div(-7, -2), 4);
    assert_int_equal(value_mod(7, -2), 1);
    assert_int_equal(value_div(7, 0), 0);
    assert_int_equal(value_mod(7, 0), 0);
    assert_int_equal(value_divide(7, 0), 0);
    assert_int_equal(value_from_fraction(3, -6), value_from_fraction(-1, 2));
}

static value_t parsed(const char *text) {
    value_t value = 0;
    assert_true(value_parse(text, strlen(text), &value));
    return value;
}

TEST(text_reads_back) {
    for (size_t i = 0; i < SAMPLES; i++) {
        char *text = value_text(values[i]);
        assert_int_equal(parsed(text), values[i]);
        free(text);
    }
    assert_int_equal(parsed("2.50"), value_from_fraction(5, 2));
    assert_int_equal(parsed("-1.5e-3"), value_from_fraction(-3, 2000));
    assert_int_equal(parsed("+12E2"), 1200);
    assert_int_equal(parsed("4/6"), value_from_fraction(2, 3));
}

TEST(other_text_is_refused) {
    const char *texts[] = {"",   "-",       ".",    "1/0", "1/", "1.5/2",
                           "1e", "1e10001", "0x10", "1 ",  "--1"};
    value_t value;
    for (size_t i = 0; i < COUNT(texts); i++)
        assert_false(value_parse(texts[i], strlen(texts[i]), &value));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_values_agree_with_gmp),
        cmocka_unit_test(arithmetic_and_order_agree_with_gmp),
        cmocka_unit_test(integer_operations_agree_with_gmp),
        cmocka_unit_test(division_is_euclidean_and_total),
        cmocka_unit_test(text_reads_back),
        cmocka_unit_test(other_text_is_refused),
    };
    return cmocka_run_group_tests(tests, make_samples, free_samples);
}
