"""What the language means, by the verdicts that the real program gives."""

import operator
import random

from tests.support.program import DEMOS, ProgramTest

COUNT = "node count() returns (n: int); let n = 0 -> pre n + 1; tel\n"


class LanguageTest(ProgramTest):
    def verdicts(self, text, *options):
        """By name: "valid", "falsified", or the length of a counterexample."""
        found = self.json("check", self.write("m.lus", text), *options, status=None)["properties"]
        lengths = {p["name"]: p["trace"]["length"] for p in found if "trace" in p}
        return {
            p["name"]: "valid" if p["verdict"] == "valid" else lengths.get(p["name"], p["verdict"])
            for p in found
        }

    def assert_all_valid(self, text, *options):
        verdicts = self.verdicts(text, *options)
        self.assertTrue(verdicts)
        self.assertEqual({n: v for n, v in verdicts.items() if v != "valid"}, {})

    def assert_stream(self, expression, values, declarations=COUNT):
        """The expression's first values, where `t` counts the steps."""
        claims = " and ".join(f"(t = {t} => y = {value})" for t, value in enumerate(values))
        self.assert_all_valid(
            f"""{declarations} node main() returns (y: int); var t: int;
            let t = 0 -> if pre t < {len(values)} then pre t + 1 else pre t;
              {expression}; check "stream" {claims}; tel"""
        )

    def test_arithmetic_and_literals(self):
        self.assert_all_valid(
            """node main(n: int) returns (); let
              check (-13) div 5 = -3 and (-13) mod 5 = 2 and floor(-2.25) = -3 and 9 / 2 = 4;
              check 25e-2 = .25 and 0x1F = 31 and 0x1.8p1 = 3.0 and real 1 = 1.; // a comment
              check n = -13 => n div 5 = -3; /* another (* */
              check (false => false => false) and (true or true xor true) = false;
              check pre 9 = 9 and pre (n + 4) = pre n + 4;
            tel"""
        )

    def test_kind2_keywords_are_names_in_a_jkind_model(self):
        self.assert_all_valid(
            """node merge(last: int) returns (when: int); let when = last - 1; tel
            node main(mode, in: int; !odd: bool; a.b[0]: int) returns (check, end: bool);
            var frame, f~0.x: int;
            let frame = merge(mode); f~0.x = a.b[0] + in; end = !odd or not !odd;
              check = frame < mode and end and f~0.x - in = a.b[0]; --%PROPERTY check;
            tel"""
        )

    def test_clocks(self):
        self.assert_stream("y = condact(t = 2 or t = 4, count(), 7 + t)", [7, 7, 0, 0, 1, 1])
        self.assert_stream("y = (restart count every t = 3)()", [0, 1, 2, 0, 1])
        self.assert_stream("y = merge(t mod 2 = 0; count(); -1)", [0, -1, 1, -1, 2])
        self.assert_stream("y = if t mod 2 = 0 then count() else -1", [0, -1, 2, -1, 4])
        self.assert_stream("y = when t mod 2 = 1 then 9 -> pre t else -1", [-1, 9, -1, 1, -1, 3])
        self.assert_stream(
            "y = (activate inner every t <> 1 initial default 5)()",
            [5, 5, 0, 1],
            COUNT + "node inner() returns (n: int); let n = condact(false->true, count(), 5); tel",
        )

    def test_a_result_can_be_discarded(self):
        self.assert_stream("_, y = (1, t)", [0, 1])

    def test_frames_keep_and_start_values(self):
        frame = "frame (y) y = 7; let {} tel"
        self.assert_stream(frame.format("if t = 2 then y = 1; fi"), [7, 7, 1, 1])
        self.assert_stream(frame.format("y = last y + 1;"), [8, 9, 10])
        self.assert_stream(frame.format("when t > 1 then y = last y + 1; end"), [7, 7, 8, 9])
        self.assert_stream(frame.format("cond | t = 1: y = 1; | t = 3: y = 3; end"), [7, 1, 1, 3])

    def test_a_start_value_does_not_guard_a_pre(self):
        model = """node main() returns (y: int);
            let frame (y) y = 7; let y = pre y + 1; tel check "starts" y >= 7; tel"""
        self.assertEqual(self.verdicts(model), {"starts": 1})

    def test_a_restart_counts_only_at_a_tick(self):
        call = "y = (activate (restart count every t = {}) every t <> 2 initial default 9)()"
        self.assert_stream(call.format(2), [0, 1, 1, 2, 3])
        self.assert_stream(call.format(3), [0, 1, 1, 0, 1])

    def test_a_restart_forgets_what_a_bare_pre_would_read(self):
        verdicts = self.verdicts(
            """node old(x: int) returns (y: int); let y = pre x; check "alike" pre x = pre x; tel
            node main(r: bool) returns (y: int); let y = (restart old every r)(1);
              check "forgets" true -> y = 1; check "goes_on" true -> r or y = 1;
            tel"""
        )
        self.assertEqual(verdicts, {"forgets": 2, "goes_on": "valid", "old~0.alike": "valid"})

    def test_a_restart_forgets_what_an_arrow_only_seems_to_guard(self):
        for late in ("old(pre x)", "when c then pre x else 1"):
            verdicts = self.verdicts(
                f"""node old(x: int) returns (y: int); let y = 1 -> pre x; tel
                node n(x: int; c: bool) returns (y: int); let y = 1 -> {late}; tel
                node main(c: bool) returns (y: int); var t: int; let t = 0 -> pre t + 1;
                  y = (restart n every t = 3)(1, c or t < 3); check "forgets" t < 3 or y = 1;
                tel"""
            )
            self.assertEqual(verdicts, {"forgets": 5})

    def test_an_if_guards_no_argument_that_is_remembered(self):
        verdicts = self.verdicts(
            """node old(x: int) returns (y: int); let y = 0 -> pre x; tel
            node same(x: int) returns (y: int); let y = x; tel
            node main(i: int) returns (kept, used: int); let
              kept = if i <> 0 then old(9 div i) else 0;
              used = if i <> 0 then same(8 div i) else 0;
            tel"""
        )
        self.assertEqual(verdicts, {"kept~division": 1, "used~division": "valid"})

    def test_a_clock_guards_the_arguments_of_its_call(self):
        verdicts = self.verdicts(
            """node old(x: int) returns (y: int); let y = x -> pre x; tel
            node main(i: int) returns (now, late: int); let
              now = condact(i <> 0, old(9 div i), 0);
              late = condact(i <> 0, old(0 -> pre (8 div i)), 0);
            tel"""
        )
        self.assertEqual(verdicts, {"now~division": "valid", "late~division": 1})

    def test_last_takes_an_index(self):
        self.assert_all_valid(
            """node main(c: bool) returns (a: int^2); let
              frame (a) a[i] = i; let if c then a[j] = last a[j] + 1; fi tel
              check a[1] = a[0] + 1;
            tel"""
        )

    def test_merge_takes_sampled_branches(self):
        self.assert_all_valid(
            """type lamp = enum { Off, On }; node main(c: bool; l: lamp) returns (); let
              check merge(c; 1 when c; 2 when not c) = (if c then 1 else 2);
              check merge l (On -> true when On(l)) (Off -> false when Off(l)) = (l = On);
            tel"""
        )

    def test_any_is_free_within_its_type(self):
        model = """node main() returns (y: int); let y = any@<subrange [1, 2] of int>;
            check "typed" y > 0; check "steady" true -> y = pre y; tel"""
        self.assertEqual(self.verdicts(model), {"typed": "valid", "steady": 2})

    def test_constants_and_imports_have_obligations(self):
        verdicts = self.verdicts(
            """const N: int; const SMALL: subrange [0, 3] of int = N; const SHARE = 9 div N;
            contract spec(x: subrange [0, 3] of int) returns (); let guarantee true; tel
            node main(x: int) returns (y: int); con import spec(x) returns (); noc
            let y = if false then SMALL + SHARE else SMALL + SHARE; tel"""
        )
        failed = {name for name, verdict in verdicts.items() if verdict == 1}
        self.assertEqual(failed, {"SMALL~range", "SHARE~division", "spec~0.x~range"})

    def test_the_search_for_a_quantifiers_bounds_leaves_no_trace(self):
        self.assert_all_valid(
            """type box = struct { x: int }; node main(n, d: int) returns (); let
              check forall (i: subrange [0, 3] of int) d <> 0 and i < n div d => i < 9;
              check forall (i: int; b: box) i < b.x => i <= b.x;
            tel"""
        )

    def test_a_contract_promises_nothing_for_inputs_outside_their_declaration(self):
        for callee in [
            "f(x: subrange [1, 3] of int) returns (y: int); con guarantee y > 0;",
            "f(x: int) returns (y: subrange [1, *] of int); con assume x > 0; guarantee true;",
        ]:
            for keyword in "node", "function":
                model = f"""{keyword} {callee} noc let y = x; tel
                    node main(i: int) returns (); let check "claim" f(i) > 0; tel"""
                self.assertEqual(self.verdicts(model, "--compositional")["claim"], 1)
                self.assert_all_valid(model.replace("let check", "let assert i = 2; check"), "--compositional")
        model = """node f(const k: int) returns (y: int); con guarantee y = k; noc let y = k -> pre k; tel
            node main(i: int) returns (); let check "varies" f(i) = i; check "fixed" f(3) = 3; tel"""
        verdicts = self.verdicts(model, "--compositional")
        self.assertEqual((verdicts["varies"], verdicts["fixed"]), (2, "valid"))

    def test_a_proof_that_leans_on_a_broken_subrange_says_so(self):
        model = """node f(x: int) returns (y: subrange [0, 3] of int); con guarantee true; noc
            let y = x; tel node main(i: int) returns (); let check f(i) <= 3; tel"""
        first = self.json("check", self.write("m.lus", model), "--compositional", status=1)["properties"][0]
        self.assertEqual((first["verdict"], first["flags"]), ("valid", ["conditional"]))

    def test_obligations_heed_their_guards(self):
        verdicts = self.verdicts(
            """node share(n, d: int) returns (q: int); let q = n div d; tel
            node main(a: int[3]; k: int)
            returns (safe, inner, bare: int; slot: subrange [0, 2] of int);
            let
              safe = if k > 0 and k < 3 and a[k] > 0 then 10 div k else 0;
              inner = if k <> 0 then share(1, k) else 0;
              bare = a[k + 1];
              slot = 0 -> pre slot + 1;
              check "last" k > 5 => a[k] = a[2] and a[k := 0] = a;
            tel"""
        )
        self.assertEqual(
            {name: verdict for name, verdict in verdicts.items() if verdict != "valid"},
            {"bare~index": 1, "slot~range": 4, "last~index": 1, "last~index~1": 1},
        )
        self.assertLessEqual({"safe~index", "safe~division", "share~0.q~division"}, set(verdicts))

    def test_arrays_and_quantifiers(self):
        verdicts = self.verdicts(
            """node sums(const n: int; a: int^n) returns (s: int^n);
            let s[i] = if i = 0 then a[0] else s[i - 1] + a[i]; tel
            node main(a: subrange [0, 9] of int^3; x: int) returns (s: int^3); let
              s = sums(3, a);
              assert exists (h: int) x = 2 * h;
              check "sorted" forall (i, j: int) 0 <= i and i < j and j < 3 => s[i] <= s[j];
              check "strict" forall (i: subrange [1, 2] of int) s[i - 1] < s[i];
              check "even" x <> 1;
              check "rigid" true -> forall (v: int) pre x = v => pre (x - v) = 0;
              check "open" forall (v: int) v < 1000;
            tel"""
        )
        self.assertEqual(
            verdicts, {"sorted": "valid", "strict": 1, "even": "valid", "rigid": "valid", "open": 1}
        )

    def test_an_open_size_is_checked_for_each_value(self):
        model = """const N: subrange [1, 3] of int; type row = int^N;
            node main() returns (a: row); let a[i] = i; check "low" a[N - 1] < 2; tel"""
        found = self.json("check", self.write("m.lus", model), status=1)["properties"]
        self.assertEqual(
            [(p["node"], p["verdict"]) for p in found],
            [("main (N = 1)", "valid"), ("main (N = 2)", "valid"), ("main (N = 3)", "falsified")],
        )

    def test_machine_integers_agree_with_twos_complement(self):
        def towards_zero(a, b):
            return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)

        operators = {
            "+": operator.add,
            "-": operator.sub,
            "*": operator.mul,
            "&&": operator.and_,
            "||": operator.or_,
            "div": towards_zero,
            "mod": lambda a, b: a - b * towards_zero(a, b),
        }
        chance, claims = random.Random(1), []
        for word, low in ("int8", -128), ("uint8", 0):
            for _ in range(40):
                edges = [low, low + 255, -1 if low else 1]
                a, b = chance.choices(edges + chance.sample(range(low, low + 256), 3), k=2)
                places = chance.randrange(10)
                left = f"({word} {a})"
                results = {f"{left} {op} {word} {b}": do(a, b) for op, do in operators.items() if b}
                results[f"{left} lsh uint8 {places}"] = a << places
                results[f"{left} rsh uint8 {places}"] = a >> places
                results.update({f"-{left}": -a, f"!{left}": ~a, f"{word} {a + 512}": a})
                claims += [f"int({e}) = {(v - low) % 256 + low}" for e, v in results.items()]
        self.assert_all_valid(
            f"""node main(w: uint8) returns (); let check "folded" {" and ".join(claims)};
              check "solved" (w[7:4] ++ w[3:0]) = w and (w = uint8 255 => w + uint8 1 = uint8 0);
            tel"""
        )

    def test_functions_and_free_constants(self):
        verdicts = self.verdicts(
            """type lamp = enum { Off, On }; const K: int;
            function pick(x: int) returns (l: lamp);
            function imported above(x: int) returns (y: int); con guarantee y > x; noc
            node main(x: int) returns (); let
              check "typed" pre pick(x) = Off or pre pick(x) = On;
              check "same" above(x) = above(x) and above(x) > x;
              check "fixed" true -> K = pre K;
              check "any" K = 0;
            tel"""
        )
        self.assertEqual(verdicts, {"typed": "valid", "same": "valid", "fixed": "valid", "any": 1})

    def test_reachability(self):
        verdicts = self.verdicts(
            COUNT
            + """node main() returns (n: int); let n = count();
              check reachable "soon" n = 3 within 3; check reachable "late" n = 3 from 4;
              check "idle" false provided n < 0;
            tel"""
        )
        self.assertEqual(
            verdicts,
            {"soon": "valid", "late": "falsified", "idle": "valid", "idle~provided": "falsified"},
        )

    def test_contracts(self):
        model = """contract sign(x: int) returns (y: int); let
              const LEAST = 0; var big: bool = x > 9;
              assume "natural" x >= LEAST;
              mode high (require big; ensure y > 0;);
              mode low (require x < 5; require not ::high; ensure y >= 0;);
            tel
            node copy(x: int) returns (y: int); (*@contract import sign(x) returns (y); *)
            let y = x; tel
            node main(x: int) returns (y: int); (*@contract assume x >= 0; guarantee y = x - 1; *)
            let y = copy(x - 1); tel"""
        whole = self.verdicts(model)
        self.assertEqual(whole["guarantee~0"], "valid")
        self.assertEqual(whole["copy~0.sign~0.natural"], 1)
        self.assertEqual(whole["copy~0.sign~0.low"], "valid")
        parts = self.verdicts(model, "--compositional")
        self.assertEqual(parts["guarantee~0"], 1)
        self.assertEqual(parts["sign~0.high"], "valid")
        self.assertEqual(parts["modes~exhaustive"], 1)

    def test_a_contract_that_stands_for_a_body_cannot_read_its_locals(self):
        model = """node f() returns (); con guarantee z; noc var z: bool; let z = true; tel
            node main() returns (); let () = f(); tel"""
        run = self.gloss("check", self.write("m.lus", model), "--compositional", status=2)
        self.assertIn("'z' is local to the body", run.stderr)

    def test_the_demo_has_an_irrelevant_guarantee(self):
        first = self.json("explain", DEMOS / "contracts.lus", "--compositional")["properties"][0]
        self.assertEqual(
            first["explanation"]["irrelevant"], ["controller~0.rests", "controller~1.rests"]
        )

    def test_main_nodes(self):
        model = "".join(
            f'node {name}() returns (); let {body} tel '
            for name, body in [("a", 'check "in_a" true;'), ("b", 'check "in_b" true;'), ("c", "")]
        )
        self.assertEqual(list(self.verdicts(model)), ["in_a", "in_b"])
        self.assertEqual(list(self.verdicts(model, "--main", "b")), ["in_b"])
        self.assertEqual(list(self.verdicts(model.replace("let", "let --%MAIN\n", 1))), ["in_a"])
        self.assertIn("no node 'd'", self.gloss("check", "m.lus", "--main", "d", status=2).stderr)

    def test_includes_are_read_once_and_name_their_own_errors(self):
        self.write("lib/count.lus", 'include "../m.lus"\n' + COUNT)
        self.write("lib/all.lus", 'include "count.lus"')
        model = """include "lib/all.lus" include "lib/count.lus"
            node main() returns (); let check count() >= 0; tel"""
        self.assert_all_valid(model)
        self.write("lib/count.lus", "\n" + COUNT.replace("0", "true"))
        self.assertIn("lib/count.lus:2:", self.gloss("check", "m.lus", status=2).stderr)
