"""Stepping and symbolic simulation, through `gloss script`."""

from tests.support.program import ProgramTest

PUMP = """\
type mode = enum {Off, Slow, Fast};
node count(tick: bool) returns (n: int);
let n = (0 -> pre n) + (if tick then 1 else 0); tel
node main(go, halt: bool; speed: int; gain: real) returns (m: mode; level: real; ok: bool);
var n, out: int;
let
  assert speed >= 0 and speed <= 100;
  m = Off -> if halt then Off else if go and pre m = Off then Slow
             else if speed > 50 and pre m = Slow then Fast else pre m;
  n = condact(m <> Off, count(go), 0);
  out = if m = Fast then speed else 0;
  level = 0.0 -> pre level + gain / 3.0;
  ok = out <= 60;
  --%PROPERTY ok;
tel
"""
RUN = "go,halt,speed,gain\n" + "false,false,1,1\n" * 200 + "true,false,2,0\n" + "false,false,2,0\n" * 99


class Scripted(ProgramTest):
    def play(self, *lines: str, status: int = 1, model: str = PUMP) -> str:
        """What the lines print from the last `print` on."""
        output = self.script(
            self.write("m.lus", model), *lines[:-1], "echo LAST", lines[-1], status=status
        )
        return output.partition("LAST")[2]


class Stepping(Scripted):
    def test_the_inputs_that_matter_are_marked(self) -> None:
        trace = self.play("print trace")
        self.assertRegex(trace, r"(?m)^> speed .* \d+ +\d+ +\d+\*\s*$")
        self.assertNotRegex(trace, r"> gain.*\*")
        self.assertRegex(trace, r"count~0.n .* · ")

    def test_causes_lead_through_pre_to_the_inputs(self) -> None:
        causes = self.play("cause ok")
        for cause in ("m@2 = Fast", "m@1 = Slow", "go@1 = true  input", "m@0 = Off  constant"):
            self.assertIn(cause, causes)
        self.assertNotIn("gain", causes)

    def test_smooth_and_different(self) -> None:
        self.assertRegex(self.play("smooth"), "input changes: 0.*the fewest possible")
        model = "node n(a, b: bool) returns (ok: bool); let ok = not (a or b); --%PROPERTY ok;\ntel"
        self.assertIn("in another way", self.play("different", model=model))
        self.assertIn("no other counterexample", self.play(*["different"] * 3, model=model))

    def test_moving_about_a_long_run(self) -> None:
        load = f"load-trace {self.write('run.csv', RUN)}"
        self.assertIn("step 200 of 0..299", self.play(load, "next-change m", "print trace"))
        self.assertIn(
            "step 200 of", self.play(load, "last-step", "previous-change speed", "print trace")
        )
        watch = [load, "watch speed + 1", "next-change speed + 1"]
        self.assertIn("step 200 of", self.play(*watch, "print trace"))
        self.assertIn(
            "step 200 of", self.play(*watch, "last-step", "previous-change speed + 1", "print trace")
        )
        self.assertIn("true at step 31", self.play(load, "until level > 10.0"))
        self.assertIn("true at step 202", self.play(load, "until m = Slow and pre pre m = Slow"))

    def test_rows_and_exact_values(self) -> None:
        lines = [
            f"load-trace {self.write('run.csv', RUN)}",
            "at 2",
            "pin level",
            "hide go",
            "watch speed + pre pre speed",
        ]
        trace = self.play(*lines, "print trace")
        self.assertRegex(trace, r"= speed \+ pre pre speed +2 .*\n\+ level +≈0.66667")
        self.assertNotIn("> go", trace)
        self.assertRegex(self.play(*lines, "exact", "print trace"), r"level +2/3")

    def test_zooming_out_keeps_the_failure_and_can_be_undone(self) -> None:
        self.assertRegex(self.play(*["shrink"] * 6, "print trace"), "ok +false +▔▔!")
        self.assertEqual(self.play("shrink", "stretch", "print trace"), self.play("print trace"))

    def test_a_watched_name_keeps_its_clock(self) -> None:
        self.assertEqual(self.play("watch count~0.n", "at 0", "print trace").count(" off "), 3)

    def test_a_clock_that_must_be_off_is_not_put_down_to_the_witness(self) -> None:
        lines = ["simulate start", "step halt", "print trace"]
        self.assertRegex(self.play(*lines), r"count~0.n +off  ")
        self.assertIn("off in the witness", self.play("simulate start", "step", "print trace"))

    def test_a_watched_enum_is_shown_by_name(self) -> None:
        trace = self.play("watch if go then Fast else Slow", "watch pre pre m", "at 1", "print trace")
        self.assertRegex(trace, r"= if go then Fast else Slow +Fast ")
        self.assertRegex(trace, r"= pre pre m +(Off|Slow|Fast) ")


class Simulating(Scripted):
    def test_conditions_on_one_step_add_up(self) -> None:
        lines = ["simulate start", "always speed < 50", "step speed > 10", "constrain speed > 20"]
        self.assertRegex(self.play(*lines, "constrain go", "print trace"), r"speed +21 \.\. 49 ")

    def test_fixing_an_output_again_replaces_its_value_only(self) -> None:
        lines = ["simulate start", "step 2", "fix ok false", "fix ok true", "print trace"]
        self.assertRegex(self.play(*lines), "ok +true forced")
        lines = ["simulate start", "step 2", "constrain out > 55", "fix out 70", "fix out 58"]
        self.assertRegex(self.play(*lines, "print trace"), "speed +58 forced")
        self.assertIn("out > 55", self.play(*lines, "print simulator"))

    def test_outlooks(self) -> None:
        trace = self.play(
            "simulate start", "step 2", "constrain gain > 1.0 and gain <= 2.5", "print trace"
        )
        for row in (
            r"speed +0 \.\. 100",
            r"m +\{Off, Slow, Fast\}",
            r"n +\{0, 1, 2\}",
            r"gain +> 1.0, <= 2.5",
            "level +unbounded",
        ):
            self.assertRegex(trace, row)

    def test_an_output_decides_earlier_inputs(self) -> None:
        lines = ["simulate start", "step 2", "fix out 77"]
        self.assertRegex(self.play(*lines, "print trace"), "speed +77 forced")
        trace = self.play(*lines, "at 1", "print trace")
        self.assertRegex(trace, "go +true forced")
        self.assertIn("= gain / 3.0", trace)

    def test_a_blocked_step_is_explained_and_not_taken(self) -> None:
        lines = ["simulate start", "step 2", "fix gain 4", "fix out 101"]
        reasons = self.play(*lines, "print simulator", status=2).splitlines()[3:6]
        self.assertEqual([reason.split()[0] for reason in reasons], ["out", "assert~0", "out"])
        self.assertRegex(self.play(*lines, "print trace", status=2), r"out +0 \.\. 100")

    def test_an_edit_branches_and_undo_returns(self) -> None:
        lines = [f"load-trace {self.write('run.csv', RUN)}", "at 5", "fix go true", "last-step"]
        self.assertRegex(self.play(*lines, "print trace"), " n +2 forced")
        self.assertRegex(self.play(*lines, "sim-undo", "last-step", "print trace"), " n +1 forced")

    def test_a_simulation_that_gave_way_comes_back(self) -> None:
        lines = ["simulate start", "step 2", "fix out 77", "trace", "watch pre pre n"]
        self.assertRegex(self.play(*lines, "simulate last"), "speed +77 forced")

    def test_only_what_is_proved_is_called_unbounded(self) -> None:
        model = """node n(x, big: int; far: bool; r: real) returns (up, two, capped, half: int; s: real);
        let
          assert big >= 0 and big <= 100000000000000000000;
          up = if x > 3 then 2 * x + (0 -> pre up) else 3;
          two = if far then 10000000000000000000000000000000000000000 else 0;
          capped = if x < 10000000000000000000000000000000000000000 then x else 0;
          half = x div 2;
          s = if r < 0.5 then r / 3.0 else 0.0;
        tel"""
        trace = self.play("step 2", "print trace", status=0, model=model)
        for row in (
            "x +unbounded",
            r"big +0 \.\. 100000000000000000000 ",
            "up +>= 3 ",
            r"two +\{0, 1000000000000000000",
            r"capped +can pass ±10\^30",
            r"half +can pass ±10\^30",
            r"s +< 0\.1\d+ ",
        ):
            self.assertRegex(trace, row)

    def test_reach(self) -> None:
        self.assertIn("in 3 steps", self.play("simulate start", "step fix go true", "reach n = 4"))
        self.assertRegex(
            self.play("reach out > 100"), r"minimal core:\n +assert~0.*\n +out +equation"
        )
        self.assertIn(
            "no continuation", self.play("simulate start", "always not go", "reach m = Fast")
        )

    def test_random_runs_keep_the_assertions_and_follow_the_seed(self) -> None:
        def run(seed: int) -> str:
            return self.play(
                "simulate start",
                f"seed {seed}",
                "always random",
                "always speed > 97",
                "step 60",
                "save-trace -",
            )

        speeds = {row.split(",")[2] for row in run(1).splitlines()[3:]}
        self.assertEqual(speeds, {"98", "99", "100"})
        self.assertEqual(run(1), run(1))
        self.assertNotEqual(run(1), run(2))

    def test_a_function_keeps_its_points(self) -> None:
        model = "function f(a: int) returns (b: int); node n(x: int) returns (y: int); let y = f(x); tel"
        lines = ["step x = 1 and y = 5", "step fix x 2", "step fix x 1"]
        self.assertRegex(self.play(*lines, "print trace", status=0, model=model), "y +5 forced")
        self.assertRegex(
            self.play(*lines, "at 1", "print trace", status=0, model=model), "y +unbounded"
        )
        self.assertIn("f(1)", self.play(*lines, "witness", "save-trace -", status=0, model=model))

    def test_bad_commands_fail_with_a_message(self) -> None:
        model = self.write("m.lus", PUMP)
        script = "fix nothing 1\nfix m Quick\nconstrain speed +\nrandom out\nstep 0\nat 9\nseed x\n"
        errors = self.gloss("script", model, "-", stdin=script, status=2).stderr.splitlines()
        self.assertEqual(
            [error.split(":")[1] for error in errors if ": error" in error], list("1234567")
        )
