"""`gloss tests`, and measuring a suite under `gloss sim`."""

import csv
import io

from tests.support.program import ProgramTest

PUMP = """type mode = enum {Off, On};
node edge(x: bool) returns (y: bool); let y = x and (false -> not pre x); tel
node main(start, stop: bool; level: int; gain: real) returns (state: mode; flow: real);
var full, safe: bool;
let
  assert 0 <= level and level <= 100;
  full = level * 3 = 231 or level > 100;
  state = Off -> if stop or full then Off else if edge(start) then On else pre state;
  flow = if state = On then gain / 3.0 else 0.0;
  safe = full => state = Off;
  --%PROPERTY safe;
tel
"""

# Only the values before the first step can meet some of its goals.
UNGUARDED = "node main(a: bool) returns (o: bool); var n: int; let n = 1; o = a and pre n = 7; tel"
# No equation's value depends on what this reads before the first step.
FOLDED = "node main(a: bool) returns (o: bool); let o = pre a = pre a; tel"


def covered(report):
    return [goal["status"] == "covered" for goal in report["goals"]]


class Generation(ProgramTest):
    def setUp(self):
        super().setUp()
        self.model = self.write("m.lus", PUMP)

    def suite(self):
        return sorted(path.name for path in (self.folder / "suite").glob("*.csv"))

    def test_a_rerun_covers_exactly_what_was_claimed(self):
        for text in PUMP, UNGUARDED, FOLDED:
            asked = [self.write("m.lus", text), "--criterion", "all"]
            made = self.json("tests", *asked, "--out", "suite")
            self.assertEqual([test["name"] for test in made["tests"]], self.suite())
            rerun = self.json("sim", *asked, "--inputs", "suite")
            self.assertEqual(covered(made), covered(rerun))
            self.assertTrue(all(run["compared"] for run in rerun["runs"]))

    def test_no_test_can_be_dropped(self):
        made = self.json("tests", self.model, "--out", "suite")
        for dropped in self.suite():
            others = [f"--inputs=suite/{name}" for name in self.suite() if name != dropped]
            if others:
                rerun = self.json("sim", self.model, "--criterion", "branch,mcdc", *others)
                self.assertLess(sum(covered(rerun)), sum(covered(made)))

    def test_an_unreachable_goal_has_its_core(self):
        goals = self.json("tests", self.model)["goals"]
        (goal,) = (goal for goal in goals if goal["status"] != "covered")
        self.assertEqual((goal["text"], goal["value"]), ("level > 100", True))
        self.assertEqual((goal["status"], goal["core"]), ("unreachable", ["assert~0"]))

    def test_goals_of_the_user(self):
        wishes = ["--goal", "flow = 2.5 and (false -> pre state = On)", "--goal", "full and flow > 0.0"]
        met, never = self.json("tests", self.model, *wishes, "--out", "suite")["goals"]
        rows = list(csv.DictReader(io.StringIO(self.read(f"suite/{met['test']}"))))
        self.assertEqual((len(rows), met["step"], rows[2]["state"]), (3, 2, "On"))
        self.assertEqual(never["core"], ["state", "flow"])

    def test_a_goal_that_is_not_settled_is_unknown(self):
        text = "node main() returns (n: int); let n = 0 -> pre n + 1; tel"
        wish = ["--goal", "n = 1000000000", "--goal", "n = 0", "--timeout", "1"]
        far, near = self.json("tests", self.write("m.lus", text), *wish, status=3)["goals"]
        self.assertEqual(far["status"], "unknown")
        self.assertNotEqual(near["status"], "unreachable")

    def test_a_changed_model_fails_its_suite(self):
        self.gloss("tests", self.model, "--out", "suite")
        changed = self.write("changed.lus", PUMP.replace("else 0.0", "else 1.0"))
        self.assertIn("expects", self.gloss("sim", changed, "--inputs", "suite", status=1).stdout)

    def test_writing_again_replaces_only_what_gloss_wrote(self):
        self.write("suite/test-001.csv", "mine")
        self.gloss("tests", self.model, "--goal", "full", "--out", "suite")
        self.write("suite/test-002.csv", "edited")
        wishes = ["--goal", "full -> false", "--goal", "not full -> false"]
        self.gloss("tests", self.model, *wishes, "--out", "suite")
        self.assertEqual(len(self.suite()), 4)
        self.gloss("tests", self.model, "--goal", "full", "--out", "suite")
        self.assertEqual(self.suite(), ["test-001.csv", "test-002.csv", "test-003.csv"])
        self.assertEqual([self.read(f"suite/test-00{n}.csv") for n in (1, 2)], ["mine", "edited"])

    def test_each_main_node_gets_its_own_tests(self):
        node = "node {}(a: bool) returns (o: bool); let o = not a; --%PROPERTY o <> a;\ntel\n"
        model = self.write("two.lus", node.format("left") + node.format("right"))
        made = self.json("tests", model, "--out", "suite")
        self.assertEqual({name.split("-")[0] for name in self.suite()}, {"left", "right"})
        rerun = self.json("sim", model, "--criterion", "mcdc", "--inputs", "suite")
        self.assertEqual(covered(made), covered(rerun))

    def test_bad_requests(self):
        for arguments, message in [
            (["--criterion", "paths"], "not 'paths'"),
            (["--goal", "level + nothing > 0"], "column 9"),
            (["--out", "m.lus/suite"], "cannot write to m.lus/suite"),
        ]:
            self.assertIn(message, self.gloss("tests", self.model, *arguments, status=2).stderr)

    def test_in_a_script(self):
        text = self.script(self.model, "tests branch", "test-goal full", "test 1", "save-tests suite")
        self.assertIn("7 of 7 goals covered", text)
        self.assertTrue(self.suite())
