// One small model for each technique that the random models are too small to need.
#include "tests/support/unit.h"

#include <string.h>

#include "core/explain/explain.h"
#include "core/explain/outposts.h"
#include "core/prove/engine.h"
#include "core/system/machine.h"
#include "core/system/reduce.h"
#include "lustre/lustre.h"

typedef struct {
    model_t *model;
    const system_t *system;
    term_t goal;
    stop_t stop;
    prover_t prover;
    result_t result;
} case_t;

// The stop only keeps a failure from hanging.
static case_t *open_case(const char *text) {
    case_t *c = xcalloc(1, sizeof *c);
    c->model = model_load_text("case.lus", text, strlen(text), NULL);
    assert_false(model_failed(c->model));
    c->system = c->model->systems.items[0];
    c->goal = c->system->goals.items[system_find_goal(c->system, "ok")].term;
    c->stop.deadline = clock_seconds() + 120;
    c->prover = (prover_t){
        .system = c->system, .smt = smt_new(), .store = store_new(), .stop = &c->stop, .jobs = 1};
    return c;
}

static verdict_t settle(case_t *c) {
    prove(&c->prover, &c->goal, 1, NULL, &c->result);
    return c->result.verdict;
}

static void close_case(case_t *c) {
    result_free(&c->result);
    store_free(c->prover.store);
    smt_free(c->prover.smt);
    model_free(c->model);
    free(c);
}

static value_t value_at(const case_t *c, long step, const char *name) {
    return trace_row(c->result.trace, step)[system_find_variable(c->system, name)];
}

static void asserted_wiring_is_solved_even_around_a_cycle(void **state) {
    (void)state;
    case_t *c = open_case("node main(a, b, c, d: int; on: bool) returns (ok: bool);\n"
                          "let assert a = b and on; assert b = c + 1; assert c = 2 * a - 8;\n"
                          "  assert d = (0 -> pre d + a); ok = d < 14; --%PROPERTY ok;\ntel");
    system_t *reduced = system_reduce(c->system, NULL);
    assert_int_equal(reduced->constraints.count, 1);
    system_free(reduced);
    bitset_t *all = system_choose_elements(c->system, ELEMENTS_ALL);
    assert_null(system_reduce(c->system, all));
    free(all);
    assert_int_equal(settle(c), VERDICT_FALSIFIED);
    assert_int_equal(c->result.trace->length, 3);
    assert_int_equal(value_at(c, 2, "a"), 7);
    assert_int_equal(value_at(c, 2, "c"), 6);
    assert_int_equal(value_at(c, 2, "on"), true);
    close_case(c);
}

static void a_leaking_stock_is_bounded_by_a_sum(void **state) {
    (void)state;
    case_t *c = open_case(
        "node main(size: int; take, pass, spill: bool) returns (ok: bool);\n"
        "var n, stock, held, done: int; takes, passes, spills: bool;\n"
        "let assert size > 0; n = size -> pre n;\n"
        "  takes = false -> take and pre stock > 0;\n"
        "  passes = false -> pass and not takes and pre held > 0;\n"
        "  spills = false -> spill and not takes and not passes and pre held > 0;\n"
        "  stock = n -> pre stock - (if takes then 1 else 0);\n"
        "  held = 0 -> pre held + (if takes then 1 else if passes or spills then -1 else 0);\n"
        "  done = 0 -> pre done + (if passes then 1 else 0);\n"
        "  ok = done <= n; --%PROPERTY ok;\ntel");
    c->prover.engines =
        (const engine_t *const[]){&bmc_engine, &induction_engine, &invariant_engine, NULL};
    assert_int_equal(settle(c), VERDICT_VALID);
    close_case(c);
}

static void pdr_relates_counters_where_it_would_count(void **state) {
    (void)state;
    case_t *c = open_case("node main(go: bool) returns (ok: bool); var x, y: int;\n"
                          "let x = 0 -> pre x + (if go then 1 else 0);\n"
                          "  y = 0 -> pre y + (if go then 3 else 0);\n"
                          "  ok = x >= 1000000 or y < 3000000; --%PROPERTY ok;\ntel");
    c->prover.engines = (const engine_t *const[]){&pdr_engine, NULL};
    assert_int_equal(settle(c), VERDICT_VALID);
    close_case(c);
}

static const char *const LATE_GUARD =
    "node main(tick, reset: bool) returns (ok: bool); var count: int; guard, fair: bool;\n"
    "let fair = not (tick and reset) and (true -> pre fair);\n"
    "  count = 0 -> if reset then 0 else if tick then pre count + 1 else pre count;\n"
    "  guard = true; ok = fair => guard or count < 25; --%PROPERTY ok;\ntel";

// The forager's trace, which has been replayed.
static trace_t *forage_with_cut(case_t *c, const char *element) {
    slice_t slice = slice_of(c->system, NULL, &c->goal, 1);
    forager_t *forager = forager_new(c->system, c->goal, &slice);
    bitset_t *cut = bitset_new(c->system->elements.count);
    bitset_add(cut, system_find_element(c->system, element));
    trace_t *trace = forager_search(forager, cut, &c->stop);
    assert_non_null(trace);
    assert_true(bitset_equal(trace->cut, cut));
    machine_t *machine = machine_new(c->system);
    assert_int_equal(machine_replay(machine, trace, c->goal), trace->length - 1);
    machine_free(machine);
    free(cut);
    forager_free(forager);
    slice_free(&slice);
    return trace;
}

static void the_forager_finds_a_fault_that_shows_late(void **state) {
    (void)state;
    case_t *c = open_case(LATE_GUARD);
    trace_t *trace = forage_with_cut(c, "guard");
    assert_true(trace->length > 25);
    trace_free(trace);
    close_case(c);
}

static void a_long_cut_set_of_a_filter_is_found(void **state) {
    (void)state;
    case_t *c =
        open_case("node main(x: real) returns (ok: bool); var slow, sum: real; stop: bool;\n"
                  "let assert x >= 0.0 and x <= 1.0; slow = 0.0 -> 0.9371 * pre slow + x;\n"
                  "  stop = false -> pre sum > 10.0;\n"
                  "  sum = 0.0 -> pre sum + (if stop then 0.0 else 0.3 * x + 0.0013 * slow);\n"
                  "  ok = sum < 25.0; --%PROPERTY ok;\ntel");
    trace_t *trace = forage_with_cut(c, "stop");
    assert_true(trace->length > 70);
    trace_free(trace);
    close_case(c);
}

static void the_solver_finds_an_exact_fault_past_a_timer(void **state) {
    (void)state;
    case_t *c =
        open_case("node main(tick: bool; x: int) returns (ok: bool); var count, key: int;\n"
                  "let count = 0 -> if tick then pre count + 1 else 0; key = 0;\n"
                  "  ok = count < 25 or x < 1000 or key <> 37 * x + 11; --%PROPERTY ok;\ntel");
    slice_t slice = slice_of(c->system, NULL, &c->goal, 1);
    forager_t *forager = forager_new(c->system, c->goal, &slice);
    bitset_t *key = bitset_new(c->system->elements.count), *none = bitset_clone(key);
    bitset_add(key, system_find_element(c->system, "key"));
    outposts_t *outposts =
        outposts_new(c->prover.smt, c->system, c->goal, &slice, forager, NULL, key);
    trace_t *trace = NULL;
    while (!trace) {
        assert_false(stop_due(&c->stop));
        assert_null(forager_search(forager, none, &STOP_AFTER(0.005, NULL)));
        trace = outposts_search(outposts, NULL, 2, &c->stop);
    }
    assert_true(bitset_equal(trace->cut, key));
    machine_t *machine = machine_new(c->system);
    assert_in_range(machine_replay(machine, trace, c->goal), 25, trace->length - 1);
    term_t on = term_switch(c->system->terms, bitset_next(key, 0));
    assert_null(outposts_search(outposts, &(term_list_t){&on, 1, 0}, 2, &c->stop));
    machine_free(machine);
    trace_free(trace);
    free(key);
    free(none);
    outposts_free(outposts);
    forager_free(forager);
    slice_free(&slice);
    close_case(c);
}

static void the_recheck_yields_the_quick_core(void **state) {
    (void)state;
    case_t *c = open_case(LATE_GUARD);
    bitset_t *all = system_choose_elements(c->system, ELEMENTS_ALL);
    c->prover.elements = all;
    assert_int_equal(settle(c), VERDICT_VALID);
    assert_non_null(c->result.proof.unused);
    explanation_t explanation =
        explain(&c->prover, c->goal, &c->result.proof, all, EXPLAIN_ALL, NULL);
    assert_true(explanation.complete);
    assert_int_equal(bitset_count(explanation.must), 2);
    assert_true(bitset_has(explanation.must, system_find_element(c->system, "guard")));
    assert_true(bitset_within(explanation.must, explanation.quick));
    explanation_free(&explanation);
    free(all);
    close_case(c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(asserted_wiring_is_solved_even_around_a_cycle),
        cmocka_unit_test(a_leaking_stock_is_bounded_by_a_sum),
        cmocka_unit_test(pdr_relates_counters_where_it_would_count),
        cmocka_unit_test(the_forager_finds_a_fault_that_shows_late),
        cmocka_unit_test(a_long_cut_set_of_a_filter_is_found),
        cmocka_unit_test(the_solver_finds_an_exact_fault_past_a_timer),
        cmocka_unit_test(the_recheck_yields_the_quick_core),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
