"""`gloss abstract`, and the abstractor's commands."""

import re
import shutil
import subprocess
import unittest

from tests.support.program import DEMOS, ProgramTest

BAKERY = DEMOS / "bakery.lus"
COUNTER = """
node counter(up: bool) returns (n: int);
let
  n = 0 -> if up then pre n + 1 else pre n;
  --%PROPERTY n <> 3;
tel
"""
# The abstraction keeps the edge from n < 2 to n = 3, which even steps never take.
EVEN = "node even(up: bool) returns (n: int); let n = 0 -> if up then pre n + 2 else pre n; tel"


class AbstractTest(ProgramTest):
    def test_the_protocols_are_proved_by_refinement_alone(self):
        for demo in ("bakery.lus", "retransmission.lus"):
            for mode in ([], ["--monomials"]):
                with self.subTest(demo=demo, mode=mode):
                    graph = self.json("abstract", "--no-invariants", *mode, DEMOS / demo)
                    (result,) = graph["properties"]
                    self.assertEqual((result["verdict"], result["engine"]), ("valid", "abstraction"))
                    self.assertTrue(graph["complete"] and graph["refutations"])
                    self.assertFalse(any(state["may_break"] for state in graph["states"]))

    def test_invariants_sharpen_the_graph(self):
        graph = self.json("abstract", BAKERY)
        self.assertEqual((len(graph["states"]), len(graph["edges"])), (9, 28))
        self.assertEqual(graph["refutations"], [])
        self.assertEqual({p["origin"] for p in graph["predicates"]}, {"property", "mode"})

    def test_a_crowded_graph_does_without_the_farthest_default_modes(self):
        dials = range(5)
        model = self.write(
            "m.lus",
            "type dial = enum { A, B, C, D };\n"
            f"node panel({', '.join(f'turn{i}' for i in dials)}: dial; hold: bool) returns (ok: bool);\n"
            f"var {', '.join(f'd{i}' for i in dials)}: dial; lit: int;\nlet\n"
            + "".join(f"  d{i} = A -> if hold then pre d{i} else turn{i};\n" for i in dials)
            + f"  lit = {' + '.join(f'(if d{i} = D then 1 else 0)' for i in dials)};\n"
            "  ok = lit <= 5; --%PROPERTY ok;\ntel\n",
        )
        graph = self.json("abstract", "--no-invariants", model)
        self.assertEqual((graph["complete"], graph["properties"][0]["verdict"]), (True, "valid"))
        self.assertEqual([p["origin"] for p in graph["predicates"]], ["property"] + ["mode"] * 12)
        self.assertEqual((len(graph["states"]), len(graph["edges"])), (1 + 64, 1 + 64 * 64))

    def test_a_real_path_becomes_a_shortest_counterexample(self):
        graph = self.json("abstract", self.write("m.lus", COUNTER), status=1)
        self.assertEqual(graph["properties"][0]["trace"]["signals"]["n"], ["0", "1", "2", "3"])

    def test_the_other_engines_help_where_refinement_circles(self):
        model = self.write("m.lus", COUNTER.replace("<> 3", "<> 25"))
        graph = self.json("abstract", model, status=1)
        self.assertTrue(graph["assisted"] and graph["complete"])
        self.assertEqual((len(graph["states"]), graph["properties"][0]["trace"]["length"]), (3, 26))
        alone = self.json("abstract", "--no-invariants", "--refinements", "8", model, status=3)
        self.assertFalse(alone["assisted"])

    def test_the_users_predicates_stay_as_given_and_more_are_proposed(self):
        given = ["--no-invariants", "--predicate", "a = Served", "--predicate", "b = Served"]
        graph = self.json("abstract", *given, BAKERY, status=3)
        self.assertEqual([p["text"] for p in graph["predicates"]], ["a = Served", "b = Served"])
        (refutation,) = graph["refutations"]
        self.assertTrue(refutation["predicates"] and not refutation["added"])
        self.assertEqual(graph["states"][refutation["path"][-1]]["may_break"], ["exclusive"])
        self.assertIn("[0] → [1] -/-> [4!]", self.gloss("abstract", *given, BAKERY, status=3).stdout)
        self.json("abstract", *given, "--refinements", "40", BAKERY)

    def test_edges_have_their_conditions(self):
        model = self.write("m.lus", EVEN)
        graph = self.json("abstract", "--predicate", "n = 0", model)
        self.assertEqual(
            [(e["from"], e["to"], e["condition"]) for e in graph["edges"]],
            [(0, 1, "true"), (1, 1, "not up"), (1, 2, "up"), (2, 2, "true")],
        )

    def test_minimisation_forgets_the_alternating_bit(self):
        graph = self.json("abstract", "--minimise", "--no-invariants", DEMOS / "retransmission.lus")
        self.assertEqual(len(graph["states"]), 9)
        self.assertEqual(sorted(m for s in graph["states"] for m in s["members"]), list(range(17)))

    def test_a_graph_past_the_limit_is_never_complete(self):
        run = self.gloss(
            *("abstract", "--max-states", "4", "--aut", "g.aut", "--dot", "g.dot", BAKERY), status=3
        )
        self.assertIn("INCOMPLETE graph: it has more than 4 states", run.stdout)
        self.assertIn("exclusive: unknown", run.stdout)
        self.assertIn("INCOMPLETE", self.read("g.dot"))
        self.assertFalse((self.folder / "g.aut").exists())
        graph = self.json("abstract", "--max-states", "4", BAKERY, status=3)
        self.assertFalse(graph["complete"] or "lemma" in graph)

    def test_an_incomplete_graph_clears_the_steps_that_it_covers_and_pipes_nothing(self):
        (result,) = self.json("abstract", BAKERY, "--max-states", "3", status=3)["properties"]
        self.assertEqual(result["cleared"], 1)
        piped = self.gloss("abstract", BAKERY, "--max-states", "3", "--aut", "-", status=3)
        self.assertEqual(piped.stdout, "")

    def test_what_all_states_share_is_said_once(self):
        text = self.gloss("abstract", BAKERY, "--predicate", "a = Idle", "--predicate", "exclusive").stdout
        self.assertRegex(text, r"always +exclusive\n")
        self.assertIn("[1] a = Idle\n", text)

    def test_aldebaran(self):
        header, *lines = self.gloss("abstract", "--aut", "-", BAKERY).stdout.splitlines()
        self.assertEqual((header, len(lines)), ("des (0, 28, 9)", 28))
        self.assertEqual(lines[0], '(0, "a = Idle and b = Idle", 1)')
        for line in lines:
            self.assertRegex(line, r'^\(\d, "[ !#-~]+", [1-8]\)$')

    @unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
    def test_graphviz_renders_names_as_text(self):
        model = COUNTER.replace("--%PROPERTY", '--%PROPERTY "a\\N &lt; é"')
        self.gloss("abstract", "--dot", "g.dot", self.write("m.lus", model), status=1)
        run = subprocess.run(
            ["dot", "-Tsvg"], input=self.read("g.dot"), capture_output=True, text=True, check=True
        )
        self.assertEqual(run.stderr, "")
        self.assertIn("may break a\\N &amp;lt; é", run.stdout)

    def test_bad_predicates(self):
        for text, message in [("ta", "bool"), ("nobody", "nobody"), ("1 < 2", "constant")]:
            run = self.gloss("abstract", "--predicate", text, BAKERY, status=2)
            self.assertRegex(run.stderr, re.compile(f"column 1: .*{message}", re.IGNORECASE))

    def test_the_engine_proves_alone(self):
        (result,) = self.json("check", "--engine", "abstraction", BAKERY)["properties"]
        self.assertEqual((result["verdict"], result["engine"]), ("valid", "abstraction"))

    def test_a_state_is_reached_by_a_run_or_shown_to_have_none(self):
        model = self.write("m.lus", EVEN)
        lines = ["graph-invariants", "predicate n = 3", "predicate n = 4"]
        states = self.script(model, *lines)
        for value, expected in [(3, "no run reaches"), (4, "Simulation")]:
            number = re.findall(rf"\[(\d+)\] n = {value}", states)[-1]
            self.assertIn(expected, self.script(model, *lines, f"reach-state {number}"))

    def test_predicates_and_settings_outlive_a_new_system(self):
        for change in ("reload", "cut tb", "lemma ta >= 0"):
            output = self.script(BAKERY, "predicate ta > 1", "monomials", change, "abstract", status=None)
            last = output.rpartition("== Abstract graph")[2]
            self.assertIn("monomials over 1 predicate", last)
            self.assertRegex(last, r"user +ta > 1")

    def test_a_graph_that_rules_nothing_out_gives_no_lemma(self):
        run = self.gloss("script", BAKERY, "-", stdin="predicate a = Served\ngraph-lemma", status=2)
        self.assertIn("gives no lemma", run.stderr)

    def test_conditions_leave_out_what_is_assumed(self):
        inputs = [f"i{number}" for number in range(13)]
        assumed = " and ".join(f"{name} >= 0" for name in inputs)
        text = f"node n({', '.join(inputs)}: int; go: bool) returns (on: bool); let assert {assumed}; "
        model = self.write("m.lus", text + "on = go; check on or not go; tel")
        edges = self.json("abstract", model, "--predicate", "on")["edges"]
        self.assertEqual({edge["condition"] for edge in edges}, {"go", "not go"})

    def test_only_one_thing_goes_to_the_standard_output(self):
        for other in (["--json"], ["--aut", "-"]):
            run = self.gloss("abstract", BAKERY, "--dot", "-", *other, status=2)
            self.assertIn("only one report can go to the standard output", run.stderr)

    def test_the_reachable_states_are_a_lemma(self):
        output = self.script(BAKERY, "abstract", "graph-lemma", "print properties")
        self.assertEqual(output.rpartition("Properties")[2].count("✓"), 2, output)
