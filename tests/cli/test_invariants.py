"""`gloss invariants`."""

from tests.support.program import DEMOS, ProgramTest

BAKERY = DEMOS / "bakery.lus"
OBLIGATIONS = """
node main(i: int) returns (q: int; s: subrange [0, 3] of int);
var d, spare: int; a: int[2];
let
  d = 1 -> pre d + 1;
  q = i div d;
  a = [1, 2];
  s = a[d - 1];
  spare = 0 -> pre spare + 1;
tel
"""


class InvariantsTest(ProgramTest):
    def test_facts_have_an_origin_and_say_who_needs_them(self):
        report = self.json("invariants", BAKERY)
        facts = {fact["text"]: fact for fact in report["invariants"]}
        self.assertEqual(len(facts), len(report["invariants"]))
        self.assertTrue(report["complete"] and report["implied"])
        after_branch = facts["a = Served => tb = 0 or ta <= tb"]
        self.assertEqual((after_branch["origin"], after_branch["needed_by"]), ("branch", ["exclusive"]))
        self.assertTrue(any(not fact["needed_by"] for fact in facts.values()))

    def test_no_listed_fact_follows_from_the_others(self):
        facts = [f["text"] for f in self.json("invariants", BAKERY)["invariants"] if "name" not in f]
        claims = "".join(
            f"--%PROPERTY {' and '.join(f'({o})' for o in facts if o != fact)} => ({fact});\n"
            for fact in facts
        )
        free = f"""type place = enum {{ Idle, Waiting, Served }};
            node free(a, b: place; ta, tb: int) returns (); let {claims} tel"""
        report = self.json("check", self.write("free.lus", free), status=1)
        self.assertEqual([p["verdict"] for p in report["properties"]], ["falsified"] * len(facts))

    def test_the_written_lemmas_make_the_model_inductive(self):
        listed = self.json("invariants", "--lemmas", "out.lus", BAKERY)["invariants"]
        proved = self.json("check", "--engine", "induction", "out.lus")["properties"]
        self.assertEqual([p["verdict"] for p in proved], ["valid"] * len(listed))

    def test_obligations_have_places_cores_and_counterexamples(self):
        model = self.write("m.lus", OBLIGATIONS)
        results = {p["kind"]: p for p in self.json("explain", model, status=1)["properties"]}
        self.assertEqual((results["division"]["line"], results["index"]["line"]), (6, 8))
        self.assertEqual(results["division"]["explanation"]["cores"], [["d"]])
        self.assertEqual(results["index"]["trace"]["length"], 3)
        origins = {f["origin"] for f in self.json("invariants", model, status=1)["invariants"]}
        self.assertEqual(origins & {"range", "index", "division"}, {"range", "division"})

    def test_an_unwritable_file_is_an_error(self):
        run = self.gloss("invariants", "--lemmas", "missing/out.lus", BAKERY, status=2)
        self.assertIn("cannot write missing/out.lus", run.stderr)

    def test_no_result_is_written_over_a_model(self):
        text = BAKERY.read_text()
        model, other = self.write("m.lus", text), self.write("other.lus", text)
        for arguments in [
            ("invariants", "--lemmas", "./m.lus"),
            ("abstract", "--dot", model),
            ("abstract", "--aut", other),
            ("check", "--certificate", other),
        ]:
            self.assertIn("give another file", self.gloss(*arguments, model, status=2).stderr)
        for command in ("write-lemmas", "write-graph", "certificate"):
            self.script(model, "invariants", "abstract", f"{command} m.lus", status=2)
        self.assertEqual((self.read(model), self.read(other)), (text, text))
