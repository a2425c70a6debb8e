#!/usr/bin/env python3
"""Time every feature through the shell, a script and the screen, on generated models of three sizes.

Run it from the project's root: python3 -m tests.bench.features [--model NAME] [--only WORD]
A cell has wall and processor seconds. A script's time includes the analysis of its one property,
which the row "script open" has alone. A view is timed from its command until its solvers end, and
then by its slowest key. `*` marks work left unfinished, and `!` an error.
"""

import argparse
import os
import shlex
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.bench.bench import GRACE_SECONDS, execute
from tests.bench.conveyor import CONVEYOR
from tests.bench.plant import PLANT
from tests.bench.screen import Screen
from tests.bench.subject import Subject
from tests.bench.why import processor_time
from tests.support.program import GLOSS, children, process_state

SUBJECTS = {"plant": PLANT, "conveyor": CONVEYOR}
UNITS = {"small": 2, "large": 20, "huge": 200}
VALID, FALSIFIED = "{valid}", "{falsified}"
SHELL = {
    "check": "check model.lus",
    **{f"explain {mode}": f"explain model.lus --mode {mode}" for mode in ("quick", "minimal", "must", "all")},
    "coverage": "coverage model.lus --html report.html",
    "sim": "sim model.lus --inputs run.csv",
    "tests": "tests model.lus --out suite",
    "abstract": f"abstract model.lus --property {VALID}",
    "invariants": "invariants model.lus",
    "checker": f"checker model.lus --property {VALID}",
    "set": "set model.lus --vary {constant}=1..8",
    "diff": "diff old.lus model.lus",
    "certificate": "check model.lus --certificate proof.smt2",
}
# For a script and for the screen: the property to select, and the command.
VIEWS = {
    "open": (VALID, "echo"),
    "why": (VALID, "why {needed}"),
    "how": (VALID, "how {needed}"),
    "cores": (VALID, "cores"),
    "cut-sets": (VALID, "cut-sets"),
    "cut": (VALID, "cut {needed}"),
    "proof": (VALID, "proof"),
    "calls": (VALID, "calls"),
    "fold": (VALID, "fold"),
    "export": (VALID, "export reduced.lus"),
    "reload": (VALID, "reload"),
    "trace": (FALSIFIED, "trace"),
    "load-trace": (FALSIFIED, "load-trace run.csv"),
    "simulate": (FALSIFIED, "step 20"),
    "reach": (FALSIFIED, "reach {late}"),
    "coverage": (VALID, "coverage"),
    "matrix": (VALID, "matrix"),
    "tests": (VALID, "tests"),
    "abstract": (VALID, "abstract"),
    "invariants": (VALID, "invariants"),
    "checker": (VALID, "strengthen"),
    "diff": (VALID, "diff old.lus"),
}
KEYS = ["j", "j", "\x06", "G", "k", "\x02", "g", "l", "h", "z", "z", "/pre\r", "n", "N"]
RUN_STEPS = 1000
QUIET_SECONDS = 0.15
# Bound to a key that follows each timed one, and shown once that one is done with.
DONE_KEY, DONE = "~", "◊"


@dataclass
class Cell:
    wall: float
    processor: float
    mark: str = ""
    worst_key: float | None = None

    def __str__(self) -> str:
        key = "" if self.worst_key is None else f"{1000 * self.worst_key:.0f} ms"
        return f"{self.wall:8.2f}{self.processor:7.2f}{self.mark:1}{key:>8}"


def time_command(arguments: list[str], limit: float) -> Cell:
    before = processor_time(os.getpid())
    run, status, _ = execute([GLOSS, *arguments, "--timeout", str(limit)], limit + GRACE_SECONDS)
    mark = "*" if status == 3 or run.seconds >= limit else "" if status in (0, 1) else "!"
    return Cell(run.seconds, (processor_time(os.getpid()) - before) / 1000, mark)


def time_shell(subject: Subject, feature: str, limit: float) -> Cell:
    return time_command(shlex.split(SHELL[feature].format_map(vars(subject))), limit)


def time_script(subject: Subject, feature: str, limit: float) -> Cell:
    goal, command = (text.format_map(vars(subject)) for text in VIEWS[feature])
    Path("script").write_text(f"{command}\n")
    return time_command(["script", "model.lus", "script", "--property", goal], limit)


def press(screen: Screen, keys: str) -> float:
    return screen.answer(keys + DONE_KEY, DONE)


def family(screen: Screen) -> list[int]:
    return [screen.process.pid, *children(screen.process.pid)]


def family_seconds(screen: Screen) -> float:
    return sum(map(processor_time, family(screen))) / 1000


def is_busy(screen: Screen) -> bool:
    """Some jobs stay between requests, so this asks whether any thread wants a processor."""
    threads = [thread for pid in family(screen) for thread in Path(f"/proc/{pid}").glob("task/*")]
    return any(process_state(int(thread.name)) in "RD" for thread in threads)


def settle(screen: Screen, limit: float) -> float | None:
    """The moment when work ended, or None if it had to be stopped."""
    started = busy = time.perf_counter()
    while (now := time.perf_counter()) < busy + QUIET_SECONDS:
        if now > started + limit:
            press(screen, ":stop\r")
            return None
        screen.drain()
        if is_busy(screen):
            busy = time.perf_counter()
    return busy


def time_view(subject: Subject, feature: str, limit: float) -> Cell:
    goal, command = (text.format_map(vars(subject)) for text in VIEWS[feature])
    started, spent = time.perf_counter(), 0.0
    try:
        with Screen(GLOSS, Path("model.lus").resolve(), limit) as screen:
            press(screen, f":bind {DONE_KEY} echo {DONE}\r:property {goal}\r")
            if feature != "open":
                settle(screen, limit)
                started, spent = time.perf_counter(), family_seconds(screen)
            press(screen, f":{command}\r")
            ended = settle(screen, limit)
            wall, spent = (ended or time.perf_counter()) - started, family_seconds(screen) - spent
            return Cell(wall, spent, "" if ended else "*", max(press(screen, key) for key in KEYS))
    except (TimeoutError, OSError):
        return Cell(time.perf_counter() - started, 0, "!")


def write_models(subject: Subject, folder: Path, units: int, seed: int, limit: float) -> None:
    """The model, an older version of it, and a run of random inputs."""
    folder.mkdir(parents=True, exist_ok=True)
    text = subject.text(units, seed)
    (folder / "model.lus").write_text(text)
    (folder / "old.lus").write_text(text.replace(*subject.edit))
    (folder / "script").write_text(f"step {RUN_STEPS} random\nsave-trace run.csv\n")
    os.chdir(folder)
    time_command(["script", "model.lus", "script", "--property", subject.local], limit)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", action="append", help="the rows with this in their name, as 'shell explain'")
    parser.add_argument("--model", choices=SUBJECTS, default="plant")
    parser.add_argument("--size", action="append", choices=UNITS, help="default: all")
    parser.add_argument("--timeout", type=float, default=20, help="seconds a cell")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="leave the models and outputs in this folder")
    options = parser.parse_args()
    subject = SUBJECTS[options.model]
    ways: list[tuple[str, list[str], Callable[[Subject, str, float], Cell]]] = [
        ("shell", list(SHELL), time_shell),
        ("script", list(VIEWS), time_script),
        ("screen", list(VIEWS), time_view),
    ]
    with tempfile.TemporaryDirectory() as temporary:
        folders = [(options.keep or Path(temporary)).resolve() / size for size in options.size or UNITS]
        for folder in folders:
            write_models(subject, folder, UNITS[folder.name], options.seed, options.timeout)
        print(" " * 22 + "".join(f"{folder.name:>8}{'cpu':>7}{'key':>9}" for folder in folders))
        for way, features, measure in ways:
            for feature in features:
                row = f"{way} {feature}"
                if any(word in row for word in options.only or [""]):
                    print(f"{row:22}", end="", flush=True)
                    for folder in folders:
                        os.chdir(folder)
                        print(measure(subject, feature, options.timeout), end="", flush=True)
                    print()


if __name__ == "__main__":
    main()
