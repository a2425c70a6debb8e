#!/usr/bin/env python3
"""Time gloss, and JKind if given, on a folder of models: verdicts and all minimal cores.

The tools run in turn on the same work, with every equation as an element. Times are of the
whole process, and a run that does not finish counts as the time limit. Memory is that of a
tool's largest process.
"""
import argparse
import contextlib
import ctypes
import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import asdict, dataclass
from pathlib import Path

GRACE_SECONDS = 3
PR_SET_CHILD_SUBREAPER = 36
# The arguments of each job, for gloss and for JKind.
JOBS: dict[str, tuple[list[str], list[str] | None]] = {
    "check": (["check"], []),
    "quick": (["explain", "--elements", "equations", "--mode", "quick"], None),
    "explain": (["explain", "--elements", "equations"], ["-all_ivcs"]),
}
# A model is hard for a job when JKind, or else gloss, needs longer than this.
HARD_FOR_JKIND = {"check": 2.0, "explain": 5.0}
HARD_FOR_GLOSS = 0.2


@dataclass
class Run:
    seconds: float
    megabytes: float
    solved: bool
    coloured: float = 0  # the share of elements that have their class


def reap_leftovers(group: int) -> int:
    """End what a tool has left running; return the kilobytes of the largest process."""
    largest = 0
    with contextlib.suppress(ProcessLookupError, ChildProcessError):
        os.killpg(group, signal.SIGKILL)
        while True:
            largest = max(largest, os.wait4(-group, 0)[2].ru_maxrss)
    return largest


def execute(command: list[str], limit: float) -> tuple[Run, int, str]:
    """Run a command and all that it starts; return its figures, status and output."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output,
                                   stderr=subprocess.DEVNULL, start_new_session=True)
        watchdog = threading.Timer(limit, os.killpg, (process.pid, signal.SIGKILL))
        watchdog.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        kilobytes = max(usage.ru_maxrss, reap_leftovers(process.pid))
        output.seek(0)
        return Run(seconds, kilobytes / 1024, False), process.returncode, output.read()


def settle(run: Run, solved: bool, timeout: float) -> Run:
    return Run(min(run.seconds, timeout) if solved else timeout, run.megabytes, solved)


def run_gloss(command: list[str], model: Path, timeout: float) -> Run:
    run, status, output = execute([*command, "--json", "--timeout", str(timeout), str(model)],
                                  timeout + GRACE_SECONDS)
    run = settle(run, status in (0, 1), timeout)
    properties = json.loads(output)["properties"] if status in (0, 1, 3) else []
    explanations = [entry["explanation"] for entry in properties if entry.get("explanation")]
    decided = sum(len(e[name]) for e in explanations for name in ("must", "may", "irrelevant"))
    run.coloured = decided / max(1, decided + sum(len(e["undecided"]) for e in explanations))
    return run


def list_every_equation(text: str) -> str:
    """JKind takes only --%IVC variables as elements, so list every output and local."""
    text = re.sub(r"\(\*.*?\*\)|--%IVC[^;]*;|--(?!%)[^\n]*", " ", text, flags=re.S)

    def annotate(node: re.Match[str]) -> str:
        declarations = re.sub(r"\bvar\b|[()]", " ", node["declared"]).split(";")
        names = [name.strip() for group in declarations if ":" in group
                 for name in group.split(":")[0].split(",")]
        return f"{node[0]}\n--%IVC {', '.join(names)};\n"

    return re.sub(r"\bnode\b.*?\breturns\b(?P<declared>.*?)\blet\b", annotate, text, flags=re.S)


def run_jkind(jkind: str, arguments: list[str], model: Path, timeout: float) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, model.name)
        text = model.read_text(errors="replace")
        copy.write_text(list_every_equation(text) if arguments else text)
        run, status, output = execute([jkind, "-solver", "z3", *arguments, str(copy)], timeout)
    return settle(run, status == 0 and "SUMMARY" in output and "UNKNOWN PROP" not in output, timeout)


def describe(tool: str, runs: list[Run]) -> str:
    seconds = [run.seconds for run in runs]
    return (f"  {tool:6} solved {sum(run.solved for run in runs):4}/{len(runs)}"
            f"  total {sum(seconds):8.2f} s  geometric mean {statistics.geometric_mean(seconds):7.4f} s"
            f"  peak {max(run.megabytes for run in runs):5.0f} MB")


def report(title: str, rows: list[dict[str, Run]]) -> None:
    if not rows:
        return
    print(f"{title}\n{describe('gloss', [row['gloss'] for row in rows])}")
    if "jkind" in rows[0]:
        print(describe("jkind", [row["jkind"] for row in rows]))
        mean = statistics.geometric_mean(row["jkind"].seconds / row["gloss"].seconds for row in rows)
        total = sum(row["jkind"].seconds for row in rows) / sum(row["gloss"].seconds for row in rows)
        missed = sum(row["jkind"].solved and not row["gloss"].solved for row in rows)
        print(f"  ratio  geometric mean {mean:.1f}x  total {total:.1f}x  solved by JKind alone {missed}")


def summarise(job: str, rows: list[dict[str, Run]]) -> None:
    tool, threshold = ("jkind", HARD_FOR_JKIND[job]) if "jkind" in rows[0] else ("gloss", HARD_FOR_GLOSS)
    report(f"{job}: all models", rows)
    if job == "explain":
        print(f"  gloss  coloured 90% of the elements in {sum(row['gloss'].coloured >= 0.9 for row in rows)}")
    report(f"{job}: where {tool} needs over {threshold:g} s",
           [row for row in rows if row[tool].seconds > threshold])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="+", help="models, or folders to search for *.lus")
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--jkind", help="a JKind executable that finds Z3")
    parser.add_argument("--job", action="append", choices=JOBS, help="default: all")
    parser.add_argument("--every", type=int, default=1, help="take every Nth model")
    parser.add_argument("--timeout", type=float, default=60, help="seconds a run")
    parser.add_argument("--jobs", default="0", help="gloss's threads; 0 for every core")
    parser.add_argument("--log", type=Path, help="write each model's figures here, as JSON lines")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    found = [model for path in options.models
             for model in ([path] if path.is_file() else sorted(path.rglob("*.lus")))]
    if not found:
        sys.exit("no models found")
    threads = ["--jobs", options.jobs] if options.jobs != "0" else []
    results: dict[str, list[dict[str, Run]]] = {job: [] for job in options.job or JOBS}
    with open(options.log or os.devnull, "w", buffering=1) as log:
        for model in found[::options.every]:
            for job, rows in results.items():
                ours, theirs = JOBS[job]
                row = {"gloss": run_gloss([options.gloss, *ours, *threads], model, options.timeout)}
                if options.jkind and theirs is not None:
                    row["jkind"] = run_jkind(options.jkind, theirs, model, options.timeout)
                rows.append(row)
                figures = {tool: asdict(run) for tool, run in row.items()}
                print(json.dumps({"model": str(model), "job": job, **figures}), file=log)
    for job, rows in results.items():
        summarise(job, rows)


if __name__ == "__main__":
    main()
