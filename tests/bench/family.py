#!/usr/bin/env python3
"""Time `gloss set` with and without reuse on families of models, and check that they agree.

A family is a folder of the given folder, or one of the sweeps below. Times are CPU seconds of all
processes unless --wall is given, and the least of --repeat runs. Each family is also checked in a
shuffled order. --sweep instead runs 1,000 variants, kills the run halfway and resumes it.
"""
import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench import run_jkind

HERE = Path(__file__).resolve().parent
DEMO = HERE.parents[1] / "demos/design-space.lus"
# Our own families: a model and what to vary.
SWEEPS = {
    "tank, mixed": (DEMO, ["MARGIN=4..12", "DELAY=1..3", "FLOW=2,3"]),
    "tank, safe": (DEMO, ["CAPACITY=20..44", "DELAY=3,4", "MARGIN=12"]),
    "credits": (HERE / "models/credits.lus", ["SLOTS=3..52"]),
    "coherence": (HERE / "models/coherence.lus", ["CACHES=4..28", "MIGRATE=false,true"]),
}
THOUSAND = ["CAPACITY=20..29", "MARGIN=3..12", "FLOW=1..5", "RELIEF=true,false"]
# The other settings of the heuristics.
HEURISTICS = ["--order=given", "--order=similar", "--repair=lazy", "--repair=eager", "--repair=none"]
SLOW_SECONDS = 1

Answers = dict[str, tuple[str, int]]


@dataclass
class SetRun:
    seconds: float
    megabytes: float
    reports: list[dict[str, Any]]

    def answers(self) -> Answers:
        """Each property's verdict and the length of its counterexample."""
        return {
            f"{report['file']} {report['variant']} {item['name']}":
            (item["verdict"], item.get("trace", {}).get("length", 0))
            for report in self.reports for item in report["properties"]
        }

    def reuse(self) -> Counter[str]:
        return Counter(item.get("reuse", "unknown") for report in self.reports
                       for item in report["properties"])


def sweep_arguments(model: Path, axes: list[str]) -> list[str]:
    return [str(model), *(f"--vary={axis}" for axis in axes)]


def run_set(settings: argparse.Namespace, arguments: list[str], kill_after: int = 0) -> SetRun:
    command = [settings.gloss, "set", "--json", f"--timeout={settings.timeout}",
               f"--jobs={settings.jobs}", *arguments]
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    assert process.stdout
    lines = []
    for line in process.stdout:
        lines.append(line)
        if len(lines) == kill_after:
            process.kill()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - started if settings.wall else usage.ru_utime + usage.ru_stime
    return SetRun(seconds, usage.ru_maxrss / 1024, [json.loads(x) for x in lines if x.endswith("\n")])


def best_run(settings: argparse.Namespace, arguments: list[str]) -> SetRun:
    runs = [run_set(settings, arguments) for _ in range(settings.repeat)]
    return min(runs, key=lambda run: run.seconds)


def disagreements(run: SetRun, alone: SetRun) -> list[str]:
    ours, theirs = run.answers(), alone.answers()
    return [f"{key}: {ours.get(key)}, but alone {answer}" for key, answer in theirs.items()
            if answer[0] != "unknown" and ours.get(key) != answer]


def measure(settings: argparse.Namespace, name: str, arguments: list[str]) -> tuple[float, float]:
    """Prints a family's figures, and returns its seconds alone and with reuse."""
    alone, reused = best_run(settings, [*arguments, "--no-reuse"]), best_run(settings, arguments)
    files = [argument for argument in arguments if not argument.startswith("--")]
    shuffled = random.Random(name).sample(files, len(files)) + arguments[len(files):]
    others = {"shuffled": run_set(settings, [*shuffled, "--order=given"])} if len(files) > 1 else {}
    if settings.heuristics:
        others |= {option: best_run(settings, [*arguments, option]) for option in HEURISTICS}
    print(f"{name:20} {len(alone.reports):4} models  alone {alone.seconds:6.2f} s  "
          f"reuse {reused.seconds:6.2f} s  {alone.seconds / reused.seconds:5.1f}x  "
          f"unknown alone {alone.reuse()['unknown']}")
    print("    " + ", ".join(f"{count} {how}" for how, count in reused.reuse().most_common()))
    if others:
        print("    " + ", ".join(f"{key} {run.seconds:.2f} s" for key, run in others.items()))
    if settings.jkind and len(files) > 1:
        peer = [run_jkind(settings.jkind, [], Path(file), settings.jkind_timeout) for file in files]
        total = sum(run.seconds for run in peer)
        print(f"    JKind solved {sum(run.solved for run in peer)} in {total:.1f} s: "
              f"{total / reused.seconds:.0f}x")
    problems = [line for run in (reused, *others.values()) for line in disagreements(run, alone)]
    if problems:
        sys.exit("\n".join(problems))
    return alone.seconds, reused.seconds


def summarise(title: str, times: list[tuple[float, float]]) -> None:
    ratios = [alone / reused for alone, reused in times if alone > SLOW_SECONDS]
    if ratios:
        print(f"{title}, the {len(ratios)} over {SLOW_SECONDS} s alone: median "
              f"{statistics.median(ratios):.1f}x, mean {statistics.mean(ratios):.1f}x")
    if times:
        print(f"{title}, the worst: {min(alone / reused for alone, reused in times):.2f}x")


def compare(settings: argparse.Namespace) -> None:
    folders = sorted(x for x in settings.families.iterdir() if x.is_dir()) if settings.families else []
    given = [measure(settings, folder.name, sorted(map(str, folder.glob("*.lus"))))
             for folder in folders if settings.only in folder.name]
    own = [measure(settings, name, sweep_arguments(*sweep))
           for name, sweep in SWEEPS.items() if settings.only in name]
    summarise("given families", given)
    summarise("all families", given + own)


def sweep(settings: argparse.Namespace) -> None:
    small = run_set(settings, sweep_arguments(DEMO, THOUSAND[1:]))
    with tempfile.TemporaryDirectory() as cache:
        arguments = [*sweep_arguments(DEMO, THOUSAND), f"--cache={cache}"]
        killed = run_set(settings, arguments, kill_after=500)
        resumed, again = run_set(settings, arguments), run_set(settings, arguments)
    for name, run in (("a tenth", small), ("resumed", resumed), ("again", again)):
        print(f"{name:8} {len(run.reports):5} variants {run.seconds:6.2f} s  peak {run.megabytes:.0f} MB"
              f"  {run.reuse()['cache']} of {run.reuse().total()} answers from the cache")
    settled = {report["member"] for report in killed.reports}
    lost = sum(item.get("reuse") != "cache" for report in resumed.reports
               for item in report["properties"] if report["member"] in settled)
    print(f"killed after {len(settled)} variants; {lost} of their answers had to be found again")
    if disagreements(resumed, killed) or disagreements(again, resumed):
        sys.exit("the runs disagree")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", type=Path, nargs="?", help="a folder of folders of *.lus")
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--jobs", type=int, default=0, help="threads; default: every core")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one run of a set")
    parser.add_argument("--repeat", type=int, default=1)
    parser.add_argument("--only", default="", help="take the families with this in their names")
    parser.add_argument("--wall", action="store_true", help="report elapsed time")
    parser.add_argument("--heuristics", action="store_true", help="time each --order and --repair")
    parser.add_argument("--jkind", help="a JKind executable, to run model by model; implies --wall")
    parser.add_argument("--jkind-timeout", type=float, default=30, help="seconds for one model")
    parser.add_argument("--sweep", action="store_true")
    settings = parser.parse_args()
    settings.wall |= bool(settings.jkind)
    (sweep if settings.sweep else compare)(settings)


if __name__ == "__main__":
    main()
