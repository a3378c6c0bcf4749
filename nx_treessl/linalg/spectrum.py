"""The smoothest directions of a graph, by a fixed amount of work."""

import numpy as np

from ..runtime.progress import tracked
from .csr import Csr
from .product import multiply

_DEGREE = 7


def leading_eigenpairs(
    matrix: Csr, degrees: np.ndarray, count: int, rounds: int = 3
) -> tuple[np.ndarray, np.ndarray]:
    """Approximate largest eigenvalues of D^-½ W D^-½, falling, and orthonormal vectors.

    Chebyshev-filtered subspace iteration. Unlike Lanczos it takes the same time on any
    spectrum, and where eigenvalues cluster, any mixture of their vectors serves our callers.
    """
    scale = (degrees**-0.5)[:, None]
    typical = float(np.median(scale))
    outer, inner = (scale * typical).astype(np.float32), (scale / typical).astype(np.float32)

    def apply(vectors: np.ndarray) -> np.ndarray:
        product = multiply(matrix, vectors * inner)
        product *= outer
        return product

    basis = np.random.default_rng(0).standard_normal((matrix.n, min(count, matrix.n)), np.float32)
    values, cut = np.zeros(1), 0.3
    for _ in tracked("Finding the graph's shape", range(rounds), rounds):
        centre, radius = np.float32((cut - 1) / 2), np.float32((cut + 1) / 2)  # damps [−1, cut]
        previous, basis = basis, (apply(basis) - centre * basis) / radius
        for _ in range(_DEGREE - 1):
            previous, basis = basis, (apply(basis) - centre * basis) * (2 / radius) - previous
        basis = _orthonormal(basis)
        values, rotation = np.linalg.eigh((basis.T @ apply(basis)).astype(np.float64))
        values, basis = values[::-1], basis @ rotation[:, ::-1].astype(np.float32)
        cut = max(float(values[-1]), 0.3 * float(values[0]))
    return values, basis


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """Through the Gram matrix, several times quicker than QR; lost directions are dropped."""
    double = vectors.astype(np.float64)
    double /= np.linalg.norm(double, axis=0) + 1e-300
    sizes, axes = np.linalg.eigh(double.T @ double)
    kept = sizes > 1e-12 * sizes[-1]
    return (double @ (axes[:, kept] / np.sqrt(sizes[kept]))).astype(np.float32)
