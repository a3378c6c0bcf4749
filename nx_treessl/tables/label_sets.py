"""Several labels for each node: as pairs, lists in a cell, columns of 0 and 1, or GMT."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ..graph import PreparedGraph
from ..runtime.errors import Choice, InputError, Option, ask
from .classes import FileLabels, tidy_classes
from .column import Column
from .formats.arrays import Distinct, as_array
from .formats.cells import without_point
from .formats.gaps import missing_markers
from .grid import Grid
from .header import HEAD_ROWS, Find
from .known import by_node, plainly, possible_classes
from .lists import items_of
from .options import Options
from .rows import are_rows, join_rows, only_column
from .sources.text import from_rows

Sets = list[frozenset[Any] | None]  # by row; None where the labels are unknown

_FLAGS = dict.fromkeys(["1", "true", "yes", "x"], 1.0) | dict.fromkeys(["0", "false", "no"], 0.0)


def read_sets(grid: Grid, graph: PreparedGraph, layout: str | None) -> FileLabels:
    grid.check_roles(("id", "name", "class"), "labels")
    grid = grid.only(are_rows(grid))
    title = next((name for name in ("class", "labels", "label") if name in grid.names), None)
    if title and {"node", "seed"} <= set(grid.names) and not grid.options.mentions():
        # An export, whose text is exact. Only its wide form has lists.
        cells = "".join(grid.cells(grid.names.index(title))) if title == "labels" else ""
        if ";" in cells and "|" in cells:
            choices = [Choice(repr(m), {"columns": {title: ("class", f"list:{m}")}}) for m in ";|"]
            advice = "give that column the format 'list:;' or 'list:|' in ", Option("columns")
            raise ask("its labels could be parted by", choices, *advice)
        roles = {"node": "id", title: ("class", "list:;" if title == "labels" else "category")}
        missing = grid.options.missing or ""
        grid = grid.saying(columns=roles, missing=missing, ignore_case=False, match_by="id")
    offered = grid.having("class") or grid.free
    flags = _flags(grid, offered) if layout != "pairs" and grid.has_header else {}
    named = [
        c for c in offered if c.names_classes and c.values and not (c in flags and len(flags) > 1)
    ]
    if layout == "flags" and not flags:
        raise InputError("it has no columns of 0 and 1 that are headed by their labels")
    if layout == "flags" or (not named and len(flags) > (len(grid.names) > 2)):
        columns, (found, ids) = list(flags), join_rows(grid, graph, False, flags)
        sets = _flagged(flags)
    else:
        columns = grid.having("class") or named or plainly(grid, "class")
        found, ids = join_rows(grid, graph, False, columns)
        columns = columns or [
            only_column(possible_classes(grid, graph, ids), "labels", "class_column")
        ]
        sets = sets_in(grid, columns, found.n_matched > int(np.sum(found.rows >= 0)))
    rows = list(zip(found.nodes.tolist(), sets, strict=True))
    merged = united([row for row in rows if row[1] is not None])
    labels = by_node(
        grid, graph, found, ids, [own if own is None else merged[at] for at, own in rows], "labels"
    )
    labels.columns["class"] = ", ".join(str(column.title) for column in columns)
    return labels


def united(rows: list[tuple[Any, Any]]) -> dict[Any, frozenset[Any]]:
    """For each node, the labels of all its rows."""
    sets: dict[Hashable, set[Any]] = {}
    for node, labels in rows:
        sets.setdefault(node, set()).update(labels)
    return {node: frozenset(labels) for node, labels in sets.items()}


def _flags(grid: Grid, columns: list[Column]) -> dict[Column, np.ndarray]:
    """The columns of yes and no, as 1, 0 and NaN."""
    flags = {}
    for column in columns:
        cells = Distinct.of(as_array(grid.text(column.at)), missing_markers(grid.options.missing))
        meanings = [_FLAGS.get(without_point(text).lower()) for text in cells.texts[:20].tolist()]
        if None not in meanings and len(meanings) == len(cells.texts) and not column.names_ids:
            flags[column] = cells.by_row(np.array(meanings, float)).astype(np.float16)
    return flags


def _flagged(flags: dict[Column, np.ndarray]) -> Sets:
    titles, rows = [column.title for column in flags], np.column_stack(list(flags.values()))
    return [
        None if np.isnan(row).all() else frozenset(titles[at] for at in np.flatnonzero(row == 1))
        for row in rows
    ]


def sets_in(grid: Grid, columns: list[Column], are_pairs: bool = False) -> Sets:
    """The labels in each row's cells. A comma parts them only where nothing else does."""

    def separators(column: Column) -> str:
        if grid.stated.formats.get(column.at) in ("category", "text"):
            return ""
        return ";|" if are_pairs or any(";" in v or "|" in v for v in column.values) else ","

    by_column = [items_of(grid, column.at, separators(column)) for column in columns]
    items = list(dict.fromkeys(i for cells in by_column for cell in cells for i in cell or ()))
    tidied = tidy_classes(items, len(items) + 1, grid.options.ignore_case, grid.options.missing)
    label = dict(zip(items, tidied, strict=True))

    def labels(*cells: list[Any] | None) -> frozenset[Any] | None:
        own = frozenset(label[item] for cell in cells for item in cell or ()) - {None}
        return own if own or [] in cells else None

    return list(map(labels, *by_column))


def looks_like_gmt(text: str, find: Find) -> bool:
    """Whether every line has a name that is no node, and later a node that is no small number."""
    lines = [line.split("\t") for line in text.splitlines()[:HEAD_ROWS] if line.strip()]
    members = (cell.strip() for cells in lines for cell in cells[2:])
    are_headed = all(len(cells) > 2 and find(cells[0]) is None is find(cells[1]) for cells in lines)
    return are_headed and any(len(cell) > 1 and find(cell) is not None for cell in members)


def gmt_pairs(text: str, options: Options) -> Grid:
    """Each line of GMT has a label, a description and the members, between tabs."""
    lines = enumerate((line.split("\t") for line in text.splitlines()), 1)
    pairs = [(n, [node, cells[0]]) for n, cells in lines for node in cells[2:] if node.strip()]
    if not pairs:
        raise InputError("no line has a label, a description and members, between tabs")
    options.refuse(["columns", "node_column", "class_column", "header", "delimiter"], "it is GMT")
    grid = from_rows([pair for _, pair in pairs], 0, lambda row: f"line {pairs[row][0]}")
    roles = {1: "id", 2: ("class", "category")}
    return grid.saying(columns=roles, missing="", ignore_case=False, match_by=options.match_by)
