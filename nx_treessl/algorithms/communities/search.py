"""From a matrix of links to communities."""

import math
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...linalg.traversal import traverse
from .given_count import divide
from .levels import Level, first_level
from .membership import Membership, weigh_membership
from .moves import improve
from .partition import Partition, best_of
from .scales import Scale, choose_scale, descend

_NOTABLE_COMPONENT = (
    0.1  # of an even share of the nodes; a smaller one gets no community of its own
)


class Found(NamedTuple):
    membership: Membership  # the largest community first
    scales: list[Scale]
    searched: Level  # the nodes that the scales divide


def search(nodes: Level, stream: np.ndarray, least_modularity: float = -math.inf) -> Found:
    """The communities at the scale that suits the graph.

    Only scales with `least_modularity` times the highest modularity are considered.
    """
    scales = descend(nodes, stream)
    floor = least_modularity * max(partition.modularity for _, partition in scales)
    resolution, partition = choose_scale([s for s in scales if not s.partition.modularity < floor])
    labels = improve(nodes, partition.labels, min(resolution, partition.resolution), stream)
    partition = best_of([Partition.on(nodes, labels), partition])
    return Found(weigh_membership(nodes, partition, keep=False).by_size(), scales, nodes)


def search_for(nodes: Level, n: int, stream: np.ndarray) -> Found:
    """`n` communities. Components too small to get one join the smallest, with no confidence."""
    is_kept = _notable(traverse(nodes.links).component, n)
    main = nodes if is_kept.all() else first_level(nodes.links.induced(np.flatnonzero(is_kept)))
    partition, scales = divide(main, n, stream)
    membership = weigh_membership(main, partition, keep=True).by_size()
    return Found(membership if main is nodes else _with_strays(membership, is_kept), scales, main)


def _notable(component: np.ndarray, n: int) -> np.ndarray:
    """The nodes of at most `n` components, which hold at least `n` nodes."""
    sizes = np.bincount(component)
    order = np.argsort(-sizes, kind="stable")[:n]
    least = max(_NOTABLE_COMPONENT * min(len(component) / n, sizes.max()), 2)
    is_needed = sizes[order].cumsum() - sizes[order] < n
    return np.isin(component, order[(sizes[order] >= least) | is_needed])


def _with_strays(kept: Membership, is_kept: np.ndarray) -> Membership:
    n, k = len(is_kept), kept.scores.shape[1]
    labels, confidence = np.full(n, k - 1, np.int32), np.zeros(n)
    labels[is_kept], confidence[is_kept] = kept.labels, kept.confidence
    indptr = kept.scores.indptr[np.append(0, is_kept.cumsum())]
    scores = sp.csr_array((kept.scores.data, kept.scores.indices, indptr), (n, k))
    return Membership(labels, confidence, scores).by_size()
