"""The proof explorer's commands, through `gloss script`."""

import re

from tests.support.explorer_models import BRAKES, ROCKET, SQUARES, guards
from tests.support.program import ProgramTest


class ExplorerTest(ProgramTest):
    def ask(self, model: str, *lines: str, status: int = 0) -> str:
        return self.script(self.write("model.lus", model), *lines, status=status)

    def refusal(self, model: str, *lines: str) -> str:
        name = self.write("model.lus", model)
        return self.gloss("script", name, "-", stdin="\n".join(lines), status=2).stderr


class Why(ExplorerTest):
    def test_a_must_element_has_its_shortest_counterexample(self) -> None:
        said = self.ask(ROCKET, "why pos", "why vel", "why acc")
        self.assertEqual(re.findall(r"With only it cut, ok fails at step (\d)", said), list("012"))

    def test_a_may_element_has_its_cores_and_stand_ins(self) -> None:
        self.assertEqual(
            self.ask(BRAKES, "why front").splitlines(),
            [
                "== Why front",
                "MAY: in 1 of 2 cores (core 1).",
                "rear can stand in for it.",
                "With both cut, ok fails at step 0.",
            ],
        )

    def test_stand_ins_are_alternatives_or_are_needed_together(self) -> None:
        self.assertIn("a1 or a2 can stand in", self.ask(guards(3), "why a0"))
        both = guards(3).replace("a1 or a2", "a1 and a2")
        said = self.ask(both, "why a0")
        self.assertIn("a1 and a2 together can stand in for it.\nWith all 3 cut", said)
        self.assertTrue(said.endswith("• a1\n• a2\n"), said)

    def test_an_irrelevant_element_is_outside_the_cone_or_not_needed(self) -> None:
        self.assertIn("outside the cone of ok", self.ask(BRAKES, "why horn"))
        model = BRAKES.replace("pad = 7", "pad = 8")
        self.assertIn("inside the cone of ok, but not needed", self.ask(model, "why pad"))

    def test_what_is_no_element_is_given(self) -> None:
        model = BRAKES.replace("tel", "--%IVC front, rear;\ntel")
        self.assertIn("It is given", self.ask(model, "why limit"))

    def test_how_opens_the_counterexample(self) -> None:
        self.assertIn("ok with acc cut", self.ask(ROCKET, "how acc"))
        self.assertIn("no cut set is known that holds horn", self.refusal(BRAKES, "how horn"))

    def test_cut_sets_are_listed(self) -> None:
        rows = re.findall(r"^ +\d+  (.*)", self.ask(BRAKES, "cut-sets"), re.MULTILINE)
        self.assertEqual(rows, ["limit", "cap", "out", "ok", "front, rear"])


class Cores(ExplorerTest):
    def test_many_cores_are_a_few_choices(self) -> None:
        self.assertEqual(
            self.ask(guards(2, 3, 4), "cores").splitlines()[:5],
            [
                "== 24 minimal cores of ok",
                "ok",
                "and one of a0 or a1",
                "and one of b0, b1 or b2",
                "and one of c0, c1, c2 or c3",
            ],
        )

    def test_a_tangle_is_summed_up(self) -> None:
        ring = " and ".join(f"(a{i} or a{(i + 1) % 14})" for i in range(14))
        said = self.ask(re.sub("ok = .*;", f"ok = {ring};", guards(14)), "cores")
        self.assertIn("== 51 minimal cores", said)
        self.assertIn("combinations of", said)
        self.assertLess(len(said.splitlines()), 51 + 15)

    def test_stepping_goes_round(self) -> None:
        said = self.ask(BRAKES, "next-core", "next-core", "next-core", "previous-core")
        self.assertEqual(re.findall(r"core (\d):", said), list("1212"))

    def test_smallest_and_comparison(self) -> None:
        model = guards(3).replace("a0 or a1", "a0 and a1")
        said = self.ask(model, "core 2", "smallest-core", "compare-cores 1 2")
        self.assertIn("core 2: a0, a1, ok\ncore 1: a2, ok\n", said)
        self.assertIn("- only in core 1: a2\n+ only in core 2: a0, a1\n", said)

    def test_operands_that_are_not_needed_are_left_out(self) -> None:
        model = BRAKES.replace("50 or", "50 -- why not?\n    or")
        self.assertIn("ok = out <= 50 or _;", self.ask(model, "operands"))

    def test_bad_numbers_are_refused(self) -> None:
        for line in ("core 0", "core 3", "core -1", "core one", "compare-cores 1 x"):
            self.assertIn("give a number from 1 to 2", self.refusal(BRAKES, line))

    def test_a_falsified_property_has_none(self) -> None:
        for line in ("cores", "next-core", "cut-sets", "operands", "keep-core", "export out.lus"):
            self.assertIn("ok is falsified", self.refusal(BRAKES, "cut limit", line))


class Proof(ExplorerTest):
    def test_each_lemma_is_linked_to_its_equation(self) -> None:
        said = self.ask(ROCKET, "proof")
        self.assertIn("2 lemmas, none to spare", said)
        self.assertRegex(said, r"(?m)^L\d .*vel.*\n +5  vel = ")
        self.assertRegex(said, r"(?m)^L\d .*acc.*\n +4  acc = ")

    def test_the_proof_follows_the_chosen_core(self) -> None:
        for number, kept, other in ((1, "front =", "rear ="), (2, "rear =", "front =")):
            said = self.ask(BRAKES, f"core {number}", "proof")
            self.assertIn(kept, said)
            self.assertNotIn(other, said)

    def test_a_false_lemma_is_not_used(self) -> None:
        said = self.ask(BRAKES, "cut front rear", "lemma out <= 50", "why", status=1)
        self.assertIn("Your lemma out <= 50 is false, and is not used.", said)
        self.assertIn("ok is falsified", said)

    def test_an_unknown_property_until_a_lemma_proves_it(self) -> None:
        lines = "proof\nlemma square = n * n\nexport small.lus"
        name = self.write("model.lus", SQUARES)
        # Only a timeout ends the search for a proof; a loaded machine needs a longer one.
        for seconds in ("1.5", "6", "24"):
            run = self.gloss("script", name, "-", "--timeout", seconds, stdin=lines, status=None)
            said = run.stdout
            if "with 1 lemma" in said and "in time" not in said:
                break
        self.assertIn("induction: from this state, which may be unreachable", said)
        self.assertRegex(said, r"Bounded core: these keep ok true up to step \d")
        self.assertIn("Your lemma square = n * n is proved.", said)
        self.assertEqual(self.json("check", "small.lus")["properties"][0]["verdict"], "valid")

    def test_bad_arguments_are_refused(self) -> None:
        self.assertIn("column", self.refusal(BRAKES, "lemma out <="))
        self.assertIn("ok is valid", self.refusal(BRAKES, "induction"))
        self.assertIn("from 0 to", self.refusal(BRAKES, "bounded-core deep"))


class WhatIf(ExplorerTest):
    def test_classes_and_verdicts_follow_cuts(self) -> None:
        said = self.ask(BRAKES, "cut rear", "why front", "cut front", "why", status=1)
        self.assertRegex(said, r"(?s)MUST: in every core.*ok is falsified")

    def test_undo_covers_lemmas(self) -> None:
        lines = ["cut horn", "lemma cap = 50", "undo", "undo", "redo", "redo", "drop-lemmas", "undo"]
        said = self.ask(BRAKES, *lines, "print properties")
        self.assertEqual(
            re.findall(r"(?m)^(?:cut|restored|offered|dropped) .*", said),
            ["cut horn", "dropped the lemma cap = 50", "restored horn", "cut horn"]
            + ["offered the lemma cap = 50"] * 2,
        )
        self.assertRegex(said, "✓ cap = 50 +valid")

    def test_all_equations_of_a_block_stand_for_their_variable(self) -> None:
        model = """node main(c: bool) returns (x, y: int);
let
  if c then x = 1; y = 0;
  else y = 7; x = 2;
  fi
  check x > 0;
tel
"""
        said = self.ask(model, "operands", "close", "goto 4", "key l", "why")
        self.assertIn("3  x = 1; ⋯ x = 2;", said)
        self.assertIn("== Why y", said)

    def test_undo_and_redo(self) -> None:
        said = self.ask(BRAKES, "cut rear, horn", "restore horn", "undo", "undo", "redo", "restore")
        self.assertEqual(
            said.splitlines(),
            [
                "cut rear and horn",
                "restored horn",
                "cut horn",
                "restored rear and horn",
                "cut rear and horn",
                "restored rear and horn",
            ],
        )
        self.assertIn("no cut or lemma to undo", self.refusal(BRAKES, "undo"))
        refusal = self.refusal(BRAKES, "cut rear", "undo", "cut horn", "redo")
        self.assertIn("no cut or lemma to redo", refusal)

    def test_one_bad_name_cuts_nothing(self) -> None:
        self.assertIn("MAY", self.ask(BRAKES, "cut rear nothing", "why front", status=2))

    def test_keep_core_leaves_one_core(self) -> None:
        self.assertIn("== 1 minimal core of", self.ask(BRAKES, "core 2", "keep-core", "cores"))

    def test_an_export_is_proved_and_has_nothing_to_spare(self) -> None:
        self.ask(BRAKES, "core 2", "export small.lus")
        explanation = self.json("explain", "small.lus")["properties"][0]["explanation"]
        self.assertCountEqual(explanation["must"], ["limit", "cap", "rear", "out", "ok"])
        self.assertEqual(explanation["may"] + explanation["irrelevant"], [])

    def test_an_export_has_the_lemmas_of_its_proof(self) -> None:
        self.assertIn("core 1, with 2 lemmas, to", self.ask(ROCKET, "export small.lus"))
        checked = self.json("check", "small.lus")["properties"]
        self.assertEqual([goal["name"] for goal in checked], ["ok", "lemma1", "lemma2"])

    def test_an_export_never_replaces_the_model(self) -> None:
        (self.folder / "link.lus").symlink_to("model.lus")
        for path in ("model.lus", "./model.lus", "link.lus"):
            self.assertIn("the model's own source", self.refusal(BRAKES, f"export {path}"))
            self.assertEqual(self.read("model.lus"), BRAKES)
        self.assertIn("cannot write no/such.lus", self.refusal(BRAKES, "export no/such.lus"))
