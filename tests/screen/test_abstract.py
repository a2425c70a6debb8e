"""The abstract graph, the Checker and the invariants on the screen."""

from tests.support.program import DEMOS
from tests.support.terminal import ScreenTest


class AbstractTest(ScreenTest):
    def test_from_the_graph_to_a_state_to_its_run(self):
        terminal = self.open(DEMOS / "bakery.lus")
        terminal.wait("VALID")
        terminal.press("A")
        terminal.wait("9 states, 28 edges", "▶[1] a = Idle, b = Idle", "to 4 when a_moves and b_moves")
        terminal.press("j", "Enter")
        terminal.wait("Abstract state 1", "then a = Waiting, b = Waiting", "the start")
        terminal.press("s")
        terminal.wait("Simulation")
        self.quit(terminal)

    def test_a_large_graph_is_browsed(self):
        bits = range(5)
        model = f"""node m({"; ".join(f"i{n}: bool" for n in bits)}) returns (ok: bool);
            var {", ".join(f"b{n}" for n in bits)}: bool;
            let {" ".join(f"b{n} = false -> pre b{n} or i{n};" for n in bits)}
            ok = not ({" and ".join(f"b{n}" for n in bits)}); --%PROPERTY ok;\ntel"""
        terminal = self.open(self.write("m.lus", model))
        terminal.wait("FALSIFIED")
        terminal.press("A")
        terminal.wait("33 states", "falsified in 2 steps")
        terminal.press("G")
        terminal.wait("[32!] may break ok")
        terminal.press("Enter")
        terminal.wait("31 predecessors", "when i0 and i1 and i2 and i3 and i4")
        self.quit(terminal)

    def test_a_long_heading_wraps(self):
        terminal = self.open("--max-states", "3", DEMOS / "bakery.lus")
        terminal.wait("VALID")
        terminal.press("A")
        terminal.wait("INCOMPLETE", "monomials.")
        self.quit(terminal)

    def test_the_checker_is_stepped(self):
        terminal = self.open("--no-invariants", DEMOS / "airlock.lus")
        terminal.wait("VALID")
        terminal.press("K")
        screen = terminal.wait("Round 0", "✗ when", "Not converged after 1 round")
        self.assertNotIn("Round 1", screen)
        terminal.press("c")
        terminal.wait("Inductive at round", "new conjunct")
        self.quit(terminal)

    def test_an_obligation_is_listed_and_found_in_the_source(self):
        terminal = self.open(DEMOS / "dispenser.lus")
        terminal.wait("VALID")
        terminal.press("I")
        terminal.wait_match(r"needed +range +stock >= 0 and stock <= 50 +-- line 11")
        terminal.press("Enter")
        terminal.wait_match(r"^▸11 .*stock = 50")
        self.quit(terminal)
