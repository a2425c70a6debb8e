#!/usr/bin/env python3
"""Time `gloss coverage` on all of a model's properties in one run, and on each of them alone."""
import argparse
import json
import resource
import subprocess
import time
from typing import Any


def measure(command: list[str]) -> tuple[Any, float, float]:
    """Run gloss; return its JSON report, and its wall and CPU seconds."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.run([*command, "--json"], capture_output=True, check=False).stdout
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(output), wall, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--every", type=int, default=1, help="time every Nth property and scale up")
    arguments = parser.parse_args()
    command = [arguments.gloss, "coverage", arguments.model]

    report, wall, cpu = measure(command)
    names = [goal["name"] for goal in report["properties"] if goal["kind"] == "property"]
    complete = sum(goal.get("explanation", {}).get("complete", 0) for goal in report["properties"])
    print(f"{len(names)} properties, {complete} explained in full, {len(report['findings'])} findings")
    print(f"one run     {wall:7.2f} s, CPU {cpu:7.2f} s")

    alone = [measure([*command, "--property", name]) for name in names[:: arguments.every]]
    scale = len(names) / len(alone)
    walls, cpus = (scale * sum(run[figure] for run in alone) for figure in (1, 2))
    print(f"one by one  {walls:7.2f} s, CPU {cpus:7.2f} s")
    print(f"ratio       {walls / wall:7.1f}x,      {cpus / cpu:7.1f}x")


if __name__ == "__main__":
    main()
