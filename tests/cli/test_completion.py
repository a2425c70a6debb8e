"""The completion scripts, in the shells that they are for."""

import re
import subprocess

from tests.support.program import ProgramTest

COMPLETE = """
source ./gloss.bash
COMP_WORDS=(gloss "$@") COMP_CWORD=$#
_gloss gloss "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\\n' "${COMPREPLY[@]}"
"""


class BashTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("gloss.bash", self.gloss("completion", "bash").stdout)
        self.write("my model.lus", "")

    def complete(self, *words):
        command = ["bash", "-c", COMPLETE, "bash", *words]
        return subprocess.check_output(command, cwd=self.folder, text=True).strip().splitlines()

    def test_subcommands_and_files_come_first(self):
        self.assertEqual(self.complete("expl"), ["explain"])
        self.assertEqual(self.complete("my"), ["my model.lus"])
        self.assertEqual(self.complete("check", "expl"), [])

    def test_options_are_those_of_the_help(self):
        for subcommand in ("check", "explain", "script"):
            helped = re.findall(r"^  (--[\w-]+)", self.gloss(subcommand, "--help").stdout, re.M)
            self.assertCountEqual(self.complete(subcommand, "--"), helped)

    def test_values(self):
        self.assertEqual(self.complete("explain", "--mode", "m"), ["minimal", "must"])
        self.assertEqual(self.complete("explain", "--mode", "=", "q"), ["quick"])
        self.assertEqual(self.complete("check", "--junit", "my"), ["my model.lus"])
        self.assertEqual(self.complete("check", "--timeout", ""), [])
        self.assertEqual(self.complete("completion", "z"), ["zsh"])

    def test_another_shell_is_refused(self):
        self.assertIn("bash or zsh", self.gloss("completion", "fish", status=2).stderr)
