"""gloss(1) lists what the program's tables hold."""

import re
import unittest
from pathlib import Path

from tests.support.program import GLOSS, ROOT, ProgramTest

WRITTEN = Path(GLOSS).parent / "man/gloss.1"


@unittest.skipUnless(WRITTEN.exists(), "make test writes the page from the tables")
class ManualTest(ProgramTest):
    def test_the_page_in_the_tree_is_up_to_date(self):
        if (ROOT / "man/gloss.1").read_text() != WRITTEN.read_text():
            self.fail("the tables of options or commands have changed: run 'make manual'")

    def test_it_has_every_subcommand_and_option_of_the_help(self):
        page = WRITTEN.read_text()
        listed = self.gloss("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        subcommands = re.findall(r"^  (\w+)", listed, re.MULTILINE)
        self.assertIn("explain", subcommands)
        for subcommand in subcommands:
            self.assertRegex(page, rf"\n\.It Nm Cm {subcommand}\s")
            helped = self.gloss(subcommand, "--help").stdout
            for option in re.findall(r"^  --([\w-]+)", helped, re.MULTILINE):
                self.assertRegex(page, rf"\n\.It Fl \\-{option}\s")

    def test_each_help_lists_only_what_bears_on_its_command(self):
        def listed(*words):
            return set(re.findall(r"^  --([\w-]+)", self.gloss(*words, "--help").stdout, re.MULTILINE))

        self.assertEqual(listed("check") - listed(), {"junit", "engine", "trace", "certificate"})
        self.assertLessEqual(listed(), listed("check"))
        self.assertIn("inputs", listed("screen"))
        self.assertEqual(listed("completion"), {"help", "version"})

    def test_it_has_commands_with_their_keys(self):
        entry = r"\.It Ic down\n.*\nKeys:\n\.Sy \\&j \\&Down\n"
        self.assertRegex(WRITTEN.read_text(), entry)
