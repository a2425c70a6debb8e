"""The trace pane and the simulator on the screen."""

import os
import signal

from tests.support.program import children, wait_for
from tests.support.terminal import ScreenTest, theme_colour

MODEL = """\
node main(up: bool; spare: int) returns (n: int; ok: bool);
let
  n = 0 -> if up then pre n + 7 else pre n;
  ok = n < 14;
  --%PROPERTY ok;
tel
"""


class TracePane(ScreenTest):
    def test_arrows_step_and_the_source_follows(self) -> None:
        terminal = self.open(self.write("m.lus", MODEL), size=(110, 24))
        terminal.wait("Counterexample to ok: step 2", "else pre n;  = 14", "n < 14;  = false")
        self.assertEqual(terminal.look("pre n + 7").foreground, theme_colour("taken"))
        self.assertEqual(terminal.look("pre n;").foreground, theme_colour("inactive"))
        terminal.press("Left")
        terminal.wait("step 1", "[1]", "else pre n;  = 7", "n < 14;  = true")
        self.assertIn("*", terminal.row("> up"))
        self.assertNotIn("*", terminal.row("> spare"))
        terminal.command("trace")
        terminal.press("Right", "Enter")
        terminal.wait("ok@2 = false", "up@1 = true  input")
        self.quit(terminal)

    def test_a_simulation_outlives_its_solver(self) -> None:
        terminal = self.open(self.write("m.lus", MODEL))
        terminal.wait("Counterexample to ok")
        terminal.press("s", "Right", "Right")
        terminal.wait("Simulation: step 4", "{14, 21, 28}")
        terminal.command("fix n 15")
        terminal.wait("step 4 cannot be taken", "STOP   n = 0")
        for child in children(terminal.pid):
            os.kill(child, signal.SIGKILL)
        wait_for(lambda: not children(terminal.pid))
        terminal.wait("died")
        terminal.command("fix n 28")
        terminal.wait("28 forced", "true forced")
        terminal.press("u")
        terminal.wait("{14, 21, 28}")
        self.quit(terminal)

    def test_a_simulation_outlives_edits_of_the_model(self) -> None:
        model = (
            "type gear = enum {Low, High};\n"
            "node m(g: gear; x, y: int) returns (sum: int);\n"
            "let\n  sum = (0 -> pre sum) + x + 100;\ntel\n"
        )
        terminal = self.open(self.write("m.lus", model), size=(120, 30))
        terminal.wait("sum = ")
        terminal.command("always x >= 1 and x <= 2")
        terminal.command("step 2 fix g High")
        terminal.wait("{202, 203, 204}")
        terminal.command("constrain y > pre pre sum or y < pre y")
        terminal.wait("at step 1: y >")

        def edit(text: str) -> None:
            self.write("m.lus", text)
            terminal.command("reload")

        edit(model.replace("100", "200").replace("{Low,", "{Neutral, Low,"))
        terminal.wait("{402, 403, 404}", "High fixed", "step 1 of 0..1", "at step 1: y >")
        edit(model.replace("tel", "  assert sum < 150;\ntel"))
        terminal.wait("Step 1 cannot be taken", "step 0 of 0..0")
        edit(model.replace(" y:", " z:"))
        terminal.wait("left out since the edit: y >", "of 0..1")
        edit(model)
        terminal.wait("{202, 203, 204}", "at step 1: y >")
        terminal.press("Right")
        terminal.wait("{303, 304, 305, 306}")
        self.quit(terminal)

    def test_a_run_is_replayed_on_the_edited_model(self) -> None:
        self.write("run.csv", "up,spare\ntrue,0\ntrue,0\n")
        terminal = self.open(self.write("m.lus", MODEL), "--inputs", "run.csv", size=(110, 24))
        terminal.wait("run.csv: step 0")
        terminal.press("Right")
        terminal.wait("else pre n;  = 7")
        self.write("m.lus", MODEL.replace("+ 7", "+ 3"))
        terminal.command("reload")
        terminal.wait("run.csv: step 1", "else pre n;  = 3")
        self.quit(terminal)
