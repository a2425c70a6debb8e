"""gloss script: the explorer's commands without a screen."""

import re

from tests.support.models import BOTH, BRAKES, CALLS, ENDLESS
from tests.support.program import ROOT, ProgramTest


class Scripts(ProgramTest):
    def test_source_and_properties_print(self):
        text = self.script(self.write("m.lus", BOTH), "print", "print properties", status=1)
        self.assertIn(" 5 MUST   limit = 50;\n", text)
        self.assertIn(" 8 MAY    rear = cap - 1;\n", text)
        self.assertIn(" 9 ·      horn = speed + 1;\n", text)
        self.assertIn("12 ✓      --%PROPERTY ok;\n", text)
        self.assertIn("✓ ok   valid     4 + 2 / 8\n✗ calm falsified 2 steps\n", text)

    def test_a_bad_line_is_placed_and_the_rest_runs(self):
        script = self.write("s", "\ufeff# a comment\r\nfrobnicate\r\nsearch (\r\n\r\necho done\r\n")
        run = self.gloss("script", self.write("m.lus", BRAKES), script, status=2)
        self.assertIn("s:2: error: there is no command 'frobnicate'", run.stderr)
        self.assertIn("s:3: error: bad pattern, column 2", run.stderr)
        self.assertEqual(run.stdout, "done\n")

    def test_a_runaway_pattern_is_reported(self):
        model = self.write("m.lus", BRAKES + "-- " + "a" * 60 + "!\n")
        run = self.gloss("script", model, "-", stdin="search (a+)+$\n", status=2)
        self.assertIn("too costly", run.stderr)

    def test_filter_and_fold(self):
        model = self.write("m.lus", BRAKES.replace("  out =", "  -- unused\n  calm = true;\n  out =")
                           .replace("  calm = true -> speed <= pre speed + 10;\n", ""))
        filtered = self.script(model, "filter MAY", "print").splitlines()
        self.assertEqual([row.split()[2] for row in filtered[1:]], ["front", "rear"])
        folded = self.script(model, "fold", "print")
        self.assertIn("⋯ irrelevant: lines 9 to 11\n12 MUST   out", folded)

    def test_calls_show_together_or_alone(self):
        model = self.write("m.lus", CALLS)
        together, spare, tree = re.split(
            "^== ",
            self.script(model, "3", "print", "call clamp~1", "print", "calls"),
            flags=re.MULTILINE,
        )[1:]
        self.assertIn("clamp, all 2 calls", together)
        self.assertRegex(together, r" 3 MUST .* 1 MUST, 1 irrelevant\n")
        self.assertIn("call clamp~1", spare)
        self.assertIn(" 3 ·  ", spare)
        self.assertRegex(tree, r"main +3 \+ 0 / 5\n├ clamp~0 +1 \+ 0 / 1\n└ clamp~1 +irrelevant")

    def test_each_equation_of_a_block_is_marked(self):
        lines = ["node main(c: bool) returns (x: int);", "let", "if c then", "x = 1;", "else"]
        lines += ["x = 2;", "fi", "check x > 0;", "tel"]
        text = self.script(self.write("m.lus", "\n".join(lines)), "print")
        self.assertIn(" 4 MUST x = 1;\n", text)
        self.assertIn(" 6 MUST x = 2;\n", text)

    def test_uses_are_listed(self):
        rows = self.script(self.write("m.lus", BRAKES), "uses rear").splitlines()
        self.assertEqual(rows[0], "== Uses of rear")
        self.assertTrue(all("rear" in row for row in rows[1:]))
        self.assertIn("10", [row.split()[0] for row in rows])

    def test_commands_run_though_a_goal_stays_open(self):
        model = self.write("m.lus", ENDLESS)
        run = self.gloss("script", model, "-", "--timeout", "1", stdin="print properties", status=3)
        self.assertIn("? endless unknown", run.stdout)

    def test_a_model_is_not_taken_for_the_script(self):
        run = self.gloss("script", self.write("m.lus", BRAKES), status=2)
        self.assertRegex(run.stderr, r"\Agloss: error: m.lus is a model; .*\n\Z")

    def test_any_line_ending_ends_a_comment(self):
        model = self.write("m.lus", BRAKES)
        for ending in ["\n", "\r\n", "\r"]:
            text = "\ufeff" + ending.join(["# greet", "", " echo hello ", "nonsense"])
            run = self.gloss("script", model, self.write("s", text), status=2)
            self.assertEqual(run.stdout, "hello\n")
            self.assertRegex(run.stderr, "^s:4: error")

    def test_a_script_is_not_cut_short_at_a_nul(self):
        script = self.write("s", "echo hello".encode("utf-16-le"))
        run = self.gloss("script", self.write("m.lus", BRAKES), script, status=2)
        self.assertIn("save it as UTF-8", run.stderr)

    def test_ascii_locale(self):
        model = self.write("m.lus", BRAKES)
        text = self.gloss("script", model, "-", stdin="print", LC_ALL="C").stdout
        self.assertTrue(text.isascii())
        self.assertIn(" 9 .      horn", text)

    def test_config_problems_are_placed(self):
        self.write(".config/gloss/themes/mine.theme", "[styles]\nmust = grean\nmast = red\n")
        self.write(
            ".config/gloss/config",
            "\ufeff[screen]\r\n  theme = mine\r\nmouse = maybe\r\nnonsense\r\n"
            "[keys]\r\nF13 = quit\r\nF2 = nothing\r\nSemicolon = echo bound\r\n",
        )
        run = self.gloss("script", self.write("m.lus", BRAKES), "-", stdin="key ;")
        for problem in [
            "mine.theme:2: 'grean' is no colour",
            "mine.theme:3: there is no style 'mast'",
            "config:3: mouse is 'on' or 'off'",
            "config:4: expected 'name = value'",
            "config:6: there is no key 'F13'",
            "config:7: there is no command 'nothing'",
        ]:
            self.assertIn(problem, run.stderr)
        self.assertEqual(run.stdout, "bound\n")

    def test_each_theme_is_whole_and_documented(self):
        styles = set(re.findall(r'X\(\w+, "(.*)"\)', (ROOT / "tui/text/style.h").read_text()))
        themes = sorted((ROOT / "themes").glob("*.theme"))
        for theme in themes:
            rich = theme.read_text().split("[8 colours]")[0]
            self.assertEqual(set(re.findall(r"^([\w-]+) =", rich, re.MULTILINE)), styles)
        manual = (ROOT / "man/gloss-theme.5").read_text()
        self.assertEqual({style for style in styles if not re.search(rf"\b{style}\b", manual)}, set())
        lines = [f"theme {name}" for theme in themes for name in (theme, theme.stem)]
        self.assertEqual(self.script(self.write("m.lus", BRAKES), *lines), "")
