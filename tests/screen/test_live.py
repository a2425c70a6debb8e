"""Editing and reloading, and what the screen survives."""

import os
import shlex
import signal

from tests.support.models import BRAKES, ENDLESS
from tests.support.program import GLOSS, children, is_alive, process_state, wait_for
from tests.support.terminal import ScreenTest

DONE = "4 + 2 / 8"


class Editing(ScreenTest):
    def test_a_save_recolours_and_keeps_the_place(self):
        terminal = self.open(self.write("m.lus", BRAKES), size=(120, 30))
        terminal.wait(DONE)
        terminal.command("element rear")
        terminal.wait("▸ 8 ")
        self.write("m.lus", "-- new\n" + BRAKES.replace("cap - 1", "speed"))
        terminal.wait("5 + 0 / 8")
        terminal.wait_match(r"▸ 9\*·      rear = speed;  was MAY")
        terminal.wait_match(r" 8\*MUST   front = .*was MAY")
        self.quit(terminal)

    def test_a_broken_save_keeps_the_results(self):
        terminal = self.open(self.write("m.lus", BRAKES))
        terminal.wait(DONE)
        self.write("m.lus", BRAKES.replace("cap - 1", "cap -"))
        terminal.wait("STALE", "m.lus:8:", "MAY    rear = cap - 1", DONE)
        self.write("m.lus", BRAKES)
        terminal.wait_gone("STALE")
        self.assertNotIn("Errors", terminal.wait(DONE))
        self.quit(terminal)

    def test_the_editor_opens_at_the_line(self):
        name = self.write("a b;$x.lus", BRAKES)
        self.write("editor", 'echo "$1" > line; sed -i "s/out <= 50/out <= 5/" "$2"\n')
        terminal = self.open(name, EDITOR="sh editor")
        terminal.wait(DONE)
        terminal.press("j", "e")
        terminal.wait("ok: FALSIFIED")
        self.assertEqual(self.read("line"), "+6\n")

    def test_a_variant_is_not_taken_for_a_changed_file(self):
        model = self.write("m.lus", "const N = 50;\n" + BRAKES.replace("limit = 50", "limit = N"))
        terminal = self.open(model, "--vary", "N=49,50")
        terminal.wait("N=49")
        terminal.press("Enter")
        self.assertNotIn("Reloaded", terminal.wait(DONE))
        self.quit(terminal)

    def test_the_file_is_deleted_and_comes_back(self):
        terminal = self.open(self.write("m.lus", BRAKES))
        terminal.wait(DONE)
        (self.folder / "m.lus").unlink()
        terminal.wait("DELETED", "m.lus is gone", DONE)
        self.write("m.lus", BRAKES.replace("limit = 50", "limit = 49"))
        self.assertNotIn("DELETED", terminal.wait("limit = 49"))
        self.quit(terminal)


class Survival(ScreenTest):
    def endless(self, *options):
        terminal = self.open(self.write("m.lus", ENDLESS), *options)
        terminal.wait("MUST   other = 3", "MUST   easy")
        return terminal

    def assert_usable(self, terminal):
        terminal.wait("MUST   other = 3")
        wait_for(lambda: not children(terminal.pid), lambda: "the solver to end")
        self.quit(terminal)

    def test_ctrl_c(self):
        terminal = self.endless()
        terminal.press("C-c")
        terminal.wait("interrupted", "? endless")
        self.assert_usable(terminal)

    def test_timeout(self):
        terminal = self.open(self.write("m.lus", ENDLESS), "--timeout", "0.2")
        terminal.wait("out of time")
        self.quit(terminal)

    def test_the_solver_is_killed(self):
        terminal = self.endless()
        for solver in children(terminal.pid):
            os.kill(solver, signal.SIGKILL)
        terminal.wait("solver died", "what was settled stays")
        self.assert_usable(terminal)

    def test_signals_give_the_terminal_back(self):
        for number in (signal.SIGTERM, signal.SIGQUIT):
            terminal = self.endless()
            solvers = children(terminal.pid)
            os.kill(terminal.pid, number)
            terminal.wait("exit status")
            self.assertEqual(terminal.tmux("display", "-p", "#{alternate_on}"), "0\n")
            terminal.type("echoed")
            terminal.wait("echoed")
            wait_for(lambda solvers=solvers: not any(map(is_alive, solvers)))

    def test_suspend_and_resume(self):
        command = shlex.join([GLOSS, self.write("m.lus", BRAKES)])
        terminal = self.shell("sh -i", PS1="ready> ")
        terminal.wait("ready>")
        terminal.type(command + "\r")
        terminal.wait(DONE)
        terminal.press("C-z")
        terminal.wait("Stopped")
        self.assertEqual(process_state(children(terminal.pid)[0]), "T")
        terminal.type("fg\r")
        terminal.wait(DONE)
        terminal.press("j")
        terminal.wait("▸ 6 ")

    def test_a_storm_of_resizes(self):
        terminal = self.open(self.write("m.lus", BRAKES))
        terminal.wait(DONE)
        terminal.press("T", "|", "!", "W", ":", "e")
        for step in range(40):
            terminal.resize(1 + step * 37 % 120, 1 + step * 7 % 31)
        terminal.resize(30, 8)
        terminal.wait("Window too small")
        terminal.resize(100, 40)
        terminal.type("cho still here\r")
        rows = terminal.wait(DONE, " still here").splitlines()
        self.assertEqual((len(rows), len(rows[1])), (40, 100))
        self.quit(terminal)

    def test_control_characters_stay_text(self):
        comment = "-- a\033[2J\033]0;title\007b\u202ec 日本\td\n".encode() + b"-- \xff\xc3e\r\n"
        terminal = self.open(self.write("m.lus", comment + BRAKES.encode()))
        terminal.wait(DONE, "-- a?[2J?]0;title?b?c 日本  d", "-- ??e ")
        self.assertNotEqual(terminal.tmux("display", "-p", "#{pane_title}"), "title\n")
        self.quit(terminal)
