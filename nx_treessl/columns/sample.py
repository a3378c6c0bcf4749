"""A bounded sample of a table, and what its names and cells say of each column."""

from collections.abc import Callable, Hashable, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from ..runtime.errors import InputError, Option
from . import vocabulary as known
from .cells import MISSING, is_date, is_quantity, is_whole, without_point
from .vocabulary import first_named, has_word, plain, words_of

# Runs of rows from all over the table, since many tables are sorted. Two columns drawn from ten
# million nodes still share a few values in so many rows.
_RUNS, _RUN_ROWS = 20, 500
MOST_COMPARED = 24  # leading columns of a wide table
_YEARS = range(1800, 2101)
_STAMPS = (  # from 1990 to 2040: seconds since 1970, milliseconds, and dates such as 20240131
    range(631_152_000, 2_208_988_800),
    range(631_152_000_000, 2_208_988_800_000),
    range(19900101, 20400101),
)
_NEARLY_ALL = 0.85
_FLAGS = {"true", "false", "yes", "no"}
_LONGEST_NUMBER = 40  # digits


class Content(Enum):
    EMPTY = auto()
    WHOLE = auto()
    FRACTION = auto()
    DATE = auto()
    FLAG = auto()
    TEXT = auto()


class Sample:
    """``read(column, rows)`` gives cells as text, and is called only if a rule needs them."""

    def __init__(
        self,
        names: Sequence[Hashable],
        n_rows: int,
        read: Callable[[int, list[slice]], list[str]],
        has_header: bool = True,
    ) -> None:
        self.names, self.has_header = names, has_header
        self.is_complete = n_rows <= _RUNS * _RUN_ROWS
        starts = (run * (n_rows - _RUN_ROWS) // (_RUNS - 1) for run in range(_RUNS))
        rows = [slice(0, n_rows)] if self.is_complete else [slice(s, s + _RUN_ROWS) for s in starts]
        self.columns = [
            Column(at, name, lambda at: read(at, rows)) for at, name in enumerate(names)
        ]

    @cached_property
    def has_names(self) -> bool:
        """Whether there is a header that does more than number the columns."""
        return self.has_header and not are_numbered(self.columns)

    def chosen(self, choice: Hashable, option: str) -> "Column":
        return self.columns[position_of(self.names, choice, option)]


def are_numbered(columns: Sequence["Column"]) -> bool:
    """Whether their names are one series, such as R's V1, V2, V3."""
    names = [column.words for column in columns if not column.is_unnamed]
    return all(words[-1].isdecimal() and words[:-1] == names[0][:-1] for words in names)


def position_of(names: Sequence[Hashable], choice: Hashable, option: str) -> int:
    """The column that an option names, exactly, in another letter case, or by number from 1."""
    if choice in names:
        return names.index(choice)
    if plain(choice) and (found := first_named(names, [plain(choice)])) is not None:
        return found
    if str(choice).isdecimal() and 1 <= int(str(choice)) <= len(names):
        return int(str(choice)) - 1
    listed = ", ".join(map(repr, names[:20])) or "none"
    raise InputError(
        Option(option, repr(choice)), f" is not one of the columns or attributes: {listed}"
    )


class Column:
    def __init__(self, at: int, name: Hashable, read: Callable[[int], list[str]]) -> None:
        self.at, self.name, self.words, self._read = at, name, words_of(name), read

    def __str__(self) -> str:
        """For messages: the name, or the number by which an option can give it."""
        is_named = plain(self.name) and self.name != str(self.at + 1)
        return repr(self.name) if is_named else f"column {self.at + 1}"

    # What the cells say.

    @cached_property
    def cells(self) -> list[str]:
        """The sampled cells, with "" where one is missing."""
        texts = map(str.strip, self._read(self.at))
        return ["" if text in MISSING else without_point(text) for text in texts]

    @cached_property
    def values(self) -> set[str]:
        return set(self.cells) - {""}

    @cached_property
    def content(self) -> Content:
        tests: dict[Content, Callable[[str], bool]] = {
            Content.WHOLE: lambda cell: is_whole(cell) and len(cell) <= _LONGEST_NUMBER,
            Content.DATE: is_date,
            Content.FRACTION: is_quantity,
            Content.FLAG: lambda cell: cell.lower() in _FLAGS,
        }
        # Files that were joined end to end repeat their header.
        values = self.values - {self.name} or self.values
        fitting = (content for content, test in tests.items() if all(map(test, values)))
        return next(fitting, Content.TEXT) if self.values else Content.EMPTY

    @cached_property
    def numbers(self) -> list[int]:
        """The filled cells in order, if all are whole numbers."""
        is_numeric = self.content is Content.WHOLE
        return [int(cell) for cell in self.cells if is_whole(cell)] if is_numeric else []

    @property
    def is_numeric(self) -> bool:
        return self.content in (Content.WHOLE, Content.FRACTION)

    @cached_property
    def n_filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @property
    def is_unique(self) -> bool:
        return len(self.values) == self.n_filled > 0

    @property
    def is_nearly_unique(self) -> bool:
        """As people's names are."""
        return len(self.values) >= _NEARLY_ALL * self.n_filled

    @property
    def has_few_values(self) -> bool:
        """As classes have: each value three times on average, and more often in a long table."""
        return 0 < len(self.values) * max(3, len(self.values) / 2) <= self.n_filled

    @cached_property
    def counts_rows(self) -> bool:
        steps = sum(b - a == 1 for a, b in pairwise(self.numbers))
        return self.is_unique and steps > _NEARLY_ALL * (len(self.cells) - 1)

    @cached_property
    def holds_years(self) -> bool:
        return bool(self.numbers) and all(number in _YEARS for number in self.numbers)

    @cached_property
    def holds_timestamps(self) -> bool:
        return bool(self.numbers) and any(all(n in span for n in self.numbers) for span in _STAMPS)

    # What the name says.

    def says(self, *vocabularies: frozenset[str]) -> bool:
        """Whether the name's main word is in one of these: "dept_code" says id, not department."""
        main = [word for word in self.words if not word.isdecimal()][-1:]
        return any(has_word(main, words) for words in vocabularies)

    def mentions(self, *vocabularies: frozenset[str]) -> bool:
        return any(has_word(self.words, words) for words in vocabularies)

    @property
    def nouns(self) -> set[str]:
        """What it names: "movieId" and "movie_title" both name movies."""
        filler = known.IDS | known.NAMES | known.NODES
        return {
            word for word in self.words if not word.isdecimal() and not has_word([word], filler)
        }

    @property
    def is_unnamed(self) -> bool:
        """As pandas and R write an index."""
        return not self.words or self.words[0] == "unnamed"

    @property
    def is_plain_id(self) -> bool:
        """Named id, node or name, with nothing to say of what."""
        plain_words = known.IDS | known.NODES | known.NAMES | {"row", "edge"}
        return bool(self.words) and all(has_word([word], plain_words) for word in self.words)

    @cached_property
    def names_things(self) -> bool:
        """Named like a column of ids: user, movieId, friend."""
        nouns = known.IDS, known.NAMES, known.NODES, known.PEOPLE, known.THINGS, known.ROLES
        return self.says(*nouns) and self.words[0] not in known.COUNTING

    @property
    def names_classes(self) -> bool:
        return self.says(known.CLASSES, known.GROUPS, known.KINDS - known.ROLES - known.MEASURES)

    @property
    def is_remark(self) -> bool:
        """Named as something said of a row: its kind, a note, or who made it."""
        return self.names_classes or (self.says(known.REMARKS) and not self.names_things)

    # What both say.

    @property
    def is_time(self) -> bool:
        is_named = self.mentions(known.TIMES) and not self.names_things
        return self.content is Content.DATE or (is_named and self.is_numeric)

    @property
    def is_measure(self) -> bool:
        is_named = self.says(known.MEASURES) or (has_word(self.words[:1], known.COUNTING))
        return self.content is Content.FRACTION or (is_named and self.is_numeric)

    @property
    def is_moment(self) -> bool:
        """A time, or numbers that are as likely to be times as ids."""
        by_cells = self.holds_timestamps or self.holds_years
        return self.is_time or (by_cells and not self.names_things)

    @property
    def is_row_id(self) -> bool:
        """Whether it names the rows themselves, which is how a table of nodes starts."""
        is_named = self.is_plain_id or (self.at == 0 and self.names_things)
        return is_named and self.is_unique and not self.mentions(known.ROLES | {"edge"})

    @property
    def is_row_number(self) -> bool:
        """Whether it may do no more than tell the rows apart."""
        leads = self.at == 0 and self.says(known.IDS) and self.counts_rows
        return leads or ((self.is_unnamed or self.is_plain_id) and self.is_unique)

    @cached_property
    def could_name_nodes(self) -> bool:
        is_name = self.content in (Content.WHOLE, Content.TEXT)
        return is_name and not self.is_time and not self.is_measure
