"""Where the weight of a graph's edges falls among classes."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...graph import PreparedGraph


class NodeWeights(NamedTuple):
    """By node, in units of the heaviest edge. An edge counts once at each of its ends."""

    outgoing: np.ndarray
    incoming: np.ndarray
    inside: np.ndarray  # of both, to and from the node's own class


def labels_in_whole(graph: PreparedGraph, labels: np.ndarray) -> np.ndarray:
    """With the nodes of other kinds, each in the class that most of its links lead to."""
    if graph.kind is None:
        return labels
    links, count = graph.whole.to_scipy(), labels.max() + 1
    extended, known = np.full(links.shape[0], count), graph.rows
    extended[known] = labels
    for _ in range(len(graph.whole.kinds) - 1):
        waiting = np.flatnonzero(extended == count)
        marks = sp.csr_array(
            (np.ones(len(known)), (known, extended[known])), (len(extended), count)
        )
        votes = links[waiting] @ marks
        extended[waiting] = np.where(np.diff(votes.indptr), votes.argmax(axis=1), count)
        known = np.flatnonzero(extended < count)
    return extended


def node_weights(graph: PreparedGraph, labels: np.ndarray) -> NodeWeights:
    """Of the whole graph, whatever kind `graph` shows."""
    source, target, weights = graph.whole.edge_arrays()
    weights, n = weights / weights.max(initial=0), len(graph.whole)
    kept = weights * (labels[source] == labels[target])
    inside = np.bincount(source, kept, n) + np.bincount(target, kept, n)
    return NodeWeights(np.bincount(source, weights, n), np.bincount(target, weights, n), inside)


def modularity(graph: PreparedGraph, labels: np.ndarray) -> float:
    """As NetworkX defines it, with direction and self-loops; 0 where there are no edges."""
    labels = labels_in_whole(graph, labels)
    outgoing, incoming, inside = (np.bincount(labels, part) for part in node_weights(graph, labels))
    if not (total := outgoing.sum()):
        return 0.0
    if not graph.directed:
        outgoing = incoming = (outgoing + incoming) / 2
    return float(inside.sum() / (2 * total) - outgoing @ incoming / total**2)
