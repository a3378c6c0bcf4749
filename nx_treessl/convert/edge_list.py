"""The record that every table and file becomes, and the one way it becomes a graph."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..graph import EdgeRecords, Nodes, PreparedGraph
from ..linalg.csr import Csr
from ..report import Report
from ..runtime.jit import compiled
from .direction import Layout, from_listed
from .kinds import with_kinds
from .two_kinds import two_kinds
from .weights import check_weights


@dataclass
class EdgeList:
    """Edges as their source lists them, by position in ``nodes.names``."""

    nodes: Nodes
    source: np.ndarray
    target: np.ndarray
    weights: np.ndarray | None = None
    directed: bool | np.ndarray | None = None  # what the source states, for all or by edge
    layout: Layout = "table"
    report: Report = field(default_factory=Report)
    attributes: Mapping[Any, Sequence[Any]] = field(default_factory=dict)  # see `EdgeRecords`
    edge_kind: Hashable = None  # the attribute that the source says holds the edges' kinds

    def in_order_of_appearance(self) -> "EdgeList":
        """Renumber the nodes as NetworkX would meet them, row by row."""
        names = self.nodes.names
        ends = [np.require(end, np.int32, ["C", "W"]) for end in (self.source, self.target)]
        order = np.empty(len(names), np.int32)
        count = _renumber(*ends, np.full(len(names), -1, np.int32), order)
        nodes = Nodes(tuple(map(names.__getitem__, order[:count].tolist())))
        return replace(self, nodes=nodes, source=ends[0], target=ends[1])

    def with_two_kinds(self, kinds: tuple[str, str]) -> "EdgeList":
        """The same edges, with the sources as one kind of node and the targets as another."""
        n = len(self.nodes.names)
        is_source, is_target = (
            np.bincount(end, minlength=n) > 0 for end in (self.source, self.target)
        )
        nodes, as_source, as_target = two_kinds(self.nodes.names, is_source, is_target, kinds)
        return replace(
            self,
            nodes=nodes,
            source=as_source[self.source],
            target=as_target[self.target],
            layout="table",
        )

    def to_graph(self, directed: bool | None = None) -> PreparedGraph:
        """The prepared graph; `directed` overrides what the source states."""
        names, source, target, weights = self.nodes.names, self.source, self.target, self.weights
        report, reason = self.report, None
        if report.weighted is None:
            report = replace(report, weighted=weights is not None)
        if report.edge_records is None and self.layout == "table":
            report = replace(report, edge_records=len(source))
        if weights is not None:
            check_weights(weights, lambda edge: (names[source[edge]], names[target[edge]]))
        stated = self.directed
        if isinstance(stated, np.ndarray) and stated.all() == stated.any():
            stated = bool(stated.all())
        if directed is not None:
            reason = "chosen"
        elif isinstance(stated, np.ndarray):
            source, target, weights = _halves_both_ways(source, target, weights, ~stated)
            directed, reason = True, "mixed"
        elif stated is not None:
            directed, reason = stated, "stated"
        if weights is not None and not weights.all():
            source, target, weights = source[weights > 0], target[weights > 0], weights[weights > 0]
        values = np.ones(len(source), np.int32) if weights is None else weights
        ends = source.astype(np.int32, copy=False), target.astype(np.int32, copy=False)
        listed = Csr.from_scipy(sp.csr_array((values, ends), shape=(len(names), len(names))))
        del values
        report = replace(
            report,
            direction=reason,
            repeats_merged=report.repeats_merged + len(source) - len(listed.indices),
        )
        graph = from_listed(self.nodes, listed, directed, self.layout, report)
        mixed = stated if isinstance(stated, np.ndarray) else None
        has_zeros = len(source) < len(self.source) and self.layout == "table"
        if self.attributes or graph.report.repeats_merged or has_zeros or mixed is not None:
            own = self.source, self.target, self.weights, self.attributes, mixed
            graph = graph.with_records(partial(EdgeRecords, *own))
        return with_kinds(graph, edge_kind=self.edge_kind)


def _halves_both_ways(
    source: np.ndarray, target: np.ndarray, weights: np.ndarray | None, undirected: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Arcs whose A + Aᵀ gives each `undirected` edge its own weight."""
    weights = np.where(undirected, 0.5, 1.0) * (1.0 if weights is None else weights)
    mirrored = undirected & (source != target)
    return (
        np.concatenate([source, target[mirrored]]),
        np.concatenate([target, source[mirrored]]),
        np.concatenate([weights, weights[mirrored]]),
    )


@compiled
def _renumber(source: np.ndarray, target: np.ndarray, number: np.ndarray, order: np.ndarray) -> int:
    count = 0
    for edge in range(len(source)):
        for end in (source, target):
            if number[end[edge]] < 0:
                number[end[edge]], order[count] = count, end[edge]
                count += 1
            end[edge] = number[end[edge]]
    return count
