"""The matrix of a model set, and two variants side by side."""

from tests.support.program import DEMOS
from tests.support.terminal import ScreenTest

DEMO = DEMOS / "design-space.lus"
SWEEP = ("--vary", "MARGIN=4,12", "--vary", "RELIEF=false,true")


class Matrix(ScreenTest):
    def test_cells_fill_and_open_in_the_explorer(self) -> None:
        terminal = self.open(DEMO, *SWEEP)
        terminal.wait("4 models: 3 valid, 1 falsified", "no_overflow: falsified in 9 steps")
        self.assertRegex(terminal.row("MARGIN=4 RELIEF=false"), r"\[✗ afresh \] +✓ afresh")
        terminal.press("j", "l")
        terminal.wait("not_negative: valid, ")
        terminal.press("Enter")
        terminal.wait("Properties", "✓ no_overflow", "not_negative: VALID")
        terminal.press("q")
        terminal.wait("4 models")
        self.quit(terminal)

    def test_two_variants_side_by_side(self) -> None:
        terminal = self.open(DEMO, *SWEEP, size=(120, 30))
        terminal.wait("4 models: 3 valid")
        terminal.press("G", "m", "k", "d")
        terminal.wait_match(r" ! · +open = late\(wanted\); +│ MUST open = ")
        terminal.wait_match(r"~ +MUST spill = ")
        terminal.press("q")
        terminal.wait("4 models")
        terminal.press("c")
        terminal.wait("Cores of no_overflow, over the 3 models", "MUST in 1 (MARGIN=12 RELIEF=false)")
        self.quit(terminal)

    def test_several_files_are_a_set(self) -> None:
        terminal = self.open(self.write("bad.lus", "node"), self.write("good.lus", DEMO.read_text()))
        terminal.wait("2 models: 1 valid, 1 unreadable", "! error")
        self.quit(terminal)
