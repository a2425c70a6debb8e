// The simulator against the solver and against exhaustive search, on random models.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <string.h>

#include "core/simulate/cause.h"
#include "core/simulate/counterexample.h"
#include "core/simulate/outlook.h"
#include "core/simulate/reach.h"
#include "core/simulate/simulator.h"
#include "core/simulate/tidy.h"
#include "core/smt/least.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

static smt_t *smt;

static value_t any_value(random_t *random, const type_t *type) {
    if (type->sort == SORT_BOOL)
        return (value_t)random_below(random, 2);
    return type->low + (value_t)random_below(random, (uint64_t)(type->high - type->low + 1));
}

static trace_t *random_trace(const system_t *system, random_t *random, size_t length) {
    trace_t *trace = trace_new(system, length);
    for (long step = -1; step < (long)length; step++)
        for (size_t i = 0; i < trace->width; i++)
            if (step < 0 || !system->variables.items[i].definition)
                trace_row(trace, step)[i] = any_value(random, &system->variables.items[i].type);
    machine_t *machine = machine_new_whole(system);
    for (size_t step = 0; step < length; step++)
        machine_step(machine, trace, step, step == 0);
    machine_free(machine);
    return trace;
}

static void assert_rows(run_t *run, const trace_t *trace, size_t step) {
    assert_memory_equal(run_row(run, (long)step), trace_row(trace, (long)step),
                        trace->width * sizeof(value_t));
}

static void a_run_is_the_same_in_any_order_and_after_branching(void **state) {
    (void)state;
    enum { LENGTH = 700 };
    for (uint64_t seed = 0; seed < 10; seed++) {
        random_t random = {seed};
        system_t *system = random_model(seed);
        trace_t *trace = random_trace(system, &random, LENGTH);
        run_t *run = run_from_trace(system, trace), *branch = run_clone(run);
        run_truncate(branch, random_below(&random, LENGTH));
        while (run_length(branch) < LENGTH)
            run_append(branch, run_given_at(run, random_below(&random, LENGTH)));
        trace_t *branched = run_trace(branch, LENGTH);
        run_t *again = run_from_trace(system, branched);
        for (int i = 0; i < 200; i++) {
            size_t step = random_below(&random, LENGTH);
            assert_rows(run, trace, step);
            assert_rows(again, branched, step);
            uint32_t variable = (uint32_t)random_below(&random, trace->width), next = step + 1;
            while (next < LENGTH &&
                   trace_row(trace, next)[variable] == trace_row(trace, next - 1)[variable])
                next++;
            assert_int_equal(run_next_change(run, variable, step, 1), next < LENGTH ? next : NONE);
        }
        assert_int_equal(run_broken_step(branch, NULL), run_broken_step(again, NULL));
        assert_int_equal(run_failing_step(branch, 0), run_failing_step(again, 0));
        run_free(again);
        run_free(branch);
        run_free(run);
        trace_free(branched);
        trace_free(trace);
        system_free(system);
    }
}

// ---- Scenarios, against one solver that holds all their steps

typedef struct {
    system_t *system;
    bitset_t *cut;
    circuit_t *circuit;
    simulator_t *simulator;
    scenario_t *scenario;
    solver_t *solver;
    random_t random;
    outlook_t outlooks[64];
} bench_t;

static void bench_open(bench_t *bench, uint64_t seed) {
    *bench = (bench_t){.system = random_model(seed), .random = {seed}};
    trace_t *start = trace_new(bench->system, 0);
    bench->cut = bitset_new(bench->system->elements.count);
    if (seed % 3 == 0)
        bitset_add(bench->cut, random_below(&bench->random, bench->cut->size));
    start->cut = bitset_clone(bench->cut);
    run_t *run = run_new(bench->system, start);
    bench->circuit = circuit_new(run);
    bench->simulator = simulator_new(smt, bench->circuit);
    bench->scenario = scenario_new(bench->circuit, run, 0);
    bench->solver = solver_new(smt, bench->system, (solver_setup_t){.cut = bench->cut});
    run_free(run);
    trace_free(start);
}

static void bench_close(bench_t *bench) {
    solver_free(bench->solver);
    scenario_free(bench->scenario);
    simulator_free(bench->simulator);
    circuit_free(bench->circuit);
    free(bench->cut);
    system_free(bench->system);
}

static term_t value_at(const bench_t *bench, uint32_t variable, value_t value, size_t step) {
    terms_t *terms = bench->system->terms;
    return term_at(terms, term_is(terms, system_var(bench->system, variable), value), (int)step);
}

// Has the scenario, taken `length` steps far, a run in which the formula holds?
static bool possible(bench_t *bench, const scenario_t *scenario, size_t length, term_t formula) {
    term_list_t all = {0};
    vec_push(&all, formula);
    vec_push(&all, solver_reach(bench->solver, (unsigned)length - 1));
    const index_list_t *given = run_given(scenario->witness);
    for (size_t step = 0; step < scenario_length(scenario) && step < length; step++) {
        for (size_t i = 0; i < given->count; i++)
            if (!scenario_is_open(scenario, (long)step, given->items[i]))
                vec_push(&all, value_at(bench, given->items[i],
                                        run_given_at(scenario->witness, step)[i], step));
        const note_t *note = scenario_note(scenario, (long)step);
        for (size_t i = 0; note && i < note->conditions.count; i++)
            vec_push(&all,
                     term_at(bench->system->terms, note->conditions.items[i].term, (int)step));
    }
    answer_t answer = solver_check(bench->solver, all.items, all.count, NULL);
    vec_free(&all);
    assert_int_not_equal(answer, ANSWER_UNKNOWN);
    return answer == ANSWER_SAT;
}

static condition_t random_condition(bench_t *bench) {
    uint32_t variable = (uint32_t)random_below(&bench->random, bench->system->variables.count);
    value_t value = any_value(&bench->random, &bench->system->variables.items[variable].type);
    return (condition_t){value_at(bench, variable, value, 0), "condition"};
}

static void learn(void *context, uint32_t variable, const outlook_t *outlook) {
    ((bench_t *)context)->outlooks[variable] = *outlook;
}

static void check_outlooks(bench_t *bench, size_t step) {
    size_t length = scenario_length(bench->scenario);
    index_list_t variables = {0};
    for (uint32_t i = 0; i < bench->system->variables.count; i++)
        vec_push(&variables, i);
    memset(bench->outlooks, 0, sizeof bench->outlooks);
    outlook_survey(bench->simulator, bench->scenario, step, &variables,
                   (outlook_observer_t){learn, bench}, NULL);
    for (uint32_t i = 0; i < variables.count; i++) {
        const type_t *type = &bench->system->variables.items[i].type;
        const outlook_t *outlook = &bench->outlooks[i];
        assert_true(outlook->complete);
        size_t next = 0;
        for (value_t value = type->low; value <= (type->sort == SORT_BOOL ? 1 : type->high);
             value++) {
            bool listed = next < outlook->count && outlook->values[next] == value;
            assert_int_equal(
                listed, possible(bench, bench->scenario, length, value_at(bench, i, value, step)));
            next += listed;
        }
        assert_int_equal(next, outlook->count);
    }
    vec_free(&variables);
}

// The solver must find the very values that the machine computed.
static void check_witness(bench_t *bench) {
    size_t length = scenario_length(bench->scenario);
    term_list_t values = {0};
    for (size_t step = 0; step < length; step++)
        for (uint32_t i = 0; i < bench->system->variables.count; i++)
            vec_push(&values,
                     value_at(bench, i, run_row(bench->scenario->witness, (long)step)[i], step));
    assert_true(possible(bench, bench->scenario, length,
                         term_all(bench->system->terms, values.items, values.count)));
    vec_free(&values);
}

static void check_conflict(bench_t *bench, const attempt_t *attempt) {
    assert_true(attempt->minimal);
    terms_t *terms = bench->system->terms;
    bitset_t *others = bitset_new(bench->system->elements.count);
    bitset_fill(others);
    solver_t *solver =
        solver_new(smt, bench->system, (solver_setup_t){START_ANYWHERE, bench->cut, others});
    size_t start = attempt->start;
    term_list_t frame = {0}, members = {0};
    vec_push(&frame, solver_reach(solver, (unsigned)(attempt->step - start)));
    vec_push(&frame, term_is(terms, term_init(terms), start == 0));
    BITSET_EACH (element, attempt->elements)
        vec_push(&members, term_switch(terms, element));
    for (size_t i = 0; i < attempt->premises.count; i++)
        vec_push(&members, attempt->premises.items[i].formula);
    assert_int_equal(solver_check_both(solver, &frame, &members, NULL), ANSWER_UNSAT);
    for (size_t i = 0; i < members.count; i++) {
        term_t member = members.items[i];
        members.items[i] = term_bool(terms, true);
        assert_int_equal(solver_check_both(solver, &frame, &members, NULL), ANSWER_SAT);
        members.items[i] = member;
    }
    vec_free(&frame);
    vec_free(&members);
    solver_free(solver);
    free(others);
}

// Adds a step or edits one. Returns whether that was blocked.
static bool act(bench_t *bench) {
    scenario_t *old = scenario_clone(bench->scenario);
    size_t length = scenario_length(old);
    const index_list_t *given = run_given(old->witness);
    bool edits = length && random_below(&bench->random, 3) == 0;
    size_t step = edits ? random_below(&bench->random, length) : length;
    directive_t directive = {DIRECT_CONDITION, NONE, 0, random_condition(bench)};
    if (!edits && given->count && random_below(&bench->random, 3) == 0)
        directive = (directive_t){
            DIRECT_RANDOM, given->items[random_below(&bench->random, given->count)], 0, {0}};
    directive_list_t directives = {&directive, 1, 1};
    attempt_t attempt =
        edits ? simulator_edit(bench->simulator, bench->scenario, step, &directives, NULL)
              : simulator_advance(bench->simulator, bench->scenario, 1, &directives, NULL);
    terms_t *terms = bench->system->terms;
    term_t asked = directive.condition.term ? term_at(terms, directive.condition.term, (int)step)
                                            : term_bool(terms, true);
    bool blocked = attempt.kind == ATTEMPT_BLOCKED;
    assert_int_not_equal(attempt.kind, ATTEMPT_UNDECIDED);
    assert_int_equal(blocked, !possible(bench, old, edits ? length : length + 1, asked));
    if (blocked) {
        check_conflict(bench, &attempt);
        assert_int_equal(scenario_length(bench->scenario),
                         attempt.step == step ? length : attempt.step);
    }
    attempt_free(&attempt);
    scenario_free(old);
    return blocked;
}

static void the_simulator_and_the_solver_agree(void **state) {
    (void)state;
    seeds_t seeds = random_model_seeds(25);
    size_t blocked = 0, steps = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        bench_t bench;
        bench_open(&bench, seed);
        for (int round = 0; round < 10; round++) {
            blocked += act(&bench);
            size_t length = scenario_length(bench.scenario);
            if (length)
                check_witness(&bench);
            if (length && round % 3 == 0)
                check_outlooks(&bench, random_below(&bench.random, length));
        }
        steps += scenario_length(bench.scenario);
        bench_close(&bench);
    }
    assert_true(blocked > 0 && steps > seeds.end - seeds.first);
}

static void reach_is_shortest_or_impossible(void **state) {
    (void)state;
    enum { HORIZON = 8 };
    seeds_t seeds = random_model_seeds(20);
    size_t counts[3] = {0};
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        bench_t bench;
        bench_open(&bench, seed);
        for (uint64_t round = 0; round < seed % 4; round++)
            act(&bench);
        terms_t *terms = bench.system->terms;
        condition_t condition =
            seed % 2 ? random_condition(&bench)
                     : (condition_t){term_not(terms, bench.system->goals.items[0].term), "bad"};
        scenario_t *old = scenario_clone(bench.scenario);
        size_t length = scenario_length(old);
        reach_t reach = scenario_reach(bench.scenario, bench.circuit, condition,
                                       &(prover_t){.smt = smt, .jobs = 1});
        counts[reach.kind]++;
        for (size_t added = 1; added <= (reach.kind == REACH_FOUND ? reach.steps : HORIZON);
             added++)
            assert_int_equal(possible(&bench, old, length + added,
                                      term_at(terms, condition.term, (int)(length + added - 1))),
                             reach.kind == REACH_FOUND && added == reach.steps);
        if (reach.kind == REACH_FOUND)
            check_witness(&bench);
        else
            assert_true(reach.core && reach.minimal);
        free(reach.core);
        scenario_free(old);
        bench_close(&bench);
    }
    assert_true(counts[REACH_FOUND] && counts[REACH_NEVER] && !counts[REACH_UNKNOWN]);
}

// ---- Counterexamples

static bool breaks_at_end(const system_t *system, trace_t *trace, term_t goal) {
    machine_t *machine = machine_new(system);
    bool breaks = machine_replay(machine, trace, goal) == trace->length - 1;
    machine_free(machine);
    return breaks;
}

static void check_relevance(run_t *run, term_t goal, random_t *random) {
    const system_t *system = run_system(run);
    size_t length = run_length(run);
    circuit_t *circuit = circuit_new(run);
    relevance_t relevance = relevance_of(circuit, run, goal, length - 1);
    trace_t *trace = run_trace(run, length);
    for (int round = 0; round < 20; round++) {
        for (size_t step = 0; step < length; step++)
            for (uint32_t i = 0; i < run_given(run)->count; i++) {
                uint32_t variable = run_given(run)->items[i];
                if (relevance_at(&relevance, step, i) == BEARING_NONE)
                    trace_row(trace, (long)step)[variable] =
                        any_value(random, &system->variables.items[variable].type);
            }
        assert_true(breaks_at_end(system, trace, goal));
    }
    trace_free(trace);
    relevance_free(&relevance);
    circuit_free(circuit);
}

// A sum of the changes, which is not how the smoother counts them.
static void check_fewest(run_t *run, term_t goal) {
    const system_t *system = run_system(run);
    terms_t *terms = system->terms;
    size_t length = run_length(run);
    term_t sum = term_const(terms, SORT_INT, 0);
    for (size_t step = 1; step < length; step++)
        for (size_t i = 0; i < run_given(run)->count; i++) {
            uint32_t variable = run_given(run)->items[i];
            term_t same =
                term_eq(terms, system_var(system, variable), system_pre_var(system, variable));
            sum =
                term_add(terms, sum,
                         term_ite(terms, term_at(terms, same, (int)step),
                                  term_const(terms, SORT_INT, 0), term_const(terms, SORT_INT, 1)));
        }
    solver_t *solver = solver_new(smt, system, (solver_setup_t){0});
    term_t question[] = {
        solver_reach(solver, (unsigned)length - 1),
        term_at(terms, term_not(terms, goal), (int)length - 1),
        term_lt(terms, sum, term_const(terms, SORT_INT, (value_t)run_input_changes(run, length)))};
    assert_int_equal(solver_check(solver, question, COUNT(question), NULL), ANSWER_UNSAT);
    solver_free(solver);
}

static void check_alternatives(run_t *run, term_t goal) {
    size_t length = run_length(run);
    bool least;
    run_t *smooth = counterexample_smooth(smt, run, goal, length, NULL, &least);
    assert_true(least);
    assert_int_equal(run_failing_step(smooth ? smooth : run, 0), length - 1);
    check_fewest(smooth ? smooth : run, goal);
    run_free(smooth);

    difference_t difference;
    run_t *other = counterexample_different(smt, &run, 1, goal, length, NULL, &difference);
    assert_int_not_equal(difference, DIFFERENT_UNKNOWN);
    bool differs = difference == DIFFERENT_NONE;
    for (size_t step = 0; other && step < length; step++)
        differs |= memcmp(run_row(run, (long)step), run_row(other, (long)step),
                          run_start(run)->width * sizeof(value_t)) != 0;
    assert_true(differs && (!other || run_failing_step(other, 0) == length - 1));
    run_free(other);
}

static void counterexamples_are_explained_and_varied(void **state) {
    (void)state;
    seeds_t seeds = random_model_seeds(150);
    size_t found = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        system_t *system = random_model(seed);
        term_t goal = system->goals.items[0].term;
        if (exhaustive_shortest(system, NULL, goal)) {
            prover_t prover = {.system = system, .smt = smt, .store = store_new(), .jobs = 1};
            result_t result = {0};
            prove(&prover, &goal, 1, NULL, &result);
            run_t *run = run_from_trace(system, result.trace);
            check_relevance(run, goal, &(random_t){seed});
            check_alternatives(run, goal);
            trace_t *start = run_tidy_start(run, TIDY_INEFFECTIVE);
            run_t *tidy = run_new(system, start);
            run_follow(tidy, run, run_length(run));
            assert_int_equal(run_failing_step(tidy, 0), run_length(run) - 1);
            found++;
            run_free(tidy);
            trace_free(start);
            run_free(run);
            result_free(&result);
            store_free(prover.store);
        }
        system_free(system);
    }
    assert_true(found > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_is_the_same_in_any_order_and_after_branching),
        cmocka_unit_test(the_simulator_and_the_solver_agree),
        cmocka_unit_test(reach_is_shortest_or_impossible),
        cmocka_unit_test(counterexamples_are_explained_and_varied),
    };
    smt = smt_new();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    smt_free(smt);
    return failed;
}
