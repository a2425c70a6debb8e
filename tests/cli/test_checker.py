"""`gloss checker`, and the choice of engines."""

from tests.support.program import DEMOS, ProgramTest

AIRLOCK = DEMOS / "airlock.lus"
LATE = "node late() returns (n: int); let n = 0 -> pre n + 1; --%PROPERTY n <> 2;\ntel"


def conditions(round_):
    return [c for conjunct in round_["conjuncts"] for c in conjunct["conditions"]]


class CheckerTest(ProgramTest):
    def strengthen(self, *arguments, status=0):
        report = self.json("checker", "--no-invariants", *arguments, status=status)
        return next(p for p in report["properties"] if "checker" in p)

    def test_it_proves_what_induction_cannot(self):
        plain = self.json("check", "--engine", "induction", "--timeout", "0.3", AIRLOCK, status=3)
        self.assertEqual(plain["properties"][0]["verdict"], "unknown")
        (result,) = self.json("check", "--engine", "checker", AIRLOCK)["properties"]
        self.assertEqual((result["verdict"], result["engine"], result["k"]), ("valid", "checker", 1))

    def test_rounds_show_conditions_and_the_states_that_break_them(self):
        result = self.strengthen(AIRLOCK)
        first, *_, last = result["checker"]["rounds"]
        broken = [c for c in conditions(first) if not c["holds"]]
        self.assertTrue(broken)
        for condition in broken:
            self.assertIn("push", condition["inputs"])
            self.assertTrue({"inner", "outer"} & set(condition["state"]))
        self.assertTrue(all(c["holds"] for c in conditions(last)))
        self.assertEqual(result["checker"]["outcome"], "inductive")

    def test_a_case_says_nothing_twice(self):
        first = self.strengthen(AIRLOCK)["checker"]["rounds"][0]
        self.assertEqual({c["case"] for c in conditions(first) if not c["holds"]},
                         {"push and at = Inside", "push and at = Outside"})

    def test_a_proved_obligation_is_a_lemma(self):
        demo = DEMOS / "dispenser.lus"
        (only,) = self.strengthen(demo)["checker"]["rounds"]
        used = {c["case"]: [lemma["name"] for lemma in c["lemmas"]] for c in conditions(only)}
        self.assertEqual(used, {"audit": ["stock~range"], "not audit": []})

        unranged = demo.read_text().replace("subrange [0, 50] of int", "int")
        (only,) = self.strengthen("--rounds", "1", self.write("m.lus", unranged), status=3)[
            "checker"
        ]["rounds"]
        self.assertFalse(all(c["holds"] for c in conditions(only)))

    def test_a_failed_obligation_is_no_lemma(self):
        text = (DEMOS / "dispenser.lus").read_text().replace("pre stock > 0", "true")
        text = text.replace("50", "1")
        report = self.json("checker", self.write("m.lus", text), status=1)
        self.assertEqual([p["verdict"] for p in report["properties"]], ["falsified"] * 2)

    def test_a_conjunct_that_fails_initially_gives_a_counterexample(self):
        result = self.strengthen(self.write("m.lus", LATE), status=1)
        rounds = result["checker"]["rounds"]
        self.assertEqual([r["conjuncts"][0]["text"] for r in rounds], ["n <> 2", "n <> 1", "n <> 0"])
        self.assertTrue(rounds[-1]["conjuncts"][0]["fails_initially"])
        self.assertEqual(result["trace"]["length"], 3)

    def test_it_says_when_it_does_not_converge(self):
        model = self.write("m.lus", LATE.replace("<> 2", "<> -1"))
        output = self.gloss("checker", "--no-invariants", "--rounds", "3", model, status=3).stdout
        self.assertIn("Not converged after 3 rounds: neither proved nor falsified.", output)
        self.gloss("checker", model)

    def test_stepping(self):
        model = self.write("m.lus", LATE)
        output = self.script(model, "checker-invariants", "strengthen", status=None)
        self.assertIn("Round 1", output)
        self.assertNotIn("Round 2", output)

    def test_each_engine_can_be_chosen(self):
        model = self.write("m.lus", LATE)
        for engine in ("bmc", "induction", "invariants", "pdr", "checker", "abstraction"):
            with self.subTest(engine):
                report = self.json("check", "--engine", engine, model, status=1)
                self.assertEqual(report["properties"][0]["trace"]["length"], 3)
        self.gloss("check", "--engine", "oracle", model, status=2)
