"""Named rules, and how a list of them chooses among readings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..runtime.errors import InputError, Part

Reading = TypeVar("Reading")

_CLEARLY = 2  # a reading is out when another scores this many times as much
_MOST_LISTED = 8


@dataclass(frozen=True)
class Rule(Generic[Reading]):
    """The tests read each example, and check that it is read otherwise without its rule."""

    name: str
    score: Callable[[Reading], float]  # true or false, for most rules
    example: str  # a table with " / " between its rows, then " → " and how it is read


def narrow(readings: list[Reading], rules: Sequence[Rule[Reading]]) -> list[Reading]:
    """What is left when each rule in turn has dropped the readings that are clearly worse."""
    for rule in rules:
        if len(readings) > 1:
            scores = list(map(rule.score, readings))
            least = max(scores) / _CLEARLY
            readings = [r for r, score in zip(readings, scores, strict=True) if score >= least]
    return readings


def only(readings: list[Reading], doubt: str, *advice: Part) -> Reading:
    """The one reading, or an error: the `doubt`, the readings, and the `advice`."""
    if len(readings) == 1:
        return readings[0]
    listed = [*map(str, readings[:_MOST_LISTED]), *["others"] * (len(readings) > _MOST_LISTED)]
    raise InputError(f"{doubt} {', '.join(listed[:-1])} or {listed[-1]}; ", *advice)
