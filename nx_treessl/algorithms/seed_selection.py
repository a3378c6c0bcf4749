"""Avrachenkov's way to choose seeds when there are no labels."""

import warnings
from collections.abc import Hashable
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..convert import convert
from ..graph import PreparedGraph
from ..linalg.solve import solve
from ..runtime.checks import check_integer
from ..runtime.errors import InputError
from ..solvers import system_of

if TYPE_CHECKING:
    import pandas as pd

_DAMPING = 0.85
_GROUP_SIZE = 10


class FewerGroupsWarning(UserWarning):
    """`select_seeds` found fewer groups than it was asked for."""


class _Candidates(NamedTuple):
    """The nodes examined, in PageRank order."""

    nodes: np.ndarray
    pagerank: np.ndarray
    overlap: np.ndarray
    group: np.ndarray  # -1 if it is not a seed


def select_seeds(
    G: Any, n_classes: int, *, overlap: float = 0.25, skip_top: int = 0, weight: Hashable = "weight"
) -> dict[Hashable, int]:
    """Propose a small group of seeds for each class, with no labels at all.

    Going down the PageRank order, a node joins the group of the earlier seed v with the
    largest |N(u) ∩ N(v)| / min(|N(u)|, |N(v)|), if that exceeds `overlap`.
    Otherwise it opens a new group. This ends once there are `n_classes` groups. A group
    keeps its first ten nodes.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        A directed graph is used as W = A + Aᵀ.
    n_classes : int
        The number of groups. A warning says if fewer are found.
    overlap : float
        Lower it if one community gets several groups; raise it if too few are found.
    skip_top : int
        Pass over this many nodes at the top, which may be hubs that belong to no class.
    weight : str or None
        The edge attribute that holds the weight, used for PageRank.

    Returns
    -------
    dict
        Node → group number from 0, usable as `labels`.

    Examples
    --------
    >>> ts.select_seeds(nx.karate_club_graph(), 2, overlap=0.3)
    {33: 0, 0: 1}

    References
    ----------
    K. Avrachenkov, "Semi-supervised learning methods for classification and community
    detection", talk at Nizhniy Novgorod, 2015.
    """
    graph = convert(G, weight)
    found = _examine(graph, n_classes, overlap, skip_top)
    if (count := found.group.max(initial=-1) + 1) < n_classes:
        message = (
            f"found {count} groups, not {n_classes}; a higher overlap splits them more readily"
        )
        warnings.warn(message, FewerGroupsWarning, stacklevel=2)
    is_seed = found.group >= 0
    return dict(zip(graph.names(found.nodes[is_seed]), found.group[is_seed].tolist(), strict=True))


def seed_candidates(
    G: Any, n_classes: int, *, overlap: float = 0.25, skip_top: int = 0, weight: Hashable = "weight"
) -> "pd.DataFrame":
    """The nodes that `select_seeds` examines, given the same arguments, in PageRank order.

    Returns
    -------
    pandas.DataFrame
        By node: its ``rank`` from 1, its ``pagerank``, its largest ``overlap`` with an earlier
        seed, and its ``group``, which is missing where it did not become a seed.

    Examples
    --------
    >>> ts.seed_candidates(nx.karate_club_graph(), 2, overlap=0.3)["overlap"].tolist()
    [0.0, 0.25]
    """
    import pandas as pd

    graph = convert(G, weight)
    found = _examine(graph, n_classes, overlap, skip_top)
    columns = {
        "rank": np.arange(len(found.nodes)) + skip_top + 1,
        "pagerank": found.pagerank,
        "overlap": found.overlap,
        "group": pd.arrays.IntegerArray(found.group, found.group < 0),
    }
    return pd.DataFrame(
        columns, pd.Index(graph.names(found.nodes), object, name="node", tupleize_cols=False)
    )


def pagerank(graph: PreparedGraph) -> np.ndarray:
    degrees = system_of(graph).degrees
    ranks = degrees * solve(system_of(graph), _DAMPING, np.ones((len(graph), 1)), 1e-8)[:, 0]
    return ranks / ranks.sum()


def _examine(graph: PreparedGraph, n_classes: int, threshold: float, skip_top: int) -> _Candidates:
    n_classes, skip_top = (
        check_integer("n_classes", n_classes, 1),
        check_integer("skip_top", skip_top, 0),
    )
    if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise InputError(f"overlap must be a share from 0 to 1, not {threshold!r}")
    links = graph.adjacency._replace(weights=np.empty(0)).to_scipy(bool)
    loops = links.diagonal()
    counts = np.diff(links.indptr) - loops
    if not counts.any():
        raise InputError("the graph is empty: it has no edges to choose seeds by")
    ranks = graph.cached("pagerank", lambda: pagerank(graph))
    order = np.argsort(-np.log(ranks).round(6), kind="stable")
    order = order[counts[order] > 0][skip_top:]
    if not len(order):
        raise InputError(f"skip_top={skip_top} passes over every node that has an edge")
    best, nearest = np.zeros(len(graph)), np.zeros(len(graph), int)
    overlaps, groups, sizes = np.zeros(len(order)), np.full(len(order), -1), list[int]()
    for at, node in enumerate(order.tolist()):
        overlaps[at], group = best[node], nearest[node] if best[node] > threshold else len(sizes)
        if group == len(sizes):
            sizes.append(0)
        if sizes[group] == _GROUP_SIZE:
            continue
        groups[at] = group
        sizes[group] += 1
        if len(sizes) == n_classes:
            break
        neighbours = np.setdiff1d(links.indices[graph.adjacency.row(node)], node)
        common = np.bincount(links[neighbours].indices, minlength=len(graph))
        common[neighbours] -= loops[neighbours]
        near = np.flatnonzero(common)
        shares = common[near] / np.minimum(counts[near], counts[node])
        closer = shares > best[near]
        best[near[closer]], nearest[near[closer]] = shares[closer], group
    return _Candidates(*(column[: at + 1] for column in (order, ranks[order], overlaps, groups)))
