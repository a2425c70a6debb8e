// Counterexamples to cuts, least proofs, bounded cores and counterexamples to induction of random
// finite models, against exhaustive search.
#include "tests/support/unit.h"

#include "core/explain/argument.h"
#include "core/explain/breakage.h"
#include "core/explain/unproved.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

typedef struct {
    prover_t prover;
    const system_t *system;
    term_t goal;
    bitset_t *elements;
    result_t result;
} case_t;

// How often a test met the situation that it is about.
static size_t met;

static void on_each_goal(void (*check)(case_t *c)) {
    smt_t *smt = smt_new();
    seeds_t seeds = random_model_seeds(30);
    met = 0;
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        system_t *system = random_model(seed);
        case_t c = {.prover = {system, smt, store_new(), .jobs = 1},
                    .system = system,
                    .elements = system_choose_elements(system, ELEMENTS_ALL)};
        for (size_t i = 0; i < system->goals.count; i++) {
            c.goal = system->goals.items[i].term;
            prove(&c.prover, &c.goal, 1, NULL, &c.result);
            check(&c);
            result_free(&c.result);
        }
        free(c.elements);
        store_free(c.prover.store);
        system_free(system);
    }
    smt_free(smt);
    assert_true(met > 0);
}

static void expect_failure(const case_t *c, const bitset_t *cut, trace_t *trace) {
    assert_non_null(trace);
    assert_true(bitset_equal(trace->cut, cut));
    machine_t *machine = machine_new(c->system);
    assert_int_equal(machine_replay(machine, trace, c->goal), trace->length - 1);
    machine_free(machine);
}

static void check_breakage(case_t *c) {
    if (c->result.verdict != VERDICT_VALID)
        return;
    explanation_t truth = exhaustive_explain(c->system, c->goal, c->elements);
    for (size_t i = 0; i < truth.cut_sets.count; i++, met++) {
        bitset_t *cut = truth.cut_sets.items[i];
        trace_t *shortest = breakage_shortest(&c->prover, c->goal, cut, NULL);
        expect_failure(c, cut, shortest);
        assert_int_equal(shortest->length, exhaustive_shortest(c->system, cut, c->goal));
        store_add_trace(c->prover.store, shortest);

        // What breaks it with less cut does so with more, though maybe later than need be.
        bitset_add(cut, i % cut->size);
        trace_t *known = breakage_recall(c->system, c->prover.store, c->goal, cut);
        if (known)
            expect_failure(c, cut, known);
        shortest = breakage_shortest(&c->prover, c->goal, cut, known);
        assert_int_equal(shortest->length, exhaustive_shortest(c->system, cut, c->goal));
        trace_free(known);
        trace_free(shortest);
    }
    explanation_free(&truth);
}

TEST(a_cut_set_gets_its_shortest_counterexample) {
    on_each_goal(check_breakage);
}

static bool proves(const case_t *c, const bitset_t *cut, const proof_t *proof, unsigned k,
                   unsigned lemmas) {
    proof_t part = {.k = k};
    for (size_t i = 0; i < proof->lemmas.count; i++)
        if (lemmas >> i & 1)
            vec_push(&part.lemmas, proof->lemmas.items[i]);
    answer_t answer = proof_check(c->prover.smt, c->system, cut, c->goal, &part, NULL, NULL);
    proof_free(&part);
    return answer == ANSWER_UNSAT;
}

static void check_argument(case_t *c) {
    proof_t *proof = &c->result.proof;
    if (c->result.verdict != VERDICT_VALID)
        return;
    assert_true(proof_make_least(&c->prover, c->goal, proof));
    if (proof->lemmas.count > 6)
        return;
    unsigned all = (1U << proof->lemmas.count) - 1;
    met += all > 0;
    for (unsigned some = 0; some < all; some++)
        assert_false(proves(c, NULL, proof, proof->k, some));
    assert_false(proof->k && proves(c, NULL, proof, proof->k - 1, all));

    support_list_t supports = proof_supports(&c->prover, c->goal, proof, c->elements);
    assert_int_equal(supports.count, proof->lemmas.count + 1);
    bitset_t *unused = bitset_clone(c->elements);
    for (size_t i = 0; i < supports.count; i++)
        bitset_subtract(unused, supports.items[i].elements);
    assert_true(proves(c, unused, proof, proof->k, all));
    assert_int_equal(exhaustive_shortest(c->system, unused, c->goal), 0);
    free(unused);
    support_list_free(&supports);
}

TEST(a_least_proof_has_nothing_to_spare_and_rests_on_a_core) {
    on_each_goal(check_argument);
}

static bool holds_for(const case_t *c, const bitset_t *cut, unsigned steps) {
    unsigned shortest = exhaustive_shortest(c->system, cut, c->goal);
    return !shortest || shortest > steps;
}

static void check_bounded_core(case_t *c) {
    for (unsigned steps = 1; steps <= 3; steps += 2) {
        bitset_t *core = bitset_clone(c->elements);
        answer_t answer = bounded_core(&c->prover, c->goal, steps, core);
        assert_int_equal(answer, holds_for(c, NULL, steps) ? ANSWER_UNSAT : ANSWER_SAT);
        bitset_t *cut = bitset_minus(c->elements, core);
        if (answer == ANSWER_UNSAT) {
            assert_true(holds_for(c, cut, steps));
            BITSET_EACH (element, core) {
                bitset_add(cut, element);
                assert_false(holds_for(c, cut, steps));
                bitset_remove(cut, element);
                met++;
            }
        }
        free(cut);
        free(core);
    }
}

TEST(a_bounded_core_is_minimal_for_its_steps) {
    on_each_goal(check_bounded_core);
}

static void check_induction(case_t *c) {
    trace_t *trace;
    lemma_list_t none = {0};
    answer_t answer = induction_counterexample(&c->prover, c->goal, &none, &trace);
    assert_int_not_equal(answer, ANSWER_UNKNOWN);
    if (holds_for(c, NULL, 2))
        assert_int_equal(answer == ANSWER_UNSAT, proves(c, NULL, &(proof_t){0}, 1, 0));
    if (answer != ANSWER_SAT)
        return;
    machine_t *machine = machine_new(c->system);
    machine_watch(machine, c->goal);
    for (size_t step = 0; step < 2; step++) {
        assert_true(machine_step(machine, trace, step, false));
        assert_int_equal(machine_value(machine, c->goal), step == 0);
    }
    machine_free(machine);
    trace_free(trace);
    met++;
    if (c->result.verdict == VERDICT_VALID && c->result.proof.k <= 1)
        assert_int_equal(
            induction_counterexample(&c->prover, c->goal, &c->result.proof.lemmas, &trace),
            ANSWER_UNSAT);
}

TEST(a_counterexample_to_induction_replays_and_lemmas_rule_it_out) {
    on_each_goal(check_induction);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_set_gets_its_shortest_counterexample),
        cmocka_unit_test(a_least_proof_has_nothing_to_spare_and_rests_on_a_core),
        cmocka_unit_test(a_bounded_core_is_minimal_for_its_steps),
        cmocka_unit_test(a_counterexample_to_induction_replays_and_lemmas_rule_it_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
