"""A table with a row for each node: which rows and columns are which, alone or beside a graph."""

import math
from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ..graph import PreparedGraph
from ..runtime.errors import Choice, InputError, Option, ask
from .column import MANY_ROWS, Column
from .formats.arrays import Distinct, as_array, matches
from .formats.gaps import missing_markers
from .formats.numbers import decimal_marks, read_numbers
from .grid import COMMENT, Attributes, Grid
from .header import HEAD_ROWS, MOST_COMPARED
from .join import Index, Join, finder_of, join
from .names import IDS, NAMES, plain

ROLES = ("id", "name", "class", "value")

_TOTALS = ("total", "totals", "grandtotal", "sum")
_MOST_CLASSES = 100


def are_rows(grid: Grid) -> np.ndarray:
    """Which rows are neither blank, nor comments, nor a total."""
    grid.check_widths()
    is_row = grid.is_filled()
    if grid.is_delimited and len(grid.names) > 1:
        for row in np.flatnonzero(matches(grid.columns[0], f"^{COMMENT.pattern}")).tolist():
            is_row[row] = any(grid.row(row)[1:]) and grid.report.delimiter != " "
    if not is_row.any():
        raise InputError("it has no rows")
    if not grid.is_typed and plain(next(filter(None, grid.row(len(grid) - 1)), "")) in _TOTALS:
        # A firm may be called Total, so some column must add up.
        columns = (read_numbers(cells) for cells in grid.columns)
        sums = (math.isclose(c[-1], np.nansum(c[:-1]), rel_tol=1e-3) for c in columns)
        is_row[-1] = len(grid) < 3 or not any(sums)
    return is_row


def _candidates(grid: Grid) -> list[Column]:
    """The columns that are not said to be, or to hold, anything but ids."""
    return [c for c in grid.free if grid.stated.formats.get(c.at, "id") in ("id", "category")]


def id_column(grid: Grid) -> Column | None:
    """The column that names the rows of a table with no graph beside it, if there is one."""
    if grid.having("id"):
        return grid.having("id")[0]
    if grid.starts_with_index and not grid.columns[0].duplicated().any():
        return grid.profile[0]
    n_described = sum(not (column.names_classes or column.names_ids) for column in grid.profile)

    def could_be(column: Column) -> bool:
        if column.words and set(column.words) <= IDS:  # a fault in such a column is an error
            return column.is_nearly_unique and column.content != "prose"
        if not column.could_hold_ids or column.names_classes or len(grid.names) == 1:
            return False
        if 2 * sum(" " in value for value in column.values) > len(column.values):
            fits = column.says(IDS | NAMES) and n_described > 1  # else it is all there is to read
        else:
            has_zeros = any(len(value) > 1 and value[0] == "0" for value in column.values)
            is_code = column.content == "text" or column.counts_rows or has_zeros
            fits = is_code or column.is_unnamed or column.says(IDS | NAMES)
        n_different = pc.count_distinct(grid.text(column.at)).as_py()
        return fits and n_different == len(grid) and "" not in column.cells

    def rank(column: Column) -> tuple[bool, bool]:
        return column.is_unnamed and column.counts_rows, not set(column.words or "_") <= IDS

    named = (c for c in _candidates(grid) if c.at == 0 or c.says(IDS | NAMES))
    return min(filter(could_be, named), key=rank, default=None)


def class_columns(grid: Grid, ids: Column | None) -> list[Column]:
    """The columns that look like the known classes of some rows."""
    if grid.having("class"):
        return grid.having("class")
    shares, gaps = {}, missing_markers(grid.options.missing)
    for column in _candidates(grid):
        cells = Distinct.of(as_array(grid.text(column.at)), gaps)
        share = float(np.mean(cells.codes >= 0))
        if column is ids or not 0 < len(cells.texts) <= _MOST_CLASSES:
            continue
        is_name = column.is_nearly_unique and column.n_filled >= MANY_ROWS
        is_other = is_name or column.content in ("fraction", "date", "prose")
        if not is_other or (column.names_classes and share < 1):
            shares[column] = share
    partly = [column for column, share in shares.items() if share < 1]
    named = [c for c in partly if c.names_classes or c.words in (("target",), ("y",))]
    # An ordinary category may have gaps too, but is not mostly empty.
    sparse = [column for column in partly if shares[column] <= 0.5]
    return named or sparse + [c for c in shares if c.names_classes and len(c.words) == 1]


def only_column(columns: list[Column], what: str, option: str) -> Column:
    """The one of `columns`, or a question."""
    if len(columns) == 1:
        return columns[0]
    choices = [Choice(str(column), {option: column.title}) for column in columns]
    raise ask(f"the {what} could be in", choices, "choose one with ", Option(option))


def row_keys(grid: Grid, rows: np.ndarray, ids: Column | None) -> list[Hashable]:
    """Each row's id, else its place in a frame's index, else its number in `rows`."""
    if ids is None:
        has_index = grid.is_frame and grid.index.is_unique
        return grid.index.tolist() if has_index else rows.tolist()
    keys, seen = grid.values(ids.at), set()
    for row, key in enumerate(keys):
        if key is None or key == "":
            raise InputError(f"{grid.where(row)} has no id in {ids}")
        if key in seen:
            raise InputError(f"{grid.where(row)} lists node {key!r} a second time")
        seen.add(key)
    return keys


def join_rows(
    grid: Grid, graph: PreparedGraph, once_each: bool, without: Collection[Column] = ()
) -> tuple[Join, Column | None]:
    """The node of each row, and the column that names it, unless that is a frame's index."""
    finder, stated = finder_of(graph), grid.having("id")

    def may_name_nodes(column: Column) -> bool:
        if column.at < 2 or column.says(IDS | NAMES):
            return True
        if column.at >= MOST_COMPARED:
            return False
        cells = column.cells[: HEAD_ROWS if column.content == "fraction" else None]
        return bool((finder.find_all(cells) != -1).any())

    usable = [c for c in _candidates(grid) if c not in without and may_name_nodes(c)]
    numbers = [c for c in usable if c.names_classes and c.content == "whole"]
    flags = [c for c in usable if c.at and c.values <= {"0", "1"} and not c.names_ids]
    usable = stated or [c for c in usable if c not in numbers + flags] + grid.having("name")
    columns = {"" if c.is_unnamed and not c.at else c.title: c for c in usable}
    # An export has the display names beside the ids, even if they are numbers.
    shown = [grid.cells(column.at) for column in numbers]
    way = "id" if usable and finder.shows_names_beside(grid.values(usable[0].at), shown) else None
    has_index = grid.is_frame and not grid.starts_with_index
    if has_index and not grid.has_own_index:  # row numbers give way to a column of nodes
        has_index = not any(_lists_nodes(column, grid, graph) for column in usable)
    found = join(
        finder,
        {name: grid.values(column.at) for name, column in columns.items()},
        index=Index(None, grid.index.tolist()) if has_index else None,
        node_column=next(iter(columns)) if stated else None,
        match_by=grid.options.match_by or way,
        once_each=once_each,
        has_class=bool(without or numbers),
        ignore_case=grid.options.ignore_case,
    )
    return found, columns.get(found.column)


def _lists_nodes(column: Column, grid: Grid, graph: PreparedGraph) -> bool:
    """Whether it surely names the nodes better than the rows' numbers could."""
    if column.has_few_values or not column.could_hold_ids:
        return False
    are_nodes = finder_of(graph).find_all(column.cells) >= 0
    is_some = len(grid) < len(graph) or column.numbers == list(range(len(grid)))
    return is_some and 2 * int(are_nodes.sum()) > len(are_nodes)


def _with_decimal_mark(grid: Grid, ids: Column | None) -> Grid:
    """Between semicolons "1.234" may be either number. The other columns tell, or else we ask."""
    if grid.report.delimiter != ";" or grid.options.decimal:
        return grid
    unstated = [c for c in grid.profile if c is not ids and c.at not in grid.stated.formats]
    marks = {
        column.at: decimal_marks(grid.text(column.at))
        for column in unstated
        if column.content == "fraction" and column not in grid.having("ignore")
    }
    doubtful = [at for at, mark in marks.items() if len(mark) > 1]
    if doubtful and len(sure := set(marks.values()) - {".,"}) == 1:
        return grid.saying(decimal=sure.pop())
    for at in doubtful:
        grid.numbers(at)  # which asks
    return grid


def to_frame(grid: Grid, keys: list[Hashable], ids: Column | None) -> Any:
    """The other columns as a DataFrame, with the `keys` as its index."""
    import pandas as pd

    others = Attributes(_with_decimal_mark(grid, ids), [ids.at if ids else None])
    arrays = {title: others.array(title) for title in others}
    columns = {t: (a if hasattr(a, "iloc") else a.to_pandas()).array for t, a in arrays.items()}
    name = ids.name if ids and grid.has_header and not ids.is_unnamed else None
    frame = pd.DataFrame(columns, pd.Index(keys, name=name, tupleize_cols=False))
    if others.formats:
        frame.attrs["formats"] = others.formats
    return frame
