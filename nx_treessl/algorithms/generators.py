"""The random graph of Avrachenkov's experiments."""

from collections.abc import Iterable
from numbers import Real

import networkx as nx
import numpy as np

from ..runtime.checks import RandomSeed, check_integer, resolve_seed
from ..runtime.errors import InputError


def clustered_preferential_attachment(
    sizes: Iterable[int] = (1500, 240, 120, 100, 50),
    *,
    links: int = 2,
    within: float = 0.98,
    seed: RandomSeed = None,
) -> nx.Graph:
    """A growing graph whose nodes link mostly within their class, and prefer busy nodes.

    Each class starts as one edge. The other nodes arrive in random order, and each makes
    `links` independent links, in proportion to the degrees so far. A link made twice is one edge.

    Parameters
    ----------
    sizes : iterable of int
        The number of nodes in each class, two or more.
    links : int
        The links that each new node makes.
    within : float
        The probability that a link stays in its class.
    seed : int, random state or None
        Fixes the graph.

    Returns
    -------
    networkx.Graph
        Nodes 0 to n − 1, class by class, with the class number in the attribute ``class``.

    See Also
    --------
    load_sample : This and other small graphs, ready made.

    References
    ----------
    K. Avrachenkov, "Semi-supervised learning methods for classification and community
    detection", talk at Nizhniy Novgorod, 2015.

    Examples
    --------
    >>> G = ts.clustered_preferential_attachment([30, 10], seed=0)
    >>> len(G), G.nodes[35]["class"]
    (40, 1)
    """
    sizes, links = (
        [check_integer("each size", size, 2) for size in sizes],
        check_integer("links", links, 1),
    )
    if not sizes:
        raise InputError("sizes must name at least one class")
    if not isinstance(within, Real) or not 0 <= within <= 1:
        raise InputError(f"within must be a probability, not {within!r}")
    rng = np.random.default_rng(resolve_seed(seed))
    classes = np.repeat(np.arange(len(sizes)), sizes).tolist()
    firsts = (np.cumsum(sizes) - sizes).tolist()
    G = nx.Graph()
    G.add_nodes_from((node, {"class": k}) for node, k in enumerate(classes))
    G.add_edges_from((first, first + 1) for first in firsts)
    ends = [[first, first + 1] for first in firsts]  # a node is listed once per link
    volumes = np.full(len(sizes), 2.0)
    for node in rng.permutation(np.setdiff1d(np.arange(len(G)), ends)).tolist():
        own, targets = classes[node], set()
        for _ in range(links):
            k = own
            if len(sizes) > 1 and rng.random() >= within:
                others = np.where(np.arange(len(sizes)) == own, 0, volumes)
                k = rng.choice(len(sizes), p=others / others.sum())
            targets.add(ends[k][rng.integers(len(ends[k]))])
        for target in sorted(targets):
            G.add_edge(node, target)
            for end in (node, target):
                ends[classes[end]].append(end)
                volumes[classes[end]] += 1
    return G
