"""A prepared graph asked for with other options."""

from collections.abc import Hashable

from ..graph import PreparedGraph
from ..linalg.csr import Csr
from ..runtime.errors import InputError
from .direction import from_listed


def reweighed(graph: PreparedGraph, weight: Hashable, directed: bool | None) -> PreparedGraph:
    """`graph` itself, or a copy without weights or with another direction."""
    report = dict(graph.report)
    if weight not in ("weight", None, report.get("weight")):
        raise InputError(
            f"a prepared graph's weights are fixed; pass weight={weight!r} to prepare or read_graph"
        )
    drop_weights = weight is None and report["weighted"]
    if not drop_weights and directed in (None, graph.directed):
        return graph
    listed = graph.adjacency if graph.arcs is None else graph.arcs
    if drop_weights:
        listed, report["weighted"] = Csr.of(listed.indptr, listed.indices), False
    if directed is None:
        directed = graph.directed
    else:
        report["direction"] = "chosen"
    report["directed"] = directed
    return from_listed(graph.node_data, listed, directed, "table", report)
