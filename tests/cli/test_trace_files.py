"""`check --trace`, `gloss sim` and the trace formats."""

import json
import shutil
import subprocess
import unittest

from tests.support.program import GLOSS, ProgramTest

TANK = """\
type mode = enum {Off, On};
node tank(open: bool; flow: real; limit: subrange [0, 2000] of int; m: mode)
returns (level: real; ok: bool);
let
  assert flow < 100.0;
  level = (0.0 -> pre level) + (if open and m = On then flow else 0.0);
  ok = level <= real(limit);
  --%PROPERTY ok;
tel
"""
CLEAN = "open,flow,limit,m\ntrue,1.5,3,On\nfalse,2,3,Off\ntrue,1.75,3,On\n"
RUN = "open,flow,limit,m,level,ok\ntrue,1.5,3,On,1.5,true\nfalse,2.0,3,Off,1.5,true\ntrue,1.75,3,On,3.25,false\n"

# Each fails only through something that is no input of the main node.
NONDETERMINISTIC = {
    "pre": "node n(x: int) returns (ok: bool); let ok = pre x <> 7 or pre pre x <> 9; --%PROPERTY ok;\ntel",
    "function": """function f(a: int; b: bool) returns (c: int);
        node n(x: int) returns (ok: bool); let ok = f(x, true) <> f(x + 1, false) + 3; --%PROPERTY ok;
        tel""",
    "division": "node n(x, y: real) returns (ok: bool); let ok = y <> 0.0 or x / y <> 1.0 / 3.0; --%PROPERTY ok;\ntel",
    "imported": """node imported sensor(x: int) returns (y: int);
        node n(x: int) returns (ok: bool); let ok = true -> sensor(x) <> 5; --%PROPERTY ok;
        tel""",
    "no inputs": "node n() returns (c: int); let c = 0 -> pre c + 1; check c < 3; tel",
    "records": """type point = struct {x: int; tags: bool[2]};
        node n(p: point[2]) returns (ok: bool); let ok = p[1].x < 4 or not p[0].tags[1]; --%PROPERTY ok;
        tel""",
    "two nodes": """node a(x: int) returns (ok: bool); let ok = x < 1; --%PROPERTY ok;
        tel
        node b(x: int) returns (good: bool); let good = true -> x < 1; --%PROPERTY good;
        tel""",
}


class TraceFiles(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("tank.lus", TANK)

    def sim(
        self, name: str, content: str | bytes, *more: str, status: int
    ) -> subprocess.CompletedProcess[str]:
        return self.gloss(
            "sim", "tank.lus", "--inputs", self.write(name, content), *more, status=status
        )

    def test_a_counterexample_replays_whatever_is_left_open(self) -> None:
        for name, text in NONDETERMINISTIC.items():
            for extension in ("csv", "json"):
                with self.subTest(name, extension=extension):
                    model, folder = self.write("m.lus", text), f"{name}-{extension}"
                    (self.folder / folder).mkdir()
                    found = self.json(
                        "check", model, "--trace", f"{folder}/{{}}.{extension}", status=1
                    )
                    runs = self.json("sim", model, "--inputs", folder, status=1)["runs"]
                    self.assertLessEqual(
                        {
                            (p["node"], p["name"], p["trace"]["length"])
                            for p in found["properties"] if "trace" in p
                        },
                        {
                            (r["node"], f["name"], f["step"] + 1)
                            for r in runs for f in r["failures"]
                        },
                    )

    def test_a_plain_counterexample_is_a_plain_table_and_passes_once_the_model_is_fixed(
        self
    ) -> None:
        self.gloss("check", "tank.lus", "--trace", "out.csv", status=1)
        self.assertEqual(self.read("out.csv").splitlines()[0], "open,flow,limit,m,# level,# ok")
        self.write("tank.lus", TANK.replace("ok = level", "ok = true or level"))
        self.assertIn(
            "no property fails", self.gloss("sim", "tank.lus", "--inputs", "out.csv").stdout
        )

    def test_a_cut_equation_is_saved_with_the_run(self) -> None:
        self.script(
            "tank.lus",
            "cut level",
            "simulate start",
            "fix level 5000",
            "save-trace cut.csv",
            status=1,
        )
        self.assertIn("cut level", self.read("cut.csv"))
        self.assertIn(
            "ok fails at step 0",
            self.gloss("sim", "tank.lus", "--inputs", "cut.csv", status=1).stdout,
        )

    def test_json_is_nested_as_kind_2_has_it(self) -> None:
        model = self.write("m.lus", NONDETERMINISTIC["records"])
        self.gloss("check", model, "--trace", "out.json", status=1)
        (step,) = json.loads(self.read("out.json"))
        self.assertEqual((list(step), step["p"][0]["tags"][1]), (["p"], True))
        self.assertGreaterEqual(int(step["p"][1]["x"]), 4)

    def test_files_as_people_save_them_give_the_same_run(self) -> None:
        variants = {
            "clean.csv": CLEAN,
            "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
            "german.csv": "sep=;\nLauf 1;;;\n\nM;Flow;OPEN;limit\non;1,5;TRUE;3\n;;;\nOFF;2;FALSE;3\nOn;1,750;TRUE;3\n",
            "tabs.txt": CLEAN.replace(",", "\t").rstrip(),
            "quoted.csv": 'step,"open", flow ,limit,m,# why\n1,1,"1,5",3.0,On,"a, b"\n# note\n2,0,2E0,+3,Off\n3,1,7/4,3,On,\n',
            "kind2.json": '[{"open": true, "flow": 1.5, "limit": 3, "m": "On"},\n'
            '{"open": "false", "flow": "2", "limit": "3", "m": "Off"},{"m": "On", "open": true, "flow": "7/4", "limit": "3"}]',
        }
        for name, content in variants.items():
            with self.subTest(name):
                run = self.sim(name, content, "--trace", "-", status=1)
                self.assertEqual((run.stdout, run.stderr), (RUN, ""))

    def test_bad_files_name_the_place_and_the_cause(self) -> None:
        cases: list[tuple[str, str | bytes, str]] = [
            (
                "a.csv",
                CLEAN.replace("false,2", "false,"),
                "a.csv:3:2: error: flow has no value at step 1",
            ),
            (
                "a.csv",
                CLEAN.replace("\n", "\r\n\r\n").replace("Off", "Of"),
                "a.csv:5:4: error: m at step 1",
            ),
            ("a.csv", CLEAN.replace("2,3", "2,3.5"), "a.csv:3:3: error: limit at step 1"),
            ("a.csv", CLEAN.replace("2,3", "2,2001"), "a.csv:3:3: error: limit at step 1"),
            ("a.csv", CLEAN.replace("2,3", "2,1.000"), "thousands"),
            ("a.csv", CLEAN.replace("1.5", '"1,500"'), "ambiguous"),
            ("a.csv", CLEAN.replace("1.5", "01-Mar"), "date"),
            ("a.csv", CLEAN.replace("1.5", "1,5"), "a.csv:2:5: error: the row has more values"),
            (
                "a.csv",
                CLEAN.replace("flow", "flwo"),
                "lacks the input flow, and 'flwo' is no signal",
            ),
            ("a.csv", CLEAN.replace(",m", ",m,open"), "open heads column 1 too"),
            (
                "a.csv",
                "step,open,flow,limit,m\n0,true,1,3,On\n2,true,1,3,On\n",
                "a.csv:3:1: error: step 2 follows step 0",
            ),
            ("a.csv", CLEAN + 'true,"1,3,On\n', "quotation mark"),
            ("a.csv", CLEAN.encode("utf-16"), "UTF-16"),
            ("a.csv", CLEAN.partition("\n")[2], "header"),
            ("a.csv", "", "no steps"),
            ("a.json", '[\n{"open": true}]', "a.json:2:1: error: flow has no value at step 0"),
            ("a.json", '[{"open": tru}]', "a.json:1:"),
            ("a.json", '{"open": true}', "array"),
        ]
        for name, content, message in cases:
            with self.subTest(message):
                self.assertIn(message, self.sim(name, content, status=2).stderr)

    def test_expected_outputs_are_compared(self) -> None:
        good = "open,flow,limit,m,level,ok\ntrue,1/3,3,On,1/3,\ntrue,1,3,On,4/3,true\n"
        self.assertIn("all outputs as expected", self.sim("t/good.csv", good, status=0).stdout)
        self.write("t/bad.csv", good.replace("4/3", "1.5"))
        report = self.gloss("sim", "tank.lus", "--inputs", "t", status=1).stdout
        self.assertIn("level is 4/3 at step 1, but the file expects 1.5", report)
        self.assertIn("1 of 2 traces pass", report)

    def test_reals_are_decimals_where_those_are_exact(self) -> None:
        report = self.sim("a.csv", CLEAN.replace("1.75", "1/3"), status=0).stdout
        self.assertRegex(report, r"flow +1\.5 +2\.0 +1/3\n")

    def test_a_reached_mode_does_not_displace_the_counterexample(self) -> None:
        model = self.write(
            "modes.lus",
            "node n(x: int) returns (y: int);\n(*@contract mode any (require true; ensure y < 7;); *)\n"
            "let y = x; tel",
        )
        self.gloss("check", model, "--trace", "bug.csv", status=1)
        self.assertIn("any fails", self.gloss("sim", model, "--inputs", "bug.csv", status=1).stdout)

    def test_nothing_is_judged_past_a_broken_assertion(self) -> None:
        report = self.sim("a.csv", CLEAN.replace("false,2", "false,200"), status=3).stdout
        self.assertRegex(report, "break assert.* at step 1")
        self.assertNotIn("ok fails", report)

    def test_a_failed_write_leaves_the_old_file(self) -> None:
        self.write("out.csv", "precious")
        self.write("long.csv", CLEAN + "false,2,3,Off\n" * 2000)
        run = subprocess.run(
            [
                "sh",
                "-c",
                'trap "" XFSZ; ulimit -f 8; exec "$0" sim tank.lus --inputs long.csv --trace out.csv',
                GLOSS,
            ],
            cwd=self.folder, capture_output=True, text=True, check=False,
        )
        self.assertEqual(run.returncode, 2)
        self.assertIn("cannot write out.csv", run.stderr)
        self.assertEqual(self.read("out.csv"), "precious")
        self.assertEqual(
            {path.name for path in self.folder.iterdir()}, {"tank.lus", "long.csv", "out.csv"}
        )

    def test_a_trace_is_never_written_over_the_model(self) -> None:
        self.gloss("check", "tank.lus", "--trace", "tank.lus", status=2)
        self.sim("a.csv", CLEAN, "--trace", "./tank.lus", status=2)
        self.script("tank.lus", "save-trace tank.lus", status=2)
        self.assertEqual(self.read("tank.lus"), TANK)

    @unittest.skipUnless(shutil.which("vcd2fst"), "needs GTKWave's tools")
    def test_gtkwave_reads_the_vcd(self) -> None:
        model = self.write(
            "m.lus",
            "type m = enum {A, B}; node n(x: int[1]; r: real; e: m) returns (b: bool); let b = x[0] < 0; tel",
        )
        self.write("in.csv", f"x[0],r,e\n-2,0.5,A\n{2**70},0.5,B\n")
        self.gloss("sim", model, "--inputs", "in.csv", "--trace", "out.vcd")
        subprocess.run(
            ["vcd2fst", "out.vcd", "out.fst"], cwd=self.folder, check=True, capture_output=True
        )
        dump = subprocess.check_output(["fst2vcd", "out.fst"], cwd=self.folder, text=True)
        for expected in (
            "integer 128", f"b{'1' * 127}0 ", f"b{2**70:0128b} ", "r0.5 ", "sA ", "sB "
        ):
            self.assertIn(expected, dump)
