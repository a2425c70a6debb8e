// Terms, slices, cycles and the machine, on systems built directly.
#include "tests/support/unit.h"

#include "core/system/machine.h"
#include "core/system/random.h"
#include "core/system/slice.h"

static const type_t integer = {.sort = SORT_INT}, boolean = {.sort = SORT_BOOL};
static const type_t digit = {.sort = SORT_INT, .has_low = true, .has_high = true, .high = 9};

static system_t *model;
static terms_t *terms;

static int open_model(void **state) {
    (void)state;
    model = system_new("main");
    terms = model->terms;
    return 0;
}

static int close_model(void **state) {
    (void)state;
    system_free(model);
    return 0;
}

static term_t number(value_t value) {
    return term_const(terms, SORT_INT, value);
}

static term_t declare(const char *name, type_t type) {
    variable_t variable = {.name = name, .type = type, .element = NONE};
    return system_var(model, system_add_variable(model, variable));
}

static uint32_t define(term_t variable, term_t definition) {
    variable_t *defined = &model->variables.items[variable->payload];
    defined->definition = definition;
    defined->element = system_add_element(model, (element_t){.name = defined->name});
    return defined->element;
}

static uint32_t assume(term_t term) {
    element_t element = {.name = "assertion", .kind = ELEMENT_ASSERTION};
    constraint_t constraint = {term, system_add_element(model, element)};
    vec_push(&model->constraints, constraint);
    return constraint.element;
}

// count = 0 -> pre count + step
static term_t counter(term_t step) {
    term_t count = declare("count", digit);
    term_t next = term_add(terms, system_pre(model, count, NULL), step);
    define(count, term_ite(terms, term_init(terms), number(0), next));
    return count;
}

static bitset_t *only(uint32_t element) {
    bitset_t *set = bitset_new(model->elements.count);
    bitset_add(set, element);
    return set;
}

TEST(equal_terms_are_one) {
    term_t x = declare("x", integer), b = declare("b", boolean);
    assert_ptr_equal(term_add(terms, x, number(1)), term_add(terms, number(1), x));
    assert_ptr_equal(term_not(terms, term_not(terms, b)), b);
    assert_ptr_equal(term_scale(terms, -1, term_scale(terms, -1, x)), x);
    assert_ptr_not_equal(number(1), term_const(terms, SORT_REAL, 1));
    assert_ptr_not_equal(term_fresh_flag(terms), term_fresh_flag(terms));
    assert_true(term_binary(terms, TERM_MUL, x, x)->has & TERM_HAS_NONLINEAR);
    assert_false(term_scale(terms, 3, x)->has & TERM_HAS_NONLINEAR);
}

// A term beside the value that it must have, whatever the constructor made of it.
typedef struct {
    term_t term;
    value_t value;
} known_t;

typedef VEC(known_t) known_list_t;

static void add_operation(random_t *random, known_list_t by_sort[2]) {
    static const struct {
        term_op_t op;
        const char *sorts;
    } shapes[] = {{TERM_NOT, "b"},    {TERM_AND, "bb"},  {TERM_AND, "bbbbb"}, {TERM_OR, "bb"},
                  {TERM_OR, "bbbb"},  {TERM_ITE, "bbb"}, {TERM_ITE, "bii"},   {TERM_EQ, "bb"},
                  {TERM_EQ, "ii"},    {TERM_LE, "ii"},   {TERM_LT, "ii"},     {TERM_ADD, "ii"},
                  {TERM_ADD, "iiii"}, {TERM_MUL, "ii"},  {TERM_DIV, "ii"},    {TERM_MOD, "ii"}};
    size_t shape = random_below(random, COUNT(shapes)), count = strlen(shapes[shape].sorts);
    term_t args[5];
    value_t values[5];
    for (size_t i = 0; i < count; i++) {
        const known_list_t *pool = &by_sort[shapes[shape].sorts[i] == 'i'];
        known_t known = pool->items[random_below(random, pool->count)];
        args[i] = known.term;
        values[i] = known.value;
    }
    known_t made = {term_make(terms, shapes[shape].op, SORT_INT, 0, args, count),
                    term_operate(shapes[shape].op, 0, values, count)};
    vec_push(&by_sort[made.term->sort], made);
}

TEST(simplifying_keeps_the_value) {
    term_t leaves[] = {declare("a", boolean), declare("b", boolean), declare("x", integer),
                       declare("y", integer)};
    for (uint64_t seed = 0; seed < 300; seed++) {
        random_t random = {seed};
        known_list_t by_sort[2] = {0};
        trace_t *trace = trace_new(model, 1);
        for (size_t i = 0; i < COUNT(leaves); i++) {
            sort_t sort = leaves[i]->sort;
            value_t value = (value_t)random_below(&random, sort == SORT_BOOL ? 2 : 7) - 3 * sort;
            trace_row(trace, 0)[i] = value;
            vec_push(&by_sort[sort], (known_t){leaves[i], value});
            vec_push(&by_sort[sort], (known_t){term_const(terms, sort, value), value});
        }
        for (int i = 0; i < 40; i++)
            add_operation(&random, by_sort);
        machine_t *machine = machine_new(model);
        for (int sort = 0; sort < 2; sort++) {
            while (by_sort[sort].count) {
                known_t known = vec_pop(&by_sort[sort]);
                machine_watch(machine, known.term);
                machine_step(machine, trace, 0, true);
                assert_int_equal(machine_value(machine, known.term), known.value);
            }
            vec_free(&by_sort[sort]);
        }
        machine_free(machine);
        trace_free(trace);
    }
}

TEST(depth_is_no_danger) {
    enum { DEPTH = 200000 };
    term_t x = declare("x", integer), sum = declare("sum", integer), deep = x;
    for (int i = 0; i < DEPTH; i++)
        deep = term_add(terms, deep, x);
    define(sum, system_pre(model, deep, NULL));
    index_list_t cycle = {0};
    assert_false(system_find_cycle(model, &cycle));
    machine_t *machine = machine_new_whole(model);
    trace_t *trace = trace_new(model, 1);
    trace_row(trace, -1)[x->payload] = 2;
    assert_true(machine_step(machine, trace, 0, true));
    assert_int_equal(trace_row(trace, 0)[sum->payload], 2 * (DEPTH + 1));
    trace_free(trace);
    machine_free(machine);
}

TEST(pre_needs_a_variable_only_for_memory) {
    term_t x = declare("x", integer), before = system_pre(model, x, NULL);
    assert_ptr_equal(system_pre(model, number(9), NULL), number(9));
    assert_ptr_equal(system_pre(model, term_add(terms, x, x), NULL),
                     term_add(terms, before, before));
    assert_int_equal(model->variables.count, 1);
    assert_ptr_equal(system_pre(model, before, NULL), system_pre(model, before, NULL));
    assert_int_equal(model->variables.count, 2);
}

TEST(a_slice_keeps_unconnected_assertions_and_stops_at_cuts) {
    term_t step = declare("step", integer), count = counter(step);
    term_t other = declare("other", boolean), unused = declare("unused", integer);
    uint32_t idle = define(unused, count), assertion = assume(other);
    slice_t slice = slice_of(model, NULL, &count, 1);
    assert_true(bitset_has(slice.elements, assertion));
    assert_false(bitset_has(slice.elements, idle));
    assert_int_equal(slice.state.count, 1);
    assert_int_equal(slice.inputs.count, 2);
    slice_free(&slice);

    bitset_t *cut = only(system_find_element(model, "count"));
    slice = slice_of(model, cut, &count, 1);
    assert_false(bitset_has(slice.variables, (size_t)step->payload));
    assert_int_equal(slice.state.count, 0);
    slice_free(&slice);
    free(cut);
}

TEST(a_cycle_is_named_and_can_become_a_constraint) {
    term_t lead_in = declare("lead_in", integer), a = declare("a", integer);
    term_t b = declare("b", integer);
    define(lead_in, a);
    define(a, term_add(terms, b, counter(a)));
    index_list_t cycle = {0};
    assert_true(system_find_cycle(model, &cycle));
    assert_int_equal(cycle.count, 2);
    assert_string_equal(model->variables.items[cycle.items[0]].name, "a");
    assert_string_equal(model->variables.items[cycle.items[1]].name, "count");
    define(b, b);
    system_break_cycles(model);
    assert_false(system_find_cycle(model, &cycle));
    assert_int_equal(model->constraints.count, 2);
    vec_free(&cycle);
}

TEST(replay_stops_at_the_goal_an_assertion_or_a_type) {
    term_t step = declare("step", digit), count = counter(step);
    term_t goal = term_lt(terms, count, number(4));
    uint32_t assertion = assume(term_lt(terms, step, number(3)));
    machine_t *machine = machine_new(model);
    trace_t *trace = trace_new(model, 5);
    for (long i = 0; i < 5; i++)
        trace_row(trace, i)[step->payload] = 2;
    assert_int_equal(machine_replay(machine, trace, goal), 2);
    trace_row(trace, 1)[step->payload] = 9;
    assert_int_equal(machine_replay(machine, trace, goal), NONE);
    trace->cut = only(assertion);
    assert_int_equal(machine_replay(machine, trace, goal), 1);
    trace_row(trace, 1)[step->payload] = 10;
    assert_int_equal(machine_replay(machine, trace, goal), NONE);
    trace_free(trace);
    machine_free(machine);
}

TEST(a_cut_variable_is_free_and_loses_its_subrange) {
    term_t count = counter(number(0)), goal = term_lt(terms, count, number(10));
    machine_t *machine = machine_new(model);
    trace_t *trace = trace_new(model, 2);
    trace->cut = only(0);
    trace_row(trace, 1)[count->payload] = 77;
    assert_int_equal(machine_replay(machine, trace, goal), 1);

    system_t *clone = system_clone(model);
    system_cut(clone, trace->cut);
    assert_null(clone->variables.items[0].definition);
    assert_true(type_admits(&clone->variables.items[0].type, 77));
    assert_non_null(model->variables.items[0].definition);
    system_free(clone);
    trace_free(trace);
    machine_free(machine);
}

TEST(dividing_by_zero_reads_the_traces_function) {
    term_t x = declare("x", integer), y = declare("y", integer), q = declare("q", integer);
    define(q, system_divide(model, TERM_DIV, x, y));
    machine_t *machine = machine_new_whole(model);
    trace_t *trace = trace_new(model, 1);
    trace_row(trace, 0)[x->payload] = 7;
    trace_define(trace, 0, (value_t[]){7}, 1, 42);
    machine_step(machine, trace, 0, true);
    assert_int_equal(trace_row(trace, 0)[q->payload], 42);
    trace_row(trace, 0)[y->payload] = -2;
    machine_step(machine, trace, 0, true);
    assert_int_equal(trace_row(trace, 0)[q->payload], -3);
    trace_free(trace);
    machine_free(machine);
}

#define ON_A_MODEL(test) cmocka_unit_test_setup_teardown(test, open_model, close_model)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_A_MODEL(equal_terms_are_one),
        ON_A_MODEL(simplifying_keeps_the_value),
        ON_A_MODEL(depth_is_no_danger),
        ON_A_MODEL(pre_needs_a_variable_only_for_memory),
        ON_A_MODEL(a_slice_keeps_unconnected_assertions_and_stops_at_cuts),
        ON_A_MODEL(a_cycle_is_named_and_can_become_a_constraint),
        ON_A_MODEL(replay_stops_at_the_goal_an_assertion_or_a_type),
        ON_A_MODEL(a_cut_variable_is_free_and_loses_its_subrange),
        ON_A_MODEL(dividing_by_zero_reads_the_traces_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
