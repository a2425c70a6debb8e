// The Checker on random finite models, where it must converge, against the oracle.
#include "tests/support/unit.h"

#include "core/prove/checker.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

static smt_t *smt;

static void assert_as_oracle(const system_t *system, term_t goal, const result_t *result) {
    unsigned shortest = exhaustive_shortest(system, NULL, goal);
    assert_int_equal(result->verdict, shortest ? VERDICT_FALSIFIED : VERDICT_VALID);
    assert_int_equal(result->trace ? result->trace->length : 0, shortest);
}

TEST(the_engine_alone_settles_every_goal) {
    seeds_t seeds = random_model_seeds(60);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        system_t *system = random_model(seed);
        term_t goals[] = {system->goals.items[0].term, system->goals.items[1].term};
        result_t results[COUNT(goals)];
        prover_t prover = {.system = system,
                           .smt = smt,
                           .store = store_new(),
                           .engines = (const engine_t *[]){&checker_engine, NULL}};
        prove(&prover, goals, COUNT(goals), NULL, results);
        for (size_t i = 0; i < COUNT(goals); i++) {
            assert_as_oracle(system, goals[i], &results[i]);
            result_free(&results[i]);
        }
        store_free(prover.store);
        system_free(system);
    }
}

static bool all_hold(const checker_t *checker) {
    condition_list_t conditions = checker_conditions(checker, NULL);
    bool hold = true;
    assert_true(conditions.count >= checker->conjuncts.count - checker->newest);
    for (size_t i = 0; i < conditions.count; i++) {
        assert_int_not_equal(conditions.items[i].broken, ANSWER_UNKNOWN);
        hold &= conditions.items[i].broken == ANSWER_UNSAT;
    }
    conditions_free(&conditions);
    return hold;
}

TEST(all_conditions_hold_in_the_last_round_of_a_proof_and_in_no_other) {
    seeds_t seeds = random_model_seeds(60);
    unsigned most_rounds = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        system_t *system = random_model(seed);
        term_t goal = system->goals.items[0].term;
        result_t result;
        prover_t prover = {.system = system, .smt = smt, .store = store_new()};
        task_t *task = task_new(&prover, NULL, &goal, 1, NULL, &result);
        checker_t *checker = checker_new(task, smt, 0);
        while (checker->status == CHECKER_WORKING && checker_start_round(checker, NULL)) {
            bool hold = all_hold(checker);
            checker_strengthen(checker, NULL);
            assert_int_equal(hold, checker->status == CHECKER_INDUCTIVE);
        }
        assert_as_oracle(system, goal, &result);
        most_rounds = checker->round > most_rounds ? checker->round : most_rounds;
        checker_free(checker);
        task_free(task);
        result_free(&result);
        store_free(prover.store);
        system_free(system);
    }
    assert_true(most_rounds > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_engine_alone_settles_every_goal),
        cmocka_unit_test(all_conditions_hold_in_the_last_round_of_a_proof_and_in_no_other),
    };
    smt = smt_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    smt_free(smt);
    return failures;
}
