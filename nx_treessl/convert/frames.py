"""Tables as graphs."""

from dataclasses import replace
from typing import Any

from ..columns.sample import Sample
from ..graph import Nodes, PreparedGraph
from ..runtime.progress import report
from ..tables.graphs.edges import Edges
from ..tables.graphs.reading import graph_edges
from ..tables.table import Table
from .edge_list import EdgeList
from .weights import bad_weight, first_bad_weight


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
