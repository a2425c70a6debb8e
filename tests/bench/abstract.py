#!/usr/bin/env python3
"""Time abstract graphs of generated protocols, or have cvc5 check a folder's certificates."""
import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path


def ring(stations: int, together: bool) -> str:
    """A token ring. Its stations move all at once, or one at a time."""
    each = range(stations)
    inputs = "; ".join(f"go{i}: bool" for i in each) if together else "who: int"
    lines = ["type place = enum { Idle, Waiting, Busy };",
             f"node ring({inputs}) returns (ok: bool);",
             f"var {', '.join(f's{i}' for i in each)}: place; token: int;", "let"]
    for i in each:
        moves = f"go{i}" if together else f"who = {i}"
        lines.append(f"s{i} = Idle -> if not ({moves}) then pre s{i} "
                     f"else if pre s{i} = Idle then Waiting else if pre s{i} = Busy then Idle "
                     f"else if pre token = {i} then Busy else Waiting;")
    passes = "".join(f"if pre token = {i} and s{i} = Idle then {(i + 1) % stations} else "
                     for i in each)
    lines += [f"token = 0 -> {passes} pre token;", "ok = not (s0 = Busy and s1 = Busy);",
              "--%PROPERTY ok;", "tel"]
    return "\n".join(lines)


def bakery(clients: int) -> tuple[str, list[str]]:
    """Clients with unbounded tickets, one moving at a time; and predicates for them."""
    each = range(clients)
    lines = ["type place = enum { Idle, Waiting, Busy };",
             "node bakery(who: int) returns (ok: bool);",
             f"var {', '.join(f's{i}' for i in each)}: place;",
             f"{', '.join(f't{i}' for i in each)}, last: int;", "let"]
    for i in each:
        first = " and ".join(f"(pre s{j} = Idle or pre t{i} < pre t{j})" for j in each if j != i)
        lines += [f"s{i} = Idle -> if who <> {i} then pre s{i} "
                  f"else if pre s{i} = Idle then Waiting else if pre s{i} = Busy then Idle "
                  f"else if {first} then Busy else Waiting;",
                  f"t{i} = 0 -> if who = {i} and pre s{i} = Idle then last else pre t{i};"]
    lines += ["last = 0 -> pre last + 1;", "ok = not (s0 = Busy and s1 = Busy);",
              "--%PROPERTY ok;", "tel"]
    predicates = [f"s{i} = {place}" for i in each for place in ("Idle", "Busy")]
    predicates += [f"t{i} < t{j}" for i in each for j in each if i < j]
    predicates += [f"t{i} <= last" for i in each]
    return "\n".join(lines), predicates


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_graphs(gloss: str, folder: Path) -> None:
    of_six = [test for i in range(6) for test in (f"s{i} = Idle", f"s{i} = Busy", f"token = {i}")]
    models = {"ring, one moves": (ring(5, False), []), "ring, all move": (ring(5, True), []),
              "ring of six": (ring(6, False), [*of_six, "ok", "token < 3"]), "bakery": bakery(4)}
    print(f"{'model':16} predicates  states   edges  wall s   cpu s  verdict")
    for name, (text, predicates) in models.items():
        model = folder / "model.lus"
        model.write_text(text)
        command = [gloss, "abstract", "--json", *(f"--predicate={p}" for p in predicates), str(model)]
        started, used = time.perf_counter(), child_seconds()
        output = subprocess.run(command, capture_output=True, check=False).stdout
        wall, cpu = time.perf_counter() - started, child_seconds() - used
        graph = json.loads(output)
        verdict = graph["properties"][0]["verdict"] if graph["complete"] else "incomplete"
        print(f"{name:16} {len(graph['predicates']):10} {len(graph['states']):7} "
              f"{len(graph['edges']):7} {wall:7.2f} {cpu:7.2f}  {verdict}")


def ask_cvc5(script: str, timeout: float) -> str:
    command = ["cvc5", "--incremental", "--lang=smt2", f"--tlimit={int(timeout * 1000)}"]
    answers = subprocess.run(command, input=script, capture_output=True, text=True,
                             check=False).stdout.split()
    if answers == ["unsat"] * script.count("\n(check-sat)"):
        return "accepted"
    return "rejected" if "sat" in answers or "(error" in answers else "undecided"


def tamper(script: str) -> str:
    """Negates the last conjunct of the first invariant."""
    return re.sub(r"(\(define-fun invariant .*?)\n    ([^\n;]*)(;[^\n]*\n *\)+\n\n)",
                  r"\1\n    (not \2)\3", script, count=1, flags=re.S)


def check_certificates(arguments: argparse.Namespace, folder: Path) -> bool:
    counts: Counter[str] = Counter()
    certificate = folder / "proof.smt2"
    for model in sorted(arguments.models.rglob("*.lus"))[:: arguments.every]:
        certificate.unlink(missing_ok=True)
        subprocess.run([arguments.gloss, *arguments.job.split(), "--timeout", str(arguments.timeout),
                        "--certificate", str(certificate), str(model)],
                       capture_output=True, check=False)
        if not certificate.exists():
            counts["without a proof"] += 1
            continue
        answer = ask_cvc5(certificate.read_text(), arguments.patience)
        counts[answer] += 1
        if answer != "accepted":
            print(f"{answer}: {model}", flush=True)
        elif arguments.tamper:
            answer = ask_cvc5(tamper(certificate.read_text()), arguments.patience)
            counts[f"tampered and {answer}"] += 1
    print(", ".join(f"{count} {what}" for what, count in sorted(counts.items())))
    return not counts["rejected"] and not counts["tampered and accepted"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, nargs="?", help="check these models' certificates")
    parser.add_argument("--gloss", default="build/gloss")
    parser.add_argument("--job", default="check", help="such as 'explain --mode minimal'")
    parser.add_argument("--every", type=int, default=1, help="take one model in so many")
    parser.add_argument("--timeout", type=float, default=3, help="seconds for gloss")
    parser.add_argument("--patience", type=float, default=20, help="seconds for cvc5")
    parser.add_argument("--tamper", action="store_true", help="also try each with a wrong invariant")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.models:
            return not check_certificates(arguments, Path(folder))
        time_graphs(arguments.gloss, Path(folder))
    return 0


if __name__ == "__main__":
    sys.exit(main())
