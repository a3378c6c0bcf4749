"""Solve (D − αW)X = B exactly on a graph with no cycles: Gaussian elimination, leaves first."""

from typing import Any

import numpy as np

from ..runtime.jit import compiled
from .csr import Csr
from .lanes import load, store, width_of
from .traversal import Traversal


def improve_on_forest(
    matrix: Csr, degrees: np.ndarray, forest: Traversal, x: np.ndarray, alpha: float, r: np.ndarray
) -> None:
    """Add to `x` the solution for `r`. `forest` must hold every edge of `matrix`."""
    pulls = np.full(matrix.n, alpha)  # α times the weight of the edge to the parent
    if len(matrix.weights):
        rows = matrix.rows()
        upward = matrix.indices == forest.parent[rows]
        pulls[rows[upward]] *= matrix.weights[upward]
    _eliminate(forest.order, forest.parent, pulls, degrees.copy(), r.copy(), x, width_of(x))


@compiled
def _eliminate(
    order: np.ndarray,
    parent: np.ndarray,
    pulls: np.ndarray,
    pivots: np.ndarray,
    y: np.ndarray,
    x: np.ndarray,
    width: Any,
) -> None:
    for at in range(len(order) - 1, -1, -1):
        node = np.uint32(order[at])
        up = np.uint32(parent[node])
        inverse = 1 / pivots[node]
        own = load(y, node, width) * inverse
        store(y, node, own)
        pull = pulls[node] * (up != node)
        pulls[node] = pull * inverse
        pivots[up] -= pull * pulls[node]
        store(y, up, load(y, up, width) + own * pull)
    for at in range(len(order)):
        node = np.uint32(order[at])
        value = load(y, node, width) + load(y, np.uint32(parent[node]), width) * pulls[node]
        store(y, node, value)
        store(x, node, load(x, node, width) + value)
