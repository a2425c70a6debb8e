#!/usr/bin/env python3
"""Time `gloss tests` on models, and check that rerunning each suite covers what it claims."""
import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from requirements import measure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--criterion", default="branch,mcdc")
    parser.add_argument("--timeout", default="60")
    arguments = parser.parse_args()

    print(f"{'model':32} covered unreachable unknown tests  steps  seconds     CPU  rerun")
    differing = 0
    for model in arguments.models:
        asked = [str(model), "--criterion", arguments.criterion, "--timeout", arguments.timeout]
        with tempfile.TemporaryDirectory() as suite:
            made, wall, cpu = measure([arguments.gloss, "tests", *asked, "--out", suite])
            rerun = made
            if made["tests"]:
                rerun, _, _ = measure([arguments.gloss, "sim", *asked, "--inputs", suite])
        claimed, met = ([g["status"] == "covered" for g in run["goals"]] for run in (made, rerun))
        differing += claimed != met
        counts = Counter(goal["status"] for goal in made["goals"])
        steps = sum(test["length"] for test in made["tests"])
        print(
            f"{model.name[:32]:32} {counts['covered']:7} {counts['unreachable']:11}"
            f" {counts['unknown']:7} {len(made['tests']):5} {steps:6} {wall:8.2f} {cpu:7.2f} ",
            "same" if claimed == met else "DIFFERS",
            flush=True,
        )
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
