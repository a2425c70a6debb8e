"""gloss check and gloss explain: reports, statuses, options and bad input."""

import json
from xml.etree import ElementTree

from tests.support.models import BOTH, BRAKES, ENDLESS
from tests.support.program import ProgramTest


class Reports(ProgramTest):
    def test_explanation_as_json(self):
        report = self.json("explain", self.write("m.lus", BRAKES))
        (ok,) = report["properties"]
        self.assertEqual(report["file"], "m.lus")
        self.assertEqual(
            [ok[key] for key in ("name", "node", "kind", "verdict", "line")],
            ["ok", "main", "property", "valid", 12],
        )
        why = ok["explanation"]
        self.assertTrue(why["complete"])
        self.assertEqual(why["must"], ["limit", "cap", "out", "ok"])
        self.assertEqual(why["may"], ["front", "rear"])
        self.assertEqual(why["irrelevant"], ["horn", "calm"])
        self.assertEqual(why["undecided"], [])
        self.assertEqual([core[2] for core in why["cores"]], ["front", "rear"])
        self.assertIn(["front", "rear"], why["cut_sets"])

    def test_explanation_as_text(self):
        text = self.gloss("explain", self.write("m.lus", BOTH), status=1).stdout
        self.assertRegex(text, r"✓ ok: valid \(.*\)  property at m.lus:12\n")
        self.assertIn("MUST        limit, cap, out, ok\n", text)
        self.assertIn("core 2      MUST and rear\n", text)
        self.assertIn("✗ calm: falsified (2 steps)", text)
        self.assertRegex(text, r"calm +true +false\n")
        self.assertIn("m.lus: 1 valid, 1 falsified", text)
        self.assertNotIn("\033", text)

    def test_counterexample_keeps_huge_values_exact(self):
        huge = str(10**40)
        model = f"node main(x: int) returns (ok: bool); let ok = x <> {huge}; --%PROPERTY ok;\ntel"
        (ok,) = self.json("check", self.write("m.lus", model), status=1)["properties"]
        self.assertEqual(ok["trace"], {"length": 1, "signals": {"x": [huge], "ok": [False]}})

    def test_each_mode_finishes_its_own_job(self):
        model = self.write("m.lus", BRAKES)
        for mode in ("quick", "minimal", "must"):
            why = self.json("explain", model, "--mode", mode)["properties"][0]["explanation"]
            self.assertEqual((why["mode"], why["finished"]), (mode, True))
            if mode == "must":
                self.assertEqual(why["must"], ["limit", "cap", "out", "ok"])
            else:
                self.assertLessEqual({"limit", "cap", "out", "ok"}, set(why["cores"][0]))

    def test_property_option_chooses(self):
        model = self.write("m.lus", BOTH)
        report = self.json("--property", "ok", "check", model)
        self.assertEqual([p["name"] for p in report["properties"]], ["ok"])
        self.assertIn("it has ok, calm", self.gloss("check", model, "--property=no", status=2).stderr)

    def test_a_bad_file_does_not_stop_the_others(self):
        files = [self.write("bad.lus", "node"), self.write("m.lus", BOTH)]
        run = self.gloss("check", *files, "--json", "--junit", "out.xml", status=2)
        bad, good = map(json.loads, run.stdout.splitlines())
        self.assertEqual((bad["properties"], bad["errors"][0]["line"]), ([], 1))
        self.assertEqual([p["verdict"] for p in good["properties"]], ["valid", "falsified"])
        suites = ElementTree.fromstring(self.read("out.xml"))
        self.assertEqual(
            [[suite.get(key) for key in ("name", "tests", "failures", "errors")] for suite in suites],
            [["bad.lus", "1", "0", "1"], ["m.lus", "2", "1", "0"]],
        )

    def test_a_report_never_replaces_the_model(self):
        model = self.write("m.lus", BRAKES)
        self.gloss("check", model, "--junit", model, status=2)
        self.assertEqual(self.read(model), BRAKES)

    def test_names_stay_text_in_junit(self):
        model = 'node main(x: int) returns (y: int); let y = x; check "a<b & \x01" y = x; tel'
        self.gloss("check", self.write('<"m">.lus', model), "--junit", "out.xml")
        suite = ElementTree.fromstring(self.read("out.xml"))[0]
        self.assertEqual(suite.get("name"), '<"m">.lus')
        self.assertTrue(suite[0].attrib["name"].startswith("a<b & "))

    def test_a_witness_is_good_news(self):
        model = "node main(x: int) returns (y: int); let y = x; check reachable y = 3; tel"
        (goal,) = self.json("check", self.write("m.lus", model))["properties"]
        self.assertEqual((goal["verdict"], goal["trace"]["signals"]["y"]), ("valid", ["3"]))
        never = self.write("n.lus", model.replace("y = 3", "y > x"))
        self.assertIn(": unreachable", self.gloss("check", never, status=1).stdout)

    def test_an_open_goal_does_not_starve_explanations(self):
        report = self.json("explain", self.write("m.lus", ENDLESS), "--timeout", "3", status=3)
        easy, endless = report["properties"]
        self.assertEqual(easy["explanation"]["cores"], [["other", "easy"]])
        self.assertEqual((endless["verdict"], report["stopped"]), ("unknown", "out of time"))
        self.assertGreater(endless["cleared"], 0)


CONTRACT = """\
node half(x: int) returns (y: int);
(*@contract guarantee y >= 0; *)
let y = BODY; tel
node main(x: int) returns (z: int);
let z = half(x); check "sign" z >= 0; check "small" z <= 5; --%MAIN;
tel
"""


class Contracts(ProgramTest):
    def flags(self, body):
        model = self.write("m.lus", CONTRACT.replace("BODY", body))
        properties = self.json("check", "--compositional", model, status=1)["properties"]
        return {p["name"]: p.get("flags") for p in properties if p["node"] == "main"}

    def test_a_weak_contract_is_named(self):
        self.assertEqual(self.flags("1"), {"sign": None, "small": ["maybe spurious"]})

    def test_an_unproved_contract_is_named(self):
        self.assertEqual(self.flags("x")["sign"], ["conditional"])

    def test_the_contract_of_an_imported_node_is_trusted_only_where_it_is_needed(self):
        text = CONTRACT.replace("node half", "node imported half").replace("let y = BODY; tel", "")
        model = self.write("m.lus", text.replace("z <= 5", "x = x"))
        sign, small = self.json("explain", model)["properties"]
        self.assertEqual((sign["flags"], small.get("flags")), (["trusting"], None))
        self.assertIn("imported node half", sign["notes"][0])


class Usage(ProgramTest):
    def test_bad_models_get_a_place_and_status_2(self):
        self.write("empty.lus", "")
        self.write("binary.lus", bytes(range(256)))
        self.write("typed.lus", BRAKES.replace("limit = 50", "limit = true"))
        for name in ("missing.lus", "empty.lus", "binary.lus", "typed.lus"):
            for command in ("check", "screen"):
                error = self.gloss(command, name, status=2).stderr
                self.assertRegex(error, rf"^{name}(:\d+:\d+)?: error: ")
                self.assertNotRegex(error, "[\0-\x08\x0e-\x1f]")
        self.assertRegex(error, r"typed.lus:5:\d+: error: .*\n.*limit = true;\n.*\^")

    def test_bad_usage_is_named(self):
        for arguments, message in [
            ("check", "too few arguments"),
            ("chek m.lus", "'chek' is neither a command nor a file"),
            ("check m.lus --fast", "no option '--fast'"),
            ("check m.lus --mode all", "only of: explain"),
            ("explain m.lus --mode most", "quick|minimal|must|all"),
            ("check m.lus --timeout soon", "positive number of seconds"),
            ("check m.lus --jobs -1", "whole number"),
            ("check m.lus --main", "takes NODE"),
            ("check m.lus --json=1", "takes no value"),
        ]:
            self.assertIn(message, self.gloss(*arguments.split(), status=2).stderr)

    def test_the_screen_needs_a_terminal(self):
        self.assertIn("needs a terminal", self.gloss(self.write("m.lus", BRAKES), status=2).stderr)

    def test_every_command_has_help(self):
        listed = self.gloss("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        names = [line.split()[0] for line in listed.splitlines() if line[2] != " "]
        self.assertLessEqual({"check", "explain", "script"}, set(names))
        for name in names:
            text = self.gloss(name, "--help").stdout
            self.assertRegex(text, "^Usage: gloss ")
            self.assertIn("--version", text)

    def test_version(self):
        self.assertRegex(self.gloss("--version").stdout, r"^gloss \d+\.\d+\.\d+ \(Z3 .*4\.")
