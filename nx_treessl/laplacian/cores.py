"""Generalized inverses of the core's Laplacian D^½ (I − N) D^½, with N = D^-½ W D^-½."""

import numpy as np
import scipy.sparse as sp

from ..linalg.csr import Csr
from ..linalg.product import multiply
from ..linalg.solve import solve
from ..linalg.system import LocalSystem
from ..runtime.memory import require_memory
from .elimination import lost_in_rounding

_NEARLY_ONE = 1 - 1e-13  # keeps the solver's pivots positive

Entries = tuple[np.ndarray, np.ndarray]  # on the diagonal, and on the edges above it


class _Core:
    def __init__(self, matrix: Csr) -> None:
        sums = matrix.row_sums()
        self.matrix, self.system = matrix, LocalSystem(matrix, np.where(sums > 0, sums, 1))
        self.root, self.component = np.sqrt(self.system.degrees), self.system.traversal.component
        self.null = self.root / np.sqrt(np.bincount(self.component, self.root**2))[self.component]

    def upper_edges(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ends of each edge, and its entry of N."""
        rows = self.matrix.rows()
        upper = rows < self.matrix.indices
        u, v = rows[upper], self.matrix.indices[upper]
        return u, v, self.matrix.values(upper) / (self.root[u] * self.root[v])


class DenseCore(_Core):
    def __init__(self, matrix: Csr) -> None:
        from scipy.linalg import LinAlgError, cholesky

        super().__init__(matrix)
        require_memory(
            17 * matrix.n**2, f"an exact inverse on {matrix.n:,} nodes", "use kernel_diagonal"
        )
        dense = np.outer(self.null, self.null)  # lifts the zero eigenvalues to one
        if self.component.any():
            dense *= self.component[:, None] == self.component
        u, v, entries = self.upper_edges()
        dense[u, v] -= entries
        dense[np.diag_indices(matrix.n)] += 1
        try:
            self._lower = cholesky(dense.T, lower=True, overwrite_a=True, check_finite=False)
        except LinAlgError:
            raise lost_in_rounding() from None
        if matrix.n and self._lower.diagonal().min() < 1e-6:
            raise lost_in_rounding()

    def solve(self, vector: np.ndarray) -> np.ndarray:
        from scipy.linalg import cho_solve

        if not len(vector):
            return vector
        return cho_solve((self._lower, True), vector / self.root, check_finite=False) / self.root

    def lower_inverse(self) -> np.ndarray:
        """The lower triangle of a generalized inverse of I − N."""
        from scipy.linalg.lapack import dpotri

        return dpotri(self._lower, lower=True)[0] if self.matrix.n else self._lower

    def entries(self) -> Entries:
        inverse = self.lower_inverse()
        u, v, _ = self.upper_edges()
        return inverse.diagonal() / self.root**2, inverse[v, u] / (self.root[u] * self.root[v])


class ProbedCore(_Core):
    def __init__(self, matrix: Csr) -> None:
        super().__init__(matrix)
        self._nulls = sp.csc_array((self.null, (np.arange(matrix.n), self.component)))

    def solve(self, vector: np.ndarray) -> np.ndarray:
        scaled = (vector / self.root)[:, None]
        # On a regular graph the projection can leave only rounding, still in the null space.
        rhs = self.projected(self.projected(scaled))
        if np.abs(rhs).max() <= 1e-13 * np.abs(scaled).max():
            return np.zeros(len(vector))
        return self.inverse(rhs, 1e-10)[:, 0] / self.root

    def projected(self, vectors: np.ndarray) -> np.ndarray:
        """Without their part in the null space of I − N."""
        return vectors - self._nulls @ (self._nulls.T @ vectors)

    def inverse(self, vectors: np.ndarray, tol: float) -> np.ndarray:
        """(I − N)⁺ times `projected` vectors."""
        root = self.root[:, None]
        return self.projected(root * solve(self.system, _NEARLY_ONE, root * vectors, tol))

    def step(self, vectors: np.ndarray) -> np.ndarray:
        """N times `vectors`."""
        return multiply(self.matrix, vectors / self.root[:, None]) / self.root[:, None]
