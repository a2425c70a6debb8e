"""make install and make uninstall, from the build that is under test."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from tests.support.program import GLOSS, ROOT, ProgramTest, environment

BUILD = Path(GLOSS).parent


@unittest.skipUnless((BUILD / "libgloss.a").exists(), "$GLOSS is not in a build folder")
class InstallTest(ProgramTest):
    def make(self, goal):
        places = [f"BUILD={os.path.relpath(BUILD, ROOT)}", f"DESTDIR={self.folder}/the stage"]
        # The program and its libraries are as they are, whatever flags they were made with.
        kept = [f"--old-file={os.path.relpath(GLOSS, ROOT)}", "--old-file=needs"]
        run = subprocess.run(
            ["make", "-C", ROOT, goal, "PREFIX=/opt/tools", *places, *kept],
            capture_output=True, text=True, check=False,
        )
        self.assertEqual(run.returncode, 0, run.stdout + run.stderr)

    def test_a_moved_installation_finds_its_own_files(self):
        self.make("install")
        prefix = (self.folder / "the stage/opt/tools").rename(self.folder / "moved").resolve()

        def installed(*arguments):
            command = [prefix / "bin/gloss", *arguments]
            return subprocess.check_output(command, env=environment(self.folder), cwd="/")

        demos = [json.loads(line)["file"] for line in installed("demos", "--json").splitlines()]
        tank = f"{prefix}/share/gloss/demos/tank.lus"
        self.assertIn(tank, demos)
        self.assertIn(b"MUST", installed("explain", "--theme", "light", tank))
        for path in ("gloss/themes/light.theme", "gloss/demos/tutorial.tour", "man/man1/gloss.1",
                     "bash-completion/completions/gloss", "zsh/site-functions/_gloss"):
            self.assertGreater((prefix / "share" / path).stat().st_size, 0)

    def test_uninstall_removes_all_but_the_users_files(self):
        self.make("install")
        mine = self.write("the stage/opt/tools/share/gloss/themes/mine.theme", "")
        self.make("uninstall")
        left = [path for path in self.folder.rglob("*") if path.is_file()]
        self.assertEqual(left, [self.folder / mine])
