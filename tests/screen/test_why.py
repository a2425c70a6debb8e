"""The proof explorer's views in a real terminal, small and large."""

from tests.support.explorer_models import BRAKES, ROCKET, SQUARES, guards
from tests.support.program import wait_for
from tests.support.terminal import ScreenTest, Terminal, theme_colour


class Small(ScreenTest):
    size = (80, 24)

    def start(self, model: str, *texts: str) -> Terminal:
        terminal = self.open(self.write("model.lus", model), size=self.size)
        terminal.wait(*texts)
        return terminal

    def wait_style(self, terminal: Terminal, text: str, style: str) -> None:
        wait_for(lambda: terminal.look(text).foreground == theme_colour(style), terminal.text)

    def test_why_follows_the_cursor_and_opens_the_trace(self) -> None:
        terminal = self.start(BRAKES, "2 cores")
        terminal.command("5")
        terminal.press("w")
        terminal.wait("Why cap", "MUST: in every core.", "step 0")
        terminal.press("j")
        terminal.wait("Why front", "in 1 of 2 cores", "rear can stand in for it.", "step 0")
        terminal.press("Enter")
        terminal.wait("ok with front and rear cut")
        self.quit(terminal)

    def test_a_cut_set_opens_its_trace(self) -> None:
        terminal = self.start(ROCKET, "1 core")
        terminal.press("C")
        terminal.wait("4 minimal cut sets of ok")
        terminal.press("Enter")
        terminal.wait("ok with acc cut")
        self.quit(terminal)

    def test_a_chosen_core_dims_other_elements_and_operands(self) -> None:
        terminal = self.start(BRAKES, "2 cores")
        terminal.press("c")
        terminal.wait("These 4: limit, cap, out, ok", "and one of front or rear")
        terminal.press("}")
        terminal.wait("showing core 1", "MAY●   front")
        self.wait_style(terminal, "rear = cap", "unneeded")
        self.wait_style(terminal, "pad = 7", "unneeded")
        self.assertNotEqual(terminal.look("out <= 50").foreground, theme_colour("unneeded"))
        terminal.press("v", "j")
        terminal.wait("MAY-   front", "MAY+   rear", "only in core 2: rear")
        terminal.press("o")
        terminal.wait("Operands of core 2", "ok = out <= 50 or _;")
        terminal.press("Escape")
        terminal.wait_gone("Operands of")
        terminal.press("c", "q")
        terminal.wait_gone("showing core")
        self.wait_style(terminal, "rear = cap", "may")
        self.quit(terminal)

    def test_many_cores_fit_the_pane(self) -> None:
        terminal = self.start(guards(3, 4, 5), "60 cores")
        terminal.press("c")
        terminal.wait("one of a0, a1 or a2", "one of c0, c1, c2, c3 or c4")
        terminal.press("G")
        terminal.wait("showing core 60", "with a2, b3 and c4")
        terminal.press("s")
        terminal.wait("showing core 1 ", "with a0, b0 and c0")
        self.quit(terminal)

    def test_the_proof_leads_to_the_source(self) -> None:
        terminal = self.start(ROCKET, "1 core")
        terminal.press("w", "p")
        terminal.wait("Proof of ok", "2 lemmas, none to spare", "uses L")
        self.wait_style(terminal, "pos = 1", "highlight")
        terminal.press("j")
        terminal.wait("Why pos")
        self.quit(terminal)

    def test_a_lemma_settles_an_unknown_property(self) -> None:
        terminal = self.start(SQUARES, "square")
        terminal.press("p")
        terminal.wait("No proof of ok", "may be unreachable", "Bounded core: these keep ok")
        terminal.command("induction")
        terminal.wait("Counterexample to induction (may be unreachable)")
        terminal.command("lemma square = n * n")
        terminal.wait("Your lemma square = n * n is proved.", "ok: VALID")
        self.quit(terminal)

    def test_cuts_recolour_and_undo_outlives_a_reload(self) -> None:
        terminal = self.start(BRAKES, "2 cores")
        terminal.command("7")
        terminal.press("x")
        terminal.wait("CUT    rear", "MUST   front", "1 cut")
        terminal.press("k", "x")
        terminal.wait("FALSIFIED", "2 cut")
        self.write("model.lus", BRAKES.replace("let\n", "extra: int;\nlet\n  extra = 0;\n"))
        terminal.wait("extra = 0")
        terminal.press("u")
        terminal.wait("VALID", "CUT    rear", "MUST   front")
        terminal.press("X")
        terminal.wait("MAY    rear", "MAY    front")
        self.quit(terminal)


class Large(Small):
    size = (200, 50)
