"""The `features` and `prior` arguments, joined to a graph's nodes."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..graph import LocalEdges, PreparedGraph
from ..runtime.errors import InputError
from ..tables.formats.arrays import as_array, as_floats, decoded, is_list
from ..tables.join import finder_of, join, join_by_position, whole_ids
from ..tables.table import Table
from .encoded import Features
from .source import Source

if TYPE_CHECKING:
    import pandas as pd

_TARGETS = "class", "value"
_EDGES_COMPARED = 20_000
_BY_CHANCE, _BEYOND_DOUBT = 3, 10  # standard errors


def joined(graph: PreparedGraph, given: Any, what: str) -> Source:
    """A table or matrix with the node of each row, and without its column of ids."""
    if isinstance(given, Table):
        found, rows = (table := given.beside(graph)).match(graph), table.to_pandas(graph)
        rows = rows.drop(columns=[n for n, role in table.roles.items() if role in _TARGETS])
        # Those are the rows that matched. The others are counted after them.
        nodes = np.append(found.nodes[found.nodes >= 0], found.nodes[found.nodes < 0])
        return replace(Source.of(rows), join=replace(found, nodes=nodes))
    source = Source.of(given)
    if source.index is None:
        return replace(source, join=join_by_position(graph, source.n_rows, what))
    least = min(source.n_rows, len(graph)) / 4
    ids = {
        name: cells.to_pylist()
        for name, cells in source.columns.items()
        if source.stated.get(name, "id") == "id" and _may_hold_ids(decoded(cells), least)
    }
    found = join(finder_of(graph), ids, index=source.index, what=what)
    return replace(source.without(found.column), join=found)


def _may_hold_ids(cells: Any, least_distinct: float) -> bool:
    if is_list(cells) or cells.null_count == len(cells) or pa.types.is_boolean(cells.type):
        return False
    if pa.types.is_floating(cells.type) and (as_floats(cells) % 1 > 0).any():
        return False
    return bool(len(pc.unique(cells)) >= least_distinct)


def in_node_order(graph: PreparedGraph, table: Any, what: str) -> "pd.DataFrame":
    """A row for each node, empty where `table` has none. ``attrs["matched"]`` says how many do."""
    import pandas as pd

    source = joined(graph, table, what)
    columns = {name: source.cells(name).to_pandas() for name in source.columns}
    rows = pd.DataFrame(columns, range(len(graph)))
    rows.attrs["matched"] = str(source.join)
    return rows


def attribute_names(graph: PreparedGraph, features: Any) -> list[Hashable] | None:
    """The node attributes that `features` names, or None if it holds values itself."""
    if features is True:
        if not graph.attributes:
            raise InputError("features=True, but the graph's nodes have no attributes")
        return list(graph.attributes)
    if isinstance(features, str):
        features = [features]
    if hasattr(features, "to_pandas") or (hasattr(features, "shape") and not _is_index(features)):
        return None
    if not isinstance(features, Iterable):
        raise InputError(
            "features must be a table, an array, a list of texts, names of node attributes or "
            f"True, not {type(features).__name__}"
        )
    names = list(features)
    if any(isinstance(name, list | tuple | np.ndarray) for name in names):
        return None
    if unknown := [name for name in names if name not in graph.attributes]:
        if len(names) >= len(graph) and 2 * len(unknown) > len(names):  # a text for each node
            return None
        known = ", ".join(map(repr, list(graph.attributes)[:20])) or "none"
        raise InputError(f"no node has the attribute {unknown[0]!r} (attributes: {known})")
    return list(dict.fromkeys(names))


def _is_index(features: Any) -> bool:
    """Whether it is a DataFrame's `columns`, or such."""
    return hasattr(features, "get_indexer")


def from_attributes(graph: PreparedGraph, names: tuple[Hashable, ...]) -> Source:
    columns = {name: as_array(list(graph.attributes[name])) for name in names}
    return Source(len(graph), columns, stated=graph.report.formats or {})


def check_order(graph: PreparedGraph, features: Features) -> None:
    """Raise if an array's rows were meant in the other order: by id, or as the graph lists them.

    Linked nodes then have nothing in common as the rows were read, and much in the other way.
    """
    is_array = features.join is not None and features.source.index is None
    ids = whole_ids(graph.nodes) if is_array and isinstance(graph.store, LocalEdges) else None
    if ids is None or not features.source.n_rows == len(graph) == ids.max() + 1:
        return
    assert features.join is not None
    is_by_id = features.join.by == "row number"
    if np.array_equal(ids, np.arange(len(graph))):
        return
    links = graph.adjacency
    entries = np.arange(0, len(links.indices), len(links.indices) // _EDGES_COMPARED + 1)
    ends = np.stack([np.searchsorted(links.indptr, entries, "right") - 1, links.indices[entries]])
    ends = ends[:, ends[0] < ends[1]]
    rows = ends if is_by_id else ids[ends]
    # Rows that are near each other may be alike just because the table is sorted.
    rows = rows[:, np.abs(rows[0] - rows[1]) > len(graph) // 10]
    as_read, otherwise = (_likeness(features, at) for at in (ends, features.join.nodes[rows]))
    if abs(as_read) < _BY_CHANCE and otherwise > _BEYOND_DOUBT:
        readings = "the i-th node of the graph", "the node whose id is i"
        raise InputError(
            f"row i of features is taken to be {readings[is_by_id]}, but the links show that it "
            f"is {readings[not is_by_id]}; reorder the rows, or give a table indexed by node"
        )


def _likeness(features: Features, ends: np.ndarray) -> float:
    """How many standard errors the products of these pairs of rows are above 0."""
    products = np.einsum("ij,ij->i", *features.embedding[ends]).astype(float)
    return float(products.sum() / (np.sqrt(products @ products) or 1))
