"""The `features` and `prior` arguments, joined to a graph's nodes."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..graph import PreparedGraph
from ..runtime.errors import InputError
from ..tables import is_table
from ..tables.formats.arrays import as_array, as_floats, decoded, is_list
from ..tables.formats.lists import lengths
from ..tables.join import finder_of, join, join_by_position
from ..tables.table import Table
from .source import Source

if TYPE_CHECKING:
    import pandas as pd

_TARGETS = "class", "value"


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
    ids = {
        name: _as_ids(cells)
        for name, cells in source.columns.items()
        if source.stated.get(name, "id") == "id" and _may_hold_ids(graph, decoded(cells))
    }
    try:
        found = join(finder_of(graph), ids, index=source.index, what=what)
    except InputError as error:  # whose options are those of a file's reader
        raise InputError(error.spelled({"node_column": "set_index"})) from None
    return replace(source.without(found.column), join=found)


def _as_ids(cells: Any) -> list[Any]:
    """Arrow keeps a node that is a tuple as a list."""
    return (
        [cell and tuple(cell) for cell in cells.to_pylist()]
        if is_list(cells)
        else cells.to_pylist()
    )


def _may_hold_ids(graph: PreparedGraph, cells: Any) -> bool:
    if is_list(cells):
        return isinstance(graph.nodes[0], tuple) and bool(
            lengths(cells).max(initial=0) <= len(graph.nodes[0])
        )
    if cells.null_count == len(cells) or pa.types.is_boolean(cells.type):
        return False
    if pa.types.is_floating(cells.type) and (as_floats(cells) % 1 > 0).any():
        return False
    return bool(4 * len(pc.unique(cells)) >= min(len(cells), len(graph)))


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
    if (
        is_table(features)
        or hasattr(features, "to_pandas")
        or (hasattr(features, "shape") and not _is_index(features))
    ):
        return None
    if isinstance(features, Mapping) or not isinstance(features, Iterable):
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
