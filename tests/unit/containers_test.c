// Bitsets and maps, against plain arrays.
#include "tests/support/unit.h"

#include "core/system/bitset.h"
#include "core/system/map.h"
#include "core/system/random.h"

enum { LARGEST = 130 };

static bitset_t *random_set(random_t *random, size_t size, bool *members) {
    bitset_t *set = bitset_new(size);
    uint64_t odds = 1 + random_below(random, 40);
    for (size_t i = 0; i < size; i++) {
        members[i] = random_below(random, odds) == 0;
        if (members[i])
            bitset_add(set, i);
    }
    return set;
}

static void check_pair(random_t *random, size_t size) {
    bool in_a[LARGEST], in_b[LARGEST], within = true, meets = false, equal = true;
    bitset_t *a = random_set(random, size, in_a), *b = random_set(random, size, in_b);
    bitset_t *both = bitset_clone(a), *either = bitset_clone(a), *rest = bitset_minus(a, b);
    bitset_intersect(both, b);
    bitset_unite(either, b);
    size_t count = 0;
    for (size_t i = 0; i < size; i++) {
        assert_int_equal(bitset_has(both, i), in_a[i] && in_b[i]);
        assert_int_equal(bitset_has(either, i), in_a[i] || in_b[i]);
        assert_int_equal(bitset_has(rest, i), in_a[i] && !in_b[i]);
        within &= !in_a[i] || in_b[i];
        meets |= in_a[i] && in_b[i];
        equal &= in_a[i] == in_b[i];
        count += in_a[i];
    }
    assert_int_equal(bitset_within(a, b), within);
    assert_int_equal(bitset_meets(a, b), meets);
    assert_int_equal(bitset_equal(a, b), equal);
    assert_int_equal(bitset_count(a), count);
    BITSET_EACH (member, a) {
        assert_true(in_a[member]);
        count--;
    }
    assert_int_equal(count, 0);
    free(a);
    free(b);
    free(both);
    free(either);
    free(rest);
}

TEST(bitsets_agree_with_arrays_at_every_size) {
    random_t random = {1};
    for (size_t size = 0; size <= LARGEST; size++)
        for (int round = 0; round < 10; round++)
            check_pair(&random, size);
}

TEST(a_full_set_ends_at_its_size) {
    for (size_t size = 0; size <= LARGEST; size++) {
        bitset_t *set = bitset_new(size);
        bitset_fill(set);
        assert_int_equal(bitset_count(set), size);
        assert_int_equal(bitset_next(set, size), NONE);
        assert_false(bitset_has(set, NONE));
        free(set);
    }
    assert_false(bitset_has(NULL, 0));
}

TEST(sets_sort_by_size_then_least_member) {
    const size_t members[][2] = {{70, 70}, {1, 70}, {1, 99}, {2, 3}};
    bitset_list_t list = {0};
    for (size_t i = COUNT(members); i--;) {
        vec_push(&list, bitset_new(100));
        bitset_add(vec_last(&list), members[i][0]);
        bitset_add(vec_last(&list), members[i][1]);
    }
    bitset_list_sort(&list);
    for (size_t i = 0; i < COUNT(members); i++) {
        assert_int_equal(bitset_next(list.items[i], 0), members[i][0]);
        assert_true(bitset_has(list.items[i], members[i][1]));
    }
    bitset_list_free(&list);
}

TEST(maps_keep_their_entries_as_they_grow) {
    map_t map = {0};
    for (uint64_t i = 0; i < 5000; i++)
        map_put(&map, i % 3000 << 32, i + 1);
    map_t clone = map_clone(&map);
    map_clear(&map);
    assert_int_equal(clone.count, 3000);
    for (uint64_t i = 2000; i < 5000; i++)
        assert_int_equal(map_get(&clone, i % 3000 << 32), i + 1);
    assert_int_equal(map_get(&clone, 1), 0);
    assert_int_equal(map_get(&map, 0), 0);
    map_free(&map);
    map_free(&clone);
}

TEST(names_differ_from_their_prefixes) {
    const char *text = "a name whose every prefix is a key of its own";
    name_map_t names = {0};
    for (uint32_t length = 0; length < strlen(text); length++)
        name_map_put(&names, text, length, length);
    for (uint32_t length = 0; length < strlen(text); length++)
        assert_int_equal(name_map_get(&names, text, length), length);
    assert_int_equal(name_map_get(&names, text, strlen(text)), NONE);
    name_map_free(&names);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bitsets_agree_with_arrays_at_every_size),
        cmocka_unit_test(a_full_set_ends_at_its_size),
        cmocka_unit_test(sets_sort_by_size_then_least_member),
        cmocka_unit_test(maps_keep_their_entries_as_they_grow),
        cmocka_unit_test(names_differ_from_their_prefixes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
