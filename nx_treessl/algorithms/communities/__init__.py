"""`find_communities`: groups of well-linked nodes, with no labels and no settings."""

import warnings
from collections.abc import Hashable
from typing import Any

import numpy as np

from ...convert import convert
from ...features import encode_features
from ...labels import Seeds
from ...prediction import Partition
from ...runtime.checks import RandomSeed, check_integer, resolve_seed
from ...runtime.errors import InputError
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

    Examples
    --------
    >>> found = ts.find_communities(nx.ring_of_cliques(3, 4), seed=0)
    >>> found.communities()
    {0: {0, 1, 2, 3}, 1: {4, 5, 6, 7}, 2: {8, 9, 10, 11}}
    >>> round(found.modularity, 2)
    0.52
    """
    fixed, graph = resolve_seed(seed), convert(G, weight)
    if n is not None and check_integer("n", n, 1) > len(graph):
        raise InputError(f"cannot find {n:,} communities in a graph of {len(graph):,} nodes")
    encoded = encode_features(graph, features)
    nodes = first_level(graph.adjacency)
    if not len(nodes.links.indices):
        advice = "; make some from the features with similarity_graph" if encoded else ""
        raise InputError(f"the graph is empty: it has no edges to find communities by{advice}")
    if encoded and encoded.names:
        nodes = with_likeness(nodes, encoded, n, np.random.default_rng(fixed))

    stream = np.array([fixed], np.uint64)
    membership, division, scales, searched = (
        search(nodes, stream) if n is None else search_for(nodes, int(n), stream)
    )
    labels, confidence, scores = membership
    is_real = has_structure(searched, [division, *(each for _, each in scales)], stream)
    if not is_real:
        message = (
            "this graph shows no community structure: a random graph with the same degrees "
            "divides about as well, so these groups may mean nothing"
        )
        warnings.warn(message, NoStructureWarning, stacklevel=2)
    if strays := len(graph) - searched.links.n:
        message = (
            f"components too small to count among {n:,} communities were put in the smallest, "
            f"with a confidence of 0: {strays:,} of the {len(graph):,} nodes"
        )
        warnings.warn(message, stacklevel=2)
    typical = typical_members(nodes, labels, confidence)
    seeds = Seeds(typical, labels[typical].astype(np.int64), tuple(range(scores.shape[1])))
    return Partition(Communities(graph, seeds, membership, scales, is_real, encoded, fixed))
