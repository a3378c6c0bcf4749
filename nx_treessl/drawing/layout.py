"""Positions that show communities, from the graph alone."""

from collections.abc import Hashable
from typing import Any

import numpy as np

from ..convert import convert
from ..graph import PreparedGraph
from ..linalg.spectrum import leading_eigenpairs
from ..runtime.hashing import new_stream
from ..runtime.progress import tracked
from ..solvers import system_of
from .forces import pull_and_push, separate

MOST_DRAWN = 5000
_MOVES = 12_000_000  # nodes × passes
_ROOM = 2.2  # a component's radius over the square root of its size, in node spacings


def layout(G: Any, *, weight: Hashable = "weight") -> np.ndarray:
    """An (n, 2) array of positions about 1 or more apart, the same every time.

    The largest component is in the middle, and the others are in columns to its right.

    Examples
    --------
    >>> ts.layout(nx.karate_club_graph()).shape
    (34, 2)
    """
    graph = convert(G, weight)
    return (
        graph.cached("layout", lambda: _lay_out(graph)).copy() if len(graph) else np.empty((0, 2))
    )


def _lay_out(graph: PreparedGraph) -> np.ndarray:
    rng, (order, _, component, sizes) = np.random.default_rng(0), graph.store.in_memory().traversal
    points, stream = _spectral_start(graph, rng), new_stream(rng)
    span = np.c_[sizes.cumsum() - sizes, sizes.cumsum()][component]
    passes = int(np.clip(_MOVES // len(graph), 40, 800))
    for done in tracked("Laying out the graph", np.arange(passes) / passes, passes):
        pull_and_push(
            graph.adjacency, points, order, span, 0.6 * (1 - done), min(0.1 + 2 * done, 0.7), stream
        )

    def mean(values: np.ndarray) -> np.ndarray:
        return (np.bincount(component, values) / sizes)[component]

    points -= np.c_[mean(points[:, 0]), mean(points[:, 1])]
    largest = points[component == sizes.argmax()]
    points = points @ np.linalg.eigh(largest.T @ largest)[1][:, ::-1]  # wide, like a screen
    distance = np.hypot(*points.T) + 1e-9
    # Draw outliers in, so that they do not shrink everything else.
    reach = np.tanh(distance / (2 * np.sqrt(mean(distance**2))))
    radii = _ROOM * np.sqrt(sizes - 1) * np.where(sizes == sizes.max(), 1, 0.5)
    points *= (reach / distance * radii[component])[:, None]
    if len(graph) <= MOST_DRAWN:
        points += _packed(points, component, sizes)[component] + rng.normal(0, 1e-3, points.shape)
        for _ in range(40):
            separate(points, np.argsort(points[:, 0]), 1.0)
        return points
    return points + _packed(points, component, sizes)[component]


def _spectral_start(graph: PreparedGraph, rng: np.random.Generator) -> np.ndarray:
    degrees = system_of(graph).degrees
    vectors = leading_eigenpairs(graph.adjacency, degrees + 0.2 * degrees.mean(), 16, 2)[1]
    places = vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-20)
    places -= places.mean(axis=0)
    points = rng.normal(0, 0.05, (len(graph), 2))
    axes = np.linalg.eigh(places.T @ places)[1][:, -2:]
    points[:, : axes.shape[1]] += 6 * places @ axes
    return points


def _packed(points: np.ndarray, component: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A shift for each component, so that none overlap."""
    low, high = np.full((len(sizes), 2), np.inf), np.full((len(sizes), 2), -np.inf)
    np.minimum.at(low, component, points - 1)
    np.maximum.at(high, component, points + 1)
    first, *others = np.argsort(-sizes, kind="stable").tolist()
    height = max(high[first, 1] - low[first, 1], 0.7 * np.sqrt((high - low).prod(axis=1).sum()))
    corners, top = low.copy(), low[first, 1]
    x = right = high[first, 0] + 0.03 * height
    y = top
    for number, (width, tall) in zip(others, (high - low)[others].tolist(), strict=True):
        if y + tall > top + height:
            x, y = right, top
        corners[number], y, right = (x, y), y + tall, max(right, x + width)
    return corners - low
