"""What a table knows of some nodes: a class or a number for each."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..graph import PreparedGraph
from ..runtime.errors import InputError, Option, Part
from .classes import FOR_SEVERAL, FileLabels, check_one_class_each, tidy_classes
from .column import MANY_ROWS, Column
from .formats.cells import is_quantity, is_whole, without_point
from .formats.gaps import missing_markers
from .grid import Grid
from .join import Join, finder_of
from .lists import holds_lists
from .names import IDS, NAMES
from .rows import are_rows, join_rows, only_column

_LISTED = "listed"  # the class of the nodes in a plain list


def read_classes(grid: Grid, graph: PreparedGraph) -> FileLabels:
    grid.check_roles(("id", "name", "class"), "labels")
    grid = grid.only(are_rows(grid))
    if len(grid.names) == 1:
        (only,) = grid.profile
        # A column of class numbers names nodes too, but the same few again and again.
        has_classes = grid.having("class") or only.names_classes or grid.has_own_index
        if not (has_classes or 2 * len(only.values) <= len(grid)):
            found, ids = join_rows(grid, graph, False)
            return by_node(grid, graph, found, ids, [_LISTED] * len(grid), "classes")
        if not grid.is_frame:
            raise InputError("it has one column; labels need two, the node and its class")
    if {"node", "class", "seed"} <= set(grid.names):  # an export, whose text is exact
        grid = grid.saying(
            missing=grid.options.missing or "", match_by=grid.options.match_by or "id"
        )
    plain = plainly(grid, "class")
    found, ids = join_rows(grid, graph, False, plain)
    column = only_column(plain or possible_classes(grid, graph, ids), "classes", "class_column")
    classes = classes_in(grid, column, len(graph), grid.options.ignore_case)
    labels = by_node(grid, graph, found, ids, classes, "classes", *FOR_SEVERAL)
    check_one_class_each(list(dict.fromkeys(labels.values())), len(labels), len(graph))
    labels.columns["class"] = str(column.title)
    return labels


def plainly(grid: Grid, role: str) -> list[Column]:
    """The column that was given the role, or is named so, or is all that an index has beside it."""
    is_only = grid.is_frame and len(grid.names) == 1
    return grid.having(role) or [c for c in grid.free if is_only or c.words == (role,)][:1]


def classes_in(grid: Grid, column: Column, n_nodes: int, ignore_case: bool | None) -> list[Any]:
    """Each row's class, or None."""
    if holds_lists(grid, column.at):
        raise InputError(f"each node takes one class, but {column} holds lists", *FOR_SEVERAL)
    cells = grid.values(column.at)
    if not grid.is_typed and "" in cells and all(map(is_whole, set(cells) - {""})):
        cells = list(map(without_point, cells))  # pandas writes 1 as 1.0 beside a gap
    return tidy_classes(cells, n_nodes, ignore_case, grid.options.missing)


def possible_classes(grid: Grid, graph: PreparedGraph, ids: Column | None) -> list[Column]:
    """The columns named as classes, else all whose cells could be classes."""
    others = [column for column in grid.free if column is not ids]
    if not others:
        raise InputError("it has no column for the classes; name one with ", Option("class_column"))
    filled = [column for column in others if column.values] or others[:1]
    shown = set(map(finder_of(graph).display_name, ids.values)) if ids and filled[1:] else set()
    is_gephi = ids is not None and ids.name == "Id"

    def is_name(column: Column) -> bool:
        is_telling = column.n_filled >= MANY_ROWS or column.says(IDS | NAMES) or column.is_unnamed
        is_telling |= is_gephi and column.name == "Label"
        return column.values <= shown or (is_telling and column.is_nearly_unique)

    possible = [c for c in filled if c.content in ("whole", "text", "flag") and not is_name(c)]
    # A label that never repeats, beside a bare id, may be what the node is called.
    is_bare = ids is not None and ids.words == ("id",)
    named = [c for c in possible if c.names_classes and not (is_bare and c.is_unique)]
    varied = [column for column in possible if len(column.values) > 1 or len(grid) < MANY_ROWS]
    # Beside measurements, one column of many whole numbers is likely another.
    is_number = len(varied) == 1 and varied[0].content == "whole" and not varied[0].has_few_values
    others = [column for column in filled if column.content == "fraction" and is_number]
    return named or (varied + others) or possible or filled


def read_amounts(grid: Grid, graph: PreparedGraph) -> FileLabels:
    grid.check_roles(("id", "name", "value"), "known values")
    grid = grid.only(are_rows(grid))
    plain = plainly(grid, "value")
    fractions = [c for c in grid.free if c.content == "fraction" and (c.at or grid.is_frame)]
    found, ids = join_rows(grid, graph, False, plain + fractions)
    others = [c for c in grid.free if c is not ids and c.values and not c.is_unnamed]
    # One stray cell must not make another column the only one of numbers.
    numeric = [c for c in others if 2 * sum(map(is_quantity, c.values)) >= len(c.values)]
    numeric = [column for column in numeric if not column.names_ids]
    if not (columns := plain or numeric or others):
        raise InputError("it has no column of values")
    column = only_column(columns, "values", "value_column")
    values = by_node(grid, graph, found, ids, amounts_in(grid, column), "values")
    values.columns["value"] = str(column.title)
    return values


def amounts_in(grid: Grid, column: Column) -> list[float | None]:
    """Each row's number, or None. A cell that is neither a number nor a gap is an error."""
    cells, gaps = grid.cells(column.at), missing_markers(grid.options.missing)
    is_gap = np.array([without_point(cell) in gaps for cell in cells], bool)
    numbers = grid.numbers(column.at)
    if (is_odd := np.isnan(numbers) & ~is_gap).any():
        row = int(is_odd.argmax())
        raise InputError(
            f"{grid.where(row)} has {cells[row][:80]!r} in {column}, which is no number",
            ("; if it stands for none, set ", Option("missing"), " to it"),
        )
    return [None if gap else n for n, gap in zip(numbers.tolist(), is_gap.tolist(), strict=True)]


def by_node(
    grid: Grid,
    graph: PreparedGraph,
    found: Join,
    ids: Column | None,
    cells: Sequence[Any],
    what: str,
    *advice: Part,
) -> FileLabels:
    """`cells` has what each row says of its node, or None."""
    known, names = FileLabels(), grid.index.tolist() if ids is None else grid.values(ids.at)
    for row, (name, at, cell) in enumerate(zip(names, found.nodes.tolist(), cells, strict=True)):
        if cell is None:
            known.unlabelled += name not in (None, "")
        elif at < 0:
            known.absent.append(name)
        elif (earlier := known.setdefault(graph.nodes[at], cell)) is not cell and earlier != cell:
            raise InputError(
                f"{grid.where(row)}: node {name!r} has two {what}, {earlier!r} and {cell!r}",
                *advice,
            )
    if not known:
        raise InputError(f"there are no labels: no row that names a node has any {what}")
    known.absent = list(dict.fromkeys(known.absent))
    known.matched, known.columns = str(found), {"node": "index" if ids is None else str(ids.title)}
    return known
