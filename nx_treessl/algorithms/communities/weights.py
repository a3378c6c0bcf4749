"""Where the weight of a graph's edges falls among classes."""

from typing import NamedTuple

import numpy as np

from ...graph import PreparedGraph


class NodeWeights(NamedTuple):
    """By node, in units of the heaviest edge. An edge counts once at each of its ends."""

    outgoing: np.ndarray
    incoming: np.ndarray
    inside: np.ndarray  # of both, to and from the node's own class


def node_weights(graph: PreparedGraph, labels: np.ndarray) -> NodeWeights:
    source, target, weights = graph.edge_arrays()
    weights, n = weights / weights.max(initial=0), len(graph)
    kept = weights * (labels[source] == labels[target])
    inside = np.bincount(source, kept, n) + np.bincount(target, kept, n)
    return NodeWeights(np.bincount(source, weights, n), np.bincount(target, weights, n), inside)


def modularity(graph: PreparedGraph, labels: np.ndarray) -> float:
    """As NetworkX defines it, with direction and self-loops; 0 where there are no edges."""
    outgoing, incoming, inside = (np.bincount(labels, part) for part in node_weights(graph, labels))
    if not (total := outgoing.sum()):
        return 0.0
    if not graph.directed:
        outgoing = incoming = (outgoing + incoming) / 2
    return float(inside.sum() / (2 * total) - outgoing @ incoming / total**2)
