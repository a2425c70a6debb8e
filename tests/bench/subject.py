"""A generated model that can be made in any size, and the names that the benchmarks ask about."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Subject:
    text: Callable[[int, int], str]  # from the number of units and a seed
    valid: str  # a property that depends on every unit
    falsified: str
    local: str  # a valid property of one unit
    needed: str  # a stream that `valid` needs
    late: str  # a Boolean stream that a run can raise only after some steps
    constant: str  # to sweep from 1 to 8
    edit: tuple[str, str]  # turns the model into an older version
