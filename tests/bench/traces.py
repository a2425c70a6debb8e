#!/usr/bin/env python3
"""Time the simulator, and replay counterexamples.

step MODEL     each of 100 symbolic steps, with open and with random inputs
long MODEL     `gloss sim` on 100,000 random steps, and keys in the trace view on that run
replay DIR...  save each counterexample as CSV and JSON, and see it fail at the same step
"""
import argparse
import fcntl
import json
import os
import pty
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from pathlib import Path

STEPS = 100
LONG_STEPS = 100_000


def one_property(gloss: str, model: Path) -> list[str]:
    """Options that spare a script the wait for every property's cores."""
    listing = [gloss, "sim", str(model), "--json", "--inputs", os.devnull]
    listed = json.loads(subprocess.run(listing, capture_output=True, check=False).stdout)
    return [f"--property={goal['name']}" for goal in listed["properties"][:1]]


def timed_lines(gloss: str, model: Path, lines: list[str], folder: Path) -> list[float]:
    """The milliseconds that each line of a script takes."""
    script = folder / "script"
    script.write_text("echo TICK\n" + "".join(f"{line}\necho TICK\n" for line in lines))
    reader, writer = pty.openpty()
    ticks = []
    with subprocess.Popen(
        [gloss, "script", model, script, *one_property(gloss, model)], stdout=writer
    ):
        os.close(writer)
        with open(reader, errors="replace") as output:
            while len(ticks) <= len(lines):
                if "TICK" in output.readline():
                    ticks.append(time.perf_counter())
    return [1000 * (later - earlier) for earlier, later in zip(ticks, ticks[1:])]


def describe(times: list[float]) -> str:
    return (f"first {times[0]:.1f} ms, median {statistics.median(times):.1f}, "
            f"median of the last ten {statistics.median(times[-10:]):.1f}, worst {max(times):.1f}")


def bench_step(gloss: str, model: Path, folder: Path, condition: str | None, rows: str) -> None:
    for line in ["step", "step random"] + ([f"step {condition}"] if condition else []):
        print(f"{line}: {describe(timed_lines(gloss, model, [line] * (STEPS + 1), folder))}")
    if not rows:
        return
    lines = ["simulate", f"filter {rows}"] + ["step", "print trace"] * STEPS
    print(
        f"outlooks of the rows /{rows}/: {describe(timed_lines(gloss, model, lines, folder)[3::2])}"
    )


def read_until(terminal: int, text: bytes) -> None:
    seen = b""
    while text not in seen:
        seen += os.read(terminal, 1 << 16)


def drain(terminal: int, seconds: float) -> None:
    while select.select([terminal], [], [], seconds)[0]:
        os.read(terminal, 1 << 16)


def key_times(
    command: list[str | Path], ready: bytes, keys: list[bytes], folder: Path
) -> list[float]:
    """The milliseconds from each key to the screen's first change."""
    terminal, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 160, 0, 0))
    variables = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": str(folder)}
    times = []
    with subprocess.Popen(command, stdin=device, stdout=device, env=variables) as process:
        read_until(terminal, ready)
        os.write(terminal, b":stop\r")
        drain(terminal, 1.0)
        for key in keys:
            started = time.perf_counter()
            os.write(terminal, key)
            if select.select([terminal], [], [], 2)[0]:
                times.append(1000 * (time.perf_counter() - started))
            drain(terminal, 0.02)
        process.terminate()
    return times


def bench_long(gloss: str, model: Path, folder: Path) -> None:
    trace = folder / "long.csv"
    made, saved = timed_lines(
        gloss, model, [f"step {LONG_STEPS} random", f"save-trace {trace}"], folder
    )
    print(f"{LONG_STEPS} random steps: drawn in {made:.0f} ms, saved in {saved:.0f} ms")
    started = time.perf_counter()
    process = subprocess.Popen([gloss, "sim", model, "--inputs", trace], stdout=subprocess.DEVNULL)
    _, _, usage = os.wait4(process.pid, 0)
    print(f"gloss sim: {time.perf_counter() - started:.2f} s, "
          f"{usage.ru_utime + usage.ru_stime:.2f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB")
    right, page = b"\x1bOC", b"\x1b[1;2C"
    keys = [b"$", b"^", b":at 50000\r"] + [right] * 40 + [page] * 40 + [b"j", b">"] * 10
    times = key_times([gloss, model, "--inputs", trace], b"99999", keys, folder)
    print(f"keys in the trace view: {describe(times)}")


def replay_model(gloss: str, model: Path, folder: Path, timeout: str) -> tuple[int, int]:
    """How many saved counterexamples there were, and how many of them did not replay."""
    count = wrong = 0
    for extension in ("csv", "json"):
        out = Path(tempfile.mkdtemp(dir=folder))
        check = [
            gloss,
            "check",
            model,
            "--json",
            "--timeout",
            timeout,
            "--trace",
            out / f"{{}}.{extension}",
        ]
        checked = subprocess.run(check, capture_output=True, text=True, check=False)
        wanted = {(p["node"], p["name"], p["trace"]["length"] - 1)
                  for p in json.loads(checked.stdout or "{}").get("properties", [])
                  if "trace" in p and p["verdict"] == "falsified"}
        if not wanted:
            break
        replayed = subprocess.run([gloss, "sim", model, "--json", "--inputs", out],
                                  capture_output=True, text=True, check=False)
        found = {(run["node"], failure["name"], failure["step"])
                 for run in json.loads(replayed.stdout)["runs"] if "error" not in run
                 for failure in run["failures"] if failure["step"] == run["length"] - 1}
        count += len(wanted)
        wrong += len(wanted - found)
        for missed in sorted(wanted - found):
            print(f"{model}: {missed} does not replay from {extension}\n{replayed.stderr}", end="")
    return count, wrong


def bench_replay(gloss: str, paths: list[Path], folder: Path, timeout: str) -> int:
    models = sorted(
        model for path in paths for model in (path.rglob("*.lus") if path.is_dir() else [path])
    )
    results = [replay_model(gloss, model, folder, timeout) for model in models]
    wrong = sum(wrong for _, wrong in results)
    print(f"{len(models)} models, {sum(count for count, _ in results)} saved counterexamples, "
          f"{wrong} that do not replay")
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=["step", "long", "replay"])
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--condition", help="for step: also time steps under this condition")
    parser.add_argument(
        "--rows", default="", help="for step: time the outlooks of the rows that match"
    )
    parser.add_argument("--timeout", default="5", help="for replay: seconds to check each model")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if arguments.job == "step":
            bench_step(
                arguments.gloss, arguments.paths[0], Path(name), arguments.condition, arguments.rows
            )
        elif arguments.job == "long":
            bench_long(arguments.gloss, arguments.paths[0], Path(name))
        elif bench_replay(arguments.gloss, arguments.paths, Path(name), arguments.timeout):
            sys.exit(1)


if __name__ == "__main__":
    main()
