// Vacuity and inconsistency: small models with known findings, and random ones against exhaustive
// search.
#include "tests/support/unit.h"

#include <stdio.h>

#include "core/explain/consistency.h"
#include "core/explain/vacuity.h"
#include "core/explain/vacuity_glance.h"
#include "lustre/lustre.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

static const double PATIENCE = 600;
static smt_t *smt;

static prover_t prover_for(const system_t *system) {
    smt = smt ? smt : smt_new();
    return (prover_t){system, smt, store_new(), .jobs = 1};
}

// "antecedent(a > 1): x y; " for each finding.
static char *describe(const model_t *model, const finding_list_t *findings) {
    static const char *const kinds[] = {"no-run",     "finite",  "dead-end",
                                        "antecedent", "assumed", "subformula"};
    const system_t *system = model->systems.items[0];
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    for (size_t i = 0; i < findings->count; i++) {
        const finding_t *finding = &findings->items[i];
        fprintf(stream, "%s%s(", i ? "; " : "", kinds[finding->kind]);
        if (finding->site != NONE) {
            span_t span = system->sites.items[finding->site].span;
            fwrite(model->sources.items[0].text + span.start, 1, span.end - span.start, stream);
        } else if (finding->goal == NONE) {
            fprintf(stream, "%u", finding->steps);
        }
        fputs("):", stream);
        assert_true(finding->conflict.minimal);
        BITSET_EACH (element, finding->conflict.elements)
            fprintf(stream, " %s", system->elements.items[element].name);
    }
    fclose(stream);
    return text;
}

static void search_fully(const prover_t *prover, finding_list_t *findings) {
    assert_true(consistency_check(prover, PATIENCE, findings));
    uint32_t goal = 0;
    if (!findings->count)
        assert_int_equal(vacuity_check(prover, &(index_list_t){&goal, 1, 1}, PATIENCE, findings),
                         0);
}

static void search_briefly(const prover_t *prover, finding_list_t *findings) {
    term_t goal = prover->system->goals.items[0].term;
    result_t result;
    prove_patiently(prover, &goal, 1, PATIENCE, &result);
    assert_int_equal(result.verdict, VERDICT_VALID);
    glance_t *glance = glance_new(prover->system, true);
    glance_at(glance, prover, 0, &result.proof, PATIENCE, findings);
    glance_free(glance);
    result_free(&result);
}

// `glanced` is null where a glance finds the same.
static void expect(const char *locals, const char *body, const char *found, const char *glanced) {
    char *text = xformat("node main(a, b: bool; x, y: int; r: real) returns (ok: bool);\n"
                         "var %s; let %s --%%PROPERTY ok;\ntel",
                         locals, body);
    model_t *model = model_load_text("test.lus", text, strlen(text), NULL);
    assert_false(model_failed(model));
    for (int brief = 0; brief < 2; brief++) {
        prover_t prover = prover_for(model->systems.items[0]);
        finding_list_t findings = {0};
        (brief ? search_briefly : search_fully)(&prover, &findings);
        char *description = describe(model, &findings);
        assert_string_equal(description, brief && glanced ? glanced : found);
        free(description);
        finding_list_free(&findings);
        store_free(prover.store);
    }
    model_free(model);
    free(text);
}

TEST(an_antecedent_that_never_holds_comes_with_its_cause) {
    expect("n, m: int", "n = 0 -> pre n + 1; m = x; ok = n < 0 => m > 3;", "antecedent(n < 0): n",
           NULL);
    expect("n: int", "n = 1; ok = true -> if n = 2 then a else true;", "antecedent(n = 2): n",
           NULL);
    expect("n: int; p, q: bool", "n = x; p = x > 0 => n > 0; q = n > x => a; ok = p and q;",
           "antecedent(n > x): n", NULL);
}

TEST(only_the_outermost_antecedent_is_blamed) {
    expect("n: int", "n = 1; ok = n = 2 => (a => b);", "antecedent(n = 2): n", NULL);
    expect("n: int", "n = x; ok = x > 0 => (n < 0 => b);", "antecedent(n < 0): n", NULL);
}

TEST(a_late_antecedent_is_no_finding) {
    expect("n, m: int", "n = 0 -> pre n + 1; m = n + 1; ok = n = 20 => m = 21;", "", NULL);
    expect("n: int", "n = 1; ok = n = 2 => false;", "", NULL);
}

TEST(the_largest_idle_subformula_is_reported) {
    expect("n: int", "n = 1; ok = n > 0 or a and b;", "subformula(a and b): n", "");
    expect("n: int", "n = x; ok = a and x > 0 => n > 0;", "subformula(a): n", "");
    expect("n: int", "n = x; ok = x > 0 or n <= 0;", "", NULL);
}

TEST(a_proof_from_assertions_alone_is_reported) {
    expect("n: int", "n = x; assert x > 5; assert a; ok = x > 0;", "assumed(): assert~0 ok", NULL);
    expect("n: int", "n = x; assert x > 5; ok = n > 0;", "", NULL);
    expect("n: int", "n = x; assert a; ok = x + 1 > x;", "", NULL);
}

TEST(runs_that_all_end_are_measured) {
    expect("n: int", "n = x; assert x > 0; assert a; assert n < 0; ok = b;",
           "no-run(0): n assert~0 assert~2", NULL);
    expect("n: int", "n = 0 -> pre n + 1; assert n < 11; assert a; ok = n >= 0;",
           "finite(11): n assert~0", NULL);
}

TEST(a_dead_end_that_some_runs_avoid_is_found) {
    expect("n: int", "n = 0 -> pre x; assert n <= 80; ok = n = n;", "dead-end(1): n assert~0", "");
    expect("n: int",
           "n = 0 -> if pre a then pre n + 1 else pre n; assert x > n and x < 7; ok = n >= 0;",
           "dead-end(6): n assert~0", "");
}

TEST(inputs_that_must_follow_the_state_are_no_dead_end) {
    expect("n: int", "n = 1; assert true -> x > pre x and y = x + pre y; ok = n = 1;", "", NULL);
    expect("n: int", "n = 1; assert r > 0.0 and (true -> r < pre r); ok = n = 1;", "", NULL);
    expect("n: int", "n = 0 -> pre n + 1; assert 0 <= x and x <= n and a = (x > y); ok = n = n;",
           "", NULL);
    expect("n: int", "n = 0 -> pre n + 3; assert 2 * x > n and y + x < 0; ok = n >= 0;", "", NULL);
}

typedef struct {
    index_list_t entered_at; // by state: the length of a shortest run into it
    map_t left;
} graph_t;

static bool note_step(void *context, const exhaustive_step_t *step) {
    graph_t *graph = context;
    while (graph->entered_at.count <= step->to)
        vec_push(&graph->entered_at, NONE);
    if (graph->entered_at.items[step->to] == NONE)
        graph->entered_at.items[step->to] = step->step + 1;
    map_put(&graph->left, step->from, true);
    return true;
}

// The length of a shortest run that cannot go on, or NONE.
static uint32_t shortest_dead_end(const system_t *system) {
    graph_t graph = {0};
    exhaustive_visit(system, NULL, NULL, 0, note_step, &graph);
    uint32_t shortest = graph.entered_at.count ? NONE : 0;
    for (size_t state = 0; state < graph.entered_at.count; state++)
        if (!map_get(&graph.left, state) && graph.entered_at.items[state] < shortest)
            shortest = graph.entered_at.items[state];
    vec_free(&graph.entered_at);
    map_free(&graph.left);
    return shortest;
}

TEST(dead_ends_agree_with_exhaustive_search) {
    size_t dead = 0, alive = 0;
    seeds_t seeds = random_model_seeds(120);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        system_t *system = random_model(seed);
        prover_t prover = prover_for(system);
        finding_list_t findings = {0};
        assert_true(consistency_check(&prover, PATIENCE, &findings));
        uint32_t found = !findings.count           ? NONE
                         : findings.items[0].trace ? (uint32_t)findings.items[0].trace->length
                                                   : 0;
        if (found != shortest_dead_end(system))
            fail_msg("seed %llu: a dead end after %d steps", (unsigned long long)seed, (int)found);
        dead += found != NONE;
        alive += found == NONE && system->constraints.count;
        finding_list_free(&findings);
        store_free(prover.store);
        system_free(system);
    }
    assert_true(dead > 0 && alive > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_antecedent_that_never_holds_comes_with_its_cause),
        cmocka_unit_test(only_the_outermost_antecedent_is_blamed),
        cmocka_unit_test(a_late_antecedent_is_no_finding),
        cmocka_unit_test(the_largest_idle_subformula_is_reported),
        cmocka_unit_test(a_proof_from_assertions_alone_is_reported),
        cmocka_unit_test(runs_that_all_end_are_measured),
        cmocka_unit_test(a_dead_end_that_some_runs_avoid_is_found),
        cmocka_unit_test(inputs_that_must_follow_the_state_are_no_dead_end),
        cmocka_unit_test(dead_ends_agree_with_exhaustive_search),
    };
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    smt_free(smt);
    return failed;
}
