"""The person's own columns in an export: some attributes of the nodes, or their whole table."""

from collections.abc import Collection, Hashable, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import Any

import numpy as np
import pyarrow as pa

from ...graph import PreparedGraph
from ...labels import is_missing
from ...runtime.errors import InputError
from ...tables import is_table
from ...tables.arrow import from_numpy
from ...tables.formats.arrays import Distinct, as_array, is_text, matches
from ...tables.formats.stored import typed
from ...tables.names import NAMES, position_of, words_of
from ...tables.opening import open_table
from ..table_writers import as_column
from .results import Columns, as_distinct_text

Carried = Any  # names of attributes, a table by node, True for all, False for none, or None

_NEARLY_ALL = 0.8  # of names differ, though people share some


def by_node(
    graph: PreparedGraph,
    positions: np.ndarray,
    ours: Columns,
    carried: Carried,
    names: Sequence[str] | None,
) -> Columns:
    """`ours` for the nodes at `positions`, after their ids and with their names and attributes."""
    nodes = graph.nodes if _are_all(positions, graph) else graph.names(positions)
    scores = {title: cells for title, cells in ours.items() if title.startswith("score_")}
    columns = {"node": as_distinct_text(nodes, "nodes")}
    for title in (title for title in ours if title not in scores):
        columns[f"{title}_" if title == "node" else title] = ours[title]
    own: list[tuple[Hashable, Sequence[Any]]] = []
    if carried is not False and (shown := shown_names(graph, names)) is not None:
        own.append(("name" if "label" in columns else "label", shown))
    elif carried is None:
        carried = naming_column(graph.attributes)
    for name, values in [*own, *_own_columns(graph, carried)]:
        free = _free_name(str(name), {*columns, *scores}, "original_")
        is_list = isinstance(values, Sequence)
        columns[free] = (
            [values[at] for at in positions.tolist()] if is_list else _take(values, positions)
        )
    return columns | scores


def _own_columns(graph: PreparedGraph, carried: Carried) -> list[tuple[Hashable, Any]]:
    if is_table(carried):
        from ...features.rows import joined

        source = joined(graph, carried, "columns")
        return [(title, source.cells(title)) for title in source.columns]
    titles = list(graph.attributes)
    if carried is not True:
        asked = (
            [carried] if isinstance(carried, str) else () if carried in (None, False) else carried
        )
        titles = [titles[position_of(titles, title, "columns")] for title in asked]
    return [(title, list(graph.attributes[title])) for title in titles]


def _take(cells: Any, positions: np.ndarray) -> Any:
    return cells.take(from_numpy(positions))


def shown_names(graph: PreparedGraph, names: Sequence[str] | None) -> Sequence[Any] | None:
    """For one kind of node, `names` may be those of the whole graph."""
    if names is None:
        return graph.display_names
    if len(names := list(names)) == len(graph.whole):
        return list(map(names.__getitem__, graph.rows.tolist()))
    if len(names) != len(graph):
        raise InputError(f"names has {len(names):,} entries, for {len(graph):,} nodes")
    return names


def _are_all(positions: np.ndarray, graph: PreparedGraph) -> bool:
    return np.array_equal(positions, np.arange(len(graph)))


def naming_column(columns: Any) -> list[Hashable]:
    """The first that is called a name or a title and holds different texts, in a list; or none."""
    for title in (title for title in columns if NAMES & set(words_of(title))):
        texts = [value for value in columns[title] if not is_missing(value)]
        if set(map(type, texts)) == {str} and len(set(texts)) >= _NEARLY_ALL * len(texts):
            return [title]
    return []


def _free_name(title: str, taken: Collection[str], prefix: str) -> str:
    lowered = set(map(str.lower, taken))
    names = chain([title, prefix + title], (f"{prefix}{title}_{k}" for k in count(2)))
    return next(name for name in names if name.lower() not in lowered)


def with_their_table(
    source: Any, graph: PreparedGraph, positions: np.ndarray, ours: Columns, kind: str
) -> Columns:
    """Every row and column of the table, then `ours`, which are blank where a row is no node."""
    table = open_table(source)
    table = table if _is_of_rows(graph) else table.beside(graph)
    theirs = table.to_arrow()
    place = np.full(len(graph) + 1, len(positions))
    place[positions] = np.arange(len(positions))
    rows = from_numpy(place[_nodes_of_rows(table, graph)])
    is_typed = table.origin.kind in ("frame", "parquet") or kind in ("csv", "tsv")
    columns = {
        title: cells if is_typed else _with_types(as_array(cells), kind)
        for title, cells in zip(theirs.column_names, theirs.columns, strict=True)
    }
    for title, cells in ours.items():
        array = as_column(cells)
        with_blank = pa.concat_arrays([array, pa.nulls(1, array.type)])
        columns[_free_name(title, columns, "predicted_")] = with_blank.take(rows)
    return columns


def _is_of_rows(graph: PreparedGraph) -> bool:
    """Whether `similarity_graph` made it."""
    return "gamma" in graph.report.details


def _nodes_of_rows(table: Any, graph: PreparedGraph) -> np.ndarray:
    """A graph that was made of these very rows has them in order, whatever it calls them."""
    if _is_of_rows(graph):
        nodes = list(graph.nodes)
        if table.origin.kind == "frame" and table.original().index.tolist() == nodes:
            return np.arange(len(nodes))
        is_node = np.array([key is not None for key in table.row_ids])
        if [key for key in table.row_ids if key is not None] == nodes:
            return np.where(is_node, is_node.cumsum() - 1, -1)
    return table.match(graph).nodes


def _with_types(texts: Any, kind: str) -> Any:
    """A file's numbers as numbers, and in a workbook its dates as dates, where nothing is lost."""
    if not is_text(values := typed(texts, missing="")):
        return values
    cells = Distinct.of(texts)
    if kind == "xlsx" and matches(cells.texts, r"^(19|2\d)\d\d-\d\d-\d\d([ T][\d:]{8})?$").all():
        with suppress(pa.ArrowInvalid):
            has_time = matches(cells.texts, ":").any()
            return values.cast(pa.timestamp("s") if has_time else pa.date32())
    return texts
