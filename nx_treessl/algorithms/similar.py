"""More like these: a ranking from examples of a single class."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np

from ..convert import convert
from ..labels import Seeds
from ..runtime.checks import check_integer, check_number
from ..runtime.errors import InputError
from .generalized import Generalized


def rank_similar(
    G: Any,
    nodes: Iterable[Hashable],
    n: int | None = None,
    *,
    alpha: float = 0.9,
    weight: Hashable = "weight",
) -> dict[Hashable, float]:
    """Rank the other nodes by likeness to `nodes`.

    Likeness is PageRank personalized to `nodes`, over the node's degree so that hubs do not
    lead every list, as a share of its mean at `nodes` themselves.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities.
    nodes : iterable
        The examples.
    n : int, optional
        Keep only this many.
    alpha : float
        How far likeness spreads, between 0 and 1.
    weight : str or None
        The edge attribute that holds the weight.

    Returns
    -------
    dict
        Node → likeness, most alike first. Nodes with no path to `nodes` are left out.

    Examples
    --------
    >>> list(ts.rank_similar(nx.path_graph(6), [5], 3))
    [4, 3, 2]
    """
    alpha = check_number("alpha", alpha, 0, 1)
    count = None if n is None else check_integer("n", n, 0)
    graph = convert(G, weight)
    examples = np.unique(graph.positions(nodes))
    if not len(examples):
        raise InputError("there are no nodes to compare with: give at least one")
    seeds = Seeds(examples, np.zeros_like(examples), (None,))
    values, exponents, _, _ = Generalized(graph, seeds, alpha=alpha, tol=1e-8).spread()
    others = values[:, 0] > 0
    others[examples] = False
    found = np.flatnonzero(others)
    ranked = found[
        np.argsort(-(np.log2(values[found, 0]) + exponents[found]), kind="stable")[:count]
    ]
    likeness = np.ldexp(values[:, 0], exponents)
    shares = likeness[ranked] / likeness[examples].mean()
    return dict(zip(graph.names(ranked), shares.tolist(), strict=True))
