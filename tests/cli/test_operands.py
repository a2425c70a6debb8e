"""On random equations, what the operands view leaves out can really be any value."""

import random
import re
from dataclasses import dataclass

from tests.support.program import ProgramTest

SEEDS = range(20)
# By type, the forms of an expression, with a letter for the type of each hole.
FORMS = {
    "B": ["(B and B)", "(B or B)", "(B => B)", "(not B)", "(if B then B else B)", "(B -> P)",
          "(R.p)", "(R = R)", "both(B, B)", "first(R, B)"],
    "R": ["(pair {p = B; q = B})", "(if B then R else R)", "(R {q := B})", "(R -> Q)"],
    "P": ["(pre B)"],
    "Q": ["(pre R)"],
}
LEAVES = {"B": ["a", "b", "c", "true", "(pre a)"], "R": ["r", "s"], "P": ["(pre b)"], "Q": ["(pre r)"]}
TYPES = {"B": "bool", "R": "pair", "P": "bool", "Q": "pair"}
MODEL = """type pair = struct {{p: bool; q: bool}};
node both(x, y: bool) returns (z: bool); let z = x and y; tel
node first(x: pair; y: bool) returns (z: bool); let z = x.p; tel
node main(a, b, c: bool; r, s: pair{inputs}) returns (ok: bool);
var v, w: {type};
let
  assert a;
  v = {loose};
  w = {written};
  ok = v = w;
  --%IVC v;
  --%PROPERTY ok;
tel
"""


@dataclass
class Expression:
    type: str
    pieces: list["str | Expression"]

    def __str__(self) -> str:
        return "".join(map(str, self.pieces))


def expression(draw: random.Random, kind: str, depth: int) -> Expression:
    form = draw.choice(FORMS[kind] if depth else LEAVES[kind])
    pieces = re.split("([BRPQ])", form)
    below = [expression(draw, p, draw.randrange(depth)) if p in TYPES else p for p in pieces]
    return Expression(kind, below)


def fill(written: Expression, shown: str, inputs: list[str]) -> tuple[str, str]:
    """The expression with a new input for each `_` in how it is shown, and the rest of that."""
    if gap := re.match(r"\(_\)|_", shown):
        inputs.append(f"; any{len(inputs)}: {TYPES[written.type]}")
        return f"any{len(inputs) - 1}", shown[gap.end() :]
    text = ""
    for piece in written.pieces:
        if isinstance(piece, str):
            assert shown.startswith(piece), (piece, shown)
            text, shown = text + piece, shown[len(piece) :]
        else:
            part, shown = fill(piece, shown, inputs)
            text += part
    return text, shown


class Operands(ProgramTest):
    def test_the_property_holds_with_an_input_for_each_gap(self):
        gaps = 0
        for seed in SEEDS:
            draw = random.Random(seed)
            written = expression(draw, draw.choice("BR"), 5)
            fields = {"type": TYPES[written.type], "written": written}
            model = self.write("m.lus", MODEL.format(inputs="", loose=written, **fields))
            shown = re.search(r" 8  v = (.*);", self.script(model, "operands"))
            inputs: list[str] = []
            loose, _ = fill(written, shown[1], inputs) if shown else (written, "")
            self.write("m.lus", MODEL.format(inputs="".join(inputs), loose=loose, **fields))
            with self.subTest(seed=seed, loose=loose):
                self.gloss("check", model)
            gaps += len(inputs)
        self.assertGreater(gaps, len(SEEDS) // 2)
