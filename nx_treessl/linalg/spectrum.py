"""The smoothest directions of a graph, by a fixed amount of work."""

from collections.abc import Callable

import numpy as np

from ..runtime.progress import tracked
from .csr import Csr
from .product import multiply

Operator = Callable[[np.ndarray], np.ndarray]  # symmetric, with eigenvalues from −1 to 1

_DEGREE = 7
_COUNTING_CUT, _COUNTING_DEGREE = 0.7, 8  # passes eigenvalues within about 0.03 of the largest


def leading_eigenpairs(
    matrix: Csr, degrees: np.ndarray, count: int, rounds: int = 3
) -> tuple[np.ndarray, np.ndarray]:
    """Approximate largest eigenvalues of D^-½ W D^-½, falling, and orthonormal vectors."""
    scale = (degrees**-0.5)[:, None]
    typical = float(np.median(scale))
    outer, inner = (scale * typical).astype(np.float32), (scale / typical).astype(np.float32)

    def normalized(vectors: np.ndarray) -> np.ndarray:
        product = multiply(matrix, vectors * inner)
        product *= outer
        return product

    start = np.random.default_rng(0).standard_normal((matrix.n, min(count, matrix.n)), np.float32)
    return subspace_iteration(normalized, start, rounds)


def subspace_iteration(
    operator: Operator, start: np.ndarray, rounds: int = 3
) -> tuple[np.ndarray, np.ndarray]:
    """Approximate largest eigenvalues, falling, and a vector for each column of `start`.

    It is Chebyshev-filtered. Unlike Lanczos it takes the same time on any spectrum, and where
    eigenvalues cluster, any mixture of their vectors serves our callers.
    """
    basis, values, cut = start, np.zeros(1), 0.3
    for _ in tracked("Finding the graph's shape", range(rounds), rounds):
        basis = _orthonormal(_chebyshev_filter(operator, basis, cut, _DEGREE))
        values, rotation = np.linalg.eigh((basis.T @ operator(basis)).astype(np.float64))
        values, basis = values[::-1], (rotation[:, ::-1].T.astype(np.float32) @ basis.T).T
        cut = max(float(values[-1]), 0.3 * float(values[0]))
    return values, basis


def count_leading(operator: Operator, probes: np.ndarray) -> float:
    """About how many eigenvalues crowd near the largest, from a few columns of random signs.

    It is the participation ratio tr(F²)² / tr(F⁴) of a filter F, by Hutchinson's estimates.
    """
    traces = []
    for _ in range(2):
        probes = _chebyshev_filter(operator, probes, _COUNTING_CUT, _COUNTING_DEGREE)
        traces.append(np.square(probes).sum(dtype=np.float64) / probes.shape[1])
    return float(traces[0] ** 2 / (traces[1] or 1))


def _chebyshev_filter(
    operator: Operator, vectors: np.ndarray, cut: float, degree: int
) -> np.ndarray:
    """The polynomial of the operator that is within ±1 up to `cut`, and grows fastest above."""
    centre, radius = np.float32((cut - 1) / 2), np.float32((cut + 1) / 2)
    previous, current = vectors, (operator(vectors) - centre * vectors) / radius
    for _ in range(degree - 1):
        following = operator(current)
        following -= centre * current
        following *= 2 / radius
        following -= previous
        previous, current = current, following
    return current


def _orthonormal(vectors: np.ndarray) -> np.ndarray:
    """Through the Gram matrix, several times quicker than QR; lost directions are dropped."""
    double = vectors.astype(np.float64)
    gram = double.T @ double
    lengths = np.sqrt(np.diag(gram)) + 1e-150
    sizes, axes = np.linalg.eigh(gram / lengths / lengths[:, None])
    kept = sizes > 1e-12 * sizes[-1]
    turn = axes[:, kept] / np.sqrt(sizes[kept]) / lengths[:, None]
    return (turn.T @ double.T).T.astype(np.float32)
