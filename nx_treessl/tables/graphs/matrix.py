"""A table that is an adjacency matrix."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ...files.limits import numbered_nodes
from ...runtime.errors import Choice, InputError, Option, ask, either
from ..arrow import from_numpy
from ..formats.arrays import among
from ..formats.cells import is_number, same_text
from ..formats.gaps import missing_markers
from ..grid import Grid
from ..header import names_ends
from .edges import Edges

_WIDEST_EDGE_TABLE = 4  # of numbers alone: two ends, a weight and a time
_KINDS = ("row", "column")


class _Layout(NamedTuple):
    row_names: Sequence[str]
    column_names: Sequence[str]
    top: int  # the row and the column at which the numbers start
    left: int


def read_matrix(grid: Grid) -> Edges | None:
    """The matrix's edges, or None if the table is no matrix and was not said to be one."""
    options, width = grid.options, len(grid.names)
    forced = options.format == "matrix"
    if forced and (grid.is_typed or options.mentions()):
        raise InputError(
            Option("format", "'matrix'"), " is for text and xlsx, with no column named"
        )
    if (
        options.format == "edges"
        or options.mentions()
        or grid.is_typed
        or (width < 3 and not forced)
    ):
        return None
    if len(grid) <= 2 * width + 10:
        grid = grid.only(grid.is_filled())
    layout = (_two_kinds_layout if options.bipartite else _square_layout)(grid, forced)
    if layout is None and (forced or _repeats_its_header(grid)):
        raise InputError(
            "it looks like a matrix, but is not square with the same names on its rows and "
            "columns; if its rows are edges, set ",
            Option("format"),
            " to 'edges'; if they are one kind of node and its columns another, set ",
            Option("bipartite"),
            " to True",
            choices=[
                Choice("two kinds of node", {"bipartite": True}),
                Choice("edges", {"format": "edges"}),
            ],
        )
    if layout is None:
        return None
    options.refuse(["ignore_case"], "each row of a matrix is a node of its own")
    edges = _edges(grid, *layout)
    # With no names down its side, any table of numbers may happen to be square.
    if not (forced or layout.left or options.bipartite) and (edges.source == edges.target).any():
        cells = set(
            zip(
                edges.source.tolist(),
                edges.target.tolist(),
                np.asarray(edges.weights).tolist(),
                strict=True,
            )
        )
        if cells != {(v, u, weight) for u, v, weight in cells}:
            choices = either("format", {"edges": "edges", "matrix": "the rows of a matrix"})
            raise ask(
                "it is a square of numbers, whose rows could be",
                choices,
                "set ",
                Option("format"),
                " to 'edges' or 'matrix'",
            )
    return edges


def _edges(grid: Grid, rows: Sequence[str], columns: Sequence[str], top: int, left: int) -> Edges:
    if repeated := [name for name, count in Counter(rows).items() if count > 1]:
        raise InputError(f"the matrix has two rows named {repeated[0]!r}")
    parts = (part for column in grid.columns[left:] for part in column[top:].chunks)
    cells = pa.chunked_array(parts, pa.string())
    gaps = missing_markers(grid.options.missing or "")
    found = np.flatnonzero(~among(cells, ["0", "0.0", " ", *gaps]))
    cells, (column, row) = cells.take(from_numpy(found)), np.divmod(found, len(rows))
    weights = grid.as_numbers(cells, grid.options.decimal)
    number = {name: at for at, name in enumerate(dict.fromkeys([*rows, *columns]))}
    return Edges(
        tuple(number),
        row,
        np.array([number[name] for name in columns], int)[column],
        replace(grid.report, format="matrix", weight=grid.options.weight),
        np.sign(weights) if grid.options.weight is None else weights,
        lambda at: (grid.where(top + int(row[at])), cells[at].as_py()),
        _KINDS if grid.options.bipartite else None,
        layout="matrix",
    )


def _is_numeric(grid: Grid) -> bool:
    """Whether it is wide, and its last row has numbers but for a name or two."""
    if len(grid.names) <= _WIDEST_EDGE_TABLE or len(grid) < 2 or names_ends(grid.row(0)):
        return False
    return sum(not is_number(cell) for cell in grid.row(len(grid) - 1) if cell) <= 2


def _repeats_its_header(grid: Grid) -> bool:
    """Whether most of its header comes again down a side."""
    first = grid.row(0)
    titles = {cell for cell in first if not is_number(cell)}
    sides = (grid.columns[at][1 : len(first) + 9].to_pylist() for at in (0, 1, -1))
    return _is_numeric(grid) and any(2 * len(titles & set(side)) > len(first) for side in sides)


def _two_kinds_layout(grid: Grid, forced: bool) -> _Layout | None:
    """For rows of one kind of node and columns of another, such as people and events."""
    across = grid.row(0)
    has_corner = not across[0] and all(map(is_number, filter(None, grid.row(len(grid) - 1)[1:])))
    if not (forced or (has_corner and len(across) > _WIDEST_EDGE_TABLE) or _is_numeric(grid)):
        return None
    if all(map(is_number, across)):
        return _Layout(numbered_nodes(len(grid), 1), numbered_nodes(len(across), 1), 0, 0)
    down = grid.cells(0)
    return _Layout(down[1:], across[1:], 1, 1) if forced or len(set(down)) == len(down) else None


def _square_layout(grid: Grid, forced: bool) -> _Layout | None:
    height, width = len(grid), len(grid.names)
    if height not in (width, width + 1):
        return None
    first_row = grid.take(np.array([0]))
    across, down = [first_row.cells(at)[0] for at in range(width)], grid.cells(0)
    if len({name.lower() for name in down}) == height:  # the two sides may differ in letter case
        spelling = {same_text(name.lower()): name for name in down}
        across = [spelling.get(same_text(name.lower()), name) for name in across]
    numbers = [all(map(is_number, grid.row(at))) for at in range(min(height, 4))]
    if height == width + 1:
        named = not numbers[0] or across in (list(numbered_nodes(width, k)) for k in (0, 1))
        fits = named and all(numbers[1:]) and (forced or (width > 3 and not names_ends(across)))
        return _Layout(across, across, 1, 0) if fits else None
    has_corner = (len(set(down[1:])) == height - 1 or not numbers[0]) and not is_number(across[0])
    is_numeric = not across[0] or width > 3 or all(map(is_number, grid.row(height - 1)[1:]))
    if has_corner and is_numeric and sorted(across[1:]) == sorted(down[1:]):
        return _Layout(down[1:], across[1:], 1, 1)
    if not across[-1] and sorted(across[:-1]) == sorted(down[1:]):  # R writes no corner cell
        return _Layout(down[1:], across[:-1], 1, 1)
    diagonal = (grid.columns[at][at].as_py().strip("0. ") for at in range(height))
    if all(numbers) and (forced or width > _WIDEST_EDGE_TABLE or not any(diagonal)):
        return _Layout(numbered_nodes(width, 1), numbered_nodes(width, 1), 0, 0)
    return None
