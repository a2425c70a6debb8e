#!/usr/bin/env python3
"""Time reading and flattening: of the given models, and of generated ones at two sizes."""
import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

DELAY = "node delay(x: int) returns (y: int); let y = 0 -> pre y + x; tel\n"


def pipeline(size: int, stage: Callable[[int], str]) -> str:
    names = ", ".join(f"v{i}" for i in range(1, size))
    body = "".join(f"v{i} = {stage(i)};\n" for i in range(1, size))
    return f"{DELAY}node main(v0: int) returns (); var {names}: int; let\n{body}check v1 > 0; tel"


def one_equation(expression: str) -> str:
    return f"node main(x: int) returns (ok: bool); let ok = {expression}; check ok; tel"


GENERATORS: dict[str, Callable[[int], str]] = {
    "equations": lambda size: pipeline(size, lambda i: f"0 -> pre v{i} + v{i - 1}"),
    "calls": lambda size: pipeline(size, lambda i: f"delay(v{i - 1})"),
    "and": lambda size: one_equation(" and ".join(f"x > {i}" for i in range(size))),
    "else if": lambda size: one_equation(
        "".join(f"if x = {i} then x > {-i} else " for i in range(size)) + "true"),
}


def load(gloss: str, model: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes of a run that ends once the model is flat."""
    command = [gloss, "check", "--property", "no such property", str(model)]
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(command, stderr=errors)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        if b"has no property" not in (text := errors.read()):
            raise SystemExit(text.decode(errors="replace"))
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def report(gloss: str, title: str, model: Path) -> None:
    seconds, megabytes = min(load(gloss, model) for _ in range(3))
    print(f"{title:32} {seconds:7.3f} s {megabytes:6.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--size", type=int, default=10000, help="the smaller of the two sizes")
    arguments = parser.parse_args()
    for model in arguments.models:
        report(arguments.gloss, model.name, model)
    with tempfile.TemporaryDirectory() as folder:
        for name, generate in GENERATORS.items():
            for size in arguments.size, 10 * arguments.size:
                model = Path(folder) / "generated.lus"
                model.write_text(generate(size))
                report(arguments.gloss, f"{name}, {size}", model)


if __name__ == "__main__":
    main()
