// Random values keep to types and plain constraints, and reach the values that matter.
#include "tests/support/unit.h"

#include "core/system/draw.h"
#include "core/system/machine.h"
#include "lustre/lustre.h"

enum { DRAWS = 2000 };

// How many of the stirred rows keep the constraints and break the model's one property.
static size_t failures_of(const char *text, bool all_admitted) {
    model_t *model = model_load_text("test.lus", text, strlen(text), NULL);
    assert_false(model_failed(model));
    const system_t *system = model->systems.items[0];
    term_t goal = system->goals.items[0].term;
    slice_t slice = slice_of(system, NULL, &goal, 1);
    urn_t urn = urn_new(system, NULL, &slice);
    machine_t *machine = machine_new(system);
    uint32_t slot = machine_watch(machine, goal);
    trace_t *trace = trace_new(system, 1);
    value_t *row = trace_row(trace, 0);
    random_t random = {0};
    for (size_t i = 0; i < urn.inputs.count; i++) {
        uint32_t input = urn.inputs.items[i];
        urn_set(&urn, row, input, urn_draw(&urn, &random, &urn.leeway[input].type));
    }
    size_t failures = 0;
    for (size_t i = 0; i < DRAWS; i++) {
        urn_stir(&urn, &random, row);
        bool admitted = machine_step(machine, trace, 0, true);
        assert_true(admitted || !all_admitted);
        assert_true(trace_well_typed(system, trace, 0));
        failures += admitted && !machine_slot_value(machine, slot);
    }
    trace_free(trace);
    machine_free(machine);
    urn_free(&urn);
    slice_free(&slice);
    model_free(model);
    return failures;
}

TEST(plain_constraints_are_kept) {
    assert_true(failures_of("node n(a, b, c, d: int; r: real; p, q: bool) returns (ok: bool);"
                            "var sane: bool; let sane = a = b and not (c >= 20) and 10 < a;"
                            "assert sane and b = c; assert p and not q and d = 7;"
                            "assert r >= 0.25 and r <= 0.5;"
                            "ok = a <> 19 or r = 0.25 or r = 0.5; --%PROPERTY ok;\ntel",
                            true) > 0);
}

TEST(values_beside_constants_are_drawn) {
    assert_true(failures_of("node n(a: int; b: subrange [-5, 99999] of int) returns (ok: bool);"
                            "let ok = not (a > 123456 and a < 123458 and b > 0);"
                            "--%PROPERTY ok;\ntel",
                            true) > 0);
}

TEST(constraints_that_cannot_hold_leave_the_types_whole) {
    assert_int_equal(failures_of("node n(a: subrange [0, 3] of int; b: int) returns (ok: bool);"
                                 "let assert a > 7 and a = b and b < -2; ok = a = 0;"
                                 "--%PROPERTY ok;\ntel",
                                 false),
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_constraints_are_kept),
        cmocka_unit_test(values_beside_constants_are_drawn),
        cmocka_unit_test(constraints_that_cannot_hold_leave_the_types_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
