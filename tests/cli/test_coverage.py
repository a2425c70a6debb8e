"""`gloss coverage`, its reports, and the vacuity flag of `gloss explain`."""

import csv
import html
import io
import os
import re
import shutil
import subprocess
import unittest

from tests.support.program import PATIENCE, ProgramTest

VACUOUS = """node main(heat: int) returns (ok: bool);
var mild, alarm, vent: bool;
let
  mild = heat < 60;
  assert mild;
  alarm = heat > 90;
  vent = heat > 95;
  ok = alarm => vent;
  --%PROPERTY ok;
tel
"""

FUSE = """node main() returns (ok: bool);
var fuse, age: int;
let
  fuse = 2 -> pre fuse - 1;
  assert fuse > 0;
  age = 0 -> pre age + 1;
  ok = age < 4;
  --%PROPERTY ok;
tel
"""

BRAKES = """node main(speed: int) returns (out: int);
var limit, front, rear, horn: int; ok, low, bad: bool;
let
  limit = 50;
  front = if speed > limit then limit else speed;
  rear = limit - 1;
  horn = speed + 1;
  out = if front < rear then front else rear;
  ok = out <= 50;
  low = rear < 50;
  --%PROPERTY ok;
  --%PROPERTY low;
  bad = horn < 0;
tel
"""

# The callee's assumption and the cover of the modes follow from the assumption, as they should.
CONTRACT = """\
function imported gain(x: int) returns (y: int);
(*@contract assume x >= 0; guarantee y > 0; *)

node main(x: int) returns (y: int);
(*@contract
  assume x >= 0;
  mode idle (require x = 0; ensure y = 0;);
  mode busy (require x > 0; ensure y > 0;);
*)
let y = if x = 0 then 0 else gain(x); tel
"""


class Findings(ProgramTest):
    def test_an_antecedent_that_never_holds(self):
        (finding,) = self.json("coverage", self.write("m.lus", VACUOUS))["findings"]
        self.assertEqual((finding["kind"], finding["reason"]), ("vacuous", "antecedent"))
        self.assertEqual((finding["property"], finding["text"], finding["line"]), ("ok", "alarm", 8))
        self.assertEqual(finding["elements"], ["mild", "assert~0", "alarm"])

    def test_runs_that_all_end(self):
        (finding,) = self.json("coverage", self.write("m.lus", FUSE))["findings"]
        self.assertEqual((finding["kind"], finding["steps"]), ("dead-end", 2))
        self.assertEqual(finding["elements"], ["fuse", "assert~0"])
        self.assertEqual(finding["trace"]["signals"]["fuse"], ["2", "1"])

    def test_a_sound_model_has_none(self):
        report = self.json("coverage", self.write("m.lus", BRAKES))
        self.assertEqual((report["findings"], report["findings_complete"]), ([], True))

    def test_a_requirement_defined_by_an_assertion(self):
        text = VACUOUS.replace("ok = alarm => vent;", "assert req = (alarm => vent); ok = req;")
        model = self.write("m.lus", text.replace("heat: int", "heat: int; req: bool"))
        self.assertEqual([f["text"] for f in self.json("coverage", model)["findings"]], ["alarm"])

    def test_a_sound_contract_has_none(self):
        model = self.write("m.lus", CONTRACT)
        report = self.json("coverage", model)
        self.assertEqual((report["findings"], report["findings_complete"]), ([], True))
        self.assertNotIn("vacuous", self.gloss("explain", model).stdout)

    def test_explain_flags_the_verdict(self):
        contradictory = FUSE.replace("fuse > 0", "fuse > 2")
        for text, flag in [(VACUOUS, "vacuous"), (FUSE, "dead-end"), (contradictory, "inconsistent")]:
            model = self.write("m.lus", text)
            self.assertIn(f"ok: valid {flag}", self.gloss("explain", model).stdout)
            self.assertEqual(self.json("explain", model)["properties"][0]["flags"], [flag])
        self.assertNotIn("flags", self.json("explain", self.write("m.lus", BRAKES))["properties"][0])


class Reports(ProgramTest):
    def setUp(self):
        super().setUp()
        self.model = self.write("m.lus", BRAKES)

    def test_figures_and_matrix(self):
        (node,) = self.json("coverage", self.model)["coverage"]
        self.assertEqual([node[key] for key in ("total", "must", "model")], [8, 5, 6])
        self.assertEqual(node["properties"][0], {"name": "ok", "ivc": 4, "must": 3, "may": 5})
        self.assertEqual(node["unneeded"], ["horn", "bad"])
        rear = next(row for row in node["elements"] if row["name"] == "rear")
        self.assertEqual((rear["must"], rear["may"]), (["low"], ["ok"]))

    def test_a_falsified_property_covers_nothing(self):
        model = self.write("m.lus", BRAKES.replace("tel", "--%PROPERTY bad;\ntel"))
        (node,) = self.json("coverage", model, status=1)["coverage"]
        self.assertEqual(node["unneeded"], ["horn", "bad"])

    def test_what_is_undecided_is_not_called_unneeded(self):
        run = self.json("coverage", self.model, "--mode", "must", "--property", "ok", status=None)
        (node,) = run["coverage"]
        self.assertFalse({"front", "rear"} & set(node["unneeded"]))
        self.assertGreaterEqual(node["ivc"], node["must"])

    def test_text(self):
        text = self.gloss("coverage", self.model).stdout
        self.assertRegex(text, r"\nrear +6  ○ ●\n")
        self.assertIn("ok: MUST limit, out, ok  MAY front, rear", text)
        self.assertIn("Model coverage 75%", text)

    def test_csv(self):
        text = self.gloss("coverage", self.model, "--csv", "-").stdout
        rows = {row["element"]: row for row in csv.DictReader(io.StringIO(text))}
        self.assertEqual([rows["rear"][key] for key in ("line", "ok", "low")], ["6", "MAY", "MUST"])
        self.assertEqual(rows["horn"]["all properties"], "irrelevant")

    def test_the_users_text_stays_text(self):
        hostile = "=1+1</script><b>é"
        model = self.write("m.lus", BRAKES.replace("tel", f'check "{hostile}" limit > 0;\ntel'))
        self.gloss("coverage", model, "--csv", "m.csv", "--html", "m.html")
        self.assertEqual(next(csv.reader(io.StringIO(self.read("m.csv"))))[-1], "'" + hostile)
        page = self.read("m.html")
        self.assertEqual((page.count("</script>"), page.count("<b>")), (1, 0))
        self.assertIn(hostile, html.unescape(page))
        self.assertNotRegex(page, r"src=|href=\"[^#]|url\(|@import")

    @unittest.skipUnless(shutil.which("chromium"), "needs Chromium")
    def test_the_page_recolours_for_a_property(self):
        self.gloss("coverage", self.model, "--html", "m.html")
        choose = (
            "<script>const menu = document.querySelector('select'); menu.selectedIndex = 1;"
            "menu.dispatchEvent(new Event('change'))</script>"
        )
        self.write("chosen.html", self.read("m.html") + choose)
        quiet = "gpu quic background-networking component-update sync".split()
        command = ["chromium", "--headless", "--no-first-run", *(f"--disable-{q}" for q in quiet)]
        command += ["--no-sandbox"] * (os.geteuid() == 0)
        command += [f"--user-data-dir={self.folder}/browser", "--dump-dom"]
        dom = subprocess.check_output(
            [*command, (self.folder / "chosen.html").as_uri()],
            stderr=subprocess.DEVNULL,
            text=True,
            timeout=PATIENCE,
        )
        margin = r'class="?mark"? data-s="\d+" data-c="?(\w)'
        self.assertEqual("".join(re.findall(margin, self.read("m.html"))), "MmMiMMMi")
        self.assertEqual("".join(re.findall(margin, dom)), "MmmiMMii")

    def test_bad_outputs(self):
        run = self.gloss("coverage", self.model, "--html", "none/m.html", status=2)
        self.assertIn("cannot write none/m.html", run.stderr)
        self.gloss("coverage", self.model, "--csv", "-", "--json", status=2)
        self.gloss("coverage", self.model, "--html", self.model, status=2)
        self.assertEqual(self.read(self.model), BRAKES)

    def test_in_a_script(self):
        text = self.script(self.write("m.lus", VACUOUS), "coverage", "matrix", "report r.csv")
        self.assertIn("the antecedent `alarm` (line 8) never holds", text)
        self.assertRegex(text, r"vent +7  ·")
        self.assertIn('"vent",7,irrelevant', self.read("r.csv"))
