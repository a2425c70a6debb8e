// What the front end hands to the rest: names, elements, sites, typed expressions and texts.
#include "tests/support/unit.h"

#include "core/system/random.h"
#include "lustre/shape.h"
#include "tests/support/exhaustive.h"
#include "tests/support/random_model.h"

static const char source[] =
    "type lamp = enum { Off, Dim, Lit };\n"
    "type tank = struct { cells: subrange [0, 9] of int[2]; open: bool };\n"
    "const LIMIT = 3;\n"
    "function f(v: int) returns (w: int);\n"
    "node pair(v: int) returns (mag, neg: int);\n"
    "let assert v <> 7; assert v <> 8; mag = v; neg = -v; --%IVC v, neg;\n tel\n"
    "node main(p, q: bool; x, y: int; r: real; mode: lamp; u: uint8; t: tank) returns (ok: bool);\n"
    "var a, b, c, d: int; copy: tank;\n"
    "let a, b = pair(x); c, d = condact(p, pair(f(y) div x), 0, 0); copy = t;\n"
    "  ok = ((p and q) and a < LIMIT) => (if q then p else true -> pre p);\n"
    "  --%PROPERTY ok;\n"
    "tel\n";

static model_t *model;
static system_t *flat;

static int load_source(__attribute__((unused)) void **state) {
    model = model_load_text("m.lus", source, strlen(source), NULL);
    flat = model_failed(model) ? NULL : system_clone(model->systems.items[0]);
    return !flat;
}

static int free_source(__attribute__((unused)) void **state) {
    system_free(flat);
    model_free(model);
    return 0;
}

static void assert_spans(span_t span, const char *text) {
    assert_int_equal(span.end - span.start, strlen(text));
    assert_memory_equal(source + span.start, text, strlen(text));
}

static void assert_takes(char *text, const char *expected) {
    assert_string_equal(text, expected);
    free(text);
}

static const variable_t *variable(const char *name) {
    assert_int_not_equal(system_find_variable(flat, name), NONE);
    return &flat->variables.items[system_find_variable(flat, name)];
}

TEST(an_element_is_one_variables_equation_in_one_call) {
    text_t names = {0};
    for (size_t i = 0; i < flat->elements.count; i++)
        text_add(&names, "%s%s ", flat->elements.items[i].name,
                 flat->elements.items[i].annotated ? "*" : "");
    assert_takes(names.items, "pair~0.v* a b pair~1.v* c d copy ok "
                              "pair~0.assert~0 pair~0.assert~1 pair~0.mag pair~0.neg* "
                              "pair~1.assert~0 pair~1.assert~1 pair~1.mag pair~1.neg* ");
    assert_int_equal(variable("copy.cells[1]")->element, variable("copy.open")->element);
    const element_t *b = &flat->elements.items[variable("b")->element];
    assert_spans(b->span, "a, b = pair(x);");
    assert_spans(b->name_span, "b");
    const call_t *clocked = &flat->calls.items[variable("pair~1.neg")->call];
    assert_spans(clocked->span, "pair(f(y) div x)");
    assert_takes(lustre_term_text(flat, clocked->clock), "p");
}

TEST(properties_come_before_obligations) {
    assert_int_equal(flat->goals.count, 3);
    assert_ptr_equal(flat->goals.items[0].term, system_var(flat, system_find_variable(flat, "ok")));
    assert_string_equal(flat->goals.items[1].name, "c~division");
    assert_string_equal(flat->goals.items[2].name, "copy~range");
}

static void describe_site(text_t *text, uint32_t index) {
    static const char *const kinds[] = {"const", "var", "not", "and",     "or",  "xor",  "=>",
                                        "if",    "->",  "pre", "compare", "sum", "call", "other"};
    const site_t *site = &flat->sites.items[index];
    text_add(text, "%s%s", kinds[site->kind], site->first_child == NONE ? "" : "(");
    for (uint32_t i = site->first_child; i != NONE; i = flat->sites.items[i].next_sibling) {
        assert_int_equal(flat->sites.items[i].parent, index);
        assert_non_null(flat->sites.items[i].term);
        describe_site(text, i);
        text_add(text, "%s", flat->sites.items[i].next_sibling == NONE ? ")" : " ");
    }
}

TEST(sites_are_the_expression_as_written) {
    text_t text = {0};
    describe_site(&text, flat->elements.items[variable("ok")->element].site);
    assert_takes(text.items, "=>(and(var var compare(var const)) if(var var ->(const pre(var))))");
}

static term_t parse(const char *text) {
    text_error_t error;
    term_t term = lustre_parse_term(model, flat, text, NULL, &error);
    if (!term)
        fail_msg("%s: %s", text, error.message);
    return term;
}

TEST(terms_print_as_a_person_would_write_them) {
    static const char *const cases[][2] = {
        {"(p and q) => (x >= 1)", "p and q => x >= 1"},
        {"x + -1 * y <= -1", "x < y"},
        {"not (0 <= y - x + 2)", "y < x - 2"},
        {"-x <= -LIMIT", "x >= 3"},
        {"x - (y - 2 * a) <> b", "x - (y - 2 * a) <> b"},
        {"not (mode = Off)", "mode <> Off"},
        {"int(mode) <= 1", "mode <> Lit"},
        {"if p then mode else Dim", "if p then mode else Dim"},
        {"r / 3 > 0.25", "r / 3.0 > 0.25"},
        {"r < -1.0 / 3.0", "r < -1.0 / 3.0"},
        {"0 -> pre (1 -> pre pair~1.neg)", "0 -> pre (1 -> pre pair~1.neg)"},
        {"x div y + f(t.cells[0])", "x div y + f(t.cells[0])"},
        {"t.cells[1 - 1] > 0 or t.open", "t.cells[0] > 0 or t.open"},
        {"u + 1 > 7", "u > 6"},
        {"(if p then x else y) + 1", "(if p then x else y) + 1"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_takes(lustre_term_text(flat, parse(cases[i][0])), cases[i][1]);
}

static term_t random_term(random_t *random, sort_t sort, int depth) {
    static const char *const leaves[][5] = {{"p", "q", "pre p", "true -> false", "mode = Dim"},
                                            {"x", "pre y", "mode", "u", "t.cells[0]"},
                                            {"r", "pre r", "real(x)", "r", "r"}};
    terms_t *terms = flat->terms;
    uint64_t choice = random_below(random, 8);
    value_t small = (value_t)random_below(random, 7) - 3;
    if (!depth && sort != SORT_BOOL && choice >= 5)
        return term_const(terms, sort,
                          value_from_fraction(small, sort == SORT_REAL ? (int64_t)choice - 3 : 1));
    if (!depth)
        return parse(leaves[sort][choice % 5]);
    sort_t inner = sort == SORT_BOOL && choice >= 5 ? SORT_INT + random_below(random, 2) : sort;
    term_t a = random_term(random, inner, (int)random_below(random, depth));
    term_t b = random_term(random, inner, (int)random_below(random, depth));
    if (choice < 2)
        return term_ite(terms, random_term(random, SORT_BOOL, depth - 1), a, b);
    if (sort == SORT_BOOL) {
        static const term_op_t ops[] = {TERM_AND, TERM_OR, TERM_EQ, TERM_EQ, TERM_LE, TERM_LT};
        return term_is(terms, term_binary(terms, ops[choice - 2], a, b), small > 0);
    }
    if (choice == 6 && sort == SORT_INT)
        return term_make(terms, TERM_BIT_AND, sort, 4, (term_t[]){a, b}, 2);
    if (choice == 7 && b->op != TERM_CONST)
        return system_divide(flat,
                             sort == SORT_REAL ? TERM_DIVIDE
                             : small > 0       ? TERM_DIV
                                               : TERM_MOD,
                             a, b);
    return choice == 2 ? term_binary(terms, TERM_MUL, a, b)
                       : term_add(terms, term_scale(terms, small, a), b);
}

static void assert_same_values(random_t *random, term_t term, term_t again, const char *text) {
    machine_t *machine = machine_new_reader(flat);
    uint32_t slots[] = {machine_watch(machine, term), machine_watch(machine, again)};
    trace_t *trace = trace_new(flat, 8);
    for (long step = -1; step < 8; step++) {
        for (size_t i = 0; i < flat->variables.count; i++) {
            value_t value = (value_t)random_below(random, 7) - 3;
            trace_row(trace, step)[i] =
                type_admits(&flat->variables.items[i].type, value) ? value : 0;
        }
        if (step < 0)
            continue;
        machine_step(machine, trace, (size_t)step, step % 2);
        if (machine_slot_value(machine, slots[0]) != machine_slot_value(machine, slots[1]))
            fail_msg("%s reads back as something else", text);
    }
    trace_free(trace);
    machine_free(machine);
}

TEST(printed_terms_read_back_with_their_meaning) {
    seeds_t seeds = random_model_seeds(3000);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        random_t random = {seed};
        term_t term = random_term(&random, seed % 3, 5);
        char *text = lustre_term_text(flat, term);
        assert_same_values(&random, term, parse(text), text);
        free(text);
    }
}

TEST(a_typed_expression_gets_a_placed_error) {
    text_error_t error;
    assert_null(lustre_parse_condition(model, flat, "p and  x + 1", &error));
    assert_string_equal(error.message, "expected bool, but this is int");
    assert_int_equal(error.start, 7);
    assert_int_equal(error.end, 12);
    static const char *const bad[] = {"", "x +", "nobody", "t", "pair(x)", "f(p)", "x y", "\"open"};
    for (size_t i = 0; i < COUNT(bad); i++)
        assert_null(lustre_parse_term(model, flat, bad[i], NULL, &error));
}

TEST(values_are_read_within_their_type) {
    static const struct {
        const char *variable, *text, *value;
    } cases[] = {{"p", " TRUE ", "true"},    {"p", "0", "false"}, {"p", "2", NULL},
                 {"mode", "lit", "Lit"},     {"mode", "1", NULL}, {"r", "-2.5", "-5/2"},
                 {"x", "1/2", NULL},         {"u", "255", "255"}, {"u", "256", NULL},
                 {"t.cells[0]", "10", NULL}, {"x", "", NULL}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const type_t *type = &variable(cases[i].variable)->type;
        value_t value = 0;
        text_error_t error;
        assert_int_equal(lustre_parse_value(type, cases[i].text, &value, &error),
                         cases[i].value != NULL);
        if (cases[i].value)
            assert_takes(type_value_text(type, value), cases[i].value);
    }
}

static uint32_t offset_of(const char *text) {
    return (uint32_t)(strstr(source, text) - source);
}

TEST(a_name_leads_to_its_definition_and_uses) {
    references_t found;
    assert_true(model_references(model, 0, offset_of("a < LIMIT"), &found));
    assert_int_equal(found.declaration.start, offset_of("a, b, c"));
    assert_int_equal(found.definition.start, offset_of("a, b = "));
    assert_int_equal(found.uses.count, 1);
    vec_free(&found.uses);
    assert_true(model_references(model, 0, offset_of("pair(x)") + 3, &found));
    assert_int_equal(found.definition.start, offset_of("pair(v"));
    assert_int_equal(found.uses.count, 2);
    vec_free(&found.uses);
    assert_false(model_references(model, 0, offset_of("returns"), &found));
}

TEST(broken_text_is_coloured_too) {
    static const char text[] = "check \"a\" mode > 1.5; # --%MAIN x: int (* open";
    char classes[sizeof text] = {0};
    lustre_colour(text, sizeof text - 1, (uint8_t *)classes);
    for (size_t i = 0; i + 1 < sizeof text; i++)
        classes[i] = " cakt1sno."[(int)classes[i]];
    assert_string_equal(classes, "kkkkk sss nnnn o 111.   aaaaaaa n. ttt ccccccc");
}

TEST(a_constant_can_be_overridden) {
    load_options_t options = {.overrides = &(override_t){"LIMIT", "2 + 3"}, .override_count = 1};
    model_t *varied = model_load_text("m.lus", source, strlen(source), &options);
    text_error_t error;
    assert_int_equal(
        lustre_parse_term(varied, varied->systems.items[0], "LIMIT", NULL, &error)->payload, 5);
    model_free(varied);
    options.overrides = &(override_t){"Dim", "1"};
    varied = model_load_text("m.lus", source, strlen(source), &options);
    assert_string_equal(varied->diagnostics.items[0].message, "the model has no constant 'Dim'");
    model_free(varied);
}

TEST(a_variable_of_a_block_is_one_element_with_several_equations) {
    static const char text[] = "node n(c: bool) returns (y: int); let "
                               "frame (y) y = 0; let if c then y = 1; else y = 2; fi tel tel";
    model_t *blocks = model_load_text("m.lus", text, strlen(text), NULL);
    const system_t *system = blocks->systems.items[0];
    const equation_list_t *further = model_further_equations(blocks, system);
    assert_int_equal(system->elements.count, 1);
    assert_memory_equal(text + system->elements.items[0].span.start, "y = 1;", 6);
    assert_int_equal(further->count, 2);
    assert_memory_equal(text + further->items[0].span.start, "y = 0;", 6);
    assert_memory_equal(text + further->items[1].span.start, "y = 2;", 6);
    model_free(blocks);
}

// The oracle needs bounds. Wider ones than the original's leave the export's own to do the work.
static void bound_loosely(system_t *copy, const system_t *original) {
    for (size_t i = 0; i < copy->variables.count; i++) {
        variable_t *loose = &copy->variables.items[i];
        if (loose->type.sort != SORT_INT || loose->type.has_low)
            continue;
        char *name = xstrdup(loose->name);
        for (char *mark = name; (mark = strchr(mark, '_'));)
            *mark = '~';
        uint32_t namesake = system_find_variable(original, name);
        assert_int_not_equal(namesake, NONE);
        loose->type = original->variables.items[namesake].type;
        loose->type.high++;
        free(name);
    }
}

TEST(an_exported_system_fails_when_the_cut_one_does) {
    seeds_t seeds = random_model_seeds(60);
    for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
        system_t *original = random_model(seed);
        bitset_t *cut = bitset_new(original->elements.count);
        bitset_add(cut, seed % original->elements.count);
        char *text = lustre_export(original, cut, 0);
        model_t *copy = model_load_text("export.lus", text, strlen(text), NULL);
        if (model_failed(copy))
            fail_msg("%s\n%s", copy->diagnostics.items[0].message, text);
        system_t *again = copy->systems.items[0];
        bound_loosely(again, original);
        assert_int_equal(exhaustive_shortest(again, NULL, again->goals.items[0].term),
                         exhaustive_shortest(original, cut, original->goals.items[0].term));
        model_free(copy);
        free(text);
        free(cut);
        system_free(original);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_element_is_one_variables_equation_in_one_call),
        cmocka_unit_test(properties_come_before_obligations),
        cmocka_unit_test(sites_are_the_expression_as_written),
        cmocka_unit_test(terms_print_as_a_person_would_write_them),
        cmocka_unit_test(printed_terms_read_back_with_their_meaning),
        cmocka_unit_test(a_typed_expression_gets_a_placed_error),
        cmocka_unit_test(values_are_read_within_their_type),
        cmocka_unit_test(a_name_leads_to_its_definition_and_uses),
        cmocka_unit_test(broken_text_is_coloured_too),
        cmocka_unit_test(a_constant_can_be_overridden),
        cmocka_unit_test(a_variable_of_a_block_is_one_element_with_several_equations),
        cmocka_unit_test(an_exported_system_fails_when_the_cut_one_does),
    };
    return cmocka_run_group_tests(tests, load_source, free_source);
}
