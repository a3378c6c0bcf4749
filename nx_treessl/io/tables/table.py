"""A table of text, and where it starts among the titles and comments above it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...convert.columns import plain
from ...runtime.errors import InputError, TooLargeError
from ..limits import SHEET_CELLS

Row = Sequence[str]
IsHeader = Callable[[Row], bool]

HEAD_ROWS = 200
_NUMBER = re.compile(r"\s*[-+]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s*", re.ASCII)
COMMENT = re.compile(r"\s*[#%]([\s#%]|$)")


@dataclass(frozen=True)
class Table:
    """Until `with_header`, the first row is data and the columns are named "1", "2", …"""

    columns: Sequence[Any]  # Arrow chunked arrays: text, except from Parquet
    names: list[str]
    has_header: bool
    where: Callable[[int], str]  # a row's place in the file, for messages
    above: list[str] = field(default_factory=list)  # the lines passed over
    report: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: list[Any], where: Callable[[int], str], above: Sequence[Row]) -> "Table":
        while columns and not (
            columns[-1][0].as_py() or pc.any(pc.not_equal(columns[-1], "")).as_py()
        ):
            columns = columns[:-1]
        names = [str(number + 1) for number in range(len(columns))]
        return cls(columns, names, False, where, [" ".join(row) for row in above if filled(row)])

    def __len__(self) -> int:
        return len(self.columns[0])

    def row(self, at: int) -> list[str]:
        return [column[at].as_py().strip() for column in self.columns]

    def cells(self, column: int, rows: int | None = None) -> list[str]:
        """A column as text, with "" for missing values."""
        return as_text(self.columns[column][:rows]).to_pylist()

    def with_header(self) -> "Table":
        return replace(
            self,
            columns=[column[1:] for column in self.columns],
            names=self.row(0),
            has_header=True,
            where=lambda row: self.where(row + 1),
        )

    def only(self, keep: np.ndarray) -> "Table":
        rows = np.flatnonzero(keep)
        columns = [column.take(rows) for column in self.columns]
        return replace(self, columns=columns, where=lambda row: self.where(int(rows[row])))


def as_text(column: Any) -> Any:
    try:
        text = column.cast(pa.string())
        return pc.fill_null(text, "") if text.null_count else text
    except pa.ArrowException:
        raise InputError(f"a column of {column.type} cannot be read as text") from None


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def from_rows(rows: list[list[str]], where: Callable[[int], str], is_header: IsHeader) -> Table:
    """The table in rows of any lengths."""
    start = find_start(rows[:HEAD_ROWS], is_header)
    widths = list(map(len, rows[start:]))
    if len(widths) * max(widths) > SHEET_CELLS + 2 * sum(widths):
        raise TooLargeError(f"{where(start + widths.index(max(widths)))} has {max(widths):,} cells")
    columns = [
        pa.chunked_array([cells], pa.string()) for cells in zip_longest(*rows[start:], fillvalue="")
    ]
    return Table.of(columns, lambda row: where(start + row), rows[:start])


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


def _is_title(head: Sequence[Row], at: int, usual: int) -> bool:
    row = head[at]
    if filled(row) == 1 or row[0].rstrip().endswith(":"):
        return usual > 1
    before_gap = at + 1 < len(head) and not filled(head[at + 1])
    names_elsewhere = {cell for other in head[at + 1 :] for cell in other[:2]}
    odd = filled(row) > usual or (filled(row) < usual and not all(map(is_number, row[:2])))
    return before_gap and odd and names_elsewhere.isdisjoint(row[:2]) and len(head) > at + 3
