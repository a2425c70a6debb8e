#include "tests/support/unit.h"

#include "core/explain/hitting.h"
#include "core/system/random.h"

enum { SIZE = 9, MOST_EDGES = 8, SEEDS = 300 };

static bool hits_all(const uint64_t *edges, size_t count, uint64_t set) {
    for (size_t i = 0; i < count; i++)
        if (!(edges[i] & set))
            return false;
    return true;
}

static bool is_minimal(const uint64_t *edges, size_t count, uint64_t set) {
    for (uint64_t rest = set; rest; rest &= rest - 1)
        if (hits_all(edges, count, set & ~(rest & -rest)))
            return false;
    return hits_all(edges, count, set);
}

static void add(hitting_t *hitting, uint64_t edge) {
    bitset_t *set = bitset_new(SIZE);
    set->words[0] = edge;
    hitting_add(hitting, set);
    free(set);
}

// Starts with `early` of the edges, and adds one of the others after each set.
static void walk(const uint64_t *edges, size_t count, size_t early, unsigned *times_given) {
    hitting_t *hitting = hitting_new(SIZE);
    size_t added = 0;
    while (added < early)
        add(hitting, edges[added++]);
    for (const bitset_t *set; (set = hitting_next(hitting, NULL));) {
        assert_true(is_minimal(edges, added, set->words[0]));
        times_given[set->words[0]]++;
        if (added < count)
            add(hitting, edges[added++]);
    }
    hitting_free(hitting);
}

static void gives_each_minimal_hitting_set_once(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        random_t random = {seed};
        uint64_t edges[MOST_EDGES];
        size_t count = random_below(&random, MOST_EDGES + 1);
        for (size_t i = 0; i < count; i++) {
            uint64_t mask = random_below(&random, 1 << SIZE);
            edges[i] = mask & random_next(&random);
        }
        unsigned fixed[1 << SIZE] = {0}, growing[1 << SIZE] = {0};
        walk(edges, count, count, fixed);
        walk(edges, count, count / 2, growing);
        for (uint64_t set = 0; set < 1 << SIZE; set++) {
            assert_int_equal(fixed[set], is_minimal(edges, count, set));
            assert_in_range(growing[set], 0, 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gives_each_minimal_hitting_set_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
