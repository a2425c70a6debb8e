// Abstract graphs of random finite models, against trying every pair of steps.
#include "tests/support/unit.h"

#include "core/abstract/abstraction.h"
#include "core/system/random.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

enum { GOALS = 2, PREDICATES = 5, ROOT = 1 << PREDICATES, VALUATIONS = ROOT + 1 };
enum { MAX_WINDOWS = 100000 };

typedef struct {
    system_t *system;
    term_t goals[GOALS];
    result_t results[GOALS];
    store_t *store;
    task_t *task;
    abstraction_t *abstraction;
} fixture_t;

static smt_t *smt;

static predicate_list_t random_predicates(const system_t *system, uint64_t seed) {
    random_t random = {seed};
    predicate_list_t predicates = {0};
    for (int tries = 0; tries < 2 * PREDICATES && predicates.count < PREDICATES; tries++) {
        uint32_t variable = (uint32_t)random_below(&random, system->variables.count);
        const type_t *type = &system->variables.items[variable].type;
        term_t term = system_var(system, variable);
        if (type->sort != SORT_BOOL)
            term = term_is(system->terms, term, type->low + (value_t)random_below(&random, 2));
        predicates_add(&predicates, (predicate_t){term, "user", !random_below(&random, 3),
                                                  !random_below(&random, 3), false});
    }
    return predicates;
}

// With `known`, the model's valid goals are facts from the start.
static void run(fixture_t *fixture, uint64_t seed, bool monomials, unsigned refinements,
                bool known) {
    *fixture = (fixture_t){.system = random_model(seed), .store = store_new()};
    for (size_t i = 0; i < GOALS; i++) {
        fixture->goals[i] = fixture->system->goals.items[i].term;
        term_t definition = fixture->system->variables.items[fixture->goals[i]->payload].definition;
        if (known && !exhaustive_shortest(fixture->system, NULL, definition))
            store_add_facts(fixture->store, &(lemma_t){definition, "test"}, 1, 1);
    }
    prover_t prover = {.system = fixture->system, .smt = smt, .store = fixture->store};
    fixture->task = task_new(&prover, NULL, fixture->goals, GOALS, NULL, fixture->results);
    fixture->abstraction =
        abstraction_new(fixture->task, smt, random_predicates(fixture->system, seed),
                        (abstraction_setup_t){monomials, USUAL_MAX_STATES, refinements});
    while (fixture->abstraction->status == ABSTRACTION_WORKING)
        abstraction_advance(fixture->abstraction, NULL);
    assert_int_equal(fixture->abstraction->status, ABSTRACTION_COMPLETE);
}

static void finish(fixture_t *fixture) {
    abstraction_free(fixture->abstraction);
    task_free(fixture->task);
    for (size_t i = 0; i < GOALS; i++)
        result_free(&fixture->results[i]);
    store_free(fixture->store);
    system_free(fixture->system);
}

// Between valuations of the predicates, as bits.
typedef struct {
    bool edge[VALUATIONS][VALUATIONS];
    bool breaks[VALUATIONS][GOALS];
    bool reachable[VALUATIONS];
} oracle_t;

typedef struct {
    value_t *value;
    value_t low, high;
} dial_t;

typedef VEC(dial_t) dial_list_t;

static size_t add_dials(dial_list_t *dials, const system_t *system, const index_list_t *variables,
                        value_t *row) {
    size_t settings = 1;
    for (size_t i = 0; i < variables->count; i++) {
        const type_t *type = &system->variables.items[variables->items[i]].type;
        dial_t dial = {&row[variables->items[i]], 0, 1};
        if (type->sort != SORT_BOOL)
            dial = (dial_t){dial.value, type->low, type->high};
        *dial.value = dial.low;
        settings *= (size_t)(dial.high - dial.low + 1);
        vec_push(dials, dial);
    }
    return settings;
}

static bool turn(const dial_list_t *dials) {
    for (size_t i = 0; i < dials->count; i++) {
        if (++*dials->items[i].value <= dials->items[i].high)
            return true;
        *dials->items[i].value = dials->items[i].low;
    }
    return false;
}

static unsigned valuation_now(const machine_t *machine, const predicate_list_t *predicates) {
    unsigned bits = 0;
    for (size_t i = 0; i < predicates->count; i++)
        bits |= (unsigned)machine_value(machine, predicates->items[i].term) << i;
    return bits;
}

static void record_window(const fixture_t *fixture, machine_t *machine, trace_t *trace, bool first,
                          oracle_t *oracle) {
    const abstraction_t *abstraction = fixture->abstraction;
    term_t known = abstraction->explorer->setup.known;
    if (!machine_step(machine, trace, 0, first) || !machine_value(machine, known))
        return;
    unsigned from = valuation_now(machine, &abstraction->predicates);
    oracle->edge[ROOT][from] |= first;
    for (size_t i = 0; i < GOALS; i++)
        oracle->breaks[from][i] |= !machine_value(machine, fixture->goals[i]);
    if (machine_step(machine, trace, 1, false) && machine_value(machine, known))
        oracle->edge[from][valuation_now(machine, &abstraction->predicates)] = true;
}

static void reach(oracle_t *oracle, unsigned from) {
    oracle->reachable[from] = true;
    for (unsigned to = 0; to < ROOT; to++)
        if (oracle->edge[from][to] && !oracle->reachable[to])
            reach(oracle, to);
}

// False if the model is too large for it.
static bool try_every_window(const fixture_t *fixture, oracle_t *oracle) {
    const system_t *system = fixture->system;
    term_list_t roots = {0};
    for (uint32_t i = 0; i < system->variables.count; i++)
        vec_push(&roots, system_var(system, i));
    slice_t slice = slice_of(system, NULL, roots.items, roots.count);
    machine_t *machine = machine_new_whole(system);
    for (size_t i = 0; i < fixture->abstraction->predicates.count; i++)
        machine_watch(machine, fixture->abstraction->predicates.items[i].term);
    for (size_t i = 0; i < GOALS; i++)
        machine_watch(machine, fixture->goals[i]);
    machine_watch(machine, fixture->abstraction->explorer->setup.known);

    trace_t *trace = trace_new(system, 2);
    dial_list_t dials = {0};
    size_t windows = add_dials(&dials, system, &slice.state, trace_row(trace, -1));
    for (long step = 0; step < 2; step++)
        windows *= add_dials(&dials, system, &slice.inputs, trace_row(trace, step));
    for (bool more = windows <= MAX_WINDOWS; more; more = turn(&dials))
        for (int first = 0; first < 2; first++)
            record_window(fixture, machine, trace, first, oracle);
    reach(oracle, ROOT);

    vec_free(&dials);
    vec_free(&roots);
    trace_free(trace);
    machine_free(machine);
    slice_free(&slice);
    return windows <= MAX_WINDOWS;
}

static unsigned valuation_of(const graph_t *graph, size_t state) {
    return state ? (unsigned)graph->states.items[state].holds->words[0] : ROOT;
}

static void assert_same_graph(const graph_t *graph, const oracle_t *oracle) {
    size_t states = 0, edges = 0;
    for (unsigned from = 0; from < VALUATIONS; from++) {
        states += oracle->reachable[from];
        for (unsigned to = 0; to < VALUATIONS; to++)
            edges += oracle->reachable[from] && oracle->edge[from][to];
    }
    assert_int_equal(graph->states.count, states);
    assert_int_equal(graph_edge_count(graph), edges);
    for (size_t i = 0; i < graph->states.count; i++) {
        const graph_state_t *state = &graph->states.items[i];
        unsigned from = valuation_of(graph, i);
        for (size_t j = 0; j < state->successors.count; j++)
            assert_true(oracle->edge[from][valuation_of(graph, state->successors.items[j])]);
        for (size_t goal = 0; goal < GOALS; goal++)
            assert_int_equal(bitset_has(state->breaks, goal), oracle->breaks[from][goal]);
    }
}

TEST(the_exact_graph_is_the_one_that_exhaustive_search_finds) {
    seeds_t seeds = random_model_seeds(40);
    size_t compared = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        fixture_t fixture;
        oracle_t oracle = {0};
        run(&fixture, seed, false, 0, seed % 2);
        if (try_every_window(&fixture, &oracle)) {
            assert_same_graph(&fixture.abstraction->explorer->graph, &oracle);
            compared++;
        }
        finish(&fixture);
    }
    assert_true(2 * compared > seeds.end - seeds.first);
}

// Follows each edge of the exact graph by an edge to a monomial that covers its target.
static void assert_simulates(const graph_t *coarse, uint32_t at, const graph_t *exact,
                             uint32_t state, bitset_t *visited) {
    const graph_state_t *from = &exact->states.items[state], *cover = &coarse->states.items[at];
    assert_true(bitset_within(from->breaks, cover->breaks));
    if (bitset_has(visited, at * exact->states.count + state))
        return;
    bitset_add(visited, at * exact->states.count + state);
    for (size_t i = 0; i < from->successors.count; i++) {
        const graph_state_t *to = &exact->states.items[from->successors.items[i]];
        size_t covers = 0;
        for (size_t j = 0; j < cover->successors.count; j++) {
            const graph_state_t *next = &coarse->states.items[cover->successors.items[j]];
            if (bitset_within(next->holds, to->holds) && bitset_within(next->fails, to->fails)) {
                assert_simulates(coarse, cover->successors.items[j], exact,
                                 from->successors.items[i], visited);
                covers++;
            }
        }
        assert_int_equal(covers, 1);
    }
}

TEST(the_monomial_graph_contains_the_exact_one) {
    seeds_t seeds = random_model_seeds(40);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        fixture_t exact, coarse;
        run(&exact, seed, false, 0, false);
        run(&coarse, seed, true, 0, false);
        const graph_t *small = &exact.abstraction->explorer->graph;
        const graph_t *large = &coarse.abstraction->explorer->graph;
        bitset_t *visited = bitset_new(small->states.count * large->states.count);
        assert_simulates(large, 0, small, 0, visited);
        free(visited);
        finish(&exact);
        finish(&coarse);
    }
}

static bool look_alike(const graph_t *graph, const predicate_list_t *predicates, size_t a,
                       size_t b) {
    const graph_state_t *x = &graph->states.items[a], *y = &graph->states.items[b];
    for (size_t i = 0; i < predicates->count; i++)
        if (predicates->items[i].observed && (bitset_has(x->holds, i) != bitset_has(y->holds, i) ||
                                              bitset_has(x->fails, i) != bitset_has(y->fails, i)))
            return false;
    return !a == !b && bitset_equal(x->breaks, y->breaks);
}

static bool can_follow(const graph_t *graph, const bitset_t *related, size_t a, size_t b) {
    const index_list_t *leads = &graph->states.items[a].successors;
    const index_list_t *follows = &graph->states.items[b].successors;
    for (size_t i = 0; i < leads->count; i++) {
        size_t j = 0;
        while (j < follows->count &&
               !bitset_has(related, leads->items[i] * graph->states.count + follows->items[j]))
            j++;
        if (j == follows->count)
            return false;
    }
    return true;
}

// The greatest fixed point, over all pairs.
static bitset_t *naive_bisimulation(const graph_t *graph, const predicate_list_t *predicates) {
    size_t count = graph->states.count;
    bitset_t *related = bitset_new(count * count);
    for (size_t pair = 0; pair < count * count; pair++)
        if (look_alike(graph, predicates, pair / count, pair % count))
            bitset_add(related, pair);
    for (size_t before = 0; before != bitset_count(related);) {
        before = bitset_count(related);
        BITSET_EACH (pair, related)
            if (!can_follow(graph, related, pair / count, pair % count) ||
                !can_follow(graph, related, pair % count, pair / count))
                bitset_remove(related, pair);
    }
    return related;
}

TEST(minimisation_agrees_with_a_naive_one) {
    seeds_t seeds = random_model_seeds(40);
    size_t merged = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        fixture_t fixture;
        run(&fixture, seed, seed % 4 == 0, 0, false);
        const graph_t *graph = &fixture.abstraction->explorer->graph;
        size_t count = graph->states.count;
        index_list_t classes = {0};
        graph_t quotient = graph_minimise(graph, &fixture.abstraction->predicates, &classes);
        bitset_t *related = naive_bisimulation(graph, &fixture.abstraction->predicates);
        for (size_t pair = 0; pair < count * count; pair++)
            assert_int_equal(bitset_has(related, pair),
                             classes.items[pair / count] == classes.items[pair % count]);
        merged += count - quotient.states.count;
        free(related);
        vec_free(&classes);
        graph_free(&quotient);
        finish(&fixture);
    }
    assert_true(merged > 0);
}

TEST(refinement_settles_every_goal_as_the_oracle_does) {
    seeds_t seeds = random_model_seeds(40);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        fixture_t fixture;
        run(&fixture, seed, seed % 2, 200, false);
        for (size_t i = 0; i < GOALS; i++) {
            unsigned shortest = exhaustive_shortest(fixture.system, NULL, fixture.goals[i]);
            const result_t *result = &fixture.results[i];
            assert_int_equal(result->verdict, shortest ? VERDICT_FALSIFIED : VERDICT_VALID);
            assert_int_equal(result->trace ? result->trace->length : 0, shortest);
        }
        assert_int_equal(exhaustive_shortest(fixture.system, NULL, fixture.abstraction->reachable),
                         0);
        finish(&fixture);
    }
}

TEST(each_real_step_meets_the_condition_of_its_edge) {
    seeds_t seeds = random_model_seeds(15);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        fixture_t fixture;
        run(&fixture, seed, false, 0, false);
        explorer_t *explorer = fixture.abstraction->explorer;
        terms_t *terms = fixture.system->terms;
        for (uint32_t from = 0; from < explorer->graph.states.count; from++) {
            const index_list_t *successors = &explorer->graph.states.items[from].successors;
            term_list_t conditions = {0};
            assert_true(explorer_conditions(explorer, from, NULL, &conditions));
            assert_int_equal(conditions.count, successors->count);
            for (size_t i = 0; i < conditions.count; i++) {
                term_t source = graph_states_term(terms, explorer->setup.predicates,
                                                  &explorer->graph, &(index_list_t){&from, 1, 1});
                term_t target =
                    graph_states_term(terms, explorer->setup.predicates, &explorer->graph,
                                      &(index_list_t){&successors->items[i], 1, 1});
                term_t left = term_ite(terms, term_init(terms), term_bool(terms, !from),
                                       term_and(terms, term_bool(terms, from),
                                                system_pre(fixture.system, source, NULL)));
                term_t claim =
                    term_implies(terms, term_and(terms, left, target), conditions.items[i]);
                assert_int_equal(exhaustive_shortest(fixture.system, NULL, claim), 0);
            }
            vec_free(&conditions);
        }
        finish(&fixture);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exact_graph_is_the_one_that_exhaustive_search_finds),
        cmocka_unit_test(the_monomial_graph_contains_the_exact_one),
        cmocka_unit_test(minimisation_agrees_with_a_naive_one),
        cmocka_unit_test(refinement_settles_every_goal_as_the_oracle_does),
        cmocka_unit_test(each_real_step_meets_the_condition_of_its_edge),
    };
    smt = smt_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    smt_free(smt);
    return failures;
}
