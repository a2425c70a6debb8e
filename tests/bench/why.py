#!/usr/bin/env python3
"""Time the proof explorer on the screen, and check the models that it exports.

Run it from the project's root: python3 -m tests.bench.why MODEL...
Each time runs from the command's Enter until the whole answer is on the screen, and includes two
calls to tmux, whose own cost is printed as "echo". The processor time of a "why" is that of gloss
and the jobs that have ended, so it is right only for a model whose search finishes in time.
"""

import argparse
import json
import os
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tests.support.program import GLOSS, children
from tests.support.terminal import Terminal

SAMPLES = 10


def answer_time(terminal: Terminal, command: str, *answer: str) -> float:
    """In milliseconds."""
    terminal.type(f":{command}")
    terminal.wait(f":{command}")
    started = time.perf_counter()
    terminal.press("Enter")
    while not all(map(terminal.text().__contains__, answer)):
        if time.perf_counter() > started + 60:
            raise TimeoutError(f"{command} on\n{terminal.text()}")
    return 1000 * (time.perf_counter() - started)


def processor_time(pid: int) -> float:
    """Of a process and the children that it has collected, in milliseconds."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
    return 1000 * sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def time_screen(model: Path, options: list[str], timeout: float, folder: Path) -> str:
    explained = subprocess.run(
        [GLOSS, "explain", "--json", "--timeout", str(timeout), *options, model],
        capture_output=True,
        check=False,
    )
    goal = json.loads(explained.stdout)["properties"][0]
    if "explanation" not in goal:
        return goal["verdict"]
    settled = goal["explanation"]["must"] + goal["explanation"]["may"]
    command = shlex.join([GLOSS, *options, "--property", goal["name"], str(model)])
    terminal = Terminal(command, folder, (200, 50), {})
    try:
        terminal.wait("VALID")
        pid, deadline = terminal.pid, time.monotonic() + timeout
        while children(pid) and time.monotonic() < deadline:
            time.sleep(0.1)
        answer_time(terminal, "echo idle", "idle", "Source")
        time.sleep(1)
        spent = processor_time(pid)
        whys = [
            answer_time(terminal, f"why {name}", f"Why {name[:40]}", "at step")
            for name in settled[:: max(1, len(settled) // SAMPLES)][:SAMPLES]
        ]
        echo = answer_time(terminal, "echo ready", "ready", "Source")
        spent = processor_time(pid) - spent
        cores = answer_time(terminal, "cores", "minimal core")
        operands = answer_time(terminal, "operands", "Operands of", "can ")
        terminal.command("core none")
        proof = answer_time(terminal, "proof", "Inductive with")
    finally:
        terminal.close()
    said = f"cores {cores:.0f}; operands {operands:.0f}; proof {proof:.0f}; echo {echo:.0f} ms"
    if not whys:
        return said
    why = f"why {statistics.median(whys):.0f}, at worst {max(whys):.0f}"
    return f"{why}, processor {spent / len(whys):.0f}; {said}"


def check_export(model: Path, options: list[str], timeout: float, folder: Path, jkind: str) -> str:
    reduced = folder / "reduced.lus"
    limit = ["--timeout", str(timeout)]
    script = [GLOSS, "script", *limit, *options, model, "-"]
    subprocess.run(script, input=f"export {reduced}", text=True, capture_output=True, check=False)
    if not reduced.exists():
        return "no core"
    check = [GLOSS, "check", "--json", *limit, reduced]
    checked = subprocess.run(check, capture_output=True, check=False)
    said = f"gloss {'valid' if checked.returncode == 0 else 'FAILS'}"
    if jkind:
        check = [*shlex.split(jkind), "-timeout", str(round(timeout)), reduced]
        output = subprocess.run(check, capture_output=True, text=True, check=False).stdout
        proved = "\nVALID PROPERTIES" in output and "INVALID" not in output
        said += f", JKind {'valid' if proved else 'FAILS'}"
    return said


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--timeout", type=float, default=10, help="seconds to settle one model")
    parser.add_argument("--elements", default="all")
    parser.add_argument("--export", action="store_true", help="check exports instead of timing")
    parser.add_argument("--jkind", default="", help="the command that runs JKind on an export")
    arguments = parser.parse_args()
    for model in arguments.models:
        with tempfile.TemporaryDirectory() as folder:
            options = ["--elements", arguments.elements]
            task = (model.resolve(), options, arguments.timeout, Path(folder))
            said = check_export(*task, arguments.jkind) if arguments.export else time_screen(*task)
        print(f"{model.name}: {said}", flush=True)


if __name__ == "__main__":
    main()
