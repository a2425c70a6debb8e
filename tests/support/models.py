"""Small models that the tests of the frame share."""

BRAKES = """\
-- Either brake keeps the speed down.
node main(speed: int) returns (ok, calm: bool);
var limit, cap, front, rear, horn, out: int;
let
  limit = 50;
  cap = limit;
  front = if speed > cap then cap else speed;
  rear = cap - 1;
  horn = speed + 1;
  out = if front < rear then front else rear;
  ok = out <= 50;
  --%PROPERTY ok;
  calm = true -> speed <= pre speed + 10;
tel
"""

# With a second property, which fails at step 1.
BOTH = BRAKES.replace("tel", "  --%PROPERTY calm;\ntel")

# `easy` is proved at once. `endless` is false, but only after more steps than any test has time for.
ENDLESS = """\
node main(go: bool) returns (easy, endless: bool);
var n, other: int;
let
  n = 0 -> if go then pre n + 1 else pre n;
  other = 3;
  easy = other > 0;
  endless = n < 1000000000;
  --%PROPERTY easy;
  --%PROPERTY endless;
tel
"""

CALLS = """\
node clamp(x: int) returns (y: int);
let
  y = if x > 9 then 9 else x;
tel

node main(a: int) returns (ok: bool);
var used, spare: int;
let
  used = clamp(a);
  spare = clamp(a + 1);
  ok = used <= 9;
  --%PROPERTY ok;
tel
"""
