"""Two columns, considered as the ends of edges."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

from . import vocabulary as known
from .sample import MOST_COMPARED, Column, Content, Sample

GOOD_OVERLAP = 0.25  # more than chance gives two columns of counts or of words
_MOST_ALIKE = 4  # more columns of small numbers or categories than this are measurements
_RARELY = 0.1  # of the rows: more self-loops than real graphs have, fewer than like attributes
_FIRST_LARGE_ID = 100  # ids start from 0 or 1, or are codes of three digits or more
_CLOSE_RANGES = 2  # the greatest ids of an edge's two ends are within this factor


def end_words(first: Sequence[str], second: Sequence[str]) -> tuple[str, str] | None:
    """The words, such as from and to, that make these the names of a source and a target."""
    found = (pair for pair in product(first, second) if pair in known.ENDS)
    return next((pair for pair in found if pair[0] not in second or pair[1] not in first), None)


class Pair:
    """The source comes first: by name if the names say, else from the left."""

    def __init__(
        self, table: Sample, first: Column, second: Column, in_this_order: bool = False
    ) -> None:
        is_reversed = end_words(second.words, first.words) and not end_words(
            first.words, second.words
        )
        if is_reversed and not in_this_order:
            first, second = second, first
        self.table, self.source, self.target = table, first, second
        self.both = first, second
        self.end_words = end_words(first.words, second.words)

    def __str__(self) -> str:
        return f"{self.source} to {self.target}"

    @property
    def others(self) -> list[Column]:
        return [column for column in self.table.columns if column not in self.both]

    # What the names say.

    @cached_property
    def stems(self) -> list[list[str]]:
        """Each name without its end word: "from_user_id" is a user id."""
        ends = self.end_words or ()
        return [[word for word in column.words if word not in ends] for column in self.both]

    @cached_property
    def twin_stem(self) -> list[str] | None:
        """What user_a and user_b have in common, unless there is a user_c."""
        first, second = self.source.words, self.target.words
        if len(first) != len(second):
            return None
        differing = [at for at, word in enumerate(first) if word != second[at]]
        if len(differing) != 1 or not self.table.has_header:
            return None
        (at,) = differing
        if not {(first[at], second[at]), (second[at], first[at])} & known.TWINS:
            return None
        series = {(*first[:at], word, *first[at + 1 :]) for word in known.THIRDS}
        in_series = any(column.words in series for column in self.others)
        return None if in_series else [*first[:at], *first[at + 1 :]]

    @property
    def is_named(self) -> bool:
        """Whether the names go together, as those of ends or of twins."""
        return self.end_words is not None or self.twin_stem is not None

    @property
    def name_things(self) -> bool:
        return all(column.names_things for column in self.both)

    @property
    def has_role(self) -> bool:
        """Whether one column is named for its tie to the other, as friend is to user."""
        kinds = known.THINGS, known.PEOPLE
        thing_and_person = any(
            a.mentions(kinds[0]) and not a.mentions(kinds[1]) and b.mentions(kinds[1])
            for a, b in (self.both, self.both[::-1])
        )
        return any(column.mentions(known.ROLES) for column in self.both) and not thing_and_person

    # What the cells say.

    @property
    def could_be_ends(self) -> bool:
        are_flags = all(c.values <= {"0", "1"} for c in self.both) and len(self.table.columns) > 2
        return all(column.could_name_nodes for column in self.both) and not are_flags

    @property
    def are_alike(self) -> bool:
        return self.source.content is self.target.content

    @property
    def are_numbers(self) -> bool:
        return self.are_alike and self.source.content is Content.WHOLE

    @cached_property
    def shared(self) -> set[str]:
        return self.source.values & self.target.values

    @property
    def overlap(self) -> float:
        """The share of all their values that are in both."""
        return len(self.shared) / max(sum(len(c.values) for c in self.both) - len(self.shared), 1)

    def overlaps(self, least: float) -> bool:
        """A sample of a long table can only show that there is some overlap."""
        return self.overlap >= least if self.table.is_complete else bool(self.shared)

    @cached_property
    def n_equal(self) -> int:
        """The rows that would be self-loops."""
        return sum(u == v != "" for u, v in zip(self.source.cells, self.target.cells, strict=True))

    @property
    def are_linked(self) -> bool:
        """They share values, but seldom within a row, as two attributes would."""
        n_rows = len(self.source.cells)
        return bool(self.shared) and self.n_equal <= max(_RARELY * n_rows, n_rows > 2)

    @property
    def have_like_ranges(self) -> bool:
        if not self.are_numbers:
            return self.are_alike
        low, high = sorted(max(column.numbers) for column in self.both)
        return high <= _CLOSE_RANGES * low + 1

    @property
    def are_numbered_like_ids(self) -> bool:
        least = min(min(column.numbers) for column in self.both)
        return self.have_like_ranges and (0 <= least <= 1 or least >= _FIRST_LARGE_ID)

    @property
    def is_start_and_end(self) -> bool:
        """Numbers under just these names, which are as often times or places as nodes."""
        return self.end_words == ("start", "end") and not any(self.stems) and self.are_numbers

    @property
    def is_period(self) -> bool:
        """Numbers under names such as start and end, that never end before they start."""
        if self.end_words not in known.SPAN_ENDS or any(self.stems) or not self.are_numbers:
            return False
        rows = zip(self.source.cells, self.target.cells, strict=True)
        in_order = all(int(u) <= int(v) for u, v in rows if u.isdecimal() and v.isdecimal())
        are_times = all(column.holds_years or column.holds_timestamps for column in self.both)
        return in_order and (are_times or self.is_start_and_end)

    @property
    def are_leading(self) -> bool:
        """Whether only row numbers and times stand before them."""
        before = self.table.columns[: max(self.source.at, self.target.at)]
        return all(c in self.both or c.is_row_number or c.is_moment or not c.values for c in before)

    @property
    def is_crowded(self) -> bool:
        """Whether they are just two of many columns of their sort."""
        alike = [c for c in self.table.columns[:MOST_COMPARED] if c.content is self.source.content]
        if sum(c.could_name_nodes and not c.names_things for c in alike) <= _MOST_ALIKE:
            return False
        have_few_values = any(column.has_few_values for column in self.both)
        return have_few_values or (self.are_numbers and not self.are_leading)

    @property
    def is_hierarchy(self) -> bool:
        """A row for each node, which names its parent unless it is a root."""
        parents = self.target.values
        are_listed = parents <= self.source.values if self.table.is_complete else self.shared
        return self.source.is_unique and bool(parents and are_listed)
