#!/usr/bin/env python3
"""Time the screen on some models: start, keys while the solvers run, cancelling, and reloads.

gloss runs on a pseudo-terminal of 200x50, on a copy of each model. A time runs from a key's write,
or a save, to the bytes that answer it.
"""
import argparse
import fcntl
import json
import os
import pty
import re
import select
import shutil
import signal
import statistics
import struct
import subprocess
import tempfile
import termios
import time
from pathlib import Path

ESCAPES = re.compile(rb"\x1b(\[[0-9;?]*[a-zA-Z]|\(B)")
KEYS = 200
CURSOR = "▸"


class Screen:
    def __init__(self, gloss: str, model: Path, limit: float):
        self.limit = limit
        variables = {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", "HOME": str(model.parent)}
        self.terminal, other = pty.openpty()
        fcntl.ioctl(other, termios.TIOCSWINSZ, struct.pack("4H", 50, 200, 0, 0))
        started = time.perf_counter()
        self.process = subprocess.Popen(
            [gloss, "--elements", "all", model.name], stdin=other, stdout=other, stderr=other,
            cwd=model.parent, env=variables, start_new_session=True,
        )
        os.close(other)
        self.read_until("help")
        self.start_seconds = time.perf_counter() - started

    def __enter__(self) -> "Screen":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        os.close(self.terminal)

    def read_until(self, text: str) -> str:
        seen = b""
        while text.encode() not in ESCAPES.sub(b"", seen):
            if not select.select([self.terminal], [], [], self.limit)[0]:
                raise TimeoutError(text)
            seen += os.read(self.terminal, 1 << 16)
        return ESCAPES.sub(b"", seen).decode(errors="replace")

    def drain(self, quiet: float = 0.005) -> None:
        while select.select([self.terminal], [], [], quiet)[0]:
            os.read(self.terminal, 1 << 16)

    def answer(self, keys: str, text: str) -> float:
        self.drain()
        started = time.perf_counter()
        os.write(self.terminal, keys.encode())
        self.read_until(text)
        return time.perf_counter() - started

    def analysis_seconds(self) -> float | None:
        """As the top bar gives them, or None while the solvers run."""
        self.drain()
        os.write(self.terminal, b"\x0c")
        found = re.search(r"(\d+\.\d\d) s", self.read_until("Source"))
        return float(found[1]) if found else None

    def cancel(self) -> list[float]:
        """The time until the top bar says so, unless the solvers finished by themselves."""
        started = time.perf_counter()
        os.write(self.terminal, b"\x03")
        while True:
            os.write(self.terminal, b"\x0c")
            bar = self.read_until("┌")
            if "interrupted" in bar:
                return [time.perf_counter() - started]
            if re.search(r"\d\.\d\d s", bar):
                return []
            self.drain()

    def finish(self) -> float | None:
        deadline = time.monotonic() + self.limit
        while (seconds := self.analysis_seconds()) is None and time.monotonic() < deadline:
            time.sleep(0.05)
        return seconds

    def resident_megabytes(self) -> float:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGESIZE") / 2**20


def milliseconds(samples: list[float]) -> str:
    if not samples:
        return "the solvers finish too soon to tell"
    late = sorted(samples)[len(samples) * 95 // 100]
    return (f"median {statistics.median(samples) * 1000:.1f} ms, 95% {late * 1000:.1f} ms, "
            f"worst {max(samples) * 1000:.1f} ms of {len(samples)}")


def time_keys(gloss: str, model: Path, limit: float) -> None:
    starts, keys, cancels = [], [], []
    for _ in range(5):
        with Screen(gloss, model, limit) as screen:
            starts.append(screen.start_seconds)
            for step in range(KEYS // 5):
                if step % 10 == 0:
                    screen.answer("R", "Reloaded")
                keys.append(screen.answer("jk"[step % 2], CURSOR))
            screen.answer("R", "Reloaded")
            cancels += screen.cancel()
    print(f"  source up: {milliseconds(starts)}")
    print(f"  key:       {milliseconds(keys)}")
    print(f"  cancel:    {milliseconds(cancels)}")


def time_why(gloss: str, model: Path, limit: float) -> None:
    """From `w` on each of some needed elements until its counterexample is offered."""
    samples = []
    with Screen(gloss, model, limit) as screen:
        if screen.finish() is None:
            return
        for _ in range(5):
            os.write(screen.terminal, b"m")
            screen.drain(0.05)
            samples.append(screen.answer("w", "how."))
            os.write(screen.terminal, b":view why\r:close\r")
    print(f"  why:       {milliseconds(samples)}")


def edits(gloss: str, model: Path, limit: float) -> dict[str, str]:
    """For each class, the model with one equation of that class changed to `(old) -> pre name`."""
    command = [gloss, "explain", "--json", "--elements", "all", "--timeout", str(limit), str(model)]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    explanation = report["properties"][0].get("explanation", {})
    text, found = model.read_text(), {}
    for kind in ("irrelevant", "may", "must"):
        names = explanation.get(kind, [])
        for name in names[len(names) // 2:] + names:
            name = name.rpartition(".")[2]
            pattern = rf"(?m)^(\s*{re.escape(name)} =)([^;]*);"
            if len(re.findall(pattern, text)) == 1:
                found[kind] = re.sub(pattern, rf"\1 (\2) -> pre {name};", text)
                break
    return found


def time_edits(gloss: str, model: Path, limit: float) -> None:
    original = model.read_text()
    for kind, text in edits(gloss, model, limit).items():
        model.write_text(text)
        with Screen(gloss, model, limit) as screen:
            cold, cold_start = screen.finish(), screen.start_seconds
        model.write_text(original)
        with Screen(gloss, model, limit) as screen:
            screen.finish()
            started = time.perf_counter()
            model.write_text(text)
            screen.read_until("Reloaded")
            warm_start = time.perf_counter() - started
            warm = screen.finish()
        model.write_text(original)
        if cold is None or warm is None:
            print(f"  {kind} equation edited: unfinished")
            continue
        cold, warm = cold + cold_start, warm + warm_start
        print(f"  {kind} equation edited: {warm:.2f} s from the save, {cold:.2f} s cold, "
              f"{cold / warm:.1f}x")


def watch_memory(gloss: str, model: Path, limit: float, reloads: int) -> None:
    with Screen(gloss, model, limit) as screen:
        sizes = []
        for _ in range(reloads):
            screen.answer("R", "Reloaded")
            screen.finish()
            screen.answer(":echo\r", "help")
            sizes.append(screen.resident_megabytes())
    print(f"  memory:    {sizes[reloads // 10]:.1f} MB after {reloads // 10 + 1} reloads, "
          f"{sizes[-1]:.1f} MB after {reloads}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for one analysis")
    parser.add_argument("--edits", action="store_true", help="also time why, and edits")
    parser.add_argument("--reloads", type=int, default=0, help="watch memory over this many")
    options = parser.parse_args()
    gloss = str(Path(options.gloss).resolve())
    for source in options.models:
        print(source.name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            model = Path(shutil.copyfile(source, Path(folder) / source.name))
            time_keys(gloss, model, options.timeout)
            if options.edits:
                time_why(gloss, model, options.timeout)
                time_edits(gloss, model, options.timeout)
            if options.reloads:
                watch_memory(gloss, model, options.timeout, options.reloads)


if __name__ == "__main__":
    main()
