"""Which column holds the weights, if any does."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from ..runtime.errors import InputError, Option
from . import vocabulary as known
from .cells import is_number
from .pair import Pair
from .rules import Rule
from .sample import Column, position_of
from .vocabulary import first_named

_LATE = 1000  # a rising column that stays below this may just be sorted weights
_LONG_RISE = 20  # rows that do not rise by chance


def named_weight(names: Sequence[Hashable], weight: Hashable) -> int | None:
    """The column or attribute that the option names; by default, one with a usual name."""
    if weight == "weight":
        return first_named(names, known.WEIGHTS)
    return None if weight is None else position_of(names, weight, "weight")


def choose_weight(ends: Pair, weight: Hashable) -> Column | None:
    """The named column, else the numbers that follow the ends in a table with no header."""
    table = ends.table
    at = named_weight(table.names, weight)
    column = None if at is None or table.columns[at] in ends.both else table.columns[at]
    if weight != "weight":
        return column
    if column is None and not table.has_header:
        column = _after_the_ends(ends)
    for other in ends.others:
        if other is not column and _holds_signs(other, alone=len(ends.others) == 1):
            raise _signed(other, column)
    return column


def _after_the_ends(ends: Pair) -> Column | None:
    last = max(column.at for column in ends.both)
    following = next((column for column in ends.others if column.at > last), None)
    if following is None or any(rule.score(following) for rule in NO_WEIGHT):
        return None
    if any(rule.score(following) for rule in PERHAPS_TIMES):
        raise InputError(
            f"{following} could hold weights or times; set ",
            Option("weight"),
            f" to {following.at + 1} if they are weights, or to None",
        )
    return following


def _rises(column: Column) -> bool:
    numbers = column.numbers
    if not numbers or numbers[-1] < _LATE or any(a > b for a, b in pairwise(numbers)):
        return False
    return numbers[0] == 0 or len(column.values) >= _LONG_RISE


NO_WEIGHT: list[Rule[Column]] = [
    Rule(
        "words are no weights",
        lambda column: not any(map(is_number, column.values)),
        "a,b,friend / b,c,foe → no weight",
    ),
    Rule(
        "a time is no weight",
        lambda column: column.is_time or column.holds_timestamps,
        "1,2,1082040961 / 2,3,1082155839 → no weight",
    ),
]
PERHAPS_TIMES: list[Rule[Column]] = [
    Rule("years", lambda column: column.holds_years, "a,b,2019 / b,c,1998 → asks"),
    Rule("numbers that only rise", _rises, "a,b,0 / b,c,2800 / c,d,9000000 → asks"),
]


def _holds_signs(column: Column, alone: bool) -> bool:
    """Whether it marks some links as hostile. Such a link is no evidence of likeness."""
    if column.mentions(known.SIGNS):
        return any(value.startswith(("-", "−", "neg")) for value in column.values)
    return alone and "-1" in column.values and column.values <= {"-1", "0", "1", "+1"}


def _signed(column: Column, weights: Column | None) -> InputError:
    value = min(value for value in column.values if value.startswith(("-", "−", "neg")))
    return InputError(
        f"{column} has values such as {value}, but every link is taken as a likeness; remove the "
        "negative rows, or to keep them as links set ",
        Option("weight"),
        f" to {weights and weights.at + 1}",
    )
