"""A table's rows, put in the order of a graph's nodes."""

import re
from typing import Any

import numpy as np
import pandas as pd

from ..graph import PreparedGraph
from ..runtime.errors import InputError

_NODE_NAME = re.compile(r"node|vertex|id$|^name$|^index$", re.IGNORECASE)


def in_node_order(graph: PreparedGraph, table: pd.DataFrame, what: str) -> pd.DataFrame:
    """A row for each node, empty where `table` has none. Rows of other nodes are left out."""
    nodes = pd.Index(graph.nodes, object, tupleize_cols=False)
    keys, rows = table.index, _rows_of(nodes, table.index, what)
    if table.index.name is None and table.index.equals(pd.RangeIndex(len(table))):
        # Row numbers are no names, if a column has them.
        for at, (name, cells) in enumerate(table.items()):
            if not _could_be_nodes(cells):
                continue
            found = _rows_of(nodes, pd.Index(cells), what)
            lead = np.count_nonzero(found >= 0) - np.count_nonzero(rows >= 0)
            if lead > 0 or (lead == 0 and found.max() >= 0 and _NODE_NAME.search(str(name))):
                keys, rows = pd.Index(cells), found
                table = table.iloc[:, np.arange(table.shape[1]) != at]
                break
    matched = np.count_nonzero(rows >= 0)
    if not matched or 2 * matched < min(len(table), len(nodes)):
        absent = np.setdiff1d(np.arange(len(keys)), rows)
        example = f"it has {keys[absent[:1]].tolist()[0]!r}" if len(absent) else "it is empty"
        raise InputError(
            f"only {matched:,} of the {len(table):,} rows of {what} belong to a node: {example}, "
            f"and the graph has {nodes[np.argmin(rows)]!r}; index it by node"
        )
    return table.reset_index(drop=True).reindex(rows).reset_index(drop=True)


def _rows_of(nodes: pd.Index, keys: pd.Index, what: str) -> np.ndarray:
    """The row of each node, or -1. A file's nodes are text, so 7 may stand for "7"."""
    keys = pd.Index(keys.tolist(), object, tupleize_cols=False)
    if keys.has_duplicates:
        raise InputError(f"{what} has two rows for node {keys[keys.duplicated()][0]!r}")
    rows = keys.get_indexer(nodes)
    if (rows < 0).any() and (as_text := keys.map(str)).is_unique:
        by_text = as_text.get_indexer(nodes.map(str))
        rows = np.where((rows < 0) & ~np.isin(by_text, rows), by_text, rows)
    return rows


def _could_be_nodes(cells: pd.Series) -> bool:
    first: Any = cells.iloc[:1].tolist()
    if not first or not isinstance(first[0], int | str | tuple) or cells.hasnans:
        return False
    return bool(cells.map(repr).is_unique)
