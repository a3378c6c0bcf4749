"""From a `Table` to edges, or to the columns of ids that several relations are made of."""

from collections.abc import Hashable
from contextlib import AbstractContextManager, suppress
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...runtime.errors import InputError, NodeTableError, Option, either
from ..formats.arrays import among
from ..grid import Grid
from ..header import with_header
from ..ids import Ids, number_ids
from ..lists import exploded, holds_lists
from ..origin import Purpose
from ..sources.delimited import ONE_COLUMN, read_ragged
from ..table import Table
from .adjacency import check_not_adjacency_list, read_adjacency_list
from .candidates import relation_columns
from .edges import ROLES, Edges, edge_columns, gaps_among_ends, read_edges, read_weights
from .ends import choose_ends, shows_edges
from .matrix import read_matrix
from .pair import Pair
from .weight import choose_weight


def _holds_edges(grid: Grid) -> bool:
    with suppress(InputError):  # else it may, and would need an option
        return shows_edges(with_header(grid, holds_edges=True))
    return True


FOR_EDGES = Purpose(("edges", "links", "ties", "edgelist"), _holds_edges)


def edge_grid(table: Table) -> AbstractContextManager[Grid]:
    return table.reading(FOR_EDGES, holds_edges=True)


def graph_edges(table: Table) -> Edges:
    """The edges of a table in any layout."""
    table = table.on_sheet(FOR_EDGES)
    options = table.options
    with table.errors():
        if options.format == "adjacency":
            options.refuse(
                [o for o, _, _ in options.mentions()], "an adjacency list has no columns"
            )
            return _adjacency_list(table)
        frame = table.origin.frame if table.origin.kind == "frame" else None
        if frame is not None and options.ignore_case:
            options.refuse(["ignore_case"], "the ids in a DataFrame are taken as they are")
        if frame is not None and len(frame) > 3 and frame.index.equals(frame.columns):
            raise InputError("it is a square matrix; convert it with nx.from_pandas_adjacency")
        if matrix := read_matrix(table.all_rows()):
            return matrix
    with edge_grid(table) as grid:
        grid.check_roles(ROLES, "a table of edges")
        if len(grid.names) < 2 and not grid.is_frame:
            raise _one_column(grid)
        if options.format != "edges" and not grid.stated.roles and not grid.is_frame:
            check_not_adjacency_list(grid)
        edges = read_edges(grid, edge_columns(grid)) if len(grid) or grid.is_frame else None
        if edges is None or not (len(edges.source) or grid.is_frame):
            raise InputError("it has a header but no edges")
        return edges


def _adjacency_list(table: Table) -> Edges:
    if table.origin.kind == "csv":
        rows, report = read_ragged(table.origin.file, table.options.delimiter)
        return read_adjacency_list(rows, report, table.options)
    grid = table.all_rows()
    rows = list(map(list, zip(*map(grid.cells, range(len(grid.names))), strict=True)))
    options = table.options._replace(header=False) if grid.is_typed else table.options
    return read_adjacency_list(rows, grid.report, options)


def _one_column(grid: Grid) -> InputError:
    if grid.report.delimiter != ONE_COLUMN or not any(" " in v for v in grid.profile[0].values):
        return InputError(
            "it has only one column; if its cells are separated, set ", Option("delimiter")
        )
    return NodeTableError(
        "it looks like one column of texts, with a row for each node; if each row is a node and "
        "its neighbours, set ",
        Option("format"),
        " to 'adjacency', and if it is an edge, set ",
        Option("delimiter"),
        " to 'space'",
        choices=[
            *either("format", {"adjacency": "a node and its neighbours"}),
            *either("delimiter", {"space": "one edge"}),
        ],
    )


class Links(NamedTuple):
    """The rows that have both of two columns. Each column's ids are numbered on their own."""

    source_ids: list[Hashable]
    source: np.ndarray
    target_ids: list[Hashable]
    target: np.ndarray
    weights: np.ndarray | None  # not checked


def end_columns(grid: Grid) -> list[int]:
    """The columns of ids: the two ends, or the three or more of several relations."""
    if len(stated := grid.having("end")) > 2:
        return [column.at for column in stated]
    try:
        return [column.at for column in choose_ends(grid, surely_edges=True).both]
    except InputError as error:
        columns = relation_columns(grid)
        are_plain = all(column.names_ids or column.content == "text" for column in columns)
        if are_plain and any("columns" in choice.options for choice in error.choices):
            return [column.at for column in columns]
        raise


def read_links(grid: Grid, source: int, target: int) -> Links:
    grid.check_widths()
    weight = choose_weight(Pair(grid, grid.profile[source], grid.profile[target]))
    for at in (source, target):
        grid = exploded(grid, at) if holds_lists(grid, at) else grid
    gaps = gaps_among_ends(grid)
    ends = [number_ids(grid, at, at) for at in (source, target)]
    is_link = ~np.logical_or(*(among(ids.texts, gaps)[ids.numbers[0]] for ids in ends))

    def without_others(ids: Ids) -> tuple[list[Hashable], np.ndarray]:
        numbers = ids.numbers[0][is_link]
        is_used = np.bincount(numbers, minlength=len(ids.texts)) > 0
        return list(compress(ids.names, is_used)), (is_used.cumsum(dtype=np.int32) - 1)[numbers]

    weights = read_weights(grid, weight.at)[is_link] if weight else None
    return Links(*without_others(ends[0]), *without_others(ends[1]), weights)
