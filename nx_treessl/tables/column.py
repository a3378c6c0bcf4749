"""What a column's name, and a sample of its cells, say of the role that it could have."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Literal

from .formats.cells import is_date, is_quantity, is_whole, without_point
from .formats.gaps import MISSING
from .names import CLASSES, IDS, NAMES, words_of

Content = Literal["empty", "whole", "fraction", "date", "flag", "prose", "text"]

MANY_ROWS = 8  # in fewer, a column may be unique, or repeat itself, by chance
_NEARLY_ALL = 0.85
_PROSE_WORDS = 4.5  # on average; names of people, places and firms are shorter
_LONGEST_NUMBER = 40  # digits
_FLAGS = {"true", "false", "yes", "no"}
YEARS = range(1800, 2101)
STAMPS = (  # from 1990 to 2040: seconds since 1970, milliseconds, and dates such as 20240131
    range(631_152_000, 2_208_988_800),
    range(631_152_000_000, 2_208_988_800_000),
    range(19900101, 20400101),
)


class Column:
    """``read()`` gives the sampled cells as text, and is called only if a rule needs them."""

    def __init__(self, at: int, name: Hashable, title: Hashable, read: Callable[[], list[str]]):
        self.at, self.name, self.words, self._read = at, name, words_of(name), read
        self.title = title  # unlike the name, never empty or repeated

    def __str__(self) -> str:
        return f"column {self.at + 1}" if self.title == str(self.at + 1) else repr(self.title)

    @cached_property
    def cells(self) -> list[str]:
        """With "" where one is missing."""
        texts = map(str.strip, self._read())
        return ["" if text in MISSING else without_point(text) for text in texts]

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def n_filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @cached_property
    def content(self) -> Content:
        tests: dict[Content, Callable[[str], bool]] = {
            "whole": lambda cell: is_whole(cell) and len(cell) <= _LONGEST_NUMBER,
            "date": is_date,
            "fraction": is_quantity,
            "flag": lambda cell: cell.lower() in _FLAGS,
        }
        values = self.values - {self.name} or self.values  # joined files repeat their header
        if not values:
            return "empty"
        is_prose = sum(len(value.split()) for value in values) > _PROSE_WORDS * len(values)
        fitting = (content for content, test in tests.items() if all(map(test, values)))
        return next(fitting, "prose" if is_prose else "text")

    @cached_property
    def numbers(self) -> list[int]:
        """The filled cells in order, if all are whole numbers."""
        is_numeric = self.content == "whole"
        return [int(cell) for cell in self.cells if is_whole(cell)] if is_numeric else []

    def is_within(self, *spans: range) -> bool:
        ends = (min(self.numbers), max(self.numbers)) if self.numbers else ()
        return any(ends and ends[0] in span and ends[1] in span for span in spans)

    @property
    def is_unique(self) -> bool:
        return len(self.values) == self.n_filled > 0

    @property
    def is_nearly_unique(self) -> bool:
        """As people's names are."""
        return len(self.values) >= _NEARLY_ALL * self.n_filled > 0

    @property
    def has_few_values(self) -> bool:
        """As classes have: each value three times on average, and more often in a long table."""
        return 0 < len(self.values) * max(3, len(self.values) / 2) <= self.n_filled

    @property
    def counts_rows(self) -> bool:
        span = max(self.numbers, default=0) - min(self.numbers, default=0)
        return bool(self.numbers) and self.is_unique and _NEARLY_ALL * span < self.n_filled

    def says(self, words: frozenset[str]) -> bool:
        """Whether the name's main word is one of these: "dept_id_2" says id, not department."""
        return not words.isdisjoint([word for word in self.words if not word.isdecimal()][-1:])

    @property
    def is_unnamed(self) -> bool:
        """As pandas and R write an index."""
        return not self.words or self.words[0] == "unnamed"

    @property
    def names_ids(self) -> bool:
        return self.says(IDS)

    @property
    def names_classes(self) -> bool:
        return self.says(CLASSES)

    @property
    def could_hold_ids(self) -> bool:
        return self.content in ("whole", "text")

    @property
    def is_moment(self) -> bool:
        """Dates, or numbers that are more likely years or timestamps than ids."""
        return self.content == "date" or (self.is_within(YEARS, *STAMPS) and not self.names_ids)

    @property
    def is_key(self) -> bool:
        """Whether it names the rows themselves, as in a table of nodes."""
        leads = self.at == 0 and self.n_filled >= 2 * MANY_ROWS and not self.is_moment
        is_named = self.says(IDS | NAMES)
        return (is_named or leads) and self.could_hold_ids and self.is_unique


def are_numbered(columns: Sequence[Column]) -> bool:
    """Whether their names are one series, such as R's V1, V2, V3."""
    names = [column.words for column in columns if not column.is_unnamed]
    return all(words[-1].isdecimal() and words[:-1] == names[0][:-1] for words in names)
