"""Which column of an edge table holds the weights, if any does."""

from itertools import pairwise

from ...runtime.errors import InputError, Option, ask, either
from ..column import STAMPS, YEARS, Column
from ..formats.cells import is_number
from ..names import named_weight
from .pair import Pair

_LATE = 1000  # a rising column that stays below this may just be sorted weights
_LONG_RISE = 20  # values that do not rise by chance
_WIDEST_RATING = 10  # from -10 to 10


def choose_weight(ends: Pair) -> Column | None:
    """The stated column, else one with a usual name, else the numbers after unnamed ends."""
    grid = ends.grid
    if grid.having("weight") or grid.options.weight is None:
        return next(iter(grid.having("weight")), None)
    others = [column for column in grid.free if column not in ends.both]
    at = named_weight([column.name for column in others], "weight")
    weight = None if at is None else others[at]
    if weight is None and not grid.has_header and not ends.has_names:
        weight = _after_the_ends([c for c in others if c.at > max(e.at for e in ends.both)])
    for column in others:
        if column is not weight and (value := _negative_rating(column, len(others) == 1)):
            keep = weight and weight.title
            raise InputError(
                f"{column} has values such as {value}, but every link is taken as a likeness; "
                "remove the negative rows, or to keep them as links set ",
                Option("weight"),
                f" to {keep!r}",
                choices=either("weight", {keep: "keep the negative rows as links"}),
            )
    return weight


def _after_the_ends(columns: list[Column]) -> Column | None:
    column = next(iter(columns), None)
    if not column or column.is_within(*STAMPS) or column.content == "date":
        return None
    numbers = column.numbers
    rises = bool(numbers) and numbers[-1] >= _LATE and all(a <= b for a, b in pairwise(numbers))
    if column.is_within(YEARS) or (rises and (numbers[0] == 0 or len(column.values) >= _LONG_RISE)):
        choices = either("weight", {column.title: "weights", None: "times"})
        advice = "set ", Option("weight"), f" to {column.title} if they are weights, or to None"
        raise ask(f"{column} could hold", choices, *advice)
    return column if any(map(is_number, column.values)) else None


def _negative_rating(column: Column, is_alone: bool) -> str | None:
    """A cell that marks its link as hostile. Such a link is no evidence of likeness."""
    if {value.lower() for value in column.values} in ({"+", "-"}, {"positive", "negative"}):
        return min(column.values - {"+"}, key=str.lower)
    negative = [value for value in column.values if value.startswith("-") and is_number(value)]
    if not negative or column.content not in ("whole", "fraction"):
        return None
    # Coordinates and sums of money may be negative too, but are not so small.
    is_small = column.is_within(range(-_WIDEST_RATING, _WIDEST_RATING + 1))
    are_shares = all(value.lstrip("+-")[:2] in ("0.", "0,", "0", "1") for value in column.values)
    return min(negative) if is_alone or is_small or are_shares else None
