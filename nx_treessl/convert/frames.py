"""Tables as graphs."""

from dataclasses import replace

from ..graph import Nodes, PreparedGraph
from ..runtime.progress import report
from ..tables.graphs.edges import Edges
from ..tables.graphs.reading import edge_grid, graph_edges
from ..tables.table import Table
from .edge_list import EdgeList
from .linked import LinkTable, from_links
from .weights import bad_weight, first_bad_weight


def graph_of(table: Table, directed: bool | None) -> PreparedGraph:
    """The graph in a table, with the options that it was opened with."""
    if table.options.columns:
        with edge_grid(table) as grid:
            if len(grid.having("end")) > 2:
                grid.check_roles(("end", "weight", "id"), "a table of several relations")
                table.options.refuse(["bipartite", "edge_kind"], "each column is a kind")
                return from_links([LinkTable(None, table)], directed=directed)
    edges = edge_list(table)
    if table.origin.kind != "frame":
        layout = edges.report.format or table.options.format or table.origin.kind
        edges.report = replace(edges.report, format=layout)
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
