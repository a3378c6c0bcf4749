"""A table with a row per node: on its own, or joined to a graph."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...columns.cells import same_text
from ...columns.header import is_node_header
from ...columns.nodes import Find, choose_id_column, choose_node_column
from ...columns.sample import Column
from ...columns.vocabulary import first_named, plain
from ...convert.lone_nodes import with_nodes
from ...graph import PreparedGraph
from ...runtime.errors import InputError, Option
from ..documents.collector import DISPLAY_NAMES
from ..options import Options
from .matching import Found, NodeFinder, way_shown
from .names import among, tidy
from .table import COMMENT, Purpose, Table, as_text
from .values import TypedColumns
from .workbook import NODE_SHEETS

if TYPE_CHECKING:
    import pandas as pd

_TOTALS = ("total", "totals", "grandtotal", "sum")

FOR_NODES = Purpose(is_node_header, lambda table: is_node_header(table.row(0)), NODE_SHEETS)


class _Rows(NamedTuple):
    table: Table  # only the rows that name a node
    ids: Column
    names: list[str]


def with_node_table(graph: PreparedGraph, table: Table, options: Options) -> PreparedGraph:
    """Add the table's columns as attributes, and its other nodes as isolated ones."""
    (table, ids, names), found = _matched(graph, table, options)
    added = [name for name, at in zip(names, found, strict=True) if at is None]
    new_numbers = iter(range(len(graph), len(graph) + len(added)))
    rows = np.full(len(graph) + len(added), -1)
    rows[[next(new_numbers) if at is None else at for at in found]] = np.arange(len(names))

    def by_node(cells: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(map([*cells, None].__getitem__, rows.tolist()))

    nodes = graph.node_data.extended(added)
    others = TypedColumns(table, [ids.at], options)
    attributes = {title: by_node(values) for title, values in others.items()}
    nodes = nodes._replace(attributes={**nodes.attributes, **attributes})
    if (at := first_named(list(others), DISPLAY_NAMES)) is not None:
        cells = table.cells(list(others.positions.values())[at])
        shown = by_node([tidy(cell, table.is_delimited) for cell in cells])
        earlier = nodes.display or [None] * len(shown)
        nodes = nodes._replace(display=tuple(a or b for a, b in zip(shown, earlier, strict=True)))
    return with_nodes(graph, nodes, replace(graph.report, node_column=str(ids.name)))


def to_frame(table: Table, options: Options, graph: PreparedGraph | None) -> "pd.DataFrame":
    """The rows, indexed by their ids, or by the nodes of `graph` that these name."""
    import pandas as pd

    ids: Column | None
    if graph is not None:
        (table, ids, _), found = _matched(graph, table, options)
        table = table.only(np.array([at is not None for at in found]))
        index: Any = [graph.nodes[at] for at in found if at is not None]
    else:
        table = _without_empty_rows(_below_header(table, options, None))
        ids, index = choose_id_column(table.sample(), options.node_column), range(len(table))
        if ids is not None:
            for row in np.flatnonzero(among(as_text(table.columns[ids.at]), [""]))[:1].tolist():
                raise InputError(f"{table.where(row)} has no id in {ids}")
            table, _, index = _named_rows(table, ids)
            _check_listed_once(table, index, index)
    others = TypedColumns(table, [ids.at] if ids else [], options)
    columns = {title: others.array(title).to_pandas().array for title in others}
    name = (ids.name or None) if ids and table.has_header else None
    return pd.DataFrame(columns, pd.Index(index, name=name, tupleize_cols=False))


def _below_header(table: Table, options: Options, find: Find | None) -> Table:
    table = table.below_header(options.header, [options.node_column], find=find)
    if not len(table):
        raise InputError("it has a header but no rows")
    table.check_widths()
    return table


def _without_empty_rows(table: Table) -> Table:
    if table.is_typed:
        return table
    is_filled = np.zeros(len(table), bool)
    for column in table.columns:
        is_filled |= ~among(column, [""])
        if is_filled.all():
            return table
    return table.only(is_filled)


def _named_rows(table: Table, ids: Column) -> _Rows:
    names = [tidy(cell, table.is_delimited) for cell in table.cells(ids.at)]
    keep = [bool(name) and not COMMENT.match(name) for name in names]
    if keep and plain(names[-1]) in _TOTALS and _ends_with_sums(table):
        keep[-1] = False
    if not all(keep):
        table, names = table.only(np.array(keep)), list(compress(names, keep))
    return _Rows(table, ids, names)


def _ends_with_sums(table: Table) -> bool:
    """Whether the last row adds up the others, as in a spreadsheet. A firm may be called Total."""
    columns = TypedColumns(table, (), Options()).values()
    numbers = ([v for v in values if type(v) in (int, float)] for values in columns)
    return any(len(n) > 2 and math.isclose(n[-1], sum(n[:-1]), rel_tol=1e-3) for n in numbers)


def _matched(graph: PreparedGraph, table: Table, options: Options) -> tuple[_Rows, Found]:
    finder = NodeFinder(graph)
    table = _below_header(table, options, finder.find)
    ids = choose_node_column(table.sample(), finder.find, options.node_column, once_each=True)
    rows = _named_rows(table, ids)
    found = finder.match(
        rows.names, options.match_by or way_shown(rows.table, ids.at, finder), ids.name
    )
    # ADA finds Ada, unless Ada has a row of her own.
    exact = {
        at
        for name, at in zip(rows.names, found, strict=True)
        if at is not None and _is_named(graph, at, name)
    }
    found = [
        None
        if at in exact
        and at is not None
        and not _is_named(graph, at, name)
        and not options.ignore_case
        else at
        for name, at in zip(rows.names, found, strict=True)
    ]
    n_found = len(found) - found.count(None)
    if options.node_column is None:
        finder.check_leading_zeros(rows.names, found)
    is_poor = options.node_column is None and 2 * n_found < min(len(found), len(graph))
    if is_poor or not n_found:
        raise InputError(
            f"{n_found:,} of the {len(found):,} ids in {ids} are nodes of the graph: "
            f"{finder.mismatch(rows.names, found)}; if it is the right table, name its column of "
            "ids with ",
            Option("node_column"),
        )
    keys = [name if at is None else at for name, at in zip(rows.names, found, strict=True)]
    _check_listed_once(rows.table, rows.names, keys)
    return rows, found


def _is_named(graph: PreparedGraph, at: int, name: str) -> bool:
    return same_text(str(graph.nodes[at])) == same_text(name)


def _check_listed_once(table: Table, names: list[str], nodes: list[Any]) -> None:
    first: dict[Any, int] = {}
    for row, node in enumerate(nodes):
        if first.setdefault(node, row) != row:
            raise InputError(f"{table.where(row)} lists node {names[row]!r} a second time")
