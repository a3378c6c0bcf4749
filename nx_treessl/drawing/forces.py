"""Kernels that move points: pulled along edges, pushed from random nodes, and kept apart."""

import math

import numpy as np

from ..linalg.csr import Csr
from ..runtime.hashing import below
from ..runtime.jit import compiled


@compiled
def pull_and_push(
    matrix: Csr,
    points: np.ndarray,
    mates: np.ndarray,
    span: np.ndarray,
    rate: float,
    push: float,
    stream: np.ndarray,
) -> None:
    """One pass of a neighbour embedding with a Cauchy kernel, which draws communities tight.

    A node is pushed from ``mates[span[node, 0]:span[node, 1]]``, its own component.
    """
    for node in range(len(points)):
        start, count = matrix.indptr[node], matrix.indptr[node + 1] - matrix.indptr[node]
        if not count:
            continue
        x, y = points[node, 0], points[node, 1]
        other = matrix.indices[start + below(stream, count)]
        if len(matrix.weights):  # of two draws, favour the heavier edge
            first, second = start + below(stream, count), start + below(stream, count)
            other = matrix.indices[
                first if matrix.weights[first] >= matrix.weights[second] else second
            ]
        dx, dy = points[other, 0] - x, points[other, 1] - y
        step = rate / (1 + dx * dx + dy * dy) ** 0.5
        x, y = x + step * dx, y + step * dy
        # A hub gives way less than the leaves that pull on it.
        step *= min(1.0, count / (matrix.indptr[other + 1] - matrix.indptr[other]))
        points[other, 0] -= step * dx
        points[other, 1] -= step * dy
        for _ in range(3):
            other = mates[span[node, 0] + below(stream, span[node, 1] - span[node, 0])]
            dx, dy = x - points[other, 0], y - points[other, 1]
            square = dx * dx + dy * dy
            step = push * rate * (other != node) / ((0.1 + square) * math.sqrt(1 + square))
            x, y = x + step * dx, y + step * dy
        points[node, 0], points[node, 1] = x, y


@compiled
def separate(points: np.ndarray, order: np.ndarray, gap: float) -> None:
    """Nudge apart the points nearer than `gap`, given their `order` from left to right."""
    for at in range(len(order)):
        node = order[at]
        for later in range(at + 1, len(order)):
            other = order[later]
            dx, dy = points[other, 0] - points[node, 0], points[other, 1] - points[node, 1]
            if dx > gap:
                break
            if dx * dx + dy * dy < gap * gap:
                step = (gap / (math.sqrt(dx * dx + dy * dy) + 1e-9) - 1) / 2
                points[node, 0] -= step * dx
                points[node, 1] -= step * dy
                points[other, 0] += step * dx
                points[other, 1] += step * dy
