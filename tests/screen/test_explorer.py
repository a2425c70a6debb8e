"""The screen's frame: colours, panes, the prompt, getting around and themes."""

import re

from tests.support.models import BOTH, BRAKES, CALLS, ENDLESS
from tests.support.terminal import ScreenTest, theme_colour

SIZES = [(80, 24), (200, 50)]
DONE = "4 + 2 / 8"


class Explorer(ScreenTest):
    def brakes(self, *options, text=BRAKES, **settings):
        terminal = self.open(self.write("m.lus", text), *options, **settings)
        terminal.wait(DONE)
        return terminal

    def test_classes_in_text_and_colour(self):
        for size in SIZES:
            terminal = self.brakes(text=BOTH, size=size)
            terminal.wait("ok: VALID", "2 cores", "✗ calm falsified 2 steps", "q quit")
            for text, style in [
                ("MUST   limit", "must"),
                ("limit = 50", "must"),
                ("MAY    rear", "may"),
                ("·      horn", "irrelevant"),
                ("speed + 1;", "irrelevant"),
                ("50;", "literal"),
                ("node main(", "keyword"),
                ("-- Either", "comment"),
                ("✗ calm", "falsified"),
            ]:
                self.assertEqual(terminal.look(text).foreground, theme_colour(style), text)
            terminal.press("]")
            terminal.wait("calm: FALSIFIED")
            terminal.wait_gone("MUST")
            self.quit(terminal)

    def test_the_screen_works_while_a_goal_is_open(self):
        terminal = self.open(self.write("m.lus", ENDLESS))
        terminal.wait("MUST   other = 3", "holds to step")
        terminal.press("]")
        terminal.wait("endless: UNKNOWN", "?      n = 0")
        self.quit(terminal)

    def test_each_view_at_both_sizes(self):
        for size in SIZES:
            terminal = self.open(self.write("m.lus", CALLS), size=size)
            terminal.wait("3 + 0 / 5")
            for key, texts in [
                ("?", ["[Help", "The margin", "Move down a row"]),
                ("T", ["[Calls]", "└ clamp~1  irrelevant"]),
                ("r", ["[Uses of used]"]),
                ("!", ["[Warnings]", "There are none."]),
            ]:
                terminal.press(key)
                rows = terminal.wait(*texts).splitlines()
                self.assertEqual({len(row) for row in rows[1:-1]}, {size[0]})
                terminal.press("q")
                terminal.wait("[Source]")
            terminal.press("|", "g")
            terminal.wait_match(r"(?s)▸ 9 MUST   used.*├\[Source: clamp.*▸ 1 ")
            terminal.press("z")
            terminal.wait_gone("Properties")
            terminal.press("q", "q")
            terminal.wait("exit status 0")

    def test_definition_and_back(self):
        terminal = self.open(self.write("m.lus", CALLS))
        terminal.wait("3 + 0 / 5")
        terminal.press("j", "l", "l", "d")
        terminal.wait("[Source: call clamp~1]", "▸ 1 ", "3 ·      y =")
        terminal.press(")")
        terminal.wait("all 2 calls", "3 MUST   y =")
        terminal.press("b")
        terminal.wait("▸10 ")
        terminal.press("m")
        terminal.wait("▸11 ")
        terminal.press("M", "M")
        terminal.wait("▸ 3 ")

    def test_a_narrow_window_gives_the_source_its_whole_width(self):
        terminal = self.brakes()
        terminal.press("w")
        terminal.wait_match(r"(?s)else speed; +│\n.*├ Properties ─+┬ Why limit ─+┤")
        terminal.resize(100, 24)
        terminal.wait_match(r"┌\[Source\]─+┬ Properties")

    def test_closing_retraces_the_views_that_were_opened(self):
        terminal = self.brakes()
        terminal.press("w", "c", "o")
        terminal.wait("[Operands")
        terminal.press("q")
        terminal.wait("[2 minimal cores")
        terminal.press("q")
        terminal.wait("[Source]", "Why limit", "q close")
        terminal.press("q")
        terminal.wait("q quit")
        self.assertNotIn("Why limit", terminal.text())

    def test_search_filter_and_wrap(self):
        terminal = self.brakes(size=(50, 24))
        terminal.type("/re.r =\r")
        terminal.wait("▸ 8 ")
        self.assertEqual(terminal.look("rear = cap").foreground, theme_colour("match"))
        terminal.type("/[\r")
        terminal.wait("bad pattern, column 2")
        terminal.type("&^  front\r")
        terminal.wait_gone("limit = 50")
        self.assertNotIn("speed;", terminal.row("front = if"))
        terminal.press("W")
        terminal.wait("speed;")
        terminal.command("cancel")
        terminal.command("cancel")
        terminal.wait("limit = 50")

    def test_the_prompt_completes_edits_and_remembers(self):
        terminal = self.brakes()
        terminal.type(":elem\tho\t")
        terminal.wait(":element horn")
        terminal.press("Enter")
        terminal.wait("▸ 9 ")
        terminal.type(":cho 日é")
        terminal.press("Home", "e", "End", "Left", "BSpace", "Enter")
        terminal.wait_match("^ é$")
        terminal.type(":gone")
        terminal.press("C-c")
        terminal.wait("? help")
        self.quit(terminal)

        again = self.brakes()
        again.press(":", "e", "l", "Up")
        again.wait(":element horn")

    def test_folding_before_any_result(self):
        terminal = self.open(self.write("m.lus", "node main(x: int) returns (y: int);\nlet y = x; tel\n"))
        terminal.wait_match(r"\d\.\d\d s")
        terminal.press("f")
        terminal.wait("(folded)", "y = x")
        self.quit(terminal)

    def test_mouse(self):
        terminal = self.brakes(text=BOTH, TERM="xterm-256color")
        terminal.click(*terminal.find("cap - 1"))
        terminal.wait("▸ 8 ")
        terminal.press("d")
        terminal.wait("▸ 6 ")
        terminal.click(20, 10, button=65)
        terminal.wait("▸ 9 ")
        terminal.click(*terminal.find("calm falsified"))
        terminal.wait("[Properties]", "calm: FALSIFIED")

    def test_a_row_taller_than_the_pane_can_be_read(self):
        terminal = self.brakes(text=BRAKES + "-- " + "word " * 200 + "last\n")
        terminal.press("W", "G", "NPage")
        terminal.wait("last")

    def test_themes(self):
        self.write(".config/gloss/config", "[screen]\ntheme = light\nbad line\n[keys]\nj = bottom\n")
        terminal = self.brakes()
        terminal.wait("config:3: expected")
        self.assertEqual(terminal.look("MAY").foreground, theme_colour("may", "light"))
        terminal.command("theme colour-blind")
        terminal.press("j")
        terminal.wait("▸14 ")
        self.assertEqual(terminal.look("MUST").foreground, theme_colour("must", "colour-blind"))
        terminal.command("theme sepia")
        terminal.wait("there is no theme 'sepia'")

    def test_long_names_keep_their_ends_and_are_searched_whole(self):
        stem = "a_name_that_is_" + "long_" * 8
        goals = "".join(f'  --%PROPERTY "{stem}{word}_{"pad_" * 8}{i}" ok;\n' for i, word in enumerate(["one", "two"]))
        terminal = self.brakes(text=BRAKES.replace("  --%PROPERTY ok;\n", goals), size=(100, 24))
        terminal.wait_match(r"▸✓ a_name\w*…\w*_0 +4 \+ 2 / 8")
        terminal.press("Tab")
        terminal.type("/_two_\r")
        terminal.wait_match(r"▸✓ a_name\w*…\w*_1 +4 \+ 2 / 8")
        terminal.press("c")
        terminal.resize(60, 24)
        terminal.wait_match(r"\[2 minimal cores of a_name\w*…\]")

    def test_a_model_opens_with_its_equations_in_sight(self):
        terminal = self.brakes(text="--\n" * 11 + BRAKES)
        terminal.wait("MUST   limit", "MUST   ok = ")

    def test_the_tree_of_calls_leads_to_equations(self):
        terminal = self.open(self.write("m.lus", CALLS))
        terminal.wait("ok: VALID")
        terminal.press("T", "j")
        terminal.wait("▸ 3 MUST   y = ")

    def test_plain_terminals(self):
        for settings, colours in [
            ({"NO_COLOR": "1"}, {None}),
            ({"TERM": "vt100"}, {None}),
            ({"TERM": "xterm"}, {None, *range(8)}),
        ]:
            terminal = self.brakes(**settings)
            looks = {look for _, look in terminal.cells()}
            self.assertLessEqual({c for look in looks for c in (look.foreground, look.background)}, colours)
            self.assertNotEqual(terminal.look("MUST   cap"), terminal.look("MAY    rear"))

    def test_ascii_terminal(self):
        screen = self.brakes(text="-- é\n" + BRAKES, LC_ALL="C").text()
        self.assertTrue(screen.isascii(), screen)
        self.assertTrue(re.search(r"^> 6 MUST   limit", screen, re.MULTILINE), screen)

    def test_an_unknown_terminal_is_refused(self):
        terminal = self.open(self.write("m.lus", BRAKES), TERM="no-such-terminal")
        terminal.wait("cannot show the screen", "exit status 2")
