"""The kinds of spanning forest, behind one interface."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal
from .forest import Edges
from .mst import MinimumTrees
from .spt import ShortestPathTrees
from .uniform import UniformTrees


class Sampler(Protocol):
    """Draws spanning forests of one graph, from any number of threads."""

    is_fixed: bool  # every draw is the same forest

    def draw(self, rng: np.random.Generator, root: int | None = None) -> Edges: ...


TREE_KINDS: dict[str, Callable[[Csr, Traversal], Sampler]] = {
    "mst": MinimumTrees,
    "spt": ShortestPathTrees,
    "uniform": UniformTrees,
}


def make_sampler(kind: str, matrix: Csr, traversal: Traversal) -> Sampler:
    return _Itself(matrix) if is_forest(matrix, traversal) else TREE_KINDS[kind](matrix, traversal)


def is_forest(matrix: Csr, traversal: Traversal) -> bool:
    """Whether the graph has no cycle but self-loops."""
    extra = len(matrix.indices) - 2 * (matrix.n - len(traversal.sizes))
    return extra == 0 or (extra <= matrix.n and extra == matrix.count_loops())


class _Itself:
    is_fixed = True

    def __init__(self, matrix: Csr) -> None:
        rows = matrix.rows()
        upper = np.flatnonzero(rows < matrix.indices)
        self._edges = Edges(rows[upper], matrix.indices[upper], matrix.values(upper))

    def draw(self, rng: np.random.Generator, root: int | None = None) -> Edges:
        return self._edges
