"""The coverage, matrix and tests views, on a small screen and a large one."""

from tests.cli.test_coverage import BRAKES, FUSE, VACUOUS
from tests.cli.test_tests import PUMP
from tests.support.terminal import ScreenTest, theme_colour

SIZES = [(80, 24), (200, 50)]


class Coverage(ScreenTest):
    def test_a_finding_marks_its_causes(self):
        for size in SIZES:
            terminal = self.open(self.write("m.lus", VACUOUS), size=size)
            terminal.wait("VALID vacuous")
            terminal.press("v")
            terminal.wait("Model coverage 80%", "the antecedent `alarm` (line 8) never holds")
            terminal.wait_match(r"assert mild;  ◂ cause")
            self.assertIn("no property", terminal.row("vent = heat"))
            self.quit(terminal)

    def test_a_dead_end_opens_its_run(self):
        terminal = self.open(self.write("m.lus", FUSE))
        terminal.press("v")
        terminal.wait("end every run after at most 2 steps")
        terminal.press("Enter")
        terminal.wait("Dead end: step 1")
        self.quit(terminal)

    def test_the_matrix_goes_both_ways(self):
        for size in SIZES:
            terminal = self.open(self.write("m.lus", BRAKES), size=size)
            terminal.press("v", "m", "j", "j")
            terminal.wait("rear: MUST for low  MAY for ok")
            terminal.wait_match(r"rear +6  ○ ●")
            terminal.press("m")
            terminal.wait("2 low: MUST limit, rear, low")
            terminal.press("j", "Enter")
            terminal.wait("low: VALID", "limit = 50;")
            self.quit(terminal)

    def test_findings_follow_a_cut(self):
        terminal = self.open(self.write("m.lus", FUSE))
        terminal.press("v")
        terminal.wait("end every run")
        terminal.command("cut fuse")
        terminal.command("coverage")
        terminal.wait("No vacuity, and no dead end.")
        self.quit(terminal)


class Tests(ScreenTest):
    def test_goals_are_painted_and_open_their_tests(self):
        for size in SIZES:
            terminal = self.open(self.write("m.lus", PUMP), size=size)
            terminal.press("t")
            terminal.wait("goals covered by", "1 unreachable")
            self.assertIn("3/4", terminal.row("full = level"))
            self.assertEqual(terminal.look("or level", 3).foreground, theme_colour("unreachable"))
            self.assertEqual(terminal.look("3 = 231").foreground, theme_colour("covered"))
            terminal.press("j", "Enter")
            terminal.wait_match(r"test-\d+\.csv: step")
            self.quit(terminal)

    def test_the_suite_follows_an_edit(self):
        terminal = self.open(self.write("m.lus", PUMP))
        terminal.command("test-goal level = 150")
        terminal.wait("0 of 1 goal covered by")
        self.write("m.lus", PUMP.replace("<= 100", "<= 200"))
        terminal.command("reload")
        terminal.wait("1 of 1 goal covered by")
        self.quit(terminal)
