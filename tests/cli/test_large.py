"""Models of many like units, which the solver's shortcuts settle. Their answers follow from how they are built."""

from tests.support.program import ProgramTest

UNITS = 120
CELL = """
node cell(up: bool; rate, top: int) returns (level, draw: int);
var last: int;
let
  last = 0 -> pre level;
  level = if up and last < top then last + 1 else if not up and last > 0 then last - 1 else last;
  draw = if level < 2 or rate < 0 then 0 else if rate > 10 then 10 else rate;
tel
"""


def bank(tall: int | None = None) -> str:
    """Every cell counts up to 3 at most, but the tall one to 4. From level 2 each draws up to 10."""
    units = range(UNITS)
    return (
        CELL
        + f"node bank({'; '.join(f'up{i}: bool; rate{i}: int' for i in units)}) returns (total: int);\n"
        + f"var {', '.join(f'level{i}, draw{i}' for i in units)}: int; low, within, slack: bool;\nlet\n"
        + "".join(f"  level{i}, draw{i} = cell(up{i}, rate{i}, {3 + (i == tall)});\n" for i in units)
        + f"  total = {' + '.join(f'draw{i}' for i in units)};\n"
        + f"  low = {' and '.join(f'level{i} <= 3' for i in units)}; --%PROPERTY low;\n"
        + f"  within = total <= {10 * UNITS}; --%PROPERTY within;\n"
        + f"  slack = total < {10 * UNITS}; --%PROPERTY slack;\ntel\n"
    )


class LargeTest(ProgramTest):
    def verdicts(self, text: str) -> dict[str, int | str]:
        report = self.json("check", self.write("bank.lus", text), status=1)
        return {p["name"]: p["trace"]["length"] if "trace" in p else p["verdict"] for p in report["properties"]}

    def test_a_sum_reaches_its_limit_only_with_every_unit(self):
        self.assertEqual(self.verdicts(bank()), {"low": "valid", "within": "valid", "slack": 2})

    def test_one_odd_unit_among_its_like_is_found(self):
        for tall in (0, 77, UNITS - 1):
            with self.subTest(tall=tall):
                self.assertEqual(self.verdicts(bank(tall))["low"], 4)

    def test_each_unit_has_the_same_colours(self):
        model = self.write("bank.lus", bank())
        for goal, stems in (("within", ["draw"]), ("low", ["level", "last"])):
            with self.subTest(goal=goal):
                (result,) = self.json("explain", model, "--property", goal)["properties"]
                explanation = result["explanation"]
                expected = {f"cell~{i}.{stem}" for i in range(UNITS) for stem in stems}
                expected |= {f"{stems[0]}{i}" for i in range(UNITS)}
                expected |= {"within", "total"} if goal == "within" else {"low"}
                self.assertEqual(set(explanation["must"]), expected)
                self.assertEqual((explanation["complete"], explanation["may"]), (True, []))
