"""A table of text, and where it starts among the titles and comments above it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...columns.cells import MISSING, is_number
from ...columns.header import has_header
from ...columns.nodes import Find
from ...columns.sample import Sample
from ...columns.vocabulary import plain
from ...files.limits import SHEET_CELLS
from ...report import Report
from ...runtime.errors import InputError, Option, Part, TooLargeError
from ...tables.arrow import from_numpy, from_text, from_texts, to_numpy

Row = Sequence[str]
IsHeader = Callable[[Row], bool]

HEAD_ROWS = 200
COMMENT = re.compile(r"\s*[#%]([\s#%]|$)")


class Purpose(NamedTuple):
    """What a table is opened for, which helps to find it below titles and among sheets."""

    is_header: IsHeader
    fits: Callable[["Table"], bool]
    sheet_names: Collection[str]


@dataclass(frozen=True)
class Table:
    """Until `below_header`, the first row is data and the columns are named "1", "2", …"""

    columns: Sequence[Any]  # Arrow chunked arrays
    names: list[str]
    n_rows: int
    where: Callable[[int], str]  # a row's place in the file, for messages
    has_header: bool = False
    is_typed: bool = False  # if not, every cell is text
    width: int | None = None  # of the first row, if later rows are longer
    above: list[str] = field(default_factory=list)  # the lines passed over
    report: Report = field(default_factory=Report)

    @classmethod
    def of(cls, columns: list[Any], where: Callable[[int], str], above: Sequence[Row]) -> "Table":
        while columns and not (columns[-1][0].as_py() or filled_rows(columns[-1]).any()):
            columns = columns[:-1]
        names = [str(number + 1) for number in range(len(columns))]
        lines = [" ".join(row) for row in above if filled(row)]
        return cls(columns, names, len(columns[0]), where, above=lines)

    def __len__(self) -> int:
        return self.n_rows

    @property
    def is_delimited(self) -> bool:
        return self.report.delimiter is not None

    def row(self, at: int) -> list[str]:
        return [column[at].as_py().strip() for column in self.columns]

    def cells(self, column: int, rows: int | None = None) -> list[str]:
        """A column as text, with "" for missing values."""
        return as_text(self.columns[column][:rows]).to_pylist()

    def titles(self, without: Collection[int | None]) -> dict[int, str]:
        """A different name for each of the other columns."""
        titles: dict[int, str] = {}
        taken = set(self.names)
        for at, name in enumerate(self.names):
            if at not in without:
                title = name if name and self.names.index(name) == at else ""
                while not title or (title != name and title in taken):
                    title = f"{title or name} {at + 1}".strip()
                titles[at] = title
        return titles

    def sample(self) -> Sample:
        def read(at: int, rows: list[slice]) -> list[str]:
            column = self.columns[at]
            runs = pa.chunked_array([c for run in rows for c in column[run].chunks], column.type)
            with suppress(InputError):  # lists and the like are no ends, weights or classes
                return as_text(runs).to_pylist()
            return [""] * len(runs)

        return Sample(self.names, len(self), read, self.has_header)

    def below_header(
        self,
        header: bool | None,
        asked: Iterable[Hashable],
        holds_edges: bool = False,
        find: Find | None = None,
    ) -> "Table":
        """The table without its first row, if that is a header. See `has_header`."""
        if self.has_header or header is False:
            return self
        below = replace(
            self,
            columns=[column[1:] for column in self.columns],
            names=self.row(0),
            n_rows=len(self) - 1,
            has_header=True,
            where=lambda row: self.where(row + 1),
        )
        return below if header or has_header(below.sample(), asked, holds_edges, find) else self

    def check_widths(self, *advice: Part) -> None:
        """Raise if a row has more cells than the first, as when a comma was not quoted."""
        if self.width is None:
            return
        extra = np.logical_or.reduce([filled_rows(c) for c in self.columns[self.width :]])
        for row in np.flatnonzero(extra).tolist():
            if not COMMENT.match(self.row(row)[0]):
                first = "the header" if self.has_header else "the first row"
                raise InputError(
                    f"{self.where(row)} has more cells than the {self.width} of {first}; put "
                    f"quotation marks around a cell that holds {self.report.delimiter!r}",
                    *advice,
                )

    def only(self, keep: np.ndarray) -> "Table":
        rows = np.flatnonzero(keep)
        if len(rows) == len(self):
            return self
        columns = [column.take(from_numpy(rows)) for column in self.columns]
        return replace(
            self, columns=columns, n_rows=len(rows), where=lambda row: self.where(int(rows[row]))
        )


def as_text(column: Any) -> Any:
    """With "" for missing values, and whole numbers written as integers."""
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
        with suppress(pa.ArrowInvalid):
            column = column.cast(pa.int64())
    try:
        text = column.cast(pa.string())
        return pc.fill_null(text, from_text("")) if text.null_count else text
    except pa.ArrowException:
        raise InputError(f"a column of {column.type} cannot be read as text") from None


def filled_rows(column: Any) -> np.ndarray:
    return to_numpy(pc.utf8_length(pc.utf8_trim_whitespace(column))) > 0


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def from_rows(rows: list[list[str]], where: Callable[[int], str], is_header: IsHeader) -> Table:
    """The table in rows of any lengths."""
    start = find_start(rows[:HEAD_ROWS], is_header)
    widths = list(map(len, rows[start:]))
    if len(widths) * max(widths) > SHEET_CELLS + 2 * sum(widths):
        raise TooLargeError(
            f"{where(start + widths.index(max(widths)))} has {max(widths):,} cells; if each row "
            "is a node and its neighbours, set ",
            Option("format"),
            " to 'adjacency'",
        )
    columns = [
        pa.chunked_array([from_texts(cells)]) for cells in zip_longest(*rows[start:], fillvalue="")
    ]
    table = Table.of(columns, lambda row: where(start + row), rows[:start])
    return replace(table, width=widths[0]) if widths[0] < len(table.names) else table


def find_start(head: Sequence[Row], is_header: IsHeader) -> int:
    """The first row of the table, which may be its header."""
    rows = {at: row for at, row in enumerate(head) if filled(row)}
    body = [row for row in rows.values() if not COMMENT.match(row[0])]
    if not body:
        raise InputError("it has no rows")
    usual = Counter(map(filled, reversed(body[-30:]))).most_common(1)[0][0]
    numbered = all(map(is_number, (row[0] for row in body[len(body) // 2 :])))
    start = None
    for at, row in rows.items():
        if COMMENT.match(row[0]):
            continue
        follows_gap = at > 0 and at - 1 not in rows
        # A data row may read like a header; below other full rows, believe only the plainest.
        if is_header(row) and (start is None or (at < 30 and (follows_gap or _is_plain(row)))):
            return at
        marked = row[0].lstrip()[:1] in ("#", "%") and (numbered or filled(row) != usual)
        if start is None and not marked and not _is_title(head, at, usual):
            start = at
    return next(at for at, row in rows.items() if row is body[0]) if start is None else start


def _is_plain(row: Row) -> bool:
    return any(
        set(names) <= set(map(plain, row)) for names in (("source", "target"), ("node", "class"))
    )


def _heads_numbers(rows: Sequence[Row]) -> bool:
    """Whether a full row of words stands above a row with numbers."""
    if len(rows) < 2 or filled(rows[0]) < len(rows[0]) or any(map(is_number, rows[0])):
        return False
    return any(map(is_number, rows[1])) and MISSING.isdisjoint(rows[0])


def _is_title(head: Sequence[Row], at: int, usual: int) -> bool:
    row = head[at]
    if filled(row) == 1 or row[0].rstrip().endswith(":"):
        return usual > 1
    before_gap = at + 1 < len(head) and not filled(head[at + 1])
    names_elsewhere = {cell for other in head[at + 1 :] for cell in other[:2]}
    if filled(row) < len(row) and _heads_numbers(head[at + 1 : at + 3]):  # the top of two headers
        return not any(map(is_number, row)) and names_elsewhere.isdisjoint(filter(None, row))
    odd = filled(row) > usual or (filled(row) < usual and not all(map(is_number, row[:2])))
    return before_gap and odd and names_elsewhere.isdisjoint(row[:2]) and len(head) > at + 3
