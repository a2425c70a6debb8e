#!/usr/bin/env python3
"""Time `gloss explain` on generated models as irrelevant equations and calls multiply."""
import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench import run_gloss

SIZES = (1_000, 10_000, 100_000)
DELAY = "node delay(x: int) returns (y: int); let y = 0 -> pre y + x; tel\n"
STAGES: dict[str, Callable[[int], str]] = {
    "irrelevant equations": lambda i: f"0 -> pre v{i} + v{i - 1}",
    "irrelevant calls": lambda i: f"delay(v{i - 1})",
}


def model(size: int, stage: Callable[[int], str]) -> str:
    """Two limiters, either of which proves the property, beside a pipeline of `size` stages."""
    names = "".join(f", v{i}" for i in range(1, size))
    pipeline = "".join(f"v{i} = {stage(i)};\n" for i in range(1, size))
    return (f"{DELAY}node main(v0: int) returns (ok: bool); var front, rear{names}: int; let\n"
            "front = if v0 > 50 then 50 else v0; rear = 0 -> if pre rear < 49 then pre rear + 1 else 0;\n"
            f"ok = (if front < rear then front else rear) <= 50; check ok;\n{pipeline}tel\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gloss", default="build/gloss")
    gloss = parser.parse_args().gloss
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.lus")
        for title, stage in STAGES.items():
            for size in SIZES:
                path.write_text(model(size, stage))
                run = run_gloss([gloss, "explain"], path, 60)
                print(f"{title:22}{size:8}{run.seconds:8.3f} s{run.megabytes:6.0f} MB"
                      f"{'' if run.solved else '  unfinished'}")


if __name__ == "__main__":
    main()
