"""From a matrix of links to communities."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...linalg.traversal import traverse
from .given_count import divide
from .levels import Level, first_level
from .membership import Membership, weigh_membership
from .moves import improve
from .partition import Partition, best_of
from .scales import Scale, choose_scale, descend, other_counts
from .significance import has_structure

_NOTABLE_COMPONENT = (
    0.1  # of an even share of the nodes; a smaller one gets no community of its own
)


class NoStructureWarning(UserWarning):
    """The graph has no communities beyond those that chance gives any graph."""

    def __str__(self) -> str:
        return (
            "this graph shows no community structure: a random graph with the same degrees "
            "divides about as well, so these groups may mean nothing"
        )


class Found(NamedTuple):
    membership: Membership
    other_counts: list[int]
    has_structure: bool
    strays: int = 0  # nodes with no path to the community that they were put in


def search(nodes: Level, stream: np.ndarray) -> Found:
    """The communities at the scale that suits the graph."""
    scales = descend(nodes, stream)
    resolution, partition = choose_scale(scales)
    labels = improve(nodes, partition.labels, min(resolution, partition.resolution), stream)
    partition = best_of([Partition.on(nodes, labels), partition])
    return _judged(weigh_membership(nodes, partition, keep=False), nodes, scales, stream)


def search_for(nodes: Level, n: int, stream: np.ndarray) -> Found:
    """`n` communities. Components too small to get one join the smallest, with no confidence."""
    is_kept = _notable(traverse(nodes.links).component, n)
    main = nodes if is_kept.all() else first_level(nodes.links.induced(np.flatnonzero(is_kept)))
    partition, scales = divide(main, n, stream)
    found = _judged(weigh_membership(main, partition, keep=True), main, scales, stream)
    return found if main is nodes else _with_strays(found, is_kept)


def _judged(membership: Membership, nodes: Level, scales: list[Scale], stream: np.ndarray) -> Found:
    if not has_structure(nodes, [partition for _, partition in scales], stream):
        return Found(membership.by_size(), [], False)
    return Found(membership.by_size(), other_counts(scales, membership.scores.shape[1]), True)


def _notable(component: np.ndarray, n: int) -> np.ndarray:
    """The nodes of at most `n` components, which hold at least `n` nodes."""
    sizes = np.bincount(component)
    order = np.argsort(-sizes, kind="stable")[:n]
    least = max(_NOTABLE_COMPONENT * min(len(component) / n, sizes.max()), 2)
    is_needed = sizes[order].cumsum() - sizes[order] < n
    return np.isin(component, order[(sizes[order] >= least) | is_needed])


def _with_strays(found: Found, is_kept: np.ndarray) -> Found:
    kept, n = found.membership, len(is_kept)
    labels = np.full(n, kept.labels.max(), np.int32)
    confidence, indptr = np.zeros(n), np.append(0, is_kept.cumsum())
    labels[is_kept], confidence[is_kept] = kept.labels, kept.confidence
    arrays = kept.scores.data, kept.scores.indices, kept.scores.indptr[indptr]
    membership = Membership(labels, confidence, sp.csr_array(arrays, (n, kept.scores.shape[1])))
    return found._replace(membership=membership.by_size(), strays=n - len(kept.labels))
