"""Avrachenkov's way to choose seeds when there are no labels."""

import warnings
from collections.abc import Hashable
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..convert import convert
from ..graph import PreparedGraph
from ..linalg.csr import Csr
from ..linalg.jacobi import improve_by_jacobi
from ..linalg.lanes import as_block, new_block
from ..linalg.solve import scaled_norms, solve
from ..runtime.checks import check_integer
from ..runtime.errors import InputError
from ..solvers import system_of
from .communities.division import Division
from .communities.levels import Level, first_level
from .communities.sampled import from_sample, is_worth_sampling
from .communities.search import search, search_for
from .communities.typical import weight_inside

if TYPE_CHECKING:
    import pandas as pd

_DAMPING = 0.85
_GROUP_SIZE = 10
# Of its community's closure: only a hub that is much less at home is passed over.
_USUAL_OVERLAP = 0.5
# Of the highest modularity. It is easier to join two groups than to find one that is missing.
_MODULAR = 0.95
_TOL, _ROUGH_TOL = 1e-8, 1e-4  # of PageRank; the second for a graph that is worth sampling


class FewerGroupsWarning(UserWarning):
    """`select_seeds` found fewer groups than it was asked for."""


class _Candidates(NamedTuple):
    """The nodes examined, in PageRank order."""

    nodes: np.ndarray
    pagerank: np.ndarray
    overlap: np.ndarray
    group: np.ndarray  # -1 if it is not a seed


def select_seeds(
    G: Any,
    n_classes: int | None = None,
    *,
    overlap: float | None = None,
    skip_top: int = 0,
    weight: Hashable = "weight",
) -> dict[Hashable, int]:
    """Propose a small group of seeds for each class, with no labels at all.

    Going down the PageRank order, a node joins the group with which it has most neighbours in
    common, or opens a new one. A group has at most ten nodes.

    With `overlap` given, this is Avrachenkov's rule exactly: u joins the group of the earlier
    seed v with the largest |N(u) ∩ N(v)| / min(|N(u)|, |N(v)|), if that exceeds `overlap`, and
    the search ends once there are `n_classes` groups.

    No one overlap suits most graphs, as two hubs of a large, sparse community may share no
    neighbour. So by default a group's neighbourhood is its whole community, as
    `find_communities` sees it. The overlap that a node needs is set by how closed that
    community is, and hubs that fall short of it are passed over. The seeds are its first nodes,
    and then ever fewer down to the middle of its order.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        A directed graph is used as W = A + Aᵀ.
    n_classes : int, optional
        The number of groups. A warning says if fewer are found. The default is the number of
        communities, at a scale whose modularity is near the highest.
    overlap : float, optional
        A share from 0 to 1; the talk suggests 0.2 to 0.3. Lower it if one community gets
        several groups, and raise it if too few are found.
    skip_top : int
        Pass over this many nodes at the top, which may be hubs that belong to no class.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.

    Returns
    -------
    dict
        Node → group number from 0, usable as `labels`.

    See Also
    --------
    seed_candidates : Why each node was taken or passed over.
    find_communities : A group for every node.
    suggest_nodes : Nodes for a person to label.

    Examples
    --------
    >>> ts.select_seeds(nx.barbell_graph(5, 0))
    {4: 0, 5: 1, 0: 0, 6: 1}
    >>> ts.select_seeds(nx.karate_club_graph(), 2, overlap=0.3)
    {33: 0, 0: 1}

    References
    ----------
    K. Avrachenkov, "Semi-supervised learning methods for classification and community
    detection", talk at Nizhniy Novgorod, 2015.
    """
    graph = convert(G, weight).whole
    found = _examine(graph, n_classes, overlap, skip_top)
    if n_classes is not None and (count := found.group.max(initial=-1) + 1) < n_classes:
        advice = "" if overlap is None else "; a higher overlap splits them more readily"
        message = f"found {count} groups, not {n_classes}{advice}"
        warnings.warn(message, FewerGroupsWarning, stacklevel=2)
    is_seed = found.group >= 0
    return dict(zip(graph.names(found.nodes[is_seed]), found.group[is_seed].tolist(), strict=True))


def seed_candidates(
    G: Any,
    n_classes: int | None = None,
    *,
    overlap: float | None = None,
    skip_top: int = 0,
    weight: Hashable = "weight",
) -> "pd.DataFrame":
    """The nodes that `select_seeds` examines, given the same arguments, in PageRank order.

    Parameters
    ----------
    G, n_classes, overlap, skip_top, weight
        As in `select_seeds`.

    Returns
    -------
    pandas.DataFrame
        By node: its ``rank`` from 1, its ``pagerank``, its ``overlap``, and its ``group``, which
        is missing where it did not become a seed. The overlap is the largest with an earlier
        seed, or, if `overlap` is not given, the share of its link weight inside its community.

    See Also
    --------
    select_seeds

    References
    ----------
    K. Avrachenkov, "Semi-supervised learning methods for classification and community
    detection", talk at Nizhniy Novgorod, 2015.

    Examples
    --------
    >>> ts.seed_candidates(nx.karate_club_graph(), 2, overlap=0.3)["overlap"].tolist()
    [0.0, 0.25]
    """
    import pandas as pd

    graph = convert(G, weight).whole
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
    system, ones = system_of(graph), np.ones((len(graph), 1))
    if is_worth_sampling(graph.adjacency):  # a few products cost less than laying out sweeps
        x, norms = new_block(*ones.shape), scaled_norms(system, as_block(ones))
        improve_by_jacobi(system, x, _DAMPING, as_block(ones), norms, _ROUGH_TOL * norms)
    else:
        x = solve(system, _DAMPING, ones, _TOL)
    ranks = system.degrees * x[:, 0]
    return ranks / ranks.sum()


def _examine(
    graph: PreparedGraph, n_classes: int | None, overlap: float | None, skip_top: int
) -> _Candidates:
    if n_classes is not None:
        n_classes = check_integer("n_classes", n_classes, 1)
    if overlap is not None and not (isinstance(overlap, Real) and 0 <= overlap <= 1):
        raise InputError(f"overlap must be a share from 0 to 1, not {overlap!r}")
    skip_top, nodes = check_integer("skip_top", skip_top, 0), first_level(graph.adjacency)
    if not nodes.volumes.any():
        raise InputError("the graph is empty: it has no edges to choose seeds by")
    ranks = graph.cached("pagerank", lambda: pagerank(graph))
    order = np.argsort(-np.log(ranks).round(6), kind="stable")
    order = order[nodes.volumes[order] > 0][skip_top:]
    if not len(order):
        raise InputError(f"skip_top={skip_top} passes over every node that has an edge")
    if overlap is None:
        overlaps, groups = _by_community(nodes, order, _communities(nodes, n_classes))
    else:
        n_classes = n_classes or len(np.unique(_communities(nodes, None)[order]))
        overlaps, groups = _by_common_neighbours(nodes.links, order, n_classes, overlap)
    order = order[: len(groups)]
    return _Candidates(order, ranks[order], overlaps, groups)


def _by_common_neighbours(
    matrix: Csr, order: np.ndarray, n_classes: int, threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """The talk's rule: the overlap and the group of each node in `order`, as far as it goes."""
    links, counts = matrix._replace(weights=np.empty(0)).to_scipy(bool), np.diff(matrix.indptr)
    best, nearest = np.zeros(matrix.n), np.zeros(matrix.n, int)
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
        common = np.bincount(links[matrix.indices[matrix.row(node)]].indices, minlength=matrix.n)
        near = np.flatnonzero(common)
        shares = common[near] / np.minimum(counts[near], counts[node])
        closer = shares > best[near]
        best[near[closer]], nearest[near[closer]] = shares[closer], group
    return overlaps[: at + 1], groups[: at + 1]


def _by_community(
    nodes: Level, order: np.ndarray, communities: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The same, where a node's overlap is the share of its links that stay in its community."""
    inside, volumes = weight_inside(nodes.links, communities)[order], nodes.volumes[order]
    community, overlaps = np.unique(communities[order], return_inverse=True)[1], inside / volumes
    closure = np.bincount(community, inside) / np.bincount(community, volumes)
    is_eligible = (overlaps > _USUAL_OVERLAP * closure[community]) & (communities[order] >= 0)

    # Each community's first, second, fourth and so on, down to its middle: from hubs alone,
    # `classify` could not learn what suits ordinary nodes.
    eligible = np.flatnonzero(is_eligible)
    eligible = eligible[np.argsort(community[eligible], kind="stable")]
    _, starts, sizes = np.unique(community[eligible], return_index=True, return_counts=True)
    ranks = np.geomspace(1, np.maximum(sizes // 2, 1), _GROUP_SIZE).round().astype(int)
    seeds = np.unique(eligible[starts + ranks - 1])

    groups, numbers = np.full(seeds.max(initial=0) + 1, -1), dict[int, int]()
    groups[seeds] = [numbers.setdefault(each, len(numbers)) for each in community[seeds].tolist()]
    return overlaps[: len(groups)], groups


def _communities(nodes: Level, n: int | None) -> np.ndarray:
    """Each node's community, or -1 in a component that is too small for one of `n`."""
    stream = np.zeros(1, np.uint64)
    if is_worth_sampling(nodes.links):
        return from_sample(nodes.links, lambda sample: _communities(sample, n))
    if n is None:
        return search(nodes, stream, _MODULAR).membership.labels
    labels, confidence, _ = search_for(nodes, min(n, nodes.links.n), stream).membership
    if Division.on(nodes, labels).modularity <= 0:  # as in a clique, no part stands out
        labels = np.zeros_like(labels)
    return np.where(confidence > 0, labels, -1)
