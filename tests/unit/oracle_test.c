// Verdicts and cores of random finite models, against exhaustive search over states and subsets.
// GLOSS_SEEDS and GLOSS_FIRST_SEED choose other models; a failure names its seed.
#include "tests/support/unit.h"

#include "core/prove/engine.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

// Only an engine that runs alone may need this long; what it has said by then must still be right.
static const double PATIENCE_ALONE = 0.05, PATIENCE = 60;

static uint64_t seed;
static smt_t *smt;

#define EXPECT(condition) ((condition) ? (void)0 : failed(#condition, __LINE__))

static void failed(const char *condition, int line) {
    fail_msg("seed %llu, line %d: not %s", (unsigned long long)seed, line, condition);
}

static void on_each_model(uint64_t usual, void (*check)(const prover_t *prover)) {
    seeds_t seeds = random_model_seeds(usual);
    for (seed = seeds.first; seed < seeds.end; seed++) {
        system_t *system = random_model(seed);
        stop_t stop = STOP_AFTER(PATIENCE, NULL);
        smt = smt ? smt : smt_new();
        prover_t prover = {system, smt, store_new(), &stop, .jobs = 1 + seed % 2};
        check(&prover);
        store_free(prover.store);
        system_free(system);
    }
}

static void check_result(const system_t *system, term_t goal, result_t *result) {
    unsigned shortest = exhaustive_shortest(system, NULL, goal);
    EXPECT(!shortest || result->cleared < shortest);
    if (result->verdict == VERDICT_VALID) {
        EXPECT(!shortest);
        for (size_t i = 0; i < result->proof.lemmas.count; i++)
            EXPECT(!exhaustive_shortest(system, NULL, result->proof.lemmas.items[i].term));
        EXPECT(proof_check(smt, system, NULL, goal, &result->proof, NULL, NULL) == ANSWER_UNSAT);
    } else if (result->verdict == VERDICT_FALSIFIED) {
        EXPECT(result->trace->length == shortest);
        machine_t *machine = machine_new(system);
        EXPECT(machine_replay(machine, result->trace, goal) == shortest - 1);
        machine_free(machine);
    }
}

// Proves both goals in one run, and returns how many were settled.
static size_t check_goals(const prover_t *prover) {
    const system_t *system = prover->system;
    term_t goals[] = {system->goals.items[0].term, system->goals.items[1].term};
    result_t results[COUNT(goals)] = {0};
    prove(prover, goals, COUNT(goals), NULL, results);
    size_t settled = 0;
    for (size_t i = 0; i < COUNT(goals); i++) {
        check_result(system, goals[i], &results[i]);
        settled += results[i].verdict != VERDICT_UNKNOWN;
        result_free(&results[i]);
    }
    return settled;
}

static void check_portfolio(const prover_t *prover) {
    prover_t other = *prover;
    for (other.jobs = 1; other.jobs <= 2; other.jobs++) {
        other.store = store_new();
        EXPECT(check_goals(&other) == 2);
        store_free(other.store);
    }
}

TEST(the_portfolio_settles_every_goal) {
    on_each_model(20, check_portfolio);
}

static void check_engines(const prover_t *prover) {
    const engine_t *const teams[][3] = {{&bmc_engine},
                                        {&induction_engine},
                                        {&invariant_engine},
                                        {&lone_engine},
                                        {&pdr_engine},
                                        {&bmc_engine, &induction_engine},
                                        {&bmc_engine, &pdr_engine}};
    for (size_t i = 0; i < COUNT(teams); i++) {
        bool complete = teams[i][1] == &pdr_engine;
        stop_t stop = STOP_AFTER(complete ? PATIENCE : PATIENCE_ALONE, NULL);
        prover_t alone = {prover->system, smt, store_new(), &stop, .jobs = 1, .engines = teams[i]};
        EXPECT(check_goals(&alone) == 2 || !complete);
        store_free(alone.store);
    }
}

TEST(no_engine_is_wrong_alone) {
    on_each_model(8, check_engines);
}

// What the observer was told. The hooks run on other threads, so they only take notes.
typedef struct {
    bitset_t *classes[CLASS_IRRELEVANT + 1];
    bitset_list_t cores, cut_sets;
    bool repeated;
} told_t;

static void note_class(void *context, const bitset_t *elements, element_class_t element_class) {
    told_t *told = context;
    for (size_t i = 0; i < COUNT(told->classes); i++)
        told->repeated |= bitset_meets(told->classes[i], elements);
    bitset_unite(told->classes[element_class], elements);
}

static void note_core(void *context, const bitset_t *core) {
    vec_push(&((told_t *)context)->cores, bitset_clone(core));
}

static void note_cut_set(void *context, const bitset_t *cut_set) {
    vec_push(&((told_t *)context)->cut_sets, bitset_clone(cut_set));
}

// Is one sorted list part of another, in the same order?
static bool among(const bitset_list_t *some, const bitset_list_t *all) {
    size_t found = 0;
    for (size_t i = 0; i < all->count && found < some->count; i++)
        found += bitset_equal(some->items[found], all->items[i]);
    return found == some->count;
}

static bool same_sets(const bitset_list_t *a, const bitset_list_t *b) {
    return a->count == b->count && among(a, b);
}

static void check_told(told_t *told, const explanation_t *found) {
    bitset_list_sort(&told->cores);
    bitset_list_sort(&told->cut_sets);
    EXPECT(!told->repeated);
    EXPECT(bitset_count(told->classes[CLASS_UNDECIDED]) == 0);
    EXPECT(bitset_equal(told->classes[CLASS_MUST], found->must));
    EXPECT(bitset_equal(told->classes[CLASS_MAY], found->may));
    EXPECT(bitset_equal(told->classes[CLASS_IRRELEVANT], found->irrelevant));
    EXPECT(same_sets(&told->cores, &found->cores));
    EXPECT(same_sets(&told->cut_sets, &found->cut_sets));
}

static void check_found(const explanation_t *found, const explanation_t *truth,
                        explain_mode_t mode) {
    EXPECT(bitset_within(found->must, truth->must));
    EXPECT(bitset_within(found->may, truth->may));
    EXPECT(bitset_within(found->irrelevant, truth->irrelevant));
    EXPECT(among(&found->cores, &truth->cores));
    EXPECT(among(&found->cut_sets, &truth->cut_sets));
    EXPECT(found->finished && found->quick);
    bool is_core = false;
    for (size_t i = 0; i < truth->cores.count; i++)
        is_core |= bitset_within(truth->cores.items[i], found->quick);
    EXPECT(is_core);
    EXPECT(mode != EXPLAIN_MINIMAL || found->cores.count > 0);
    EXPECT(mode < EXPLAIN_MUST || bitset_equal(found->must, truth->must));
    EXPECT(mode != EXPLAIN_ALL || found->complete);
    EXPECT(mode != EXPLAIN_ALL || same_sets(&found->cut_sets, &truth->cut_sets));
    if (!found->complete)
        return;
    EXPECT(same_sets(&found->cores, &truth->cores));
    EXPECT(bitset_equal(found->must, truth->must) && bitset_equal(found->may, truth->may));
    EXPECT(bitset_equal(found->irrelevant, truth->irrelevant));
}

static void check_mode(const prover_t *given, term_t goal, const bitset_t *elements,
                       explain_mode_t mode, const explanation_t *truth) {
    // The oracle itself can be slow, and its time must not count.
    stop_t stop = STOP_AFTER(PATIENCE, NULL);
    prover_t prover = *given;
    prover.stop = &stop;
    result_t result = {0};
    prove(&prover, &goal, 1, NULL, &result);
    EXPECT(result.verdict == VERDICT_VALID);
    told_t told = {0};
    for (size_t i = 0; i < COUNT(told.classes); i++)
        told.classes[i] = bitset_new(elements->size);
    explain_observer_t observer = {
        .classified = note_class, .core = note_core, .cut_set = note_cut_set, .context = &told};
    explanation_t found = explain(&prover, goal, &result.proof, elements, mode, &observer);
    check_found(&found, truth, mode);
    check_told(&told, &found);
    explanation_free(&found);
    for (size_t i = 0; i < COUNT(told.classes); i++)
        free(told.classes[i]);
    bitset_list_free(&told.cores);
    bitset_list_free(&told.cut_sets);
    result_free(&result);
}

// Each mode from nothing, and the last once more with all that the store has gathered.
static void check_explanations(const prover_t *prover) {
    const system_t *system = prover->system;
    bitset_t *elements =
        system_choose_elements(system, seed % 4 == 3 ? ELEMENTS_EQUATIONS : ELEMENTS_ALL);
    if (seed % 5 == 4)
        bitset_remove(elements, seed % elements->size);
    for (size_t i = 0; i < system->goals.count; i++) {
        term_t goal = system->goals.items[i].term;
        if (exhaustive_shortest(system, NULL, goal))
            continue;
        explanation_t truth = exhaustive_explain(system, goal, elements);
        for (explain_mode_t mode = EXPLAIN_QUICK; mode <= EXPLAIN_ALL; mode++) {
            prover_t fresh = *prover;
            fresh.store = store_new();
            check_mode(&fresh, goal, elements, mode, &truth);
            store_free(fresh.store);
        }
        check_mode(prover, goal, elements, (explain_mode_t)(seed % 4), &truth);
        check_mode(prover, goal, elements, EXPLAIN_ALL, &truth);
        explanation_free(&truth);
    }
    free(elements);
}

TEST(every_mode_agrees_with_the_oracle) {
    on_each_model(10, check_explanations);
}

// The one argument, if any, is a pattern for the names of the tests to run.
int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_portfolio_settles_every_goal),
        cmocka_unit_test(no_engine_is_wrong_alone),
        cmocka_unit_test(every_mode_agrees_with_the_oracle),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    smt_free(smt);
    return failures;
}
