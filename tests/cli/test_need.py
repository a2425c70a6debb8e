"""How make finds and installs what is missing, on a pretended system."""

import shutil
import subprocess

from tests.support.program import ROOT, ProgramTest

# pkg-config knows a library once apt-get has been asked for it.
PKG_CONFIG = '[ "$2" = gmp ] || [ -e installed ]'
APT = 'echo "apt-get $*" >>log; case "$*" in *install*) : >installed ;; esac'


class NeedTest(ProgramTest):
    def need(self, **programs):
        for name, script in {"pkg-config": PKG_CONFIG, "id": "echo 0", **programs}.items():
            path = self.write(f"bin/{name.replace('_', '-')}", f"#!/bin/sh\n{script}\n")
            (self.folder / path).chmod(0o755)
        (self.folder / "bin/env").symlink_to(shutil.which("env"))
        return subprocess.run(
            [ROOT / ".make/need", "z3", "gmp", "jansson"], env={"PATH": f"{self.folder}/bin"},
            cwd=self.folder, capture_output=True, text=True, check=False,
        )

    def test_root_installs_only_what_is_missing(self):
        run = self.need(apt_get=APT)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertIn("Missing: z3 jansson", run.stdout)
        self.assertRegex(self.read("log"), r"update\n.* install -y .* libz3-dev libjansson-dev\n$")

    def test_others_go_through_sudo(self):
        run = self.need(apt_get=APT, id="echo 1000", sudo='echo sudo >>log; "$@"')
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertEqual(self.read("log").count("sudo\napt-get"), 2)

    def test_without_apt_the_libraries_are_named(self):
        run = self.need()
        self.assertEqual(run.returncode, 1)
        self.assertIn("Missing: z3 jansson", run.stderr)

    def test_nothing_happens_when_all_is_there(self):
        self.write("installed", "")
        run = self.need(apt_get=APT)
        self.assertEqual((run.returncode, run.stdout, run.stderr), (0, "", ""))
        self.assertFalse((self.folder / "log").exists())
