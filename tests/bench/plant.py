"""A seeded controller for any number of pumps, at about 25 equations a pump after inlining."""

import random

from tests.bench.subject import Subject

LIBRARY = """\
type mode = enum { Off, Warm, Run, Trip };
type order = struct { start: bool; stop: bool; rate: int };
type report = struct { running: bool; power: int };
const CAP = 100;
const PATIENCE = 3;

node median(a, b, c: int) returns (m: int);
var low, high: int;
let
  low = if a < b then a else b;
  high = if a < b then b else a;
  m = if c < low then low else if c > high then high else c;
tel

node clamp(x, most: int) returns (y: int);
let
  y = if x < 0 then 0 else if x > most then most else x;
tel

node timer(on: bool) returns (steps: int);
let
  steps = if on then (0 -> pre steps) + 1 else 0;
tel

node latch(raise, clear: bool) returns (held: bool);
let
  held = raise or (false -> pre held and not clear);
tel
"""
# Each pump with two limiters doubles the minimal cores of `budget`.
REDUNDANT_PUMPS = 3


def pump(i: int, redundant: bool, draw: random.Random) -> str:
    """Pump i runs only while an earlier one has its permit. Pump 0 is the supply."""
    feeder, warm_up = draw.randrange(max(0, i - 4), i), draw.randint(1, 3)
    heat = draw.choice([f"median(a{i}, b{i}, c{i})", f"median(a{i}, b{i}, a{i} -> pre heat{i})"])
    backup = f"clamp(order{i}.rate, CAP - 1)" if redundant else f"order{i}.rate + {draw.randint(1, 9)}"
    return f"""
  -- Pump {i}
  heat{i} = {heat};
  hot{i} = timer(heat{i} > {draw.randint(70, 95)}) >= PATIENCE;
  fault{i} = latch(hot{i}, reset);
  permit{i} = permit{feeder} and not fault{i};
  was{i} = Off -> pre mode{i};
  mode{i} = if not permit{i} then Trip
    else if was{i} = Trip then (if reset then Off else Trip)
    else if order{i}.stop then Off
    else if was{i} = Off and order{i}.start then Warm
    else if was{i} = Warm and (0 -> pre warmed{i}) >= {warm_up} then Run
    else was{i};
  warmed{i} = timer(mode{i} = Warm);
  limit{i} = clamp(order{i}.rate, CAP);
  backup{i} = {backup};
  power{i} = if mode{i} <> Run then 0 else if limit{i} < backup{i} then limit{i} else backup{i};
  report{i} = report {{ running = mode{i} = Run; power = power{i} }};
  starts{i} = (0 -> pre starts{i}) + (if was{i} = Off and mode{i} = Warm then 1 else 0);
  total{i} = total{i - 1} + report{i}.power;
  any_run{i} = any_run{i - 1} or report{i}.running;
  all_run{i} = all_run{i - 1} and report{i}.running;
  brisk{i} = brisk{i - 1} and warmed{i} <= {warm_up};
"""


def plant(pumps: int, seed: int) -> str:
    """Four valid properties and two falsified ones. All but `orderly` depend on every pump."""
    draw, numbers = random.Random(seed), range(1, pumps + 1)
    redundant = draw.sample(numbers, min(pumps, REDUNDANT_PUMPS))
    inputs = "".join(f";\n  order{i}: order; a{i}, b{i}, c{i}: int" for i in numbers)
    outputs = "".join(f";\n  report{i}: report; starts{i}: int" for i in numbers)
    local = "".join(
        f"  heat{i}, warmed{i}, limit{i}, backup{i}, power{i}, total{i}: int; was{i}, mode{i}: mode;\n"
        f"  hot{i}, fault{i}, permit{i}, any_run{i}, all_run{i}, brisk{i}: bool;\n"
        for i in numbers
    )
    return f"""{LIBRARY}
node plant(emergency, reset: bool{inputs})
returns (total: int{outputs});
var
  total0: int; permit0, any_run0, all_run0, brisk0: bool;
  budget, interlock, brisk, orderly, reserve, smooth: bool;
{local}let
  assert not (emergency and reset);
  permit0 = not latch(emergency, reset);
  total0 = 0;
  any_run0 = false;
  all_run0 = true;
  brisk0 = true;
{"".join(pump(i, i in redundant, draw) for i in numbers)}
  total = total{pumps};
  budget = total <= {pumps} * CAP; --%PROPERTY budget;
  interlock = emergency => not any_run{pumps}; --%PROPERTY interlock;
  brisk = brisk{pumps}; --%PROPERTY brisk;
  orderly = mode1 = Run => was1 = Warm or was1 = Run; --%PROPERTY orderly;
  reserve = not all_run{pumps}; --%PROPERTY reserve;
  smooth = true -> total - pre total < CAP; --%PROPERTY smooth;
tel
"""


PLANT = Subject(
    plant,
    valid="budget",
    falsified="reserve",
    local="orderly",
    needed="power1",
    late="all_run1",
    constant="PATIENCE",
    edit=("clamp(order1.rate, CAP)", "order1.rate"),
)
