"""What the shell commands survive: signals, a dead solver, and output that cannot be written."""

import json
import os
import resource
import signal
import subprocess

from tests.support.models import BRAKES, ENDLESS
from tests.support.program import (
    GLOSS,
    PATIENCE,
    ProgramTest,
    children,
    environment,
    is_alive,
    wait_for,
)


class Survival(ProgramTest):
    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen(
            [GLOSS, *arguments], cwd=self.folder, env=environment(self.folder), text=True, **options
        )
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def start_endless(self):
        """gloss and its solver, once `easy` is settled: the solver has sent many depths since."""
        process = self.start("check", "--json", self.write("m.lus", ENDLESS))
        solver = wait_for(lambda: children(process.pid))[0]

        def has_worked():
            with open(f"/proc/{solver}/stat", encoding="ascii") as stat:
                ticks = int(stat.read().rpartition(") ")[2].split()[11])
            return ticks > os.sysconf("SC_CLK_TCK") / 2

        wait_for(has_worked)
        return process, solver

    def assert_kept(self, process, reason):
        output, _ = process.communicate(timeout=PATIENCE)
        report = json.loads(output)
        self.assertEqual([p["verdict"] for p in report["properties"]], ["valid", "unknown"])
        self.assertIn(reason, report["stopped"])
        self.assertEqual(process.returncode, 3)

    def test_ctrl_c_keeps_what_was_settled(self):
        process, solver = self.start_endless()
        os.kill(solver, signal.SIGINT)
        process.send_signal(signal.SIGINT)
        self.assert_kept(process, "interrupted")
        self.assertFalse(is_alive(solver))

    def test_the_solvers_death_keeps_what_was_settled(self):
        process, solver = self.start_endless()
        os.kill(solver, signal.SIGKILL)
        self.assert_kept(process, "died (Killed)")

    def test_a_solver_that_hangs_is_killed_after_the_deadline(self):
        process = self.start("check", "--json", "--timeout", "0.5", self.write("m.lus", ENDLESS))
        solver = wait_for(lambda: children(process.pid))[0]
        os.kill(solver, signal.SIGSTOP)
        output, _ = process.communicate(timeout=PATIENCE)
        self.assertEqual((json.loads(output)["stopped"], process.returncode), ("out of time", 3))
        self.assertFalse(is_alive(solver))

    def test_no_orphan_outlives_gloss(self):
        process = self.start("check", self.write("m.lus", ENDLESS))
        solver = wait_for(lambda: children(process.pid))[0]
        process.kill()
        wait_for(lambda: not is_alive(solver), lambda: "the solver to end")

    def test_a_full_disk_is_an_error(self):
        with open("/dev/full", "w", encoding="ascii") as full:
            process = self.start("check", self.write("m.lus", BRAKES), stdout=full)
        self.assertIn("No space left", process.communicate(timeout=PATIENCE)[1])
        self.assertEqual(process.returncode, 2)

    def test_a_failed_write_leaves_the_old_file(self):
        self.write("out.xml", "old")
        process = self.start(
            *("check", self.write("m.lus", BRAKES), "--junit", "out.xml"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        )
        self.assertIn("cannot write out.xml", process.communicate(timeout=PATIENCE)[1])
        self.assertEqual((process.returncode, self.read("out.xml")), (2, "old"))
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["m.lus", "out.xml"])

    def test_a_closed_pipe_ends_the_run_quietly(self):
        reader, writer = os.pipe()
        os.close(reader)
        files = [self.write("a.lus", BRAKES), self.write("b.lus", ENDLESS)]
        process = self.start("check", *files, stdout=writer)
        os.close(writer)
        self.assertEqual((process.communicate(timeout=PATIENCE)[1], process.returncode), ("", 2))
