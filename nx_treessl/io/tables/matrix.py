"""A table that is an adjacency matrix."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ...columns.cells import is_number, same_text
from ...columns.header import is_edge_header
from ...convert.edge_list import EdgeList
from ...convert.two_kinds import MATRIX_KINDS
from ...convert.weights import bad_weight
from ...files.limits import numbered_nodes
from ...graph import Nodes
from ...runtime.errors import InputError, Option
from ...tables.arrow import from_numpy
from ..options import Options
from .names import among, tidy
from .numbers import read_weights
from .table import Table, filled

_WIDEST_EDGE_TABLE = 4  # of numbers alone: two ends, a weight and a time


def read_matrix(table: Table, options: Options) -> EdgeList | None:
    """The matrix's edges, or None if the table is no matrix and was not said to be one."""
    forced, width = options.format == "matrix", len(table.names)
    chosen = options.format == "edges" or options.source is not None or options.target is not None
    if chosen or table.has_header or (width < 3 and not forced):
        return None
    if len(table) <= 2 * width + 10:
        table = table.only(np.array([filled(table.row(at)) > 0 for at in range(len(table))]))
    layout = (_two_kinds_layout if options.bipartite else _layout)(table, forced)
    if layout is None:
        if forced or _repeats_its_header(table):
            raise InputError(
                "it looks like a matrix, but is not square with the same names on its rows and "
                "columns; if its rows are edges, set ",
                Option("format"),
                " to 'edges'; if they are one kind of node and its columns another, set ",
                Option("bipartite"),
                " to True",
            )
        return None
    row_names, column_names, top, left = layout
    if repeated := [name for name, count in Counter(row_names).items() if count > 1]:
        raise InputError(f"the matrix has two rows named {repeated[0]!r}")
    n = len(row_names)
    cells = pa.chunked_array(
        [part for column in table.columns[left:] for part in column[top:].chunks], pa.string()
    )
    found = np.flatnonzero(~among(cells, ["", "0", "0.0", " "]))
    column, row = np.divmod(found, n)

    def bad(at: int, value: Any) -> InputError:
        where = f"{table.where(top + int(row[at]))}: "
        return bad_weight(row_names[row[at]], column_names[column[at]], value, where)

    weights = read_weights(
        cells.take(from_numpy(found)), options.decimal, table.report.delimiter, bad
    )
    names = tuple(dict.fromkeys([*row_names, *column_names]))
    number = {name: at for at, name in enumerate(names)}
    target = np.array([number[name] for name in column_names], int)[column]
    if options.weight is None:
        weights = np.sign(weights)
    report = replace(table.report, format="matrix")
    edges = EdgeList(Nodes(names), row, target, weights, layout="matrix", report=report)
    return edges.with_two_kinds(MATRIX_KINDS) if options.bipartite else edges


def _is_numeric(table: Table) -> bool:
    """Whether it is wide, and its last row has numbers but for a name or two."""
    if len(table.names) <= _WIDEST_EDGE_TABLE or len(table) < 2 or is_edge_header(table.row(0)):
        return False
    return sum(not is_number(cell) for cell in table.row(len(table) - 1) if cell) <= 2


def _repeats_its_header(table: Table) -> bool:
    """Whether most of its header comes again down a side."""
    if not _is_numeric(table):
        return False
    first = table.row(0)
    titles = {cell for cell in first if not is_number(cell)}
    repeated = max(len(titles & set(table.cells(at, len(first) + 9)[1:])) for at in (0, 1, -1))
    return repeated > len(first) / 2


def _two_kinds_layout(table: Table, forced: bool) -> tuple[Any, Any, int, int] | None:
    """`_layout` for rows of one kind of node and columns of another, such as people and events."""
    across, down = table.row(0), [tidy(cell, table.is_delimited) for cell in table.cells(0)]
    has_corner = not across[0] and all(map(is_number, filter(None, table.row(len(table) - 1)[1:])))
    is_wide = len(across) > _WIDEST_EDGE_TABLE
    if not (forced or (has_corner and is_wide) or _is_numeric(table)):
        return None
    if all(map(is_number, across)):
        return numbered_nodes(len(table), 1), numbered_nodes(len(across), 1), 0, 0
    return (down[1:], across[1:], 1, 1) if forced or len(set(down)) == len(down) else None


def _layout(table: Table, forced: bool) -> tuple[Any, Any, int, int] | None:
    """The names of the rows and columns, and the row and column at which the numbers start."""
    height, width = len(table), len(table.names)
    if height not in (width, width + 1):
        return None
    across = [tidy(cell, table.is_delimited) for cell in table.row(0)]
    down = [tidy(cell, table.is_delimited) for cell in table.cells(0)]
    if len({name.lower() for name in down}) == height:  # the two sides may differ in letter case
        spelling = {same_text(name.lower()): name for name in down}
        across = [spelling.get(same_text(name.lower()), name) for name in across]
    numbers = [all(is_number(cell) for cell in table.row(at)) for at in range(min(height, 4))]
    distinct = len(set(down[1:])) == height - 1
    if height == width + 1:
        named = not numbers[0] or across in (list(numbered_nodes(width, k)) for k in (0, 1))
        if named and all(numbers[1:]) and (forced or (width > 3 and not is_edge_header(across))):
            return across, across, 1, 0
        return None
    has_corner = (distinct or not numbers[0]) and not is_number(across[0])
    is_numeric = not across[0] or width > 3 or all(map(is_number, table.row(height - 1)[1:]))
    if has_corner and is_numeric and sorted(across[1:]) == sorted(down[1:]):
        return down[1:], across[1:], 1, 1
    if not across[-1] and sorted(across[:-1]) == sorted(down[1:]):  # R writes no corner cell
        return down[1:], across[:-1], 1, 1
    if all(numbers) and (forced or width > _WIDEST_EDGE_TABLE or _has_empty_diagonal(table)):
        return numbered_nodes(width, 1), numbered_nodes(width, 1), 0, 0
    return None


def _has_empty_diagonal(table: Table) -> bool:
    return all(not table.row(at)[at].strip("0.") for at in range(len(table)))
