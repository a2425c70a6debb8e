// Test goals on small models with known answers, and whole suites on random models: rerun, and
// against exhaustive search.
#include "tests/support/unit.h"

#include <stdio.h>

#include "core/testgen/suite.h"
#include "lustre/lustre.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

static const double PATIENCE = 600;
static smt_t *smt;

typedef struct {
    model_t *model;
    prover_t prover;
    plan_t *plan;
    run_list_t tests;
} trial_t;

static plan_t *make_plan(const prover_t *prover, unsigned criteria) {
    plan_t *plan = plan_new(prover->system);
    plan_add_structure(plan, criteria);
    uint32_t property = 0;
    if (criteria >> CRITERION_UFC & 1)
        plan_add_ufc(plan, property);
    if (criteria >> CRITERION_MUST & 1) {
        bitset_t *elements = system_choose_elements(prover->system, ELEMENTS_ALL);
        plan_add_must(plan, prover, &(index_list_t){&property, 1, 1}, elements, PATIENCE);
        free(elements);
    }
    return plan;
}

static trial_t generate(const char *text, unsigned criteria) {
    trial_t trial = {.model = model_load_text("test.lus", text, strlen(text), NULL)};
    assert_false(model_failed(trial.model));
    smt = smt ? smt : smt_new();
    trial.prover = (prover_t){trial.model->systems.items[0], smt, store_new(), .jobs = 1};
    trial.plan = make_plan(&trial.prover, criteria);
    trial.tests = suite_generate(trial.plan, &trial.prover, PATIENCE, (suite_observer_t){0});
    return trial;
}

static void trial_free(trial_t *trial) {
    run_list_free(&trial->tests);
    plan_free(trial->plan);
    store_free(trial->prover.store);
    model_free(trial->model);
}

// The unreachable goals are listed as "+site" or "-site" by their value, or by their element.
static void expect(const char *text, criterion_t criterion, size_t goals, const char *unreachable) {
    trial_t trial = generate(text, 1U << criterion);
    const system_t *system = trial.plan->base;
    char *listed;
    size_t length;
    FILE *stream = open_memstream(&listed, &length);
    for (size_t i = 0; i < trial.plan->goals.count; i++) {
        const test_goal_t *goal = &trial.plan->goals.items[i];
        assert_int_not_equal(goal->status, GOAL_UNKNOWN);
        span_t span = goal->site != NONE ? system->sites.items[goal->site].span
                                         : system->elements.items[goal->element].name_span;
        if (goal->status == GOAL_UNREACHABLE)
            fprintf(stream, "%c%.*s;", goal->value ? '+' : '-', (int)(span.end - span.start),
                    text + span.start);
    }
    fclose(stream);
    assert_string_equal(listed, unreachable);
    assert_int_equal(trial.plan->goals.count, goals);
    free(listed);
    trial_free(&trial);
}

#define NODE(rest) "node main(a, b: bool; x: int) returns (o: bool); " rest " tel"

TEST(a_branch_counts_only_where_it_is_taken) {
    expect(NODE("let o = if x > 5 then (if x > 0 then a else b) else a;"), CRITERION_BRANCH, 4,
           "-x > 0;");
    expect(NODE("let o = false -> if x > 5 then pre (if x > 0 then a else b) else a;"),
           CRITERION_BRANCH, 4, "");
}

TEST(a_call_counts_only_on_its_clock) {
    expect("node f(x: int) returns (y: int); let y = if x > 0 then 1 else 2; tel " NODE(
               "let o = condact(x > 0, f(x), 0) = 1;"),
           CRITERION_BRANCH, 2, "-x > 0;");
}

TEST(decisions_are_the_largest_boolean_expressions) {
    expect(NODE("let o = (a or not a) or x = (if a and b then 1 else 2);"), CRITERION_DECISION, 4,
           "-(a or not a) or x = (if a and b then 1 else 2);");
}

TEST(a_condition_that_is_always_masked_is_unreachable) {
    expect(NODE("let o = a or a and b;"), CRITERION_MCDC, 6, "+a;+b;-b;");
    expect(NODE("let assert a; o = a => b;"), CRITERION_MCDC, 4, "-a;");
}

TEST(observation_follows_variables_and_delays) {
    const char *masked = NODE("var p: bool; let p = x > 0; o = p and x < 0;");
    expect(masked, CRITERION_MCDC, 6, "+p;+x < 0;");
    expect(masked, CRITERION_OMCDC, 6, "+x > 0;+p;+x < 0;");
    expect(NODE("var p, q: bool; let p = x = 977 * 3; q = false -> pre p; o = false -> pre q;"),
           CRITERION_OMCDC, 6, "");
    expect(NODE("var p, q: bool; let p = x > 0; q = false -> pre p; o = a or not (false -> pre a) "
                "or q and (false -> pre x <= 0);"),
           CRITERION_OMCDC, 12, "+x > 0;+pre p;+q;+pre x <= 0;");
}

TEST(each_atom_of_a_property_is_a_cause) {
    expect(NODE("var g: bool; let g = a; o = a => g or x > 0; --%PROPERTY o;\n"), CRITERION_UFC, 3,
           "+x > 0;");
}

TEST(a_must_test_keeps_to_the_assertions) {
    expect(NODE("var n, m, k: int; let n = x; m = n; k = x; assert x > 0; o = m > 0 or k > 0 and n "
                "> 0; --%PROPERTY o;\n"),
           CRITERION_MUST, 2, "");
    // A wrong n shows only on inputs that the assertion rules out.
    expect(NODE("var n: int; let n = x; assert n > 0; o = x > 0; --%PROPERTY o;\n"), CRITERION_MUST,
           2, "+n;");
}

static void check_suite(const trial_t *trial, unsigned criteria, unsigned long long seed) {
    plan_t *rerun = make_plan(&trial->prover, criteria);
    assert_true(plan_measure(rerun, &trial->prover, trial->tests.items, trial->tests.count));
    assert_int_equal(rerun->goals.count, trial->plan->goals.count);
    for (size_t i = 0; i < rerun->goals.count; i++) {
        const test_goal_t *goal = &trial->plan->goals.items[i];
        bool covered = goal->status == GOAL_COVERED;
        if (goal->status == GOAL_UNKNOWN ||
            covered != (rerun->goals.items[i].status == GOAL_COVERED))
            fail_msg("seed %llu: goal %zu has status %d", seed, i, goal->status);
        if (covered)
            assert_true(goal->step < run_length(trial->tests.items[goal->test]));
    }
    for (size_t i = 0; i < trial->tests.count; i++)
        assert_int_equal(run_broken_step(trial->tests.items[i], NULL), NONE);
    plan_free(rerun);
}

// The exported model has lost the bounds that exhaustive search needs, so this puts them back. Null
// if some integer is not the original's.
static system_t *with_bounds(const system_t *exported, const system_t *original) {
    system_t *bounded = system_clone(exported);
    for (size_t i = 0; i < bounded->variables.count; i++) {
        variable_t *variable = &bounded->variables.items[i];
        uint32_t known = system_find_variable(original, variable->name);
        if (known != NONE && variable->role != ROLE_INTERNAL) {
            variable->type = original->variables.items[known].type;
        } else if (variable->type.sort != SORT_BOOL) {
            system_free(bounded);
            return NULL;
        }
    }
    return bounded;
}

static verdict_t verdict_with(const plan_t *plan, const test_goal_t *goal, uint32_t without) {
    bitset_t *cut = system_choose_elements(plan->system, ELEMENTS_ALL);
    bitset_subtract(cut, goal->conflict.elements);
    if (without != NONE)
        bitset_add(cut, without);
    system_t *part = system_clone(plan->system);
    system_cut(part, cut);
    prover_t prover = {part, smt, store_new(), .jobs = 1};
    result_t result;
    prove(&prover, &(term_t){term_not(part->terms, goal->term)}, 1, NULL, &result);
    verdict_t verdict = result.verdict;
    result_free(&result);
    store_free(prover.store);
    system_free(part);
    free(cut);
    return verdict;
}

static void check_conflict(const plan_t *plan, const test_goal_t *goal) {
    assert_true(goal->conflict.minimal);
    assert_int_equal(verdict_with(plan, goal, NONE), VERDICT_VALID);
    BITSET_EACH (element, goal->conflict.elements)
        assert_int_equal(verdict_with(plan, goal, element), VERDICT_FALSIFIED);
}

// Returns how many goals it checked.
static size_t check_unreachable(const plan_t *plan, const system_t *original,
                                unsigned long long seed) {
    system_t *bounded = with_bounds(plan->base, original);
    size_t checked = 0;
    for (size_t i = 0; bounded && i < plan->goals.count; i++) {
        const test_goal_t *goal = &plan->goals.items[i];
        if (goal->status != GOAL_UNREACHABLE || goal->criterion > CRITERION_MCDC)
            continue;
        if (exhaustive_shortest(bounded, NULL, term_not(bounded->terms, goal->term)))
            fail_msg("seed %llu: goal %zu can be reached", seed, i);
        check_conflict(plan, goal);
        checked++;
    }
    system_free(bounded);
    return checked;
}

TEST(a_suite_covers_exactly_what_it_claims) {
    const unsigned criteria = (1U << CRITERION_USER) - 1;
    size_t covered[CRITERION_COUNT] = {0}, unreachable = 0;
    seeds_t seeds = random_model_seeds(12);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        system_t *system = random_model(seed);
        char *text = lustre_export(system, NULL, 0);
        trial_t trial = generate(text, criteria);
        check_suite(&trial, criteria, seed);
        unreachable += check_unreachable(trial.plan, system, seed);
        for (size_t i = 0; i < trial.plan->goals.count; i++)
            covered[trial.plan->goals.items[i].criterion] +=
                trial.plan->goals.items[i].status == GOAL_COVERED;
        trial_free(&trial);
        free(text);
        system_free(system);
    }
    for (criterion_t criterion = 0; criterion < CRITERION_USER; criterion++)
        assert_true(covered[criterion] > 0);
    assert_true(unreachable > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_branch_counts_only_where_it_is_taken),
        cmocka_unit_test(a_call_counts_only_on_its_clock),
        cmocka_unit_test(decisions_are_the_largest_boolean_expressions),
        cmocka_unit_test(a_condition_that_is_always_masked_is_unreachable),
        cmocka_unit_test(observation_follows_variables_and_delays),
        cmocka_unit_test(each_atom_of_a_property_is_a_cause),
        cmocka_unit_test(a_must_test_keeps_to_the_assertions),
        cmocka_unit_test(a_suite_covers_exactly_what_it_claims),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    smt_free(smt);
    return failed;
}
