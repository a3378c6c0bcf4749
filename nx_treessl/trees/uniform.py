"""Random spanning forests, with probability proportional to the product of their weights."""

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal
from ..runtime.hashing import below, new_stream, uniform
from ..runtime.jit import compiled, inlined
from ..runtime.threads import checkpoint
from .exchange import exchange_steps, exchanged
from .forest import Edges
from .mst import MinimumTrees

_STEPS_PER_CALL = 5_000_000
_WALK_STEPS_PER_EXCHANGE = 30


class UniformTrees:
    """Wilson's loop-erased walks, or edge exchanges where the walks would never end.

    A walk is trapped by edges far heavier than those around them, and is slow on long thin
    graphs. Giving up on it adds no bias, because its length is independent of its tree.
    """

    is_fixed = False

    def __init__(self, matrix: Csr, traversal: Traversal) -> None:
        self._matrix, self._traversal = matrix, traversal
        self._cumulative = np.empty(len(matrix.weights))
        if len(matrix.weights):
            _accumulate(matrix, self._cumulative)

    def draw(self, rng: np.random.Generator, root: int | None = None) -> Edges:
        matrix, roots, stream = self._matrix, self._traversal.roots(), new_stream(rng)
        in_tree, leaves_by = np.zeros(matrix.n, bool), np.full(matrix.n, -1, np.int64)
        in_tree[roots] = True
        spare_edges = len(matrix.indices) // 2 - matrix.n + len(roots)
        budget = 100 * matrix.n + _WALK_STEPS_PER_EXCHANGE * exchange_steps(spare_edges)
        start = node = 0
        while start < matrix.n:
            checkpoint()
            if budget <= 0:
                return exchanged(matrix, MinimumTrees(matrix, self._traversal).draw(rng), stream)
            steps = min(budget, _STEPS_PER_CALL)
            budget -= steps
            start, node = _walk(
                matrix, self._cumulative, stream, in_tree, leaves_by, start, node, steps
            )
        children = np.flatnonzero(leaves_by >= 0)
        entries = leaves_by[children]
        return Edges(children, matrix.indices[entries], matrix.values(entries))


@compiled
def _accumulate(matrix: Csr, cumulative: np.ndarray) -> None:
    for node in range(len(matrix.indptr) - 1):
        total = 0.0
        for entry in range(matrix.indptr[node], matrix.indptr[node + 1]):
            total += matrix.weights[entry] if matrix.indices[entry] != node else 0.0
            cumulative[entry] = total


@inlined
def _random_entry(matrix: Csr, cumulative: np.ndarray, stream: np.ndarray, node: int) -> int:
    low, high = matrix.indptr[node], matrix.indptr[node + 1] - 1
    if not len(cumulative):
        return low + below(stream, high + 1 - low)
    mark = uniform(stream) * cumulative[high]
    while low < high:
        middle = (low + high) // 2
        if cumulative[middle] > mark:
            high = middle
        else:
            low = middle + 1
    return low


@compiled
def _walk(
    matrix: Csr,
    cumulative: np.ndarray,
    stream: np.ndarray,
    in_tree: np.ndarray,
    leaves_by: np.ndarray,
    start: int,
    node: int,
    steps: int,
) -> tuple[int, int]:
    """Go on with the walk from `start`, now at `node`. Return both when the steps run out."""
    while start < len(in_tree):
        while not in_tree[node]:
            if not steps:
                return start, node
            steps -= 1
            leaves_by[node] = _random_entry(matrix, cumulative, stream, node)  # erases any loop
            node = matrix.indices[leaves_by[node]]
        node = start
        while not in_tree[node]:
            in_tree[node] = True
            node = matrix.indices[leaves_by[node]]
        start = node = start + 1
    return start, node
