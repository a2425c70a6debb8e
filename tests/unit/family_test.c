#include "core/family/family.h"
#include "core/family/order.h"
#include "core/prove/engine.h"
#include "core/system/random.h"
#include "lustre/lustre.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"
#include "tests/support/unit.h"

enum { MOST_GOALS = 2, MEMBERS = 8 };

static smt_t *smt;

typedef struct {
    archive_t archive;
    repair_t repair;
    size_t to_come;
    const engine_t *const *engines;
    const dossier_t *cached;
    // Of the last member.
    const dossier_t *dossier;
    unsigned steps[MOST_GOALS]; // 0 where valid
    reuse_t reuse[MOST_GOALS];
} family_t;

static void check(family_t *family, const char *label, const system_t *system) {
    uint32_t indices[MOST_GOALS] = {0, 1};
    result_t results[MOST_GOALS];
    lineage_t lineages[MOST_GOALS];
    index_list_t goals = {indices, system->goals.count, 0};
    stop_t stop = STOP_AFTER(100, NULL);
    prover_t prover = {system, smt, store_new(), &stop, 1, .engines = family->engines};
    assignment_t assignment = {label,
                               &prover,
                               &goals,
                               family->cached,
                               .repair = family->repair,
                               .to_come = family->to_come};
    // On a busy machine, no attempt is to be cut short.
    family->archive.credit = 1000;
    dossier_t *dossier = family_prove(&family->archive, &assignment, results, lineages);
    for (size_t i = 0; i < goals.count; i++) {
        assert_int_not_equal(results[i].verdict, VERDICT_UNKNOWN);
        assert_int_equal(results[i].verdict == VERDICT_FALSIFIED, results[i].trace != NULL);
        family->steps[i] = results[i].trace ? (unsigned)results[i].trace->length : 0;
        family->reuse[i] = lineages[i].reuse;
        result_free(&results[i]);
    }
    archive_add(&family->archive, dossier);
    family->dossier = dossier;
    store_free(prover.store);
}

static model_t *load(const char *text) {
    model_t *model = model_load_text("test.lus", text, strlen(text), NULL);
    assert_false(model_failed(model));
    return model;
}

static void expect(family_t *family, const char *text, unsigned steps, reuse_t reuse) {
    model_t *model = load(text);
    check(family, text, model->systems.items[0]);
    assert_int_equal(family->steps[0], steps);
    assert_string_equal(reuse_name(family->reuse[0]), reuse_name(reuse));
    model_free(model);
}

// `y` follows `x` a step behind; no depth of induction shows the property without a bound on `x`.
#define COUNTER(declarations, equations, top, limit)                                               \
    "node n(go, copy : bool) returns (ok : bool); var x, y : int; " declarations " let "           \
    "x = 0 -> if go and pre x < " top " then pre x + 1 else pre x; "                               \
    "y = 0 -> if copy then pre x else pre y; " equations " ok = y <= " limit "; --%PROPERTY ok;\n" \
    "tel"

TEST(each_kind_of_reuse_settles_what_it_should) {
    family_t family = {0};
    expect(&family, COUNTER("", "", "7", "7"), 0, REUSE_NONE);
    expect(&family, COUNTER("z : int;", "z = x + 1;", "7", "7"), 0, REUSE_SLICE);
    expect(&family, COUNTER("", "", "6", "7"), 0, REUSE_INVARIANT);
    expect(&family, COUNTER("", "", "40", "40"), 0, REUSE_SHIFTED);
    model_t *model = load(COUNTER("", "", "9", "3"));
    check(&family, "late", model->systems.items[0]);
    assert_int_equal(family.steps[0], 6);
    model_free(model);
    family.engines = (const engine_t *const[]){&bmc_engine, NULL};
    expect(&family, COUNTER("", "", "8", "3"), 6, REUSE_TRACE);
    expect(&family, COUNTER("z : int;", "z = 0;", "8", "3"), 6, REUSE_SLICE);
    archive_free(&family.archive);
}

static char *counter_text(int top, int limit) {
    return xformat("const T = %d; const L = %d; %s", top, limit, COUNTER("", "", "T", "L"));
}

static void expect_counter(family_t *family, int top, int limit, unsigned steps, reuse_t reuse) {
    char *text = counter_text(top, limit);
    expect(family, text, steps, reuse);
    free(text);
}

TEST(one_check_proves_a_range_and_nothing_beside_it) {
    family_t family = {.to_come = 3};
    expect_counter(&family, 10, 10, 0, REUSE_NONE);
    expect_counter(&family, 12, 12, 0, REUSE_SHIFTED);
    family.to_come = 0;
    expect_counter(&family, 18, 18, 0, REUSE_RANGE);
    expect_counter(&family, 14, 14, 0, REUSE_RANGE);
    expect_counter(&family, 15, 15, 0, REUSE_SHIFTED);
    expect_counter(&family, 20, 20, 0, REUSE_SHIFTED);
    expect_counter(&family, 16, 14, 17, REUSE_NONE);
    archive_free(&family.archive);
}

// Each sweep is safe at first, so that a forecast is tried, and may then cross its limit.
TEST(a_sweep_that_turns_unsafe_is_caught_at_its_first_failure) {
    for (int first = 2; first < 6; first++) {
        for (int limit = first + 1; limit < first + 6; limit++) {
            family_t family = {.to_come = 3};
            for (int top = first; top < first + 7; top++) {
                char *text = counter_text(top, limit);
                model_t *model = load(text);
                check(&family, text, model->systems.items[0]);
                assert_int_equal(family.steps[0], top > limit ? limit + 3 : 0);
                model_free(model);
                free(text);
            }
            archive_free(&family.archive);
        }
    }
}

// Moved past 127, the constant would leave `y` no value, and the model no run to fail on.
TEST(a_range_that_overflows_one_type_proves_nothing_of_the_rest) {
    family_t family = {.to_come = 7};
    for (int n = 124; n < 132; n++) {
        char *text = xformat("const N = %d; node n(i : bool) returns (p, q : bool); "
                             "var x : int; y : int8; let x = N; y = (int8 N) -> pre y; "
                             "p = true -> (i => x <> 129); q = y = int8 N; "
                             "--%%PROPERTY p;\n--%%PROPERTY q;\ntel",
                             n);
        model_t *model = load(text);
        check(&family, text, model->systems.items[0]);
        assert_int_equal(family.steps[0], n == 129 ? 2 : 0);
        model_free(model);
        free(text);
    }
    archive_free(&family.archive);
}

#define CLOCK(failure)                                                                             \
    "node n(i : bool) returns (ok : bool); var t : int; let t = 0 -> pre t + 1; "                  \
    "ok = not (" failure "); --%PROPERTY ok;\ntel"

TEST(an_old_trace_that_still_fails_is_not_taken_for_a_shortest_one) {
    family_t family = {0};
    expect(&family, CLOCK("t = 5"), 6, REUSE_NONE);
    model_t *model = load(CLOCK("t = 5 or (t = 2 and i)"));
    check(&family, "sooner", model->systems.items[0]);
    assert_int_equal(family.steps[0], 3);
    model_free(model);
    archive_free(&family.archive);
}

static digest_t slice_digest(const char *text) {
    model_t *model = load(text);
    digest_t digest;
    digest_slices(model->systems.items[0], &model->systems.items[0]->goals.items[0].term, 1,
                  &digest);
    model_free(model);
    return digest;
}

#define NODE(inputs, body)                                                                         \
    "node n(" inputs ") returns (ok : bool); let " body " --%PROPERTY ok;\ntel"

TEST(a_slice_is_all_that_a_verdict_depends_on) {
    static const char *const texts[] = {
        NODE("a, b : int", "ok = a > 0;"),
        NODE("a, b : int", "ok = a > 1;"),
        NODE("a, b : int", "ok = a > -1;"),
        NODE("a, b : int", "ok = a > 100000000000000000000000;"),
        NODE("a, b : int", "ok = a > 100000000000000000000001;"),
        NODE("a, b : int", "ok = pre a > 0;"),
        NODE("a, b : int", "ok = a > b;"),
        NODE("a, b : int", "ok = a > pre a;"),
        NODE("a, b : real", "ok = a > 0.0;"),
        NODE("a : subrange [1, 5] of int; b : int", "ok = a > 0;"),
        NODE("a : subrange [0, 5] of int; b : int", "ok = a > 0;"),
        NODE("a, b : int", "ok = a > 0; assert b > 0;"),
        NODE("a, b : int", "ok = a > 0; assert b > b + 1;"),
    };
    digest_t digests[COUNT(texts)];
    for (size_t i = 0; i < COUNT(texts); i++) {
        digests[i] = slice_digest(texts[i]);
        for (size_t j = 0; j < i; j++)
            assert_false(digest_equal(&digests[i], &digests[j]));
    }
    digest_t same = slice_digest(NODE("c : real; b : bool; a : int", "ok = (a > 0);"));
    assert_true(digest_equal(&same, &digests[0]));
}

// Another digest for the same model would make saved results useless, or wrong.
TEST(a_digest_is_the_same_in_every_release) {
    digest_t digest = slice_digest(
        NODE("a, b : int; r : real",
             "ok = true -> not (a = b) and a <= pre a or "
             "(if a < b then a + b else a * b) div 2 mod 3 = floor(r / (r + real(a)));"));
    assert_string_equal(digest_text(&digest).digits,
                        "a0f88ecba5e9dc61ac601ef9d96a0c177f3657e639874ba2a2785716b34c42af");
}

// Some members are of another design, so names come, go and change their types.
static system_t *random_member(uint64_t seed, random_t *random) {
    system_t *system = random_model(seed + (random_below(random, 6) ? 0 : 1000));
    for (uint64_t edits = random_below(random, 3); edits > 0; edits--)
        random_model_mutate(system, seed * 8 + random_below(random, 5));
    return system;
}

TEST(random_families_get_the_exact_answers) {
    static const engine_t *const frames_only[] = {&pdr_engine, &bmc_engine, NULL};
    seeds_t seeds = random_model_seeds(12);
    size_t valid = 0, falsified = 0, reused = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        family_t family = {.repair = (repair_t)(seed % 3),
                           .to_come = MEMBERS,
                           .engines = seed % 2 ? frames_only : NULL};
        random_t random = {seed};
        for (size_t member = 0; member < MEMBERS; member++) {
            system_t *system = random_member(seed, &random);
            // Labels recur, so a model also meets its own stale dossier.
            check(&family, (const char *[]){"a", "b", "c", "d", "e"}[member % 5], system);
            for (size_t i = 0; i < MOST_GOALS; i++) {
                assert_int_equal(family.steps[i],
                                 exhaustive_shortest(system, NULL, system->goals.items[i].term));
                ++*(family.steps[i] ? &falsified : &valid);
                reused += family.reuse[i] != REUSE_NONE;
            }
            system_free(system);
        }
        archive_free(&family.archive);
    }
    assert_true(seeds.end - seeds.first < 10 || (valid && falsified && reused > falsified));
}

TEST(a_dossier_is_read_back_whole_or_not_at_all) {
    family_t family = {0};
    expect(&family, COUNTER("", "", "7", "7"), 0, REUSE_NONE);
    char *text = dossier_encode(family.dossier);
    dossier_t *copy = dossier_decode(text);
    char *again = dossier_encode(copy);
    assert_string_equal(again, text);
    for (char *at = text; *at; at++) {
        char byte = *at;
        *at ^= 1;
        assert_null(dossier_decode(text));
        *at = '\0';
        assert_null(dossier_decode(text));
        *at = byte;
    }
    free(again);
    free(text);
    dossier_free(copy);
    archive_free(&family.archive);
}

TEST(a_cached_proof_is_checked_even_where_the_slice_matches) {
    const char *broken = COUNTER("", "", "7", "3");
    dossier_t *wrong = dossier_new(broken, "n");
    dossier_add_ruling(wrong, "ok",
                       (ruling_t){NULL, slice_digest(broken), .verdict = VERDICT_VALID});
    wrong->parts[PART_INVARIANT] = xstrdup("terms 0 0\n");
    family_t family = {.cached = wrong};
    expect(&family, broken, 6, REUSE_NONE);
    archive_free(&family.archive);
    dossier_free(wrong);
}

TEST(the_archive_forgets_the_oldest) {
    archive_t archive = {0};
    for (int i = 0; i < 100; i++) {
        char *label = xformat("%d", i);
        dossier_t *dossier = dossier_new(label, "n");
        dossier->parts[PART_FACTS] = xformat("%*d", 1 << 20, i);
        dossier_add_ruling(dossier, "ok", (ruling_t){.slice = digest_of_bytes(&i, sizeof i)});
        archive_add(&archive, dossier);
        const ruling_t *ruling;
        assert_ptr_equal(archive_twin(&archive, &dossier->rulings.items[0].slice, &ruling),
                         dossier);
        assert_ptr_equal(archive_own(&archive, label, "n"), dossier);
        assert_in_range(archive.dossiers.count, 1, 20);
        free(label);
    }
    assert_null(archive_own(&archive, "0", "n"));
    archive_free(&archive);
}

TEST(similar_texts_become_neighbours) {
    static const char *const texts[] = {"a\nb\nc\n", "x\ny\nz\n", "a\nb\nd\ne", "x\ny\nc\n",
                                        " a\r\nb \r\nc\r\nd\r\n"};
    profile_t profiles[COUNT(texts)];
    for (size_t i = 0; i < COUNT(texts); i++)
        profiles[i] = profile_of(texts[i], strlen(texts[i]));
    index_list_t order = order_by_similarity(profiles, COUNT(texts));
    static const uint32_t expected[] = {0, 4, 2, 1, 3};
    assert_memory_equal(order.items, expected, sizeof expected);
    vec_free(&order);
}

TEST(a_snake_visits_each_point_by_single_steps) {
    static const size_t sizes[] = {3, 1, 4, 2};
    size_t before[4] = {0}, point[4];
    bool seen[3][4][2] = {0};
    for (size_t place = 0; place < 24; place++) {
        order_snake(sizes, 4, place, point);
        long moved = 0;
        for (size_t axis = 0; axis < 4; axis++)
            moved += labs((long)point[axis] - (long)before[axis]);
        assert_int_equal(moved, place > 0);
        assert_false(seen[point[0]][point[2]][point[3]]);
        seen[point[0]][point[2]][point[3]] = true;
        memcpy(before, point, sizeof point);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_reuse_settles_what_it_should),
        cmocka_unit_test(one_check_proves_a_range_and_nothing_beside_it),
        cmocka_unit_test(a_sweep_that_turns_unsafe_is_caught_at_its_first_failure),
        cmocka_unit_test(a_range_that_overflows_one_type_proves_nothing_of_the_rest),
        cmocka_unit_test(an_old_trace_that_still_fails_is_not_taken_for_a_shortest_one),
        cmocka_unit_test(a_digest_is_the_same_in_every_release),
        cmocka_unit_test(a_slice_is_all_that_a_verdict_depends_on),
        cmocka_unit_test(random_families_get_the_exact_answers),
        cmocka_unit_test(a_dossier_is_read_back_whole_or_not_at_all),
        cmocka_unit_test(a_cached_proof_is_checked_even_where_the_slice_matches),
        cmocka_unit_test(the_archive_forgets_the_oldest),
        cmocka_unit_test(similar_texts_become_neighbours),
        cmocka_unit_test(a_snake_visits_each_point_by_single_steps),
    };
    smt = smt_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    smt_free(smt);
    return failures;
}
