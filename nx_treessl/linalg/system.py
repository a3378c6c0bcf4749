"""The matrix D − αW as the solver's driver sees it, and its form on one machine."""

import threading
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from .acyclic import improve_on_forest
from .cg import conjugate_gradients
from .csr import Csr
from .jacobi import Operator, improve_by_jacobi
from .product import multiply_block
from .sweeps import Sweeps
from .traversal import Traversal, around, traverse
from .triangular import TriangularSplit, split

_DENSE = 0.1  # of the pairs of nodes within each component are linked


class System(Operator, Protocol):
    """An `Operator` with its own best way to iterate."""

    @property
    def parallel(self) -> bool:
        """Whether several blocks are best solved at once, a thread each."""

    def improve(
        self, x: np.ndarray, alpha: float, r: np.ndarray, norms: np.ndarray, goal: np.ndarray
    ) -> None:
        """Add to `x` a solution for `r`, aiming to cut its scaled `norms` to `goal`."""

    def part(self, nodes: np.ndarray) -> "System":
        """The same system restricted to these rows and columns."""

    def near(
        self, sources: np.ndarray, allowed: np.ndarray, depth: int
    ) -> tuple[np.ndarray, np.ndarray]:
        """`sources`, then at least the `allowed` nodes within `depth` hops; and their hops."""


class LocalSystem:
    """A `System` over a matrix in memory, which keeps its orderings for later solves."""

    def __init__(
        self, matrix: Csr, degrees: np.ndarray, traversal: Traversal | None = None
    ) -> None:
        self.matrix, self.degrees, self._given_traversal = matrix, degrees, traversal
        self._splits: dict[Any, TriangularSplit] = {}
        self._lock = threading.Lock()

    @cached_property
    def traversal(self) -> Traversal:
        return self._given_traversal or traverse(self.matrix)

    @cached_property
    def _is_dense(self) -> bool:
        """Then a few products solve it, in less time than the sweeps take to lay out."""
        pairs = np.square(self.traversal.sizes).sum()
        return not len(self.matrix.weights) and len(self.matrix.indices) > _DENSE * pairs

    @property
    def parallel(self) -> bool:
        # A large matrix shares out its rows instead, which needs less memory and cache.
        return len(self.matrix.indices) > 20_000 and not self.matrix.is_large

    def multiply(self, block: np.ndarray) -> np.ndarray:
        return multiply_block(self.matrix, block)

    def improve(
        self, x: np.ndarray, alpha: float, r: np.ndarray, norms: np.ndarray, goal: np.ndarray
    ) -> None:
        if len(self.matrix.indices) == 2 * (self.matrix.n - len(self.traversal.sizes)):
            improve_on_forest(self.matrix, self.degrees, self.traversal, x, alpha, r)
            return
        if self._is_dense:
            improve_by_jacobi(self, x, alpha, r, norms, goal)
            return
        unit = np.where(norms > 0, norms, 1.0)
        reduction = goal / unit
        # Single precision halves the memory traffic, and is good for about seven digits.
        worthwhile = self.matrix.is_large or (r.shape[1] > 4 and self.matrix.n > 2000)
        single = worthwhile and alpha <= 0.9995 and reduction[norms > 0].min() > 1e-7
        sweeps = Sweeps(self.triangular(np.float32 if single else np.float64), alpha, r, unit)
        conjugate_gradients(sweeps, reduction, alpha, len(r))
        sweeps.add_solution(x)

    def triangular(self, dtype: Any) -> TriangularSplit:
        with self._lock:
            if dtype not in self._splits:
                if self._splits and not len(self.matrix.weights):
                    (other,) = self._splits.values()
                    self._splits[dtype] = other._replace(weights=np.empty(0, dtype))
                else:
                    self._splits[dtype] = split(self.matrix, self.degrees, self.traversal, dtype)
            return self._splits[dtype]

    def part(self, nodes: np.ndarray) -> "LocalSystem":
        return LocalSystem(self.matrix.induced(nodes), self.degrees[nodes])

    def near(
        self, sources: np.ndarray, allowed: np.ndarray, depth: int
    ) -> tuple[np.ndarray, np.ndarray]:
        return around(self.matrix, sources, allowed, depth)

    def __reduce__(self) -> tuple[Any, ...]:
        return LocalSystem, (self.matrix, self.degrees)
