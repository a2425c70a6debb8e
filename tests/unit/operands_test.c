// The operands that a proof does not need.
#include "tests/support/unit.h"

#include "core/explain/operands.h"
#include "lustre/lustre.h"

static void keep_last(void *context, const bitset_t *sites) {
    bitset_assign(context, sites);
}

// Each part between backquotes must be found unneeded, and nothing else.
static void expect_unneeded(const char *marked) {
    size_t length = strlen(marked);
    char *text = xstrdup(marked);
    for (char *at = text; (at = strchr(at, '`'));)
        *at = ' ';
    model_t *model = model_load_text("test.lus", text, length, NULL);
    assert_false(model_failed(model));
    const system_t *system = model->systems.items[0];
    prover_t prover = {system, smt_new(), store_new(), .jobs = 1};
    term_t goal = system->goals.items[0].term;
    result_t result;
    prove(&prover, &goal, 1, NULL, &result);
    assert_int_equal(result.verdict, VERDICT_VALID);

    bitset_t *elements = system_choose_elements(system, ELEMENTS_ALL);
    bitset_t *sites = bitset_new(system->sites.count);
    assert_true(operands_unneeded(&prover, system->goals.items, &result, elements, elements,
                                  &(operands_observer_t){keep_last, sites}));
    BITSET_EACH (site, sites) {
        text[system->sites.items[site].span.start - 1] = '`';
        text[system->sites.items[site].span.end] = '`';
    }
    assert_string_equal(text, marked);

    free(sites);
    free(elements);
    result_free(&result);
    store_free(prover.store);
    smt_free(prover.smt);
    model_free(model);
    free(text);
}

#define NODE(locals, body)                                                                         \
    "node main(a, b: bool; x: int) returns (ok: bool); " locals " let " body " --%PROPERTY "       \
    "ok;\ntel"

TEST(a_branch_that_the_property_never_sees_is_unneeded) {
    expect_unneeded(NODE("var y: int;", "y = if a then 0 else `x + 1`; ok = a => y = 0;"));
}

TEST(a_condition_between_two_good_branches_is_unneeded) {
    expect_unneeded(NODE("var y: int;", "y = if `a and b` then 1 else 2; ok = y > 0;"));
}

TEST(conjuncts_are_weighed_in_equations_and_assertions) {
    expect_unneeded(NODE("var go: bool;", "go = `a` and x > 5 and `not b`; ok = go => x > 0;"));
    expect_unneeded(NODE("", "assert x > 0 and `a`; ok = x >= 0;"));
}

TEST(equal_operands_are_weighed_apart) {
    expect_unneeded(
        NODE("var p, q: bool;", "p = b and `a`; q = a and `b`; ok = (p => b) and (q => a);"));
}

TEST(operands_are_found_below_arithmetic) {
    expect_unneeded(NODE("var y: int;", "y = 0 -> pre y + (if `a` then 1 else 2); ok = y >= 0;"));
}

TEST(an_enum_branch_stays_within_its_type) {
    expect_unneeded("type t = enum {A, B};" NODE(
        "var m: t;", "m = if `a` then `A` else `B`; ok = m = A or m = B;"));
}

TEST(a_call_on_a_clock_is_looked_into) {
    expect_unneeded("node f(c: bool) returns (n: int); let n = if `c` then 1 else 2; tel " NODE(
        "var y: int;", "y = condact(a, f(b), 1); ok = y > 0;"));
}

#define ECHO "node f(c, d: bool) returns (e: bool); let e = c; tel "
#define PAIR "type pair = struct {p: bool; q: bool}; "

TEST(operands_under_pre_are_weighed) {
    expect_unneeded(NODE("var p: bool;", "p = pre (a and `b`); ok = p => pre a;"));
    expect_unneeded(
        NODE("var p: bool;", "p = pre (a and b); ok = (p => pre a and pre b) -> true;"));
    expect_unneeded(NODE("var p: bool;", "p = false -> pre (`b` and (false -> pre a)); ok = p => ( "
                                         "`false` -> pre ( `false` -> pre a));"));
}

TEST(arguments_are_weighed) {
    expect_unneeded(ECHO NODE("var p: bool;", "p = f(a and `b`, `a` or `b`); ok = p => a;"));
    expect_unneeded(ECHO NODE("var p: bool;",
                              "p = condact(b, f(a and `x > 0`, b), false); ok = b and p => a;"));
}

TEST(equal_arguments_are_left_alone) {
    expect_unneeded(ECHO NODE("var p: bool;", "p = f(a and b, a and b); ok = p => a;"));
}

TEST(records_and_tuples_are_looked_into) {
    expect_unneeded(
        PAIR NODE("var r: pair;", "r = pair {p = a and `b`; q = `a` or `b`}; ok = r.p => a;"));
    expect_unneeded(PAIR NODE(
        "var r, s: pair;",
        "s = pair {p = b; q = a}; r = if a then s else `s {p := false}`; ok = a => r.q;"));
    expect_unneeded(
        PAIR NODE("var r: pair;",
                  "r = pair {p = a; q = a} -> if `b` then pre r else pre r; ok = r.p = r.q;"));
    expect_unneeded(PAIR NODE("var r, s: pair;", "s = pair {p = b; q = a}; assert r = (if a then s "
                                                 "else `pre s`); r = pre r; ok = a => r.q;"));
    expect_unneeded(
        NODE("var y, z: int;", "y, z = if a then (1, x) else `(x, 2)`; ok = a => y = 1;"));
}

TEST(equal_fields_are_not_taken_for_one) {
    expect_unneeded(
        PAIR NODE("var r: pair;", "r = pair {p = a and b; q = a and b}; ok = r.p = r.q;"));
}

TEST(a_repeated_operand_is_unneeded_only_in_all_its_copies) {
    expect_unneeded(NODE("var v: int^2;", "v[i] = if `a` then i + 1 else i + 2; ok = v[1] > 0;"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_branch_that_the_property_never_sees_is_unneeded),
        cmocka_unit_test(a_condition_between_two_good_branches_is_unneeded),
        cmocka_unit_test(conjuncts_are_weighed_in_equations_and_assertions),
        cmocka_unit_test(equal_operands_are_weighed_apart),
        cmocka_unit_test(operands_are_found_below_arithmetic),
        cmocka_unit_test(an_enum_branch_stays_within_its_type),
        cmocka_unit_test(operands_under_pre_are_weighed),
        cmocka_unit_test(arguments_are_weighed),
        cmocka_unit_test(equal_arguments_are_left_alone),
        cmocka_unit_test(records_and_tuples_are_looked_into),
        cmocka_unit_test(equal_fields_are_not_taken_for_one),
        cmocka_unit_test(a_repeated_operand_is_unneeded_only_in_all_its_copies),
        cmocka_unit_test(a_call_on_a_clock_is_looked_into),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
