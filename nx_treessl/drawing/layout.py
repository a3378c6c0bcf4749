"""Positions that show communities, from the graph alone."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ..convert import convert
from ..graph import PreparedGraph
from .forces import embed
from .packing import pack
from .spacing import separate, thinned_out
from .start import large_components

_ROOM = 1.9  # the largest component's radius, over the square root of its size
_LESSER_ROOM = 1.0  # the same for the least components, which show little structure


def layout(G: Any, *, weight: Hashable = "weight") -> np.ndarray:
    """Positions for the nodes, about 1 or more apart, and the same every time.

    Communities are drawn together. The largest component is in the middle, and the others are
    packed around it.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Heavier edges pull harder. Direction is ignored.
    weight : str or None
        The edge attribute that holds the weight.

    Returns
    -------
    ndarray
        A row of x and y for each node, in the graph's order.

    See Also
    --------
    draw : A page with the nodes at these places.

    Examples
    --------
    >>> ts.layout(nx.karate_club_graph()).shape
    (34, 2)
    """
    graph = convert(G, weight)
    if not len(graph):
        return np.empty((0, 2))
    return graph.cached("layout", lambda: _lay_out(graph)).copy()


def _lay_out(graph: PreparedGraph) -> np.ndarray:
    rng, traversal = np.random.default_rng(0), graph.store.in_memory().traversal
    component, sizes = traversal.component, traversal.sizes
    points = _scaled(embed(graph.adjacency, traversal, rng), component, sizes)
    points += rng.normal(0, 1e-3, points.shape)  # equal points could never part
    for nodes in large_components(traversal):
        points[nodes] = thinned_out(points[nodes])
    if len(sizes) > 1:
        radii, shifts = np.zeros(len(sizes)), np.zeros((len(sizes), 2))
        np.maximum.at(radii, component, np.hypot(*points.T))
        widest_first = np.argsort(-radii, kind="stable")
        others = widest_first[widest_first != sizes.argmax()]
        shifts[others] = pack(points[component == sizes.argmax()], radii[others])
        points += shifts[component]
    separate(points)
    return points


def _scaled(points: np.ndarray, component: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Each component centred on 0, with an area that goes by its size."""

    def mean(values: np.ndarray) -> np.ndarray:
        return (np.bincount(component, values) / sizes)[component]

    points = points - np.c_[mean(points[:, 0]), mean(points[:, 1])]
    largest = points[component == sizes.argmax()]
    points = points @ np.linalg.eigh(largest.T @ largest)[1][:, ::-1]  # wide, like a screen
    distance = np.hypot(*points.T) + 1e-9
    # Draw outliers in, so that they do not shrink everything else.
    reach = np.tanh(distance / (2 * np.sqrt(mean(distance**2))))
    room = np.interp(sizes / sizes.max(), [0, 1], [_LESSER_ROOM, _ROOM])
    return points * (reach / distance * (room * np.sqrt(sizes - 1))[component])[:, None]
