// Factored families stand for exactly the sets that they were made from.
#include "tests/support/unit.h"

#include "core/explain/factor.h"
#include "core/system/random.h"

enum { SIZE = 100 };

// Each set of `sets` joined with each of `others`, which it frees.
static void multiply(bitset_list_t *sets, bitset_list_t *others) {
    bitset_list_t product = {0};
    for (size_t i = 0; i < sets->count * others->count; i++) {
        vec_push(&product, bitset_clone(sets->items[i / others->count]));
        bitset_unite(vec_last(&product), others->items[i % others->count]);
    }
    bitset_list_free(sets);
    bitset_list_free(others);
    *sets = product;
}

static void expand(const factors_t *factors, bitset_list_t *into) {
    bitset_list_t sets = {0};
    vec_push(&sets, bitset_clone(factors->common));
    for (size_t i = 0; i < factors->choices.count; i++) {
        const choice_t *choice = &factors->choices.items[i];
        bitset_list_t options = {0};
        assert_true(choice->count >= 2);
        for (size_t j = 0; j < choice->count; j++)
            expand(choice->items[j], &options);
        multiply(&sets, &options);
    }
    assert_int_equal(sets.count, factors->count);
    for (size_t i = 0; i < sets.count; i++)
        vec_push(into, sets.items[i]);
    vec_free(&sets);
}

// Frees the sets.
static factors_t *checked_factors(bitset_list_t *sets) {
    factors_t *factors = factor(sets);
    bitset_list_t expanded = {0};
    expand(factors, &expanded);
    bitset_list_sort(sets);
    bitset_list_sort(&expanded);
    assert_int_equal(expanded.count, sets->count);
    for (size_t i = 0; i < sets->count; i++)
        assert_true(bitset_equal(expanded.items[i], sets->items[i]));
    bitset_list_free(&expanded);
    bitset_list_free(sets);
    return factors;
}

static bitset_list_t one_of(size_t first, size_t count) {
    bitset_list_t sets = {0};
    for (size_t i = 0; i < count; i++) {
        vec_push(&sets, bitset_new(SIZE));
        bitset_add(vec_last(&sets), first + i);
    }
    return sets;
}

TEST(nine_hundred_cores_are_six_choices) {
    const size_t widths[] = {2, 2, 3, 3, 5, 5};
    bitset_list_t sets = one_of(0, 1);
    for (size_t i = 0; i < COUNT(widths); i++) {
        bitset_list_t options = one_of(10 * (i + 1), widths[i]);
        multiply(&sets, &options);
    }
    factors_t *factors = checked_factors(&sets);
    assert_int_equal(factors->count, 900);
    assert_int_equal(bitset_count(factors->common), 1);
    assert_int_equal(factors->choices.count, COUNT(widths));
    factors_free(factors);
}

TEST(choices_that_are_independent_only_in_pairs_stay_together) {
    bitset_list_t sets = {0};
    for (size_t bits = 0; bits < 4; bits++) {
        vec_push(&sets, bitset_new(SIZE));
        bitset_add(vec_last(&sets), bits & 1);
        bitset_add(vec_last(&sets), 2 + (bits >> 1));
        bitset_add(vec_last(&sets), 4 + ((bits ^ bits >> 1) & 1));
    }
    factors_t *factors = checked_factors(&sets);
    assert_int_equal(factors->choices.count, 1);
    factors_free(factors);
}

static bitset_list_t random_family(random_t *random, size_t first) {
    bitset_list_t sets = {0};
    for (size_t tries = 1 + random_below(random, 12); tries; tries--) {
        bitset_t *set = bitset_new(SIZE);
        for (size_t count = random_below(random, 5); count; count--)
            bitset_add(set, first + random_below(random, 8));
        bool apart = true;
        for (size_t i = 0; i < sets.count; i++)
            apart &= !bitset_within(set, sets.items[i]) && !bitset_within(sets.items[i], set);
        if (apart)
            vec_push(&sets, set);
        else
            free(set);
    }
    return sets;
}

TEST(random_families_read_back) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        random_t random = {seed};
        bitset_list_t sets = random_family(&random, 0);
        for (size_t part = 1; part <= seed % 3; part++) {
            bitset_list_t others = random_family(&random, 30 * part);
            multiply(&sets, &others);
        }
        factors_free(checked_factors(&sets));
    }
}

TEST(a_large_tangle_reads_back) {
    random_t random = {1};
    bitset_list_t sets = {0};
    for (size_t i = 0; i < 600; i++) {
        vec_push(&sets, bitset_new(SIZE));
        for (size_t group = 0; group < SIZE; group += 4)
            bitset_add(vec_last(&sets), group + random_below(&random, 4));
    }
    factors_free(checked_factors(&sets));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nine_hundred_cores_are_six_choices),
        cmocka_unit_test(choices_that_are_independent_only_in_pairs_stay_together),
        cmocka_unit_test(random_families_read_back),
        cmocka_unit_test(a_large_tangle_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
