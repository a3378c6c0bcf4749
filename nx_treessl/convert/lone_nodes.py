"""A prepared graph with more known of its nodes, and perhaps more nodes."""

import numpy as np

from ..graph import LocalEdges, Nodes, PreparedGraph
from ..linalg.csr import Csr
from ..report import Report


def with_nodes(graph: PreparedGraph, nodes: Nodes, report: Report) -> PreparedGraph:
    """`graph` with `nodes` in place of its own. Those past its own have no edge."""
    added = len(nodes.names) - len(graph)

    def padded(matrix: Csr) -> Csr:
        return Csr.of(np.pad(matrix.indptr, (0, added), "edge"), matrix.indices, matrix.weights)

    store = graph.store
    if added:
        store = LocalEdges(
            padded(graph.adjacency), None if graph.arcs is None else padded(graph.arcs)
        )
    return PreparedGraph(nodes, store, report, graph.records)
