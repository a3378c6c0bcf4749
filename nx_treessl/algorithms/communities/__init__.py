"""`find_communities`: groups of well-linked nodes, with no labels and no settings."""

import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np

from ...convert import convert
from ...convert.kinds import asked_about
from ...features import encode_features
from ...labels import Seeds
from ...prediction import Partition
from ...runtime.checks import RandomSeed, check_integer, resolve_seed
from ...runtime.errors import InputError
from ..kinds import features_by_kind
from .levels import first_level
from .likeness import with_likeness
from .model import Communities
from .search import search, search_for
from .significance import has_structure
from .summary import summarize_communities
from .typical import typical_members

__all__ = ["NoStructureWarning", "find_communities", "summarize_communities"]


class NoStructureWarning(UserWarning):
    """`find_communities` found no more than chance gives any graph."""


def find_communities(
    G: Any,
    n: int | None = None,
    *,
    features: Any = None,
    kind: Hashable = None,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> Partition:
    """Divide a graph into communities, with no labels and no parameters to choose.

    Nodes are merged into ever larger groups as the resolution of modularity is lowered. The
    scale that is kept is the one that best accounts for the links, with a preference for groups
    that few links leave. With `n` given, several such runs are brought to a consensus.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities. A directed graph is used as W = A + Aᵀ.
    n : int, optional
        The number of communities. By default it is chosen for the graph.
    features : DataFrame, array, list of attribute names or True, optional
        What is known of the nodes, as in `classify`. It counts as far as it agrees with the links.
    kind : str, optional
        In a graph with several kinds of node, the one to divide. All the links count.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.
    seed : int, random state or None
        Fixes the result.

    Returns
    -------
    Partition
        Its classes are 0, 1, … by falling size.

    Warns
    -----
    NoStructureWarning
        If a random graph with the same degrees would divide as well.

    See Also
    --------
    summarize_communities : Describes each community, so that it can be named.
    select_seeds : Proposes a few nodes of each.

    References
    ----------
    V. Traag, L. Waltman and N. van Eck, "From Louvain to Leiden: guaranteeing well-connected
    communities", Scientific Reports 9, 2019.

    L. Zhang and T. Peixoto, "Statistical inference of assortative community structures",
    Physical Review Research 2, 2020.

    Examples
    --------
    >>> found = ts.find_communities(nx.ring_of_cliques(3, 4), seed=0)
    >>> found.communities()
    {0: {0, 1, 2, 3}, 1: {4, 5, 6, 7}, 2: {8, 9, 10, 11}}
    >>> round(found.modularity, 2)
    0.52
    """
    fixed, graph = resolve_seed(seed), asked_about(convert(G, weight), kind)
    if n is not None and check_integer("n", n, 1) > len(graph):
        raise InputError(f"cannot find {n:,} communities in a graph of {len(graph):,} nodes")
    own, others = features_by_kind(graph, features)
    if others and features is not True:
        raise InputError(f"communities take the features of {graph.kind!r} alone, and no others")
    encoded, nodes = encode_features(graph, own), first_level(graph.whole.adjacency)
    if not len(nodes.links.indices):
        advice = "; make some from the features with similarity_graph" if encoded else ""
        raise InputError(f"the graph is empty: it has no edges to find communities by{advice}")
    if encoded and encoded.names:
        nodes = with_likeness(nodes, encoded, graph.rows, n, np.random.default_rng(fixed))

    stream = np.array([fixed], np.uint64)
    membership, division, scales, searched = (
        search(nodes, stream) if n is None else search_for(nodes, int(n), stream)
    )
    is_real = has_structure(searched, [division, *(each for _, each in scales)], stream)
    if not is_real:
        message = (
            "this graph shows no community structure: a random graph with the same degrees "
            "divides about as well, so these groups may mean nothing"
        )
        warnings.warn(message, NoStructureWarning, stacklevel=2)
    if strays := nodes.links.n - searched.links.n:
        message = (
            f"components too small to count among {n:,} communities were put in the smallest, "
            f"with a confidence of 0: {strays:,} of the {nodes.links.n:,} nodes"
        )
        warnings.warn(message, stacklevel=2)
    typical = typical_members(nodes, membership, graph.rows)
    own = membership if graph.kind is None else membership.among(graph.rows)
    seeds = Seeds(typical, own.labels[typical].astype(np.int64), tuple(range(own.scores.shape[1])))
    return Partition(Communities(graph, seeds, own, scales, is_real, encoded, fixed))
