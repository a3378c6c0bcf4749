"""Two columns, considered as the ends of edges."""

from collections import Counter
from functools import cached_property

from ..column import MANY_ROWS, Column, are_numbered
from ..grid import Grid
from ..lists import split_names
from ..names import ENDS, IDS, NAMES, REFERENCES, TWINS, side_words

_SOME_OVERLAP = 0.1  # less may be a few names that two kinds of thing happen to share
_RARELY = 0.1  # of the rows: more self-loops than real graphs have, fewer than like attributes
_FIRST_LARGE_ID = 100  # ids start from 0 or 1, or are codes of three digits or more
_LATE_START = 0.1  # of the greatest id: a sample of ids that count from 1 has smaller ones
_CLOSE_RANGES = 2  # the greatest ids of an edge's two ends are within this factor
_MANY_BY_CHANCE = 5  # equal ids in a row; where so many are expected, none has odds of 1 in 150


class Pair:
    """The source comes first: by name if the names say, else from the left."""

    def __init__(self, grid: Grid, first: Column, second: Column, in_this_order: bool = False):
        is_forward = in_this_order or side_words(first.words, second.words, ENDS)
        if not is_forward and side_words(second.words, first.words, ENDS):
            first, second = second, first
        self.grid, self.source, self.target, self.both = grid, first, second, (first, second)
        self.sides = side_words(first.words, second.words, ENDS)

    def __str__(self) -> str:
        return f"{self.source} to {self.target}"

    # What the names say.

    @property
    def has_names(self) -> bool:
        return not are_numbered(self.grid.profile)

    @cached_property
    def is_twins(self) -> bool:
        """As user_a and user_b are, unless there is a user_c; or a name that comes twice."""
        first, second = self.source.words, self.target.words
        if not first or first[0].isdecimal() or not (sides := side_words(first, second, TWINS)):
            return bool(first) and second in (first, (*first, "1"))  # as pandas renames a repeat
        stem = set(first) - {sides[0]}
        alike = [c for c in self.grid.profile if len(c.words) == len(first) and stem < set(c.words)]
        series = [c for c in alike if all(len(word) == 1 for word in set(c.words) - stem)]
        return stem == set(second) - {sides[1]} and len(series) <= 2

    @property
    def is_named(self) -> bool:
        return self.sides is not None or self.is_twins

    @cached_property
    def stems(self) -> list[set[str]]:
        """Each name without the word for its side: "from_user_id" is a user id."""
        first, second = (set(column.words) for column in self.both)
        sides = first ^ second if self.is_twins else set(self.sides or ())
        return [first - sides, second - sides]

    @property
    def names_ids(self) -> bool:
        return self.source.names_ids and self.target.names_ids

    @property
    def stem_names_ids(self) -> bool:
        return all(stem & (IDS | NAMES) or (self.sides and not stem) for stem in self.stems)

    @property
    def has_reference(self) -> bool:
        return any(not REFERENCES.isdisjoint(column.words) for column in self.both)

    @property
    def may_be_span(self) -> bool:
        return self.sides in (("start", "end"), ("from", "to"), ("von", "nach"))

    # What the cells say.

    @property
    def are_numbers(self) -> bool:
        return self.source.content == self.target.content == "whole"

    @property
    def are_categories(self) -> bool:
        return self.source.has_few_values and self.target.has_few_values

    @cached_property
    def rows(self) -> list[tuple[str, str]]:
        return [row for row in zip(self.source.cells, self.target.cells, strict=True) if all(row)]

    @cached_property
    def shared(self) -> set[str]:
        return self.source.values & self.target.values

    @cached_property
    def n_equal(self) -> int:
        """The rows that would be self-loops."""
        return sum(u == v for u, v in self.rows)

    @property
    def n_equal_by_chance(self) -> float:
        as_target = Counter(self.target.cells)
        return sum(as_target[cell] for cell in self.source.cells if cell) / self.source.n_filled

    @property
    def is_often_equal(self) -> bool:
        """As two like attributes of a row are."""
        return self.n_equal > max(_RARELY * len(self.rows), len(self.rows) > 2)

    @cached_property
    def is_linked(self) -> bool:
        """Whether they draw on the same ids. A sample of a long table can only show a few."""
        either = len(self.source.values) + len(self.target.values) - len(self.shared)
        least = 1 if self.grid.is_sampled else max(_SOME_OVERLAP * either, 1)
        if len(self.shared) < least or self.is_often_equal:
            return False
        if not self.are_numbers:
            return self.source.content == self.target.content
        low, high = sorted(max(column.numbers) for column in self.both)
        first = min(min(column.numbers) for column in self.both)
        return high <= _CLOSE_RANGES * low + 1 and (0 <= first <= 1 or first >= _FIRST_LARGE_ID)

    @property
    def may_be_measures(self) -> bool:
        """Numbers that no name shows to be ids, and that behave as two scores or counts do."""
        are_named = self.sides or self.has_reference or any(c.says(IDS | NAMES) for c in self.both)
        if are_named or not (self.are_numbers and self.grid.has_header):
            return False
        has_more = sum(not column.is_unnamed for column in self.grid.profile) > 2
        first = min(min(column.numbers) for column in self.both)
        least_top = min(max(column.numbers) for column in self.both)
        starts_late = 1 < first < _FIRST_LARGE_ID and first > _LATE_START * least_top
        # The two ends of an edge seldom meet, while two measurements do by chance.
        meet = 2 * self.n_equal > max(self.n_equal_by_chance, 2 * (not has_more))
        are_axes = has_more and [column.words for column in self.both] == [("x",), ("y",)]
        return first < 0 or meet or are_axes or (starts_late and (has_more or not self.shared))

    @property
    def is_firm(self) -> bool:
        """Linked, and not merely as any two columns that count from 1 are."""
        is_chance = self.are_numbers and not self.has_reference and self.source.names_ids
        return (self.is_linked and not is_chance) or self.is_hierarchy

    @property
    def is_period(self) -> bool:
        """Years or timestamps, of which the second is never the earlier."""
        are_times = self.are_numbers and all(column.is_moment for column in self.both)
        rows = ((u, v) for u, v in self.rows if u.isdecimal() and v.isdecimal())
        return are_times and all(int(u) <= int(v) for u, v in rows)

    @property
    def is_hierarchy(self) -> bool:
        """A row for each node, which names its parent unless it is a root."""
        parents = self.target.values
        are_listed = self.shared if self.grid.is_sampled else parents <= self.source.values
        # Small counts are among the ids too, so numbers need a name, and roots or many parents.
        is_telling = self.has_reference and (
            "" in self.target.cells or not self.target.has_few_values
        )
        is_plain = (
            is_telling or (self.has_reference and self.target.names_ids) or not self.are_numbers
        )
        return self.source.is_unique and bool(parents and are_listed) and is_plain

    @property
    def lists_sources(self) -> bool:
        """Whether the target's cells are lists, mostly of the ids in the source."""
        lists = {cell: split_names(cell) for cell in self.target.values}
        items = [item for cell, parts in lists.items() if parts != [cell] for item in parts]
        return 2 * sum(item in self.source.values for item in items) > len(items)

    def determines(self, other: "Pair") -> bool:
        """Whether `other` only describes these ends, as their country or their name does."""
        if any(len(a.values) < len(b.values) for a, b in zip(self.both, other.both, strict=True)):
            return False
        if any(column.is_unique for column in self.both) and not self.is_hierarchy:
            return False  # a row's own id goes with anything in its row
        nodes, values = (pair.source.cells + pair.target.cells for pair in (self, other))
        described = [row for row in zip(nodes, values, strict=True) if all(row)]
        n_nodes, n_values = (len({row[side] for row in described}) for side in (0, 1))
        if len(set(described)) > n_nodes or len(described) < n_nodes + MANY_ROWS / 2:
            return False
        ours, theirs = (p.source.names_ids - p.source.says(NAMES) for p in (self, other))
        return n_values < n_nodes or ours > theirs

    @cached_property
    def is_one_kind(self) -> bool:
        """Whether an id that is found at both ends is surely one node."""
        first, second = (stem - IDS - NAMES for stem in self.stems)
        is_reference = self.has_reference and (not self.n_equal or self.is_hierarchy)
        if not self.has_names or not (first and second) or first == second or is_reference:
            return True
        if not self.are_numbers:  # a few names may coincide, as a film's and a person's do
            fewest = min(len(column.values) for column in self.both)
            return self.grid.is_sampled or not 0 < len(self.shared) < _SOME_OVERLAP * fewest
        sources, targets = self.source.numbers, self.target.numbers
        if not self.shared:
            are_apart = max(sources) < min(targets) or max(targets) < min(sources)
            return are_apart or not self.grid.is_sampled
        # Two separate numberings would meet in some row, the more so if rows mirror each other.
        n_mirrored = len(set(self.rows) & {(v, u) for u, v in self.rows})
        are_mirrored = n_mirrored > max(MANY_ROWS, len(self.rows) / 4)
        return not self.n_equal and (are_mirrored or self.n_equal_by_chance >= _MANY_BY_CHANCE)
