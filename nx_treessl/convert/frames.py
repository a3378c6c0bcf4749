"""Tables as graphs."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..columns.sample import Sample
from ..graph import Nodes, PreparedGraph
from ..runtime.errors import InputError
from ..runtime.progress import report
from ..tables.graphs.edges import Edges
from ..tables.graphs.reading import graph_edges
from ..tables.table import Table
from .edge_list import EdgeList
from .weights import as_numbers, bad_weight, check_weights, first_bad_weight


def graph_of(table: Table, directed: bool | None) -> PreparedGraph:
    """The graph in a table, with the options that it was opened with."""
    edges = edge_list(table)
    if table.origin.kind != "frame":
        kind = edges.report.format or table.options.format or table.origin.kind
        edges.report = replace(
            edges.report,
            format=kind,
            weight=edges.report.weight if edges.report.columns else table.options.weight,
        )
        table.origin.release()
        report("Building the graph")
    with table.errors():
        return edges.to_graph(directed)


def edge_list(table: Table) -> EdgeList:
    edges = graph_edges(table)
    with table.errors():
        check_edges(edges)
    own = edges.source, edges.target, edges.weights, edges.directed, edges.layout, edges.report
    listed = EdgeList(Nodes(tuple(edges.names)), *own, edges.attributes)
    if edges.lone is not None:
        listed = listed.in_order_of_appearance()
        linked = set(listed.nodes.names if edges.lone else ())
        lone = [name for name in edges.lone if name not in linked]
        listed = replace(listed, nodes=listed.nodes.extended(lone))
    return listed.with_two_kinds(edges.kinds) if edges.kinds else listed


def check_edges(edges: Edges) -> None:
    """Raise for the first bad weight, with its place and its cell."""
    at = None if edges.weights is None else first_bad_weight(edges.weights)
    if at is not None and edges.weight_cell:
        where, cell = edges.weight_cell(at)
        ends = edges.names[edges.source[at]], edges.names[edges.target[at]]
        raise bad_weight(*ends, cell, f"{where}: ")


def frame_sample(table: Any) -> Sample:
    import pandas as pd

    def read(at: int, rows: list[slice]) -> list[str]:
        cells = pd.concat([table.iloc[run, at] for run in rows])
        return [
            "" if gap else str(cell) for cell, gap in zip(cells.tolist(), cells.isna(), strict=True)
        ]

    names = table.columns.tolist()
    return Sample(names, len(table), read, has_header=names != list(range(len(names))))


def checked_columns(table: Any, used: Sequence[int]) -> tuple[Any, Any, np.ndarray | None]:
    """The ends and the weights in the columns `used`, or an error that names the bad row."""
    import pandas as pd

    source, target = table.iloc[:, used[0]], table.iloc[:, used[1]]
    for end in (source, target):
        if end.hasnans:
            raise InputError(f"row {end.isna().idxmax()!r} has no value in column {end.name!r}")
    source, target = _as_integers(source, target), _as_integers(target, source)
    if len(used) == 2:
        return source, target, None

    def ends(row: int) -> tuple[Hashable, Hashable]:
        return source.iloc[[row]].item(), target.iloc[[row]].item()

    cells = table.iloc[:, used[2]]
    if pd.api.types.is_numeric_dtype(cells) and cells.dtype.kind != "c":
        weights = cells.to_numpy(np.float64, na_value=np.nan)
    else:
        weights = as_numbers(cells.tolist(), ends)
    check_weights(weights, ends)
    return source, target, weights


def _as_integers(end: Any, other: Any) -> Any:
    """pandas turns a column of integers that had a gap into floats."""
    were_integers = end.dtype.kind == "f" and other.dtype.kind in "iu" and (end % 1 == 0).all()
    return end.astype(np.int64) if were_integers else end


def both_ends(source: Any, target: Any) -> Any:
    import pandas as pd

    if source.dtype != target.dtype:  # pandas would turn integers into floats
        source, target = source.astype(object), target.astype(object)
    return pd.concat([source, target], ignore_index=True)
