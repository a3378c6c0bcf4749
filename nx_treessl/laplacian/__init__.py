"""The Laplacian pseudoinverse G⁺ of any graph: products with it, and its diagonal.

Nodes with few neighbours are eliminated exactly. The core that is left is factorized if it
is thin, inverted densely if it is small, and otherwise probed through the solver. Each way
yields some generalized inverse g, and G⁺ is g centred within each component.
"""

from functools import cached_property

import numpy as np

from ..linalg.csr import Csr
from .cores import DenseCore, ProbedCore
from .elimination import SMALL_CORE, eliminate, without_loops
from .probes import Probes

_FEWEST_PROBES, _MOST_PROBES = 16, 2048
_DEFLATED = 64
_DEFLATE_PAST = 256  # probes; beyond that, removing the smoothest directions is cheaper


class Pseudoinverse:
    def __init__(self, matrix: Csr, component: np.ndarray, dense_limit: int) -> None:
        self._component, self._sizes = component, np.bincount(component)[component]
        self._factor, core = eliminate(matrix, dense_limit)
        self._core = DenseCore(core) if core.n <= max(dense_limit, SMALL_CORE) else ProbedCore(core)

    def times(self, vector: np.ndarray) -> np.ndarray:
        """G⁺ @ `vector`."""
        potentials = self._factor.solve(vector - self._mean(vector), self._core.solve)
        return potentials - self._mean(potentials)

    def exact_diagonal(self) -> np.ndarray:
        """The diagonal, if the core is within the dense limit."""
        assert isinstance(self._core, DenseCore)
        return self._centred_diagonal(*self._core.entries())

    def diagonal(self, tol: float, rng: np.random.Generator) -> tuple[np.ndarray, float]:
        """The diagonal, and its estimated mean relative error, which is 0 if it is exact."""
        if isinstance(core := self._core, DenseCore):
            return self.exact_diagonal(), 0.0
        probes, wanted = Probes(core, self._factor.reaches_core_edges, rng), _FEWEST_PROBES
        while True:
            # Two independent halves differ by twice the error of their mean.
            first, second = (self._centred_diagonal(*half) for half in probes.halves(wanted))
            estimate, linked = (first + second) / 2, self._sizes > 1
            error = float(np.mean(np.abs(first - second)[linked] / np.abs(2 * estimate[linked])))
            if error <= tol or probes.count >= _MOST_PROBES:
                return estimate, error
            wanted = 2 * probes.count
            if probes.count * (error / tol) ** 2 > _DEFLATE_PAST and not probes.deflated:
                probes.deflate(_DEFLATED)
                wanted = _FEWEST_PROBES

    def _centred_diagonal(self, on_diagonal: np.ndarray, on_edges: np.ndarray) -> np.ndarray:
        """From the entries of the core's inverse."""
        return self._factor.inverse_diagonal(on_diagonal, on_edges) + self._centring

    @cached_property
    def _centring(self) -> np.ndarray:
        row_means = self._factor.solve(1 / self._sizes, self._core.solve)
        return self._mean(row_means) - 2 * row_means

    def _mean(self, vector: np.ndarray) -> np.ndarray:
        return np.bincount(self._component, vector)[self._component] / self._sizes


def all_resistances(matrix: Csr) -> np.ndarray:
    """The effective resistance between every two nodes of a connected graph."""
    core = DenseCore(Csr.from_scipy(without_loops(matrix.to_scipy())))
    table = np.tril(core.lower_inverse())
    table /= np.outer(core.root, core.root)
    diagonal = table.diagonal().copy()
    table = diagonal[:, None] + diagonal - 2 * (table + table.T)
    np.fill_diagonal(table, 0)
    return table
