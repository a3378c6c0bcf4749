"""A grid from rows of text, as CSV files and workbooks have them."""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ...files.limits import SHEET_CELLS
from ...runtime.errors import Option, TooLargeError
from ..arrow import from_texts
from ..grid import Grid
from ..header import Row, filled


def from_columns(
    columns: list[Any], where: Callable[[int], str], above: Sequence[Row], width: int
) -> Grid:
    """Without the empty columns and rows that a spreadsheet leaves after a table."""
    while (
        not columns[-1][0].as_py()
        and not pc.any(pc.match_substring_regex(columns[-1], r"\S")).as_py()
    ):
        columns = columns[:-1]
    n_rows = len(columns[0])
    while not any(column[n_rows - 1].as_py().strip() for column in columns):
        n_rows -= 1
    return Grid(
        [column[:n_rows] for column in columns],
        [str(at + 1) for at in range(len(columns))],
        n_rows,
        where,
        width=width if width < len(columns) else None,
        above=list(filter(filled, above)),
    )


def from_rows(rows: list[list[str]], start: int, where: Callable[[int], str]) -> Grid:
    """The table that begins at `start`, in rows of any lengths."""
    widths = list(map(len, rows[start:]))
    if len(widths) * max(widths) > SHEET_CELLS + 2 * sum(widths):
        raise TooLargeError(
            f"{where(start + widths.index(max(widths)))} has {max(widths):,} cells; if each row "
            "is a node and its neighbours, set ",
            Option("format"),
            " to 'adjacency'",
        )
    by_column = zip_longest(*rows[start:], fillvalue="")
    columns = [pa.chunked_array([from_texts(cells)]) for cells in by_column]
    return from_columns(columns, lambda row: where(start + row), rows[:start], widths[0])
