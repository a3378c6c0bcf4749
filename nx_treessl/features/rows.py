"""A table's rows, put in the order of a graph's nodes."""

import numpy as np
import pandas as pd

from ..columns.nodes import choose_node_column
from ..columns.vocabulary import NODES
from ..convert.frames import frame_sample
from ..graph import PreparedGraph
from ..runtime.errors import InputError


def in_node_order(graph: PreparedGraph, table: pd.DataFrame, what: str) -> pd.DataFrame:
    """A row for each node, empty where `table` has none. Rows of other nodes are left out."""
    nodes = pd.Index(graph.nodes, object, tupleize_cols=False)
    keys, rows = table.index, _rows_of(nodes, table.index, what)
    if table.index.name is None and table.index.equals(pd.RangeIndex(len(table))):
        at = _node_column(nodes, table, int(np.count_nonzero(rows >= 0)), what)
        if at is not None:
            keys, table = (
                pd.Index(table.iloc[:, at]),
                table.iloc[:, np.arange(table.shape[1]) != at],
            )
            rows = _rows_of(nodes, keys, what)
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


def _node_column(nodes: pd.Index, table: pd.DataFrame, by_number: int, what: str) -> int | None:
    """The column that names the nodes, if it does so better than the rows' own numbers."""
    sample = frame_sample(table)
    named_so = [c for c in sample.columns if c.is_plain_id or c.mentions(NODES)]
    if not sample.columns or (by_number == min(len(table), len(nodes)) and not named_so):
        return None
    by_text = {str(node): node for node in nodes}
    try:
        column = choose_node_column(sample, by_text.get, None, once_each=True)
    except InputError as error:
        raise InputError(f"in {what}, {error.parts[0]}; index it by node") from None
    matches = sum(cell in by_text for cell in column.values) / max(len(column.cells), 1)
    enough = 0.5 * min(len(nodes) / len(table), 1) if column in named_so else by_number / len(table)
    return column.at if matches > enough or (not by_number and column in named_so) else None
