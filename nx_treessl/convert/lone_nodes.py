"""A prepared graph with a table of nodes joined to it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..graph import LocalEdges, Nodes, PreparedGraph
from ..kinds.names import count_of_kind
from ..kinds.relation import Relation
from ..linalg.csr import Csr
from ..report import Report
from ..tables.grid import Attributes
from ..tables.names import DISPLAY_NAMES, first_named
from ..tables.rows import row_keys
from ..tables.table import Table


def with_node_table(graph: PreparedGraph, table: Table) -> PreparedGraph:
    """Add the table's columns as attributes, and its other nodes as isolated ones."""
    with table.joined_to(graph) as (grid, found, ids):
        keys = grid.index.tolist() if ids is None else grid.values(ids.at)
        is_new = (found.nodes < 0) & np.array([key not in (None, "") for key in keys])
        added = row_keys(grid.only(is_new), np.flatnonzero(is_new), ids)
    if graph.kinds:  # the table is of the kind that it matched
        kind = graph.nodes[found.nodes.max()][0]
        added = [(kind, name) for name in added]
    rows = np.append(found.rows, np.flatnonzero(is_new)).tolist()

    def by_node(cells: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(map([*cells, None].__getitem__, rows))

    nodes, others = graph.node_data.extended(added), Attributes(grid, [ids.at if ids else None])
    attributes = {title: by_node(values) for title, values in others.items()}
    nodes = nodes._replace(attributes={**nodes.attributes, **attributes})
    free = [column for column in grid.free if column is not ids]
    at = first_named([column.name for column in free], DISPLAY_NAMES)
    for column in grid.having("name") or ([] if at is None else [free[at]]):
        both = zip(by_node(grid.cells(column.at)), nodes.display or [None] * len(rows), strict=True)
        nodes = nodes._replace(display=tuple(shown or earlier for shown, earlier in both))
    report = replace(
        graph.report,
        node_column="index" if ids is None else str(ids.title),
        matched=str(found),
        formats=others.formats or None,
    )
    return with_nodes(graph, nodes, report)


def with_nodes(graph: PreparedGraph, nodes: Nodes, report: Report) -> PreparedGraph:
    """`graph` with `nodes` in place of its own. Those past its own have no edge."""
    added = len(nodes.names) - len(graph)

    def padded(matrix: Csr) -> Csr:
        return Csr.of(np.pad(matrix.indptr, (0, added), "edge"), matrix.indices, matrix.weights)

    def widened(relation: Relation) -> Relation:
        matrix = relation.matrix.copy()
        matrix.resize(*(count_of_kind(nodes.names, k) for k in (relation.source, relation.target)))
        return replace(relation, matrix=matrix)

    store, relations = graph.store, graph.stated_relations
    if added:
        store = LocalEdges(padded(graph.adjacency), graph.arcs and padded(graph.arcs))
        relations = tuple(map(widened, relations))
    return PreparedGraph(nodes, store, report, graph.records, relations)
