"""Drives gloss in a real terminal: tmux, on a socket of the test's own."""

import re
import shlex
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from tests.support.program import GLOSS, ROOT, ProgramTest, children, environment, wait_for

COLOURS = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"]
ATTRIBUTES = {1: "bold", 2: "dim", 3: "italic", 4: "underline", 7: "reverse"}


@dataclass(frozen=True)
class Look:
    """How a cell is drawn. A colour is one of 256, or None for the terminal's own."""

    foreground: int | None = None
    background: int | None = None
    attributes: frozenset[str] = frozenset()

    def after(self, codes: list[int]) -> "Look":
        """The look after an escape sequence with these numbers."""
        look = self
        while codes:
            code = codes.pop(0)
            colour = code % 10 + (8 if code >= 90 else 0) if code % 10 < 8 else None
            if code in (38, 48):
                _, colour, *codes = codes
            if code == 0:
                look = Look()
            elif code in ATTRIBUTES:
                look = replace(look, attributes=look.attributes | {ATTRIBUTES[code]})
            elif code // 10 in (3, 9):
                look = replace(look, foreground=colour)
            elif code // 10 in (4, 10):
                look = replace(look, background=colour)
        return look


def theme_colour(style: str, theme: str = "dark") -> int | None:
    """The foreground that a theme gives a style on 256 colours."""
    text = (ROOT / "themes" / f"{theme}.theme").read_text()
    words = re.findall(rf"^{style} = (.*)", text, re.MULTILINE)[0].split()
    for word in words[: words.index("on")] if "on" in words else words:
        if word.isdigit():
            return int(word)
        if word.removeprefix("bright-") in COLOURS:
            return COLOURS.index(word.removeprefix("bright-")) + 8 * word.startswith("bright-")
    return None


class Terminal:
    """A window that runs a shell command, and then says "exit status N" and stays."""

    def __init__(self, command: str, folder: Path, size: tuple[int, int], variables: dict[str, str]):
        self._sockets = tempfile.TemporaryDirectory(prefix="gloss-tmux-")
        self._environment = environment(folder)
        settings = shlex.join(f"{k}={v}" for k, v in {"TERM": "tmux-256color", **variables}.items())
        script = f'env {settings} {command}; echo "exit status $?"; exec cat'
        self.tmux(
            *("start-server", ";", "set", "-g", "status", "off", ";"),
            *("new-session", "-d", "-x", str(size[0]), "-y", str(size[1]), "-c", str(folder)),
            *("sh", "-c", script),
        )

    def tmux(self, *arguments: str) -> str:
        socket = f"{self._sockets.name}/socket"
        command = ["tmux", "-u", "-f", "/dev/null", "-S", socket, *arguments]
        return subprocess.check_output(command, env=self._environment, encoding="utf-8")

    def close(self) -> None:
        # A hang-up can catch LeakSanitizer in its last check, which then spins for ever.
        session = self.tmux("display", "-p", "#{pane_pid}").strip()
        self.tmux("kill-server")
        subprocess.run(["pkill", "-KILL", "--session", session], check=False)
        self._sockets.cleanup()

    @property
    def pid(self) -> int:
        """Of the command."""
        shell = int(self.tmux("display", "-p", "#{pane_pid}"))
        return wait_for(lambda: children(shell))[0]

    def press(self, *keys: str) -> None:
        """Keys by tmux's names: "j", "Enter", "Escape", "C-c", "BTab", "NPage"."""
        self.tmux("send-keys", "--", *keys)

    def type(self, text: str) -> None:
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def command(self, line: str) -> None:
        """Runs a command at the prompt."""
        self.type(f":{line}\r")

    def click(self, x: int, y: int, button: int = 0) -> None:
        """At a cell, from 0. Button 64 is the wheel up and 65 down. Needs TERM=xterm-256color."""
        self.type(f"\033[<{button};{x + 1};{y + 1}M\033[<{button};{x + 1};{y + 1}m")

    def resize(self, width: int, height: int) -> None:
        self.tmux("resize-window", "-x", str(width), "-y", str(height))

    def text(self) -> str:
        return self.tmux("capture-pane", "-p")

    def wait(self, *texts: str) -> str:
        """Waits until the screen has all these texts, and returns it."""
        return wait_for(
            lambda: screen if all(map((screen := self.text()).__contains__, texts)) else "",
            lambda: f"{texts} on\n{self.text()}",
        )

    def wait_match(self, pattern: str) -> re.Match[str]:
        """Waits until a regular expression matches; ^ and $ are the ends of a row."""
        found = wait_for(
            lambda: re.search(pattern, self.text(), re.MULTILINE),
            lambda: f"/{pattern}/ on\n{self.text()}",
        )
        assert found
        return found

    def wait_gone(self, text: str) -> None:
        wait_for(lambda: text not in self.text(), lambda: f"no {text!r} on\n{self.text()}")

    def row(self, text: str) -> str:
        """The first row that has the text, once there is one."""
        return next(row for row in self.wait(text).splitlines() if text in row)

    def find(self, text: str) -> tuple[int, int]:
        """The column and row where the text first stands, once it does."""
        rows = self.wait(text).splitlines()
        return next((row.index(text), y) for y, row in enumerate(rows) if text in row)

    def cells(self) -> list[tuple[str, Look]]:
        """Every character of the screen, newlines too, with its look."""
        cells, look = [], Look()
        for piece in re.split(r"(\033\[[0-9;]*m)", self.tmux("capture-pane", "-p", "-e")):
            if piece.startswith("\033"):
                look = look.after([int(code or 0) for code in piece[2:-1].split(";")])
            else:
                cells += [(character, look) for character in piece]
        return cells

    def look(self, text: str, offset: int = 0) -> Look:
        """Of the character `offset` into the text's first occurrence, once there is one."""
        self.wait(text)
        cells = self.cells()
        return cells["".join(character for character, _ in cells).index(text) + offset][1]


class ScreenTest(ProgramTest):
    """For tests of the screen."""

    def shell(self, command: str, size: tuple[int, int] = (80, 24), **variables: str) -> Terminal:
        terminal = Terminal(command, self.folder, size, variables)
        self.addCleanup(terminal.close)
        return terminal

    def open(
        self, *arguments: str | Path, size: tuple[int, int] = (80, 24), **variables: str
    ) -> Terminal:
        """Starts gloss with these arguments and environment variables."""
        return self.shell(shlex.join([GLOSS, *map(str, arguments)]), size, **variables)

    def quit(self, terminal: Terminal) -> None:
        """Leaves gloss, which must end well: a sanitizer's findings fail this."""
        terminal.press("Q")
        screen = terminal.wait("exit status")
        self.assertIn("exit status 0", screen)
        self.assertNotRegex(screen, "Sanitizer|runtime error:")
