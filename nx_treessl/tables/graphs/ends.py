"""Which columns hold the ends of the edges."""

from collections.abc import Callable, Iterable
from itertools import combinations, product

from ...runtime.errors import InputError, Option
from ..column import MANY_ROWS, Column
from ..grid import Grid
from ..names import IDS, NAMES
from .candidates import (
    MOST_CHOICES,
    NARROW,
    check_both_filled,
    ends_or_measures,
    looks_like_ids,
    not_edges,
    relation_columns,
    usable_columns,
    which_ends,
)
from .pair import Pair


def choose_ends(grid: Grid, surely_edges: bool = False) -> Pair:
    """The ends that were stated, else the one pair of columns that fits."""
    if len(grid.names) < 2:
        raise InputError("an edge table needs two columns, for the source and the target")
    given = grid.having("source") + grid.having("end") + grid.having("target")
    source, target = (
        grid.having(side) or [c for c in grid.free if c.words == (side,)]
        for side in ("source", "target")
    )
    if len(given) > 2:
        raise InputError(Option("columns"), " must give each of three or more ends the role 'end'")
    if len(given) == 2:
        return Pair(grid, given[0], given[1], in_this_order=True)
    if source and target and not grid.having("end"):
        # With just these names no cell need be read, unless they may be a lead's source and class.
        plain = Pair(grid, source[0], target[0])
        if given or len(grid.names) <= 3 or not plain.are_categories:
            return plain
    usable = usable_columns(grid)
    both: Iterable[tuple[Column, Column]] = combinations(usable, 2)
    if given:
        both = product(usable, given) if grid.having("target") else product(given, usable)
    pairs = [Pair(grid, first, second, in_this_order=bool(given)) for first, second in both]
    check_both_filled(grid)
    partners = [p for p in pairs if given and p.is_named and p.stems[0] == p.stems[1]]
    is_sure = surely_edges or bool(given)
    readings = partners or _readings(pairs, usable) or _by_position(grid, pairs, is_sure)
    if not is_sure and any(c.names_classes and "" in c.cells and c.values for c in grid.free):
        # Classes that are known for some rows make it a table of nodes.
        readings = [pair for pair in readings if pair.stem_names_ids and not _has_key(pair, usable)]
    if len(readings) == 1:
        (pair,) = readings
        if not is_sure and pair.may_be_measures and pair.is_one_kind:  # else `bipartite` is asked
            raise ends_or_measures(pair)
        if is_sure or pair.is_named or len(relation_columns(grid)) < 3 or pair.is_one_kind:
            return pair
        readings = pairs  # two of several kinds of id, whose numbers only happen to overlap
    if readings or (is_sure and pairs):
        raise which_ends(grid, readings or pairs)
    raise not_edges(grid, usable, pairs)


def shows_edges(grid: Grid) -> bool:
    """Whether the table is surely more than notes that happen to have two columns."""
    usable = usable_columns(grid)
    pairs = [Pair(grid, *ends) for ends in combinations(usable, 2)]
    return any(
        p.is_linked or not (p.may_be_span and p.are_numbers) for p in _readings(pairs, usable)
    )


def _readings(pairs: list[Pair], usable: list[Column]) -> list[Pair]:
    """The pairs that fit, but for those that the cells show to be worse than another."""
    named = [pair for pair in pairs if pair.is_named and _fits_its_names(pair, usable)]
    matched = {column for pair in named if pair.stems[0] == pair.stems[1] for column in pair.both}
    named = [p for p in named if p.stems[0] == p.stems[1] or matched.isdisjoint(p.both)]
    claimed = {column for pair in named for column in pair.both}
    is_plain = any(pair.stem_names_ids and not pair.are_categories for pair in named)
    # Beside plainly named ends, two later columns of numbers are not rivals.
    unclaimed = usable if is_plain else [column for column in usable if column not in claimed]
    others = [
        p for p in pairs if claimed.isdisjoint(p.both) and _fits_its_cells(p, unclaimed, named)
    ]
    has_firm = is_plain or any(pair.is_firm for pair in others)
    readings = named + [pair for pair in others if pair.is_firm or not has_firm]
    of_ids = {column for pair in readings if pair.names_ids for column in pair.both}
    preferences: list[Callable[[Pair], bool]] = [
        lambda pair: not pair.is_period,  # start and end years
        lambda pair: not pair.is_often_equal,  # two scores, or two countries
        lambda pair: not any(other.determines(pair) for other in readings),
        lambda pair: pair.names_ids or of_ids.isdisjoint(pair.both),
        lambda pair: pair.is_hierarchy and "" in pair.target.cells,  # parents, and roots
        lambda pair: pair.is_named or not (pair.source.is_key and pair.source.counts_rows),
    ]
    for is_better in preferences:
        if 1 < len(readings) <= MOST_CHOICES:
            readings = list(filter(is_better, readings)) or readings
    return readings


def _has_key(pair: Pair, usable: list[Column]) -> bool:
    return any(column.is_key for column in usable if column not in pair.both)


def _fits_its_names(pair: Pair, usable: list[Column]) -> bool:
    """In a table of nodes, names such as start and end, or score1 and score2, are attributes."""
    has_key = _has_key(pair, usable)
    if pair.is_period:
        return not has_key and len(usable) < NARROW
    if pair.are_categories and not pair.shared and len(pair.grid.names) > 3:
        return False
    if not pair.is_twins:
        are_ids = pair.stem_names_ids and pair.target.could_hold_ids
        return not has_key or are_ids or bool(pair.shared)
    if pair.stem_names_ids or (pair.stems[0] and not has_key and len(usable) <= NARROW):
        return True
    return pair.is_linked and (not has_key or all(map(looks_like_ids, pair.both)))


def _fits_its_cells(pair: Pair, usable: list[Column], named: list[Pair]) -> bool:
    """Whether columns with no conventional names refer to each other, or draw on the same ids."""
    if any(column.is_moment or column.names_classes for column in pair.both):
        return False
    is_keyed = any(column.is_key for column in pair.both)
    if pair.source.is_key and pair.lists_sources:
        return True
    if pair.has_reference and (pair.shared or not is_keyed or pair.grid.is_sampled):
        return pair.names_ids or pair.is_linked or pair.is_hierarchy
    are_finer = all(map(looks_like_ids, pair.both))
    if any(pair.determines(other) or (are_finer and other.is_often_equal) for other in named):
        return True
    if any(column.is_key for column in usable):  # then the rows may be nodes
        return pair.is_linked and (not pair.are_numbers if is_keyed else pair.names_ids)
    leads = set(pair.both) == set([column for column in usable if not column.is_moment][:2])
    stands_out = len(usable) <= 2 * NARROW and (leads or not pair.are_numbers)
    return pair.names_ids or (pair.is_linked and stands_out)


def _by_position(grid: Grid, pairs: list[Pair], is_sure: bool) -> list[Pair]:
    """The first two columns, if nothing else could be an end and they are no node's attributes."""
    if len(pairs) == 1 and is_sure:
        return pairs
    if len(grid.free) == len(grid.names) == 2 and not pairs:  # codes with a point, as arXiv's
        codes = Pair(grid, grid.free[0], grid.free[1])
        return [codes] if codes.is_linked and not codes.is_named else []
    columns = [c for c in grid.profile if c.values and not (c.is_unnamed and len(grid.names) > 2)]
    timeless = [column for column in columns if not column.is_moment]
    first, second, *rest = timeless if len(timeless) > 1 else [*columns, None, None]
    pair = next((pair for pair in pairs if set(pair.both) == {first, second}), None)
    rest = [c for c in grid.free if c in rest and c.could_hold_ids]
    if pair is None or any(_is_rival(other, pair) for other in pairs):
        return []
    if pair.has_names and any(column.content == "text" or column.names_ids for column in rest):
        return []
    return [pair] if is_sure or not _are_attributes(pair, rest) else []


def _is_rival(other: Pair, pair: Pair) -> bool:
    """Whether the second column goes with a later one, as if the first only numbered the rows."""
    is_later = other.source is pair.target and not other.target.has_few_values
    return is_later and len(pair.grid) >= MANY_ROWS and other.is_linked


def _are_attributes(pair: Pair, rest: list[Column]) -> bool:
    """Whether two leading columns are rather a node and its class, or two of its attributes."""
    source, target = pair.both
    is_wide = len(pair.grid.names) > 2
    if len(rest) > NARROW - 2 or "prose" in (source.content, target.content):
        return True
    if pair.are_categories and is_wide and pair.has_names:
        return True
    if source.is_unique and "" not in source.cells and len(target.values) > 1:
        is_class = target.has_few_values or (source.content != target.content and not pair.shared)
        if is_class and not pair.has_reference:
            return True
    if not pair.has_names or (pair.has_reference and not is_wide):
        return source.is_key and source.counts_rows and len(rest) > 1
    is_tree = (pair.shared and not (is_wide or source.says(IDS | NAMES))) or len(target.values) == 1
    has_key = any(column.is_key for column in rest) or (source.is_key and not is_tree)
    are_measures = bool(rest) and not (pair.shared or source.content == target.content == "text")
    return has_key or are_measures or source.names_classes or target.names_classes
