"""A seeded conveyor line of any number of stations, at about 20 equations a station after inlining."""

import random

from tests.bench.subject import Subject

LIBRARY = """\
const DWELL = 2;
const TOP = 2.5;

node ramp(wanted, step: real) returns (speed: real);
var last: real;
let
  last = 0.0 -> pre speed;
  speed = if wanted > last + step then last + step else if wanted < last - step then last - step else wanted;
tel

node steady(signal: bool) returns (sure: bool);
var seen: int;
let
  seen = if not signal then 0 else if (0 -> pre seen) < DWELL then (0 -> pre seen) + 1 else DWELL;
  sure = seen = DWELL;
tel

node count(event: bool) returns (n: int);
let
  n = (0 -> pre n) + (if event then 1 else 0);
tel
"""


def station(i: int, stations: int, draw: random.Random) -> str:
    """Station i passes a box on when the next has room. A crane visits the stations in turn."""
    room, step = draw.randint(2, 5), draw.choice(["0.25", "0.5", "1.0"])
    onward = f"room{i + 1}" if i < stations else "collect"
    return f"""
  -- Station {i}
  held{i} = 0 -> pre boxes{i};
  room{i} = held{i} < {room};
  jammed{i} = steady(eye{i} and not (false -> pre pass{i}));
  pass{i} = held{i} > 0 and {onward} and not jammed{i} and not halt and speed{i} > 0.0;
  boxes{i} = held{i} + (if pass{i - 1} then 1 else 0) - (if pass{i} then 1 else 0);
  wanted{i} = if halt or jammed{i} or dial{i} < 0.0 then 0.0 else if dial{i} > TOP then TOP else dial{i};
  speed{i} = ramp(wanted{i}, {step});
  lift{i} = crane = {i} and jammed{i};
  stock{i} = stock{i - 1} + boxes{i};
  lifts{i} = lifts{i - 1} + (if lift{i} then 1 else 0);
  fits{i} = fits{i - 1} and boxes{i} >= 0 and boxes{i} <= {room};
  calm{i} = calm{i - 1} and speed{i} >= 0.0 and speed{i} <= TOP;
  stuck{i} = stuck{i - 1} and jammed{i};
"""


def conveyor(stations: int, seed: int) -> str:
    """Five valid properties and two falsified ones. All but `polite` depend on every station."""
    draw, numbers = random.Random(seed), range(1, stations + 1)
    inputs = "".join(f";\n  eye{i}: bool; dial{i}: real" for i in numbers)
    outputs = "".join(f";\n  speed{i}: real; lift{i}: bool" for i in numbers)
    local = "".join(
        f"  held{i}, boxes{i}, stock{i}, lifts{i}: int; wanted{i}: real;\n"
        f"  room{i}, jammed{i}, pass{i}, fits{i}, calm{i}, stuck{i}: bool;\n"
        for i in numbers
    )
    properties = {
        "fits": f"fits{stations}",
        "calm": f"calm{stations}",
        "conserved": f"stock = count(pass0) - count(pass{stations})",
        "exclusive": f"lifts{stations} <= 1",
        "polite": "lift1 => not pass1",
        "flowing": f"not stuck{stations}",
        "light": "stock < 4",
    }
    return f"""{LIBRARY}
node line(feed, collect, halt: bool{inputs})
returns (stock: int{outputs});
var
  crane, stock0, lifts0: int; pass0, fits0, calm0, stuck0, {", ".join(properties)}: bool;
{local}let
  crane = 1 -> if pre crane < {stations} then pre crane + 1 else 1;
  pass0 = feed and room1 and not halt;
  stock0 = 0;
  lifts0 = 0;
  fits0 = true;
  calm0 = true;
  stuck0 = true;
{"".join(station(i, stations, draw) for i in numbers)}
  stock = stock{stations};
{"".join(f"  {name} = {formula}; --%PROPERTY {name};{chr(10)}" for name, formula in properties.items())}tel
"""


CONVEYOR = Subject(
    conveyor,
    valid="fits",
    falsified="light",
    local="polite",
    needed="room1",
    late="pass2",
    constant="DWELL",
    edit=("pass0 = feed and room1", "pass0 = feed"),
)
