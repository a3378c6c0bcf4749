"""Edge tables in pandas."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..graph import Nodes, PreparedGraph
from ..report import Report
from ..runtime.errors import InputError
from .columns import EdgeColumns, edge_columns
from .edge_list import EdgeList
from .weights import as_numbers, check_weights


def from_pandas(table: pd.DataFrame, weight: Hashable, directed: bool | None) -> PreparedGraph:
    """The graph of a table with a row per edge. Names keep their type."""
    columns = frame_columns(table, weight)
    source, target, weights = checked_columns(table, columns)
    codes, names = pd.factorize(both_ends(source, target))
    edges = EdgeList(
        Nodes(tuple(names.tolist())), codes[: len(table)], codes[len(table) :], weights
    )
    edges.report = Report(weight=weight)
    return edges.in_order_of_appearance().to_graph(directed)


def frame_columns(table: pd.DataFrame, weight: Hashable) -> EdgeColumns:
    names = list(table.columns)
    if len(names) > 3 and table.index.equals(table.columns):
        raise InputError(
            "this DataFrame is a square matrix, not a table of edges; "
            "convert it with nx.from_pandas_adjacency"
        )
    columns = edge_columns(names, weight=weight)
    no_header = names[:3] == [0, 1, 2]
    if no_header and weight == "weight" and pd.api.types.is_numeric_dtype(table[2]):
        return columns._replace(weight=2)
    return columns


def checked_columns(
    table: pd.DataFrame, columns: EdgeColumns
) -> tuple[pd.Series, pd.Series, np.ndarray | None]:
    """The ends and the weights, or an error that names the bad row."""
    source, target = table.iloc[:, columns.source], table.iloc[:, columns.target]
    for end in (source, target):
        if end.hasnans:
            raise InputError(f"row {end.isna().idxmax()!r} has no value in column {end.name!r}")
    if columns.weight is None:
        return source, target, None

    def ends(row: int) -> tuple[Hashable, Hashable]:
        return source.iloc[[row]].item(), target.iloc[[row]].item()

    cells = table.iloc[:, columns.weight]
    if pd.api.types.is_numeric_dtype(cells) and cells.dtype.kind != "c":
        weights = cells.to_numpy(np.float64, na_value=np.nan)
    else:
        weights = as_numbers(cells.tolist(), ends)
    check_weights(weights, ends)
    return source, target, weights


def both_ends(source: pd.Series, target: pd.Series) -> pd.Series:
    if source.dtype != target.dtype:  # pandas would turn integers into floats
        source, target = source.astype(object), target.astype(object)
    return pd.concat([source, target], ignore_index=True)
