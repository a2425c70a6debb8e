"""gloss set, merge and diff."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import unittest
from typing import Any

from tests.support.program import DEMOS, GLOSS, ProgramTest, children, environment, wait_for

COUNTER = """
const TOP = {top};
const LIMIT = {limit};
const GAIN = 1.0;
const GUARD = false;
node n(go, copy : bool) returns (ok : bool);
var x, y, shown : int;
let
  x = 0 -> if go and pre x < TOP then pre x + 1 else pre x;
  y = 0 -> if copy then pre x else pre y;
  shown = if GUARD and y > LIMIT then LIMIT else y;
  ok = shown <= LIMIT;
  --%PROPERTY ok;
tel
"""
# It fails only after more steps than any run of the tests has time for.
HARD = """
node n(i : bool) returns (ok, easy : bool);
var t : int;
let
  t = 0 -> pre t + 1;
  ok = t < 1000000000;
  easy = t >= 0;
  --%PROPERTY ok;
  --%PROPERTY easy;
tel
"""
SWEEP = ("--vary", "TOP=2..5", "--vary", "LIMIT=3,4")
# The length of the shortest counterexample of each variant, or 0.
EXPECTED = {(str(t), str(m)): m + 3 if t > m else 0 for t in range(2, 6) for m in (3, 4)}


def counter(top: int = 5, limit: int = 5) -> str:
    return COUNTER.format(top=top, limit=limit)


def steps(report: Any) -> int:
    (only,) = report["properties"]
    assert only["verdict"] == ("falsified" if "trace" in only else "valid")
    return int(only.get("trace", {}).get("length", 0))


def by_variant(reports: list[Any]) -> dict[tuple[str, ...], int]:
    return {tuple(report["variant"].values()): steps(report) for report in reports}


def reuses(reports: list[Any]) -> list[str]:
    return [item["reuse"] for report in reports for item in report["properties"]]


class SetTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.model = self.write("counter.lus", counter())

    def lines(self, *arguments: str, status: int = 1) -> list[Any]:
        output = self.gloss(*arguments, "--json", status=status).stdout
        return [json.loads(line) for line in output.splitlines()]

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        process = subprocess.Popen([GLOSS, "set", "--json", *arguments], stdout=subprocess.PIPE,
                                   cwd=self.folder, env=environment(self.folder), text=True)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process


class Verdicts(SetTest):
    def test_every_way_of_checking_gives_the_same_answers(self) -> None:
        for options in ([], ["--no-reuse"], ["--order=given", "--repair=eager"], ["--repair=none"]):
            reports = self.lines("set", self.model, *SWEEP, *options)
            self.assertEqual(by_variant(reports), EXPECTED)
            self.assertEqual(set(reuses(reports)) == {"none"}, "--no-reuse" in options)

    def test_a_folder_is_its_models(self) -> None:
        self.write("all/v10.lus", counter(9, 3))
        self.write("all/v9.LUS", "\ufeff-- déjà\r\n" + counter().replace("\n", "\r\n"))
        self.write("all/deep/v1.lus", counter())
        self.write("all/.old/v0.lus", "junk")
        self.write("all/notes.txt", "junk")
        reports = sorted(self.lines("set", "all"), key=lambda report: report["member"])
        self.assertEqual([(report["file"], steps(report)) for report in reports],
                         [("all/deep/v1.lus", 0), ("all/v9.LUS", 0), ("all/v10.lus", 6)])
        self.assertEqual(reports[1]["properties"][0]["from"], "all/deep/v1.lus")
        self.assertEqual(reports[1]["properties"][0]["reuse"], "same slice")

    def test_the_report_for_people(self) -> None:
        text = self.gloss("set", self.model, *SWEEP, status=1).stdout
        self.assertRegex(text, r"✗ TOP=5 LIMIT=3  1 falsified: ok in 6 steps  \(")
        self.assertIn("ok: valid in 5, falsified in 3\n", text)
        self.assertIn("8 models: 5 valid, 3 falsified", text)

    def test_ranges_and_lists(self) -> None:
        for axis, values in (("TOP=3..1", "3 2 1"), ("TOP = -2..4:3, 5", "-2 1 4 5"),
                             ("GAIN=-0.05..0.1:0.05", "-0.05 0.0 0.05 0.1"), ("TOP=(1+1)", "(1+1)")):
            reports = self.lines("set", self.model, "--vary", axis, status=0)
            self.assertEqual([x for r in reports for x in r["variant"].values()], values.split())

    def test_bad_usage_names_its_cause(self) -> None:
        (self.folder / "empty").mkdir()
        for arguments, message in (
            ("--vary TOP", "NAME=VALUES"),
            ("--vary TOP=1,,2", "a value is missing"),
            ("--vary TOP=1..x", "a range is"),
            ("--vary TOP=1..3:0", "above 0"),
            ("--vary TOP=1..999999999999", "more variants"),
            ("--vary TOP=1..1000 --vary LIMIT=1..1000", "at most 100000"),
            ("--vary TOP=1 --vary TOP=2", "varied already"),
            ("--vary NOPE=1..3", "no constant 'NOPE'"),
            ("--shard 3/2", "I/N"),
            ("--cache counter.lus", "cannot make the cache folder"),
            ("--cache c --no-reuse", "exclude each other"),
            ("--property nope", "no model of the set has a property 'nope'"),
            ("empty", "holds no .lus file"),
        ):
            errors = self.gloss("set", self.model, *arguments.split(), status=2).stderr
            self.assertEqual(errors.count(message), 1, errors)

    def test_cores_across_the_set(self) -> None:
        text = self.gloss("set", self.model, "--vary", "GUARD=false,true", "--cores").stdout
        self.assertIn("MUST in all: shown, ok\n", text)
        self.assertIn("x, y change class:\n    MUST in 1 (GUARD=false)\n"
                      "    irrelevant in 1 (GUARD=true)\n", text)


class Trouble(SetTest):
    def test_an_unreadable_model_stops_no_other(self) -> None:
        bad = self.write("bad.lus", "node n(")
        run = self.gloss("set", bad, "missing.lus", self.model, status=2)
        self.assertIn("bad.lus:1:8: error:", run.stderr)
        self.assertIn("3 models: 1 valid, 2 unreadable", run.stdout)

    def test_a_hard_model_starves_no_other(self) -> None:
        process = self.start(self.write("hard.lus", HARD), self.model, "--timeout", "5")
        assert process.stdout
        self.assertEqual(steps(json.loads(process.stdout.readline())), 0)
        process.send_signal(signal.SIGINT)
        hard = json.loads(process.stdout.readline())
        self.assertEqual([item["verdict"] for item in hard["properties"]], ["unknown", "valid"])
        self.assertEqual(process.wait(), 3)

    def test_the_death_of_the_solver_costs_one_model(self) -> None:
        process = self.start(self.write("hard.lus", HARD), self.model)
        os.kill(wait_for(lambda: children(process.pid))[0], signal.SIGKILL)
        hard, easy = map(json.loads, process.communicate()[0].splitlines())
        self.assertIn("died", hard["stopped"])
        self.assertEqual((steps(easy), process.returncode), (0, 3))


class Cache(SetTest):
    def sweep(self) -> list[Any]:
        reports = self.lines("set", self.model, *SWEEP, "--cache", "a/cache")
        self.assertEqual(by_variant(reports), EXPECTED)
        return reports

    def test_a_killed_run_resumes_with_nothing_lost(self) -> None:
        process = self.start(self.model, *SWEEP, "--cache", "a/cache")
        assert process.stdout
        printed = [json.loads(process.stdout.readline())["member"] for _ in range(4)]
        process.kill()
        process.wait()
        self.assertEqual(reuses([r for r in self.sweep() if r["member"] in printed]), ["cache"] * 4)
        self.assertEqual(reuses(self.sweep()), ["cache"] * 8)

    def test_a_stale_entry_is_only_a_hint(self) -> None:
        for top, length, reuse in ((5, 0, "none"), (4, 0, "old invariant"), (6, 8, None)):
            self.write(self.model, counter(top))
            reports = self.lines("set", self.model, "--cache", "c", status=int(length > 0))
            self.assertEqual(steps(reports[0]), length)
            self.assertTrue(reuse is None or reuses(reports) == [reuse])

    def test_damaged_and_exchanged_entries_change_no_answer(self) -> None:
        self.sweep()
        entries = sorted((self.folder / "a/cache").iterdir())
        texts = [entry.read_bytes() for entry in entries]
        for damaged in (texts[::-1], [text.replace(b"falsified ", b"valid ") for text in texts],
                        [text[: 40 * i] + b"\0\xff" for i, text in enumerate(texts)]):
            for entry, text in zip(entries, damaged):
                entry.write_bytes(text)
            self.sweep()

    def test_runs_may_share_a_cache(self) -> None:
        for process in [self.start(self.model, *SWEEP, "--cache", "a/cache") for _ in range(3)]:
            reports = [json.loads(line) for line in process.communicate()[0].splitlines()]
            self.assertEqual(by_variant(reports), EXPECTED)
        self.assertEqual(reuses(self.sweep()), ["cache"] * 8)


class Shards(SetTest):
    def test_shards_keep_similar_files_together_in_any_order(self) -> None:
        other = HARD.replace("t < 1000000000", "t > -1")
        files = [self.write(f"{i}.lus", (other if i % 2 else counter()) + f"-- {i}") for i in range(6)]
        for shard, given, expected in (("1/2", files, "024"), ("2/2", files[::-1], "135")):
            reports = self.lines("set", *given, "--shard", shard, status=0)
            self.assertEqual(sorted(report["file"][0] for report in reports), list(expected))

    def test_merging(self) -> None:
        parts = [self.gloss("set", self.model, *SWEEP, "--json", f"--shard={i}/3", status=None).stdout
                 for i in (3, 1, 2)]
        names = [self.write(f"{i}.jsonl", part) for i, part in enumerate(parts)]
        merged = self.lines("merge", *names, names[0])
        self.assertEqual([report["member"] for report in merged], list(range(1, 9)))
        self.assertEqual(by_variant(merged), EXPECTED)
        run = self.gloss("merge", "-", stdin=parts[1] + parts[2][:30], status=3)
        self.assertIn("cut short", run.stderr)
        self.assertIn("lack 6 of the set's 8 models", run.stderr)
        self.assertIn("counter.lus:2: this is not", self.gloss("merge", self.model, status=2).stderr)

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_gnu_parallel(self) -> None:
        gloss = shlex.quote(GLOSS)
        command = (f"parallel -q {gloss} set counter.lus {shlex.join(SWEEP)} --cache c --json "
                   f"--jobs 1 --shard {{}}/3 ::: 1 2 3 > all.jsonl")
        subprocess.run(command, shell=True, cwd=self.folder, env=environment(self.folder), check=False)
        self.assertEqual(by_variant(self.lines("merge", "all.jsonl")), EXPECTED)
        self.assertIn("8 models: 5 valid, 3 falsified", self.script("all.jsonl", "variants", status=None))


class Diff(SetTest):
    def test_a_new_counterexample(self) -> None:
        text = self.gloss("diff", self.model, self.write("new.lus", counter(6)), status=1).stdout
        self.assertIn("edited: x\nok: valid → falsified (8 steps)\n", text)
        text = self.gloss("diff", "new.lus", self.model).stdout
        self.assertIn("ok: falsified (8 steps) → valid\n1 verdict and 0 classes changed", text)

    def test_an_unknown_verdict_is_no_change(self) -> None:
        self.write("old.lus", HARD.replace("1000000000", "2"))
        text = self.gloss("diff", "old.lus", self.write("new.lus", HARD), "--timeout", "2", status=3).stdout
        self.assertIn("0 verdicts and 0 classes changed, as far as is known", text)

    def test_changed_classes(self) -> None:
        edited = counter().replace("GUARD and y > LIMIT", "over").replace(": int;", ": int; over : bool;")
        self.write("new.lus", edited.replace("let", "let over = y > LIMIT;"))
        report = self.json("diff", self.model, "new.lus")
        self.assertEqual({edit["element"]: edit["edit"] for edit in report["edits"]},
                         {"over": "added", "shown": "edited"})
        (change,) = report["changes"]
        self.assertEqual({item["element"]: (item["old"], item["new"]) for item in change["classes"]},
                         {"over": ("absent", "MAY"), "x": ("MUST", "MAY"), "y": ("MUST", "MAY")})

    def test_a_weakened_property_is_an_edit(self) -> None:
        model = 'node n() returns (x: int); let x = 1; check "low" x < {}; check "sign" x > 0; tel'
        files = self.write("old.lus", model.format(2)), self.write("new.lus", model.format(9))
        text = self.gloss("diff", *files).stdout
        self.assertIn("low: edited, still valid", text)
        self.assertIn("sign: still valid", text)
        changes = self.json("diff", *files)["changes"]
        self.assertEqual([(change["name"], change["edited"]) for change in changes], [("low", True)])

    def test_an_assertion_shows_its_constants_side_by_side(self) -> None:
        model = "const N = {}; node n(x: int) returns (); let assert x <= N; check x < 9; tel"
        self.write("old.lus", model.format(2))
        text = self.script(self.write("new.lus", model.format(3)), "diff old.lus")
        self.assertRegex(text, r"~ +MUST assert x <= 2; +. MUST assert x <= 3;")

    def test_a_moved_assertion_is_no_edit(self) -> None:
        self.write("old.lus", counter().replace("let", "let assert go; assert copy;"))
        self.write("new.lus", counter().replace("let", "let assert copy;"))
        self.assertEqual([edit["edit"] for edit in self.json("diff", "old.lus", "new.lus")["edits"]],
                         ["removed"])

    def test_the_same_model_and_a_broken_one(self) -> None:
        demo = DEMOS / "design-space.lus"
        self.assertIn("0 verdicts and 0 classes changed", self.gloss("diff", demo, demo).stdout)
        self.assertIn("missing.lus", self.gloss("diff", "missing.lus", demo, status=2).stderr)
