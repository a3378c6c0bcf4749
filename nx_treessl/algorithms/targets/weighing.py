"""How much each view counts: the variances that make the known nodes likeliest, with a prior."""

from collections.abc import Sequence

import numpy as np
import scipy.linalg as la

from ...runtime.threads import each
from .views.kernels import Kernel

CONSTANT = 1.0  # the prior variance of a target's mean
_NARROW = 32  # columns; a kernel with no more is quicker to use by its factor
_LEAST_NOISE = 1e-3  # of the other variances; single precision needs it
_STEP = 0.8  # the power of each update; 1 can overshoot where views are alike


class Grams:
    """Each of the `kernels` among a few `nodes`: as its dense factor, or else as a matrix."""

    def __init__(self, kernels: Sequence[Kernel], nodes: np.ndarray, parallel: bool) -> None:
        self.parts = each(
            lambda kernel: kernel.factor(nodes) if kernel.width else kernel.gram(nodes, nodes),
            kernels,
            parallel=parallel,
        )
        self.size, self.is_factor = len(nodes), [bool(kernel.width) for kernel in kernels]

    def rows(self, kernel: int, places: np.ndarray) -> np.ndarray:
        """Some rows of one kernel."""
        part = self.parts[kernel]
        return np.asarray(part[places] @ part.T if self.is_factor[kernel] else part[places])

    def total(self, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of the kernels."""
        terms = list(zip(self.parts, weights.astype(np.float32), self.is_factor, strict=True))
        factors = [part * weight**0.5 for part, weight, is_factor in terms if is_factor]
        factor = np.hstack([np.empty((self.size, 0), np.float32), *factors])
        total = factor @ factor.T
        for part, weight, is_factor in terms:
            if not is_factor:
                total += weight * part
        return np.asarray(total)


class Block:
    """Some of the nodes of `grams`, with the kernels in the form that fitting is quickest on."""

    def __init__(self, grams: Grams, places: np.ndarray) -> None:
        widths = [part.shape[1] for part in grams.parts]
        self.is_narrow = np.array(grams.is_factor, bool) & (np.array(widths) <= _NARROW)
        wide, narrow = np.flatnonzero(~self.is_narrow), np.flatnonzero(self.is_narrow)
        self.wide = np.empty((len(wide), len(places), len(places)), np.float32)
        for matrix, at in zip(self.wide, wide, strict=True):
            rows = grams.parts[at][places]
            matrix[:] = rows @ rows.T if grams.is_factor[at] else rows[:, places]
        factors = [grams.parts[at][places] for at in narrow]
        self.columns = np.hstack([np.empty((len(places), 0), np.float32), *factors])
        self.owners = narrow.repeat([widths[at] for at in narrow])

    def total(self, weights: np.ndarray) -> np.ndarray:
        """The weighted sum of the kernels."""
        weights = weights.astype(np.float32)
        total = (self.columns * weights[self.owners]) @ self.columns.T
        total += np.tensordot(weights[~self.is_narrow], self.wide, 1)
        return np.asarray(total)

    def inner(self, matrix: np.ndarray) -> np.ndarray:
        """The trace of each kernel times a symmetric `matrix`, and last that of the matrix."""
        by_column = np.einsum("ij,ij->j", matrix @ self.columns, self.columns)
        traces = np.bincount(self.owners, by_column, len(self.is_narrow)).astype(np.float64)
        traces[~self.is_narrow] = self.wide.reshape(len(self.wide), matrix.size) @ matrix.ravel()
        return np.maximum(np.append(traces, np.trace(matrix)), 0)


def precision_of(total: np.ndarray, noise: float) -> np.ndarray:
    """The inverse of the covariance of the known targets. It overwrites the kernels' `total`."""
    total += np.float32(CONSTANT)
    total[np.diag_indices_from(total)] += np.float32(noise)
    factor = la.cholesky(total.T, lower=True, overwrite_a=True, check_finite=False)
    inverse, _ = la.lapack.spotri(factor, lower=True, overwrite_c=True)
    diagonal = inverse.diagonal().copy()
    inverse += inverse.T
    inverse[np.diag_indices_from(inverse)] = diagonal
    return np.asarray(inverse.T)


def fit_weights(
    block: Block,
    targets: np.ndarray,
    prior: np.ndarray,
    firmness: float,
    rounds: int,
    start: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The variance of each kernel and, last, of the noise; and the last precision on the way.

    They maximize the marginal likelihood of the `targets`, nodes × any, times a gamma prior on
    each, of shape `firmness`, whose mean is in `prior`. An update multiplies a variance by the
    ratio of the two parts of its gradient.
    """
    weights = prior if start is None else start
    for _ in range(rounds):
        precision = precision_of(block.total(weights[:-1]), weights[-1])
        solved = precision @ targets
        explained = weights * block.inner(solved @ solved.T) + 2 * firmness
        expected = weights * (targets.shape[1] * block.inner(precision) + 2 * firmness / prior)
        weights = weights * (explained / expected) ** _STEP
        weights[-1] = max(weights[-1], _LEAST_NOISE * max(weights[:-1].sum(), 1))
    return weights, precision
