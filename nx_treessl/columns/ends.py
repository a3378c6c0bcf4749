"""Which two columns hold the ends of the edges."""

from collections.abc import Hashable
from itertools import combinations

from ..runtime.errors import InputError
from . import vocabulary as known
from .end_preferences import PREFERENCES
from .end_signs import SIGNS, name_things, named_as_ends, named_as_twins, share_values
from .not_edges import NAME_THE_ENDS, check_not_labels, not_edges
from .pair import Pair
from .rules import narrow, only
from .sample import MOST_COMPARED, Sample

_END_WORDS = frozenset(word for pair in known.ENDS for word in pair)


def choose_ends(table: Sample, source: Hashable, target: Hashable, surely_edges: bool) -> Pair:
    """The ends that were asked for, else the one pair that the rules leave."""
    if len(table.columns) < 2:
        raise InputError("an edge table needs two columns, for the source and the target")
    if source is not None or target is not None:
        return _as_asked(table, source, target)
    plainest = [c for name in ("source", "target") for c in table.columns if c.words == (name,)]
    if len(plainest) == 2 and plainest[0].words != plainest[1].words:
        return Pair(table, plainest[0], plainest[1])  # what the rules would say, with no cell read
    pairs = _pairs(table)
    readings = [pair for pair in pairs if any(sign.score(pair) for sign in SIGNS)]
    if not readings and not surely_edges:
        raise not_edges(table, pairs)
    ends = _best(readings or _usable(pairs))
    if not surely_edges:
        check_not_labels(ends)
    return ends


def shows_edges(table: Sample) -> bool:
    """Whether the table is surely more than notes that happen to have two columns."""
    pairs = (pair for pair in _pairs(table) if not pair.is_period)
    return any(
        share_values(pair)
        or (pair.end_words != ("start", "end") and named_as_ends(pair))
        or named_as_twins(pair)
        or name_things(pair)
        for pair in pairs
    )


def _pairs(table: Sample) -> list[Pair]:
    columns = [c for c in table.columns if c.at < MOST_COMPARED or c.mentions(_END_WORDS)]
    return [Pair(table, *both) for both in combinations(columns[: 2 * MOST_COMPARED], 2)]


def _as_asked(table: Sample, source: Hashable, target: Hashable) -> Pair:
    if source is not None and target is not None:
        first, second = table.chosen(source, "source"), table.chosen(target, "target")
    else:
        given = table.chosen(*((source, "source") if target is None else (target, "target")))
        pairs = [Pair(table, given, other) for other in table.columns if other is not given]
        signed = [pair for pair in pairs if any(sign.score(pair) for sign in SIGNS)]
        (other,) = set(_best(signed or _usable(pairs)).both) - {given}
        first, second = (given, other) if target is None else (other, given)
    if first is second:
        raise InputError("an edge table needs two different columns, for the source and the target")
    return Pair(table, first, second, in_this_order=True)


def _usable(pairs: list[Pair]) -> list[Pair]:
    return [pair for pair in pairs if pair.could_be_ends] or pairs


def _best(readings: list[Pair]) -> Pair:
    return only(narrow(readings, PREFERENCES), "its edges could join", *NAME_THE_ENDS)
