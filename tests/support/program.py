"""Runs the program named by $GLOSS, away from the user's own settings."""

import json
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
GLOSS = str(Path(os.environ.get("GLOSS", ROOT / "build/gloss")).resolve())
DEMOS = ROOT / "demos"
# Seconds. Only a failing test waits this long.
PATIENCE = 30

Found = TypeVar("Found")


def environment(home: Path, **changes: str) -> dict[str, str]:
    """The variables that gloss gets: a UTF-8 locale, and a home of its own."""
    kept = {k: v for k, v in os.environ.items() if k == "PATH" or k.endswith("SAN_OPTIONS")}
    return {**kept, "HOME": str(home), "LC_ALL": "C.UTF-8", **changes}


def wait_for(condition: Callable[[], Found], what: Callable[[], str] = str) -> Found:
    """Polls until the condition gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain for {what()}")
        time.sleep(0.01)
    return found


def children(pid: int) -> list[int]:
    """The living children of a process."""
    listed = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return [child for child in map(int, listed) if is_alive(child)]


def is_alive(pid: int) -> bool:
    return process_state(pid) not in "ZX"


def process_state(pid: int) -> str:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except (FileNotFoundError, ProcessLookupError):
        return "X"


class ProgramTest(unittest.TestCase):
    """Each test has an empty `self.folder`, which is gloss's working and home folder."""

    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="gloss-test-")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def write(self, name: str, content: str | bytes) -> str:
        """Writes a file in the folder, and returns its name."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text()

    def gloss(
        self, *arguments: str | Path, status: int | None = 0, stdin: str = "", **variables: str
    ) -> subprocess.CompletedProcess[str]:
        """Runs gloss to its end. The exit status must be `status`, unless that is None."""
        run = subprocess.run(
            [GLOSS, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env=environment(self.folder, **variables),
            timeout=PATIENCE,
            check=False,
        )
        self.assertNotRegex(run.stderr, "Sanitizer|runtime error:")
        if status is not None:
            self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def json(self, *arguments: str | Path, status: int | None = 0) -> Any:
        """The one line that gloss prints with --json."""
        return json.loads(self.gloss(*arguments, "--json", status=status).stdout)

    def script(self, model: str | Path, *lines: str, status: int | None = 0) -> str:
        """What `gloss script` prints for these commands."""
        return self.gloss("script", model, "-", stdin="\n".join(lines), status=status).stdout
