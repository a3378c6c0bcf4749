"""A prepared graph asked for with other options."""

from collections.abc import Hashable
from dataclasses import replace

from ..graph import PreparedGraph
from ..kinds.relation import Relation
from ..linalg.csr import Csr
from ..runtime.errors import InputError, Option
from .direction import from_listed


def reweighed(graph: PreparedGraph, weight: Hashable, directed: bool | None) -> PreparedGraph:
    """`graph` itself, or a copy without weights or with another direction."""
    if graph.kind is not None:
        return reweighed(graph.whole, weight, directed).of_kind(graph.kind)
    report = graph.report
    if weight not in ("weight", None, report.weight):
        raise InputError(
            "a prepared graph's weights are fixed; give ",
            Option("weight", repr(weight)),
            " where the graph is first read or prepared",
        )
    drop_weights = weight is None and bool(report.weighted)
    if not drop_weights and directed in (None, graph.directed):
        return graph
    relations = [_reweighed(r, drop_weights, directed) for r in graph.stated_relations]
    listed = graph.adjacency if graph.arcs is None else graph.arcs
    if drop_weights:
        listed, report = Csr.of(listed.indptr, listed.indices), replace(report, weighted=False)
    if directed is None:
        directed = graph.directed
    else:
        report = replace(report, direction="chosen")
    merged = from_listed(graph.node_data, listed, directed, "table", report)
    return PreparedGraph(graph.node_data, merged.store, merged.report, graph.records, relations)


def _reweighed(relation: Relation, drop_weights: bool, directed: bool | None) -> Relation:
    if directed is False and relation.directed:
        relation = relation.undirected()
    return relation.unweighted() if drop_weights else relation
