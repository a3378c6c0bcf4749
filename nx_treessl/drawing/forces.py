"""A neighbour embedding: points are pulled along edges and pushed from random nodes."""

import math

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal
from ..runtime.hashing import below, new_stream
from ..runtime.jit import compiled
from ..runtime.progress import tracked
from .start import first_points

_MOVES = 16_000_000  # nodes × passes: the same work for any large graph
_FEWEST_PASSES, _MOST_PASSES = 40, 800
_FIRST_RATE = 0.6  # the first pass's step; it falls evenly to 0
_FIRST_PUSH, _FULL_PUSH = 0.1, 0.7  # a weak push at first lets clusters slip past each other
_PUSHES = 3  # for each pull


def embed(matrix: Csr, traversal: Traversal, rng: np.random.Generator) -> np.ndarray:
    """A point for each node, with communities drawn tight. Components lie over each other."""
    order, _, component, sizes = traversal
    points, stream = first_points(matrix, traversal, rng), new_stream(rng)
    span = np.c_[sizes.cumsum() - sizes, sizes.cumsum()][component]
    passes = int(np.clip(_MOVES // matrix.n, _FEWEST_PASSES, _MOST_PASSES))
    for done in tracked("Laying out the graph", np.arange(passes) / passes, passes):
        push = min(_FIRST_PUSH + 2 * done, _FULL_PUSH)
        _pull_and_push(matrix, points, order, span, _FIRST_RATE * (1 - done), push, stream)
    return points


@compiled
def _pull_and_push(
    matrix: Csr,
    points: np.ndarray,
    mates: np.ndarray,
    span: np.ndarray,
    rate: float,
    push: float,
    stream: np.ndarray,
) -> None:
    """One pass, with a Cauchy kernel.

    A node is pushed from ``mates[span[node, 0]:span[node, 1]]``, its own component.
    """
    for node in range(len(points)):
        start, count = matrix.indptr[node], matrix.indptr[node + 1] - matrix.indptr[node]
        if not count:
            continue
        x, y = points[node, 0], points[node, 1]
        entry = start + below(stream, count)
        if len(matrix.weights):  # of two draws, favour the heavier edge
            second = start + below(stream, count)
            entry = entry if matrix.weights[entry] >= matrix.weights[second] else second
        other = matrix.indices[entry]
        dx, dy = points[other, 0] - x, points[other, 1] - y
        step = rate / math.sqrt(1 + dx * dx + dy * dy)
        x, y = x + step * dx, y + step * dy
        # A hub gives way less than the leaves that pull on it.
        step *= min(1.0, count / (matrix.indptr[other + 1] - matrix.indptr[other]))
        points[other, 0] -= step * dx
        points[other, 1] -= step * dy
        for _ in range(_PUSHES):
            other = mates[span[node, 0] + below(stream, span[node, 1] - span[node, 0])]
            dx, dy = x - points[other, 0], y - points[other, 1]
            square = dx * dx + dy * dy
            step = push * rate * (other != node) / ((0.1 + square) * math.sqrt(1 + square))
            x, y = x + step * dx, y + step * dy
        points[node, 0], points[node, 1] = x, y
