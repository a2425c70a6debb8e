#include "tests/support/unit.h"

#include "core/prove/engine.h"
#include "core/prove/store_text.h"
#include "core/smt/least.h"

typedef struct {
    system_t *system;
    terms_t *terms;
    smt_t *smt;
    term_t count, step; // count = 0 -> pre count + step, for an input `step` in [0, 2]
} fixture_t;

static int set_up(void **state) {
    fixture_t *f = *state = xcalloc(1, sizeof *f);
    f->system = system_new("main");
    f->terms = f->system->terms;
    f->smt = smt_new();
    type_t small = {.sort = SORT_INT, .has_low = true, .has_high = true, .high = 2};
    f->step = system_var(f->system, system_add_internal(f->system, "step", small, NULL));
    uint32_t count = system_add_internal(f->system, "count", (type_t){.sort = SORT_INT}, NULL);
    f->count = system_var(f->system, count);
    variable_t *variable = &f->system->variables.items[count];
    variable->element = system_add_element(f->system, (element_t){.name = "count"});
    variable->definition =
        term_ite(f->terms, term_init(f->terms), term_const(f->terms, SORT_INT, 0),
                 term_add(f->terms, system_pre_var(f->system, count), f->step));
    return 0;
}

static int tear_down(void **state) {
    fixture_t *f = *state;
    smt_free(f->smt);
    system_free(f->system);
    free(f);
    return 0;
}

static term_t count_is(const fixture_t *f, value_t value, int step) {
    return term_at(f->terms, term_is(f->terms, f->count, value), step);
}

static void definitions_enter_on_demand(void **state) {
    fixture_t *f = *state;
    solver_t *solver = solver_new(f->smt, f->system, (solver_setup_t){.start = START_INITIAL});
    assert_int_equal(solver_check(solver, &(term_t){count_is(f, 7, 3)}, 1, NULL), ANSWER_UNSAT);
    assert_int_equal(solver_check(solver, &(term_t){count_is(f, 6, 3)}, 1, NULL), ANSWER_SAT);
    assert_true(solver_holds(solver, count_is(f, 4, 2)));
    // The solver has not met step 4, where the input takes its default.
    assert_true(solver_holds(solver, count_is(f, 6, 4)));
    solver_free(solver);
}

static void a_switch_frees_its_variable(void **state) {
    fixture_t *f = *state;
    bitset_t *all = system_choose_elements(f->system, ELEMENTS_ALL);
    solver_t *solver = solver_new(f->smt, f->system, (solver_setup_t){START_INITIAL, NULL, all});
    term_list_t assumed = {0};
    vec_push(&assumed, count_is(f, 9, 1));
    assert_int_equal(solver_check_both(solver, &assumed, NULL, NULL), ANSWER_SAT);
    trace_t *trace = solver_trace(solver, 2);
    assert_true(bitset_has(trace->cut, 0));
    assert_int_equal(trace_row(trace, 1)[f->count->payload], 9);

    vec_push(&assumed, term_fresh_flag(f->terms));
    vec_push(&assumed, term_switch(f->terms, 0));
    assert_int_equal(solver_least(solver, NULL, &assumed, NULL), ANSWER_UNSAT);
    assert_int_equal(assumed.count, 2);
    assert_ptr_equal(assumed.items[1], term_switch(f->terms, 0));
    trace_free(trace);
    vec_free(&assumed);
    solver_free(solver);
    free(all);
}

// Pigeons in too few holes keep Z3 busy for far longer than any stop here.
static term_t too_many_pigeons(const fixture_t *f) {
    enum { HOLES = 14 };
    term_t sits[HOLES + 1][HOLES];
    term_list_t rules = {0};
    for (int pigeon = 0; pigeon <= HOLES; pigeon++) {
        for (int hole = 0; hole < HOLES; hole++) {
            sits[pigeon][hole] = term_fresh_flag(f->terms);
            for (int other = 0; other < pigeon; other++)
                vec_push(&rules, term_not(f->terms, term_and(f->terms, sits[pigeon][hole],
                                                             sits[other][hole])));
        }
        vec_push(&rules, term_any(f->terms, sits[pigeon], HOLES));
    }
    term_t all = term_all(f->terms, rules.items, rules.count);
    vec_free(&rules);
    return all;
}

static void a_stopped_solver_forgets_nothing(void **state) {
    fixture_t *f = *state;
    solver_t *solver = solver_new(f->smt, f->system, (solver_setup_t){.start = START_INITIAL});
    term_t hard = too_many_pigeons(f);
    for (int round = 1; round <= 5; round++) {
        stop_t soon = STOP_AFTER(0.004 * round, NULL);
        assert_int_equal(solver_check(solver, &hard, 1, &soon), ANSWER_UNKNOWN);
        solver_assert(solver, count_is(f, round, round));
        term_t other = count_is(f, round + 1, round);
        assert_int_equal(solver_check(solver, &other, 1, NULL), ANSWER_UNSAT);
    }
    solver_free(solver);
}

// Proves one goal and breaks another; returns the engine that broke it.
static const char *settle_two_goals(const fixture_t *f, store_t *store) {
    term_t goals[] = {term_le(f->terms, term_const(f->terms, SORT_INT, 0), f->count),
                      term_not(f->terms, count_is(f, 7, 0))};
    result_t results[COUNT(goals)];
    const engine_t *const engines[] = {&bmc_engine, &induction_engine, NULL};
    prover_t prover = {.system = f->system, .smt = f->smt, .store = store, .engines = engines};
    prove(&prover, goals, COUNT(goals), NULL, results);
    assert_int_equal(results[0].verdict, VERDICT_VALID);
    assert_int_equal(results[1].verdict, VERDICT_FALSIFIED);
    assert_int_equal(results[1].trace->length, 5);
    assert_int_equal(trace_row(results[1].trace, 4)[f->count->payload], 7);
    result_free(&results[0]);
    result_free(&results[1]);
    return results[1].engine;
}

static const char *settle_from_text(const fixture_t *f, char *text, size_t length) {
    store_t *store = store_new();
    FILE *in = fmemopen(text, length, "r");
    store_load(in, store, f->system);
    fclose(in);
    const char *engine = settle_two_goals(f, store);
    store_free(store);
    return engine;
}

static void a_saved_store_helps_and_a_damaged_one_does_no_harm(void **state) {
    fixture_t *f = *state;
    store_t *store = store_new();
    assert_string_equal(settle_two_goals(f, store), "bmc");
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    store_save(out, store, f->system);
    fclose(out);
    store_free(store);
    assert_string_equal(settle_from_text(f, text, length), "replay");
    for (size_t i = 0; i < length; i++) {
        char sound = text[i];
        text[i] = "1- \n"[i % 4];
        settle_from_text(f, text, length);
        text[i] = sound;
    }
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(definitions_enter_on_demand, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_switch_frees_its_variable, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_stopped_solver_forgets_nothing, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_saved_store_helps_and_a_damaged_one_does_no_harm, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
