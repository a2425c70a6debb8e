"""Small models for the tests of the proof explorer."""

BRAKES = """\
node main(speed: int) returns (ok: bool);
var limit, cap, front, rear, horn, pad, out: int;
let
  limit = 50;
  cap = limit;
  front = if speed > cap then cap else speed;
  rear = cap - 1;
  horn = speed + 1;
  pad = 2 * speed;
  out = if front < rear then front else rear;
  ok = out <= 50 or pad = 7;
  --%PROPERTY ok;
tel
"""

# The proof needs two lemmas, and with `acc` cut the property fails at step 2.
ROCKET = """\
node main() returns (ok: bool);
var acc, vel, pos: int;
let
  acc = 1 -> pre acc + 1;
  vel = 1 -> pre vel + pre acc;
  pos = 1 -> pre pos + pre vel;
  ok = pos > 0;
  --%PROPERTY ok;
tel
"""

# Valid, but only a nonlinear lemma proves it.
SQUARES = """\
node main() returns (ok: bool);
var n, square, spare: int;
let
  n = 0 -> pre n + 1;
  square = 0 -> pre square + 2 * pre n + 1;
  spare = n + square;
  ok = n = 1000000 => square = 1000000000000;
  --%PROPERTY ok;
tel
"""


def guards(*widths: int) -> str:
    """A model that needs one guard from each group, and so has the product as its cores."""
    groups = [[f"{chr(ord('a') + i)}{j}" for j in range(width)] for i, width in enumerate(widths)]
    names = [name for group in groups for name in group]
    equations = "".join(f"  {name} = true;\n" for name in names)
    needs = " and ".join(f"({' or '.join(group)})" for group in groups)
    return (
        f"node main() returns (ok: bool);\nvar {', '.join(names)}: bool;\n"
        f"let\n{equations}  ok = {needs};\n  --%PROPERTY ok;\ntel\n"
    )
