// A tiny bad input for each of the front end's diagnostics. A `$` marks the place of the caret.
#include "tests/support/unit.h"

#include <locale.h>

#include "lustre/limits.h"
#include "lustre/shape.h"

#define NODE(body)                                                                                 \
    "type R = struct { f: int }; type E = enum { A, B }; node id(v: int) returns (w: int); let "   \
    "w = v; tel node n(p: bool; x: int; r: real; a: int[2]; s: R; e: E; u: uint8) returns (y: "    \
    "int); let " body " tel"
#define VALUE(expression) NODE("y = " expression ";")
#define GLOBAL(declarations) declarations " node n() returns (); let tel"
#define CONTRACT(claims) "node n(x: int) returns (y: int); con " claims " noc let y = x; tel "

typedef struct {
    const char *text, *message;
} bad_t;

static const bad_t syntax_errors[] = {
    {"", "the file is empty"},
    {"-- nothing", "has no Lustre in it"},
    {"$const C = 1;", "the model has no node"},
    {"node n() $(* open", "this comment is never closed"},
    {NODE("check $\"open"), "this string is never closed"},
    {VALUE("1 $# 2"), "the character '#' has no meaning"},
    {NODE("check x =$= 1;"), "write '=' for 'equal'"},
    {NODE("check x $!= 1;"), "write '<>'"},
    {VALUE("x $% 2"), "write 'mod'"},
    {NODE("y = 1;") " $--%PROPERTY p;", "belongs between 'let' and 'tel'"},
    {"$(*@contract *)" GLOBAL(""), "right after its node's header"},
    {NODE("$guarantee p;"), "belongs in a contract; a body has 'check'"},
    {"node n($real: int) returns ();", "'real' is a keyword"},
    {"node n() returns (); var y: int; $y = 1; tel", "expected 'let'"},
    {VALUE("1 + $)"), "expected an expression, not ')'"},
    {VALUE("(1 $2)"), "expected ')', not '2'"},
    {NODE("y = 1$\n check p;"), "expected ';' at the end of this line"},
    {NODE("$3 = y;"), "expected an equation"},
    {"node n() returns (); let$", "expected 'tel', but the text ends here"},
    {"node n(x: int $y: int) returns ();", "expected ';' or ')'"},
    {"node n(x: $3) returns ();", "expected a type"},
    {"node $() returns ();", "expected a name"},
    {"$let", "expected 'node', 'function'"},
    {"include $3", "a file name in quotes"},
    {"include $\"no such file\"", "cannot read no such file"},
    {CONTRACT("$ensure true;"), "expected 'assume', 'guarantee'"},
    {CONTRACT("mode m ($assume true;);"), "expected 'require' or 'ensure'"},
    {"node n() returns (); (*@contract $let tel", "the end of the contract"},
    {VALUE("condact(p, $x, 0)"), "must be a node call"},
    {"node n(e: $enum { A }) returns ();", "an enum needs a name"},
    {VALUE("$1e99999"), "past the limit of 10000"},
    {"node n(x, $x: int) returns (); let tel", "'x' is declared twice"},
    {"node n() returns (); let tel node $n() returns (); let tel", "'n' is declared twice"},
    {GLOBAL("type T = struct { f: int; $f: int };"), "'f' is declared twice"},
    {NODE("y = 1; --%IVC $z;"), "unknown variable 'z'"},
};

static const bad_t unsupported_features[] = {
    {"node n$<T>(x: T) returns ();", "polymorphism"},
    {"type P$<T> = [T, T];", "polymorphism"},
    {"type P = $Pair<int>;", "polymorphism"},
    {VALUE("id$@<int>(x)"), "polymorphism"},
    {"type P = $subtype { x: int | x > 0 };", "refinement types"},
    {"node n(x: int $| x > 0) returns ();", "refinement types"},
    {"$datatype D = A | B;", "datatypes"},
    {VALUE("$match e with | A: 1"), "datatypes"},
    {"type M = $map<int, int>;", "maps"},
    {VALUE("$map[1 := 2]"), "maps"},
    {"type S = $set<int>;", "sets"},
    {VALUE("${}@<int>"), "sets"},
    {VALUE("if x $in a then 1 else 0"), "maps and sets"},
    {"node n(x: int; h: $history(x)) returns ();", "history types"},
    {NODE("$automaton state S: let tel returns ..;"), "automata"},
    {VALUE("a[0$..1]"), "array slices"},
    {"node n(c: bool; x: int $when c) returns ();", "declared on a clock"},
    {"function rec $f() returns ();", "recursive functions"},
    {VALUE("$choose { v: int | v > 0 }"), "'choose'"},
    {VALUE("x when $p"), "'when' outside a branch of 'merge'"},
    {VALUE("$current x"), "'current'"},
    {"node n(const k: int; a: int^$k) returns (); let tel", "an array size that depends on"},
    {NODE("y = 1; check exists ($i: int) i > x;"), "a quantifier over unboundedly many"},
    {NODE("y = 1; assert exists (i: int) i > $pre x;"), "'pre' under an assumed 'exists'"},
    {"node n() returns (a, b: int^2); let $a[i], b = (1, 0^2); tel", "indices on one of several"},
};

static const bad_t type_errors[] = {
    {VALUE("$z"), "unknown name 'z'"},
    {VALUE("$id"), "'id' is a node, and needs arguments"},
    {VALUE("$other(x)"), "unknown node 'other'"},
    {GLOBAL("const C: $T;"), "unknown type 'T'"},
    {VALUE("$p"), "expected int, but this is bool"},
    {VALUE("floor(r + $1)"), "write a real as 1.0"},
    {VALUE("floor($0 -> pre r)"), "write a real as 1.0"},
    {VALUE("floor($2 * x * r)"), "write a real as 1.0"},
    {NODE("check $0 < r;"), "write a real as 1.0"},
    {NODE("check $p && p;"), "write 'and' for a bool"},
    {NODE("check !$p;"), "write 'not' for a bool"},
    {VALUE("if $x then 1 else 2"), "expected bool, but this is int"},
    {VALUE("if p then 1 else $a"), "expected int, but this is int[2]"},
    {VALUE("1 + $e"), "expected a number, but this is E"},
    {VALUE("floor(r mod $r)"), "'mod' needs integers"},
    {VALUE("x div ($2 - 2)"), "division by zero"},
    {VALUE("$id(x, x)"), "'id' takes 1 argument, not 2"},
    {VALUE("id($p)"), "expected int, but this is bool"},
    {VALUE("$(1, 2)"), "expected 1 value, but this has 2"},
    {VALUE("[$(1, 2)][0]"), "expected 1 value, but this has 2"},
    {VALUE("condact(p, id(x), $true)"), "expected int, but this is bool"},
    {VALUE("$s.g"), "R has no field 'g'"},
    {VALUE("$x[0]"), "expected an array, but this is int"},
    {VALUE("$a[2]"), "this index is outside 0 to 1"},
    {VALUE("${1, 2}[x]"), "the index of a tuple must be constant"},
    {VALUE("s[$1 := 2].f"), "expected the name of a field"},
    {VALUE("$E { f = 1 }.f"), "'E' is not a record type"},
    {VALUE("R { f = 1; $f = 2 }.f"), "the field 'f' is given twice"},
    {GLOBAL("type T = struct { f, g: int }; const C = $T { f = 1 };"), "the field 'g' is missing"},
    {VALUE("x && $x"), "'&&' needs machine integers"},
    {VALUE("$!x"), "'!' needs a machine integer"},
    {VALUE("int(u lsh $int8 1)"), "must be unsigned"},
    {VALUE("int($x[1:0])"), "only a machine integer has bits"},
    {VALUE("int($u[8:0])"), "expected bits from at most 7"},
    {VALUE("merge $x (true -> 1)"), "must be a bool or an enum"},
    {VALUE("$merge e (A -> 1)"), "a branch for each of 2 cases"},
    {VALUE("merge e (A -> 1) ($A -> 2)"), "a case that no other branch has"},
    {VALUE("merge(p; 1 when $not p; 2 when p)"), "not the clock of this branch"},
    {VALUE("merge e (A -> 1 when $B(e)) (B -> 2)"), "not the clock of this branch"},
    {VALUE("merge(p; 1; (activate id every $p)(x))"), "not the clock of this branch"},
    {VALUE("last $3"), "'last' needs a variable"},
    {GLOBAL("const C = $any { v: int | true };"), "inside a node"},
    {GLOBAL("type T = $subrange [2, 1] of int;"), "this subrange is empty"},
    {GLOBAL("type T = int[$0];"), "at least one element"},
    {GLOBAL("type T = $T[2];"), "'T' is defined in terms of itself"},
    {GLOBAL("const $C = D; const D = C;"), "'C' is defined in terms of itself"},
    {GLOBAL("const C = $(1, 2);"), "a constant has one value"},
    {GLOBAL("const C: subrange [0, 1] of int = $2;"), "outside the subrange of 'C'"},
    {GLOBAL("const C = $pre 1;"), "'pre' changes over time"},
    {GLOBAL("const C = $1 -> 2;"), "'->' changes over time"},
    {GLOBAL("const C = $n();"), "expected a constant, but this is a call"},
    {VALUE("(0^$x)[0]"), "'x' is a variable"},
    {"node unused() returns (y: int); let y = $true; tel node n() returns (); let tel",
     "expected int"},
};

static const bad_t structure_errors[] = {
    {NODE("y = 1; $y = 2;"), "'y' is defined twice"},
    {NODE("y = 1; $x = 2;"), "'x' is an input"},
    {NODE("y = 1; $A = B;"), "'A' is a constant"},
    {NODE("y = 1; $z = 2;"), "unknown variable 'z'"},
    {"node n() returns (a: int[1]); let $a[0] = 1; tel", "'a' must be defined as a whole"},
    {NODE("y[$i] = 1;"), "expected an array before this index"},
    {"node n() returns (); var $z: int; let tel", "'z' has no equation"},
    {NODE("$y = id(y);"), "instantaneous cycle: y -> id~0.w -> id~0.v -> y"},
    {"node n() returns (y: int); let y = $n(); tel", "'n' is recursive: it calls itself"},
    {GLOBAL("contract C() returns (); let import $C() returns (); tel"), "it imports itself"},
    {NODE("if p then $y = 1; fi"), "needs an equation in every branch"},
    {NODE("if p then y = 1; $y = 2; else y = 3; fi"), "'y' is defined twice"},
    {NODE("if p then y = 1; $assert p; else y = 2; fi"), "only equations and blocks"},
    {NODE("frame () $y = 0; let y = 1; tel"), "is not listed by this frame"},
    {"function $f() returns (y: int); let y = 0 -> 1; tel", "a function cannot depend on time"},
    {CONTRACT("guarantee $::m;"), "unknown mode 'm'"},
    {CONTRACT("import $C(x) returns (y);"), "unknown contract 'C'"},
    {CONTRACT("import $C(x) returns ();") "contract C() returns (); let tel", "expected 0 values"},
    {GLOBAL("type T = int[1000][$1000];"), "past the limit of 100000 scalars"},
    {GLOBAL("type T = uint<$2000>;"), "the limit of 1024"},
    {GLOBAL("const C = 1e9000 * 1e9000 * $1e9000;"), "past the limit of 65536 bits"},
};

static const bad_t warnings[] = {
    {VALUE("$pre x"), "has no '->' to guard it"},
    {VALUE("0 -> pre $pre x"), "has no '->' to guard it"},
    {VALUE("$pre 3"), "is its constant at the first step too"},
    {NODE("y = 0; check $pre x = (0 -> pre x);"), "has no '->' to guard it"},
    {VALUE("$-x div 2"), "where Kind 2 reads '- (a div b)'"},
    {NODE("y = 0; $--%PROPERTIES p;\n"), "unknown annotation"},
    {"node n() returns ($y: int); let tel", "'y' has no equation, so it is free"},
};

static model_t *load(const char *text) {
    return model_load_text("m.lus", text, strlen(text), NULL);
}

static void check_bad(const bad_t *cases, size_t count, severity_t severity) {
    for (const bad_t *bad = cases; bad < cases + count; bad++) {
        const char *mark = strchr(bad->text, '$');
        int place = mark ? (int)(mark - bad->text) : 0;
        char *text = xformat("%.*s%s", place, bad->text, mark ? mark + 1 : bad->text);
        model_t *model = load(text);
        const diagnostic_t *first = model->diagnostics.items;
        const diagnostic_t *end = first + model->diagnostics.count;
        while (first < end && first->severity != severity)
            first++;
        if (first == end || !strstr(first->message, bad->message) ||
            first->placed != (mark != NULL) || first->span.start != (uint32_t)place ||
            model_failed(model) != (severity == SEVERITY_ERROR))
            fail_msg("%s\ngave '%s' at %u, not %d", text, first < end ? first->message : "nothing",
                     first < end ? first->span.start : 0, place);
        model_free(model);
        free(text);
    }
}

TEST(each_fault_has_its_message_and_place) {
    check_bad(syntax_errors, COUNT(syntax_errors), SEVERITY_ERROR);
    check_bad(unsupported_features, COUNT(unsupported_features), SEVERITY_ERROR);
    check_bad(type_errors, COUNT(type_errors), SEVERITY_ERROR);
    check_bad(structure_errors, COUNT(structure_errors), SEVERITY_ERROR);
    check_bad(warnings, COUNT(warnings), SEVERITY_WARNING);
}

static void assert_diagnostics(const char *text, size_t count) {
    model_t *model = load(text);
    assert_int_equal(model->diagnostics.count, count);
    model_free(model);
}

TEST(a_run_reports_several_errors_and_each_once) {
    assert_diagnostics(NODE("y = 1 +; check p and; assert (;"), 3);
    assert_diagnostics(NODE("y = p; check x; assert z;"), 3);
    assert_diagnostics("node f() returns (y: int); let y = true; tel "
                       "node n() returns (y: int); let y = f() + f() + f(); tel",
                       1);
}

TEST(a_pre_that_cannot_show_is_not_warned_of) {
    assert_diagnostics("node n(x: int) returns (y: int); var before, idle: int; let "
                       "before = pre x; idle = pre y; y = 0 -> before + pre (1 -> pre x); tel",
                       0);
    assert_diagnostics("node f(x: int) returns (y: int); let y = x -> pre y; tel "
                       "node n(c: bool) returns (y: int); let y = condact(c, f(1), 0); tel",
                       0);
}

static void assert_shown(const char *text, size_t length, const char *expected) {
    model_t *model = model_load_text("m.lus", text, length, NULL);
    char *shown = diagnostic_format(&model->sources.items[0], &model->diagnostics.items[0]);
    assert_string_equal(shown, expected);
    free(shown);
    model_free(model);
}

#define ASSERT_SHOWN(text, expected) assert_shown(text, sizeof(text) - 1, expected)

TEST(the_caret_goes_by_display_width_and_control_characters_are_harmless) {
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        skip();
    ASSERT_SHOWN(
        "\xEF\xBB\xBF\r\n\t(*日\x1B*) let\r\n",
        "m.lus:2:9: error: expected 'node', 'function', 'contract', 'type' or 'const', not "
        "'let'\n      (*日?*) let\n              ^~~\n");
    ASSERT_SHOWN("a\0b", "m.lus: error: this is a binary file, not Lustre text\n");
    ASSERT_SHOWN("\xFF\xFEn\0", "m.lus: error: this file is UTF-16: save it as UTF-8\n");
}

// `head`, then `before` many times, `middle`, `after` many times, and `tail`.
static model_t *load_repeated(const char *const parts[5], int times) {
    text_t text = {0};
    for (int part = 0; part < 5; part++)
        for (int i = 0; i < (part % 2 ? times : 1); i++)
            text_add(&text, "%s", parts[part]);
    model_t *model = load(text.items);
    vec_free(&text);
    return model;
}

#define AROUND(before, middle, after)                                                              \
    (const char *[]){"node n(p: bool; x: int) returns (y: bool); let y = ", before, middle, after, \
                     "; tel"}

TEST(long_chains_are_ordinary_input) {
    const char *const *chains[] = {
        AROUND("p and ", "p", ""),   AROUND("x + ", "x > 0", ""),
        AROUND("p => ", "p", ""),    AROUND("p xor ", "p", ""),
        AROUND("true -> ", "p", ""), AROUND("if x > 0 then p else ", "p", "")};
    for (size_t i = 0; i < COUNT(chains); i++) {
        model_t *model = load_repeated(chains[i], 30000);
        assert_false(model_failed(model));
        const system_t *system = model->systems.items[0];
        free(lustre_term_text(system, system->variables.items[2].definition));
        model_free(model);
    }
}

static void assert_refused(model_t *model, const char *message) {
    assert_int_equal(model->diagnostics.count, 1);
    char *shown = diagnostic_format(&model->sources.items[0], &model->diagnostics.items[0]);
    assert_non_null(strstr(shown, message));
    assert_in_range(strlen(shown), 1, 500);
    free(shown);
    model_free(model);
}

TEST(nesting_is_taken_up_to_its_limit) {
    const char *tail = GLOBAL("");
    model_t *model = load_repeated(AROUND("(not ", "p", ")"), 9990);
    assert_false(model_failed(model));
    model_free(model);
    assert_refused(load_repeated(AROUND("(", "p", ")"), 30000), "the limit of 20000 levels");
    assert_refused(load_repeated(AROUND("", "p", " = p"), 30000), "the limit of 20000 levels");
    assert_refused(load_repeated((const char *[]){"type T = int", "[1]", ";", "", tail}, 200),
                   "the limit of 100 levels");
}

static model_t *load_tower(int height, bool doubling) {
    text_t text = {0};
    text_add(&text, "node n0() returns (y: int); let y = 1; tel");
    for (int i = 1; i < height; i++)
        text_add(&text, " node n%d() returns (y: int); let y = n%d() + n%d(); tel", i, i - 1,
                 doubling ? i - 1 : 0);
    model_t *model = load(text.items);
    vec_free(&text);
    return model;
}

TEST(inlining_has_limits) {
    assert_refused(load_tower(80, true), "the limit of 5000000 expressions");
    assert_refused(load_tower(600, false), "nested past the limit of 500");
}

TEST(work_that_the_text_does_not_show_has_limits) {
    static const char wide[] =
        "node n(p: bool; a, b: int[50000]) returns (y: int[50000]); let y = ";
    const char *growth = "the limit of 5000000 expressions";
    assert_refused(
        load_repeated((const char *[]){wide, "if p then a else ", "b", "", "; tel"}, 1000), growth);
    assert_refused(load_repeated((const char *[]){wide, "pre ", "b", "", "; tel"}, 1000), growth);
    assert_refused(load_repeated(AROUND("forall (i: bool) ", "p", ""), 5000), growth);
    assert_refused(load_repeated(AROUND("", "1e9000 * 1e9000", " + 1e-9000"), 1), "65536 bits");
    model_t *model = load_repeated(AROUND("", "", ";"), 100000);
    assert_int_equal(model->diagnostics.count, LIMIT_ERRORS + 1);
    model_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_has_its_message_and_place),
        cmocka_unit_test(a_run_reports_several_errors_and_each_once),
        cmocka_unit_test(a_pre_that_cannot_show_is_not_warned_of),
        cmocka_unit_test(the_caret_goes_by_display_width_and_control_characters_are_harmless),
        cmocka_unit_test(long_chains_are_ordinary_input),
        cmocka_unit_test(nesting_is_taken_up_to_its_limit),
        cmocka_unit_test(inlining_has_limits),
        cmocka_unit_test(work_that_the_text_does_not_show_has_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
