"""Each demo shows what its comment promises."""

import json

from tests.support.program import DEMOS, ProgramTest


class DemoTest(ProgramTest):
    def explain(self, demo, status=0):
        report = self.json("explain", DEMOS / f"{demo}.lus", status=status)
        return {found["name"]: found for found in report["properties"]}

    def assert_classes(self, found, must, may=""):
        self.assertEqual(found["verdict"], "valid")
        self.assertTrue(found["explanation"]["complete"])
        self.assertCountEqual(found["explanation"]["must"], must.split())
        self.assertCountEqual(found["explanation"]["may"], may.split())

    def test_every_demo_is_listed_with_a_summary(self):
        listed = [json.loads(line) for line in self.gloss("demos", "--json").stdout.splitlines()]
        names = [demo["file"].rpartition("/")[2] for demo in listed]
        self.assertCountEqual(names, [path.name for path in DEMOS.glob("*.lus")])
        self.assertGreaterEqual(len(names), 10)
        for demo in listed:
            self.assertRegex(demo["summary"], r"^\S.{10,}[.?]$", demo["file"])

    def test_brakes_has_two_limiters(self):
        found = self.explain("brakes", status=1)
        self.assert_classes(found["ok"], "limit cap out ok", may="front rear")
        self.assertEqual(found["smooth"]["trace"]["length"], 2)

    def test_tank_has_one_core(self):
        found = self.explain("tank")["dry_floor"]
        self.assert_classes(found, "before valve_open inflow level dry_floor")

    def coverage(self, model):
        return self.json("coverage", model, status=None)

    def test_doors_never_needs_the_obstacle_sensor_until_a_property_asks(self):
        model = DEMOS / "doors.lus"
        self.assertEqual(self.coverage(model)["coverage"][0]["unneeded"], ["blocked", "closing"])
        text = model.read_text().replace("\ntel", "\n  check obstacle => not closing;\ntel")
        self.assertEqual(self.coverage(self.write("more.lus", text))["coverage"][0]["unneeded"], [])

    def test_boiler_holds_without_its_valve(self):
        self.assert_classes(self.explain("boiler")["relieved"], "assert~0 too_high relieved")
        [finding] = self.coverage(DEMOS / "boiler.lus")["findings"]
        self.assertEqual((finding["kind"], finding["text"]), ("vacuous", "too_high"))

    def test_battery_proves_a_falsehood_from_its_assumptions(self):
        self.assertEqual(self.explain("battery")["short_shift"]["verdict"], "valid")
        text = (DEMOS / "battery.lus").read_text().replace("assert charge > 0;", "")
        found = self.json("check", self.write("free.lus", text), status=1)["properties"][0]
        self.assertEqual(found["trace"]["length"], 9)
        finding = self.coverage(DEMOS / "battery.lus")["findings"][0]
        self.assertEqual((finding["kind"], finding["steps"]), ("dead-end", 4))

    def test_watchdog_fails_after_33_steps(self):
        found = self.explain("watchdog", status=1)["bites_in_time"]
        self.assertEqual(found["trace"]["length"], 33)

    def test_car_park_needs_both_counters(self):
        found = self.explain("car-park")["never_overfull"]
        self.assert_classes(found, "barrier_up change cars spaces never_overfull")
        self.assertRegex(self.script(DEMOS / "car-park.lus", "proof"), r"L1 .*(spaces|cars)")

    def test_wipers_has_one_dead_branch(self):
        goals = self.json("tests", DEMOS / "wipers.lus", "--out", "suite")["goals"]
        missed = {(goal["status"], goal["text"]) for goal in goals if goal["status"] != "covered"}
        self.assertEqual(missed, {("unreachable", "rain > 8")})

    def test_pump_requirements_rest_on_different_parts(self):
        found = self.explain("pump")
        self.assert_classes(found["air_stops_flow"], "hazard mode flow air_stops_flow")
        self.assert_classes(found["within_limit"], "basal_rate flow within_limit")
        self.assert_classes(found["boluses_apart"], "before wait locked mode boluses_apart")

    def test_voter_needs_any_two_sensors(self):
        found = self.explain("voter")["accurate"]
        self.assert_classes(
            found, "low high voted accurate near~0.close", may="assert~0 assert~1 assert~2"
        )
        self.assertEqual(len(found["explanation"]["cores"]), 3)

    def test_cruise_tells_its_calls_apart(self):
        found = self.explain("cruise", status=1)
        self.assert_classes(
            found["waits_for_driver"],
            "engages resumes mode waits_for_driver rising~0.pressed rising~1.pressed",
        )
        self.assertEqual(found["brake_wins"]["verdict"], "valid")
        self.assertEqual(found["sane_target"]["trace"]["signals"]["target"][-1], "0")

    def test_average_divides_by_zero_and_stays_in_bounds(self):
        verdicts = {(p["kind"], p["verdict"]) for p in self.explain("average", status=1).values()}
        self.assertEqual(
            verdicts, {("range", "valid"), ("index", "valid"), ("division", "falsified")}
        )

    def test_jugs_takes_six_moves(self):
        trace = self.explain("jugs", status=1)["impossible"]["trace"]
        self.assertEqual((trace["length"], trace["signals"]["big"][-1]), (6, "4"))
