#!/usr/bin/env python3
"""Run cmocka programs and Python test files side by side, and count their tests.

A sanitizer's report fails the file that caused it, from whichever process it comes.
"""
import argparse
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

# Seconds for one file. It is there to end a hang, and says nothing about speed.
PATIENCE = 600


@dataclass
class Outcome:
    path: str
    passed: int
    failed: int
    skipped: int
    output: str
    seconds: float


def count_cmocka(output: str) -> tuple[int, int, int]:
    def named(mark: str) -> int:
        return len(set(re.findall(rf"^\[ +{mark} +\] (\w+)$", output, re.MULTILINE)))

    return named("OK"), named("FAILED"), named("SKIPPED")


def count_unittest(output: str) -> tuple[int, int, int]:
    closing = re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", output, re.MULTILINE)
    if not closing:
        return 0, 0, 0
    failed = len(set(re.findall(r"^(?:FAIL|ERROR): (\w+ \(\S+\))", output, re.MULTILINE)))
    skips = re.search(r"skipped=(\d+)", closing[2])
    skipped = int(skips[1]) if skips else 0
    return max(int(closing[1]) - failed - skipped, 0), failed, skipped


def environment(reports: Path) -> dict[str, str]:
    variables = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
        variables[name] = f"log_path={reports}/report:print_stacktrace=1:{variables.get(name, '')}"
    return variables


def execute(command: list[str], folder: Path) -> tuple[bool, str]:
    """Return whether the command succeeded, and all that it said."""
    with open(folder / "output", "w+", errors="replace") as output:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output,
                                   env=environment(folder))
        try:
            process.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
        output.seek(0)
        text = output.read()
    if process.returncode < 0:
        text += f"\nended by {signal.Signals(-process.returncode).name}\n"
    reports = "".join(path.read_text(errors="replace") for path in folder.glob("report.*"))
    return process.returncode == 0 and "SUMMARY:" not in reports, text + reports


def run_file(path: str) -> Outcome:
    python = path.endswith(".py")
    started = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="gloss-test-") as folder:
        command = [sys.executable, "-m", "unittest", path] if python else [path]
        succeeded, output = execute(command, Path(folder))
    passed, failed, skipped = count_unittest(output) if python else count_cmocka(output)
    if not succeeded or passed + skipped == 0:
        failed = max(failed, 1)
    return Outcome(path, passed, failed, skipped, output, time.monotonic() - started)


def tally(outcomes: list[Outcome]) -> str:
    skipped = sum(outcome.skipped for outcome in outcomes)
    return (f"{sum(outcome.passed for outcome in outcomes)} passed, "
            f"{sum(outcome.failed for outcome in outcomes)} failed"
            + (f", {skipped} skipped" if skipped else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--only", action="append", help="run the files with this in their path")
    options = parser.parse_args()
    files = [path for path in options.files if any(word in path for word in options.only or [""])]
    if not files:
        sys.exit("no test file matches")

    outcomes = []
    pool = ThreadPoolExecutor(max(os.cpu_count() or 0, 2))
    try:
        for future in as_completed([pool.submit(run_file, path) for path in files]):
            outcome = future.result()
            outcomes.append(outcome)
            print(f"{'FAIL' if outcome.failed else 'ok':4} {outcome.seconds:5.1f} s  "
                  f"{outcome.path} ({tally([outcome])})", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    failures = [outcome for outcome in outcomes if outcome.failed]
    for outcome in failures:
        print(f"\n---- {outcome.path}\n{outcome.output}")
    print(tally(outcomes))
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
