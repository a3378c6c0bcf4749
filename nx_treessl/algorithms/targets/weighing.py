"""How much each view counts: the variances that make the known nodes likeliest, with a prior."""

from collections.abc import Sequence
from copy import copy

import numpy as np
import scipy.linalg as la

from .kernels import Kernel

CONSTANT = 1.0  # the prior variance of a target's mean
_NARROW = 32  # columns; a kernel with no more is quicker to use by its factor
_LEAST_NOISE = 1e-3  # of the other variances; single precision needs it
_STEP = 0.8  # the power of each update; 1 can overshoot where views are alike


class Grams:
    """Each of the `kernels` among a few `nodes`."""

    def __init__(self, kernels: Sequence[Kernel], nodes: np.ndarray) -> None:
        self.size = len(nodes)
        self.is_narrow = np.array(list(map(self.takes_factor, kernels)), bool)
        self.wide = np.empty((np.count_nonzero(~self.is_narrow), self.size, self.size), "f4")
        for place, at in enumerate(np.flatnonzero(~self.is_narrow)):
            self.wide[place] = kernels[at].gram(nodes, nodes)
        factors = [kernels[at].factor(nodes) for at in np.flatnonzero(self.is_narrow)]
        self.columns = np.hstack([np.empty((self.size, 0), np.float32), *factors])
        self.owners = np.flatnonzero(self.is_narrow).repeat([f.shape[1] for f in factors])

    @staticmethod
    def takes_factor(kernel: Kernel) -> bool:
        return 0 < (kernel.width or 0) <= _NARROW

    def among(self, places: np.ndarray) -> "Grams":
        """For some of the nodes, at these sorted `places`."""
        if len(places) == self.size:
            return self
        part = copy(self)
        part.wide = self.wide.take(places, axis=1).take(places, axis=2)
        part.size, part.columns = len(places), self.columns[places]
        return part

    def rows(self, kernel: int, places: np.ndarray) -> np.ndarray:
        """Some rows of one kernel."""
        if not self.is_narrow[kernel]:
            return np.asarray(self.wide[np.count_nonzero(~self.is_narrow[:kernel])][places])
        factor = self.columns[:, self.owners == kernel]
        return np.asarray(factor[places] @ factor.T)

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
    grams: Grams,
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
        precision = precision_of(grams.total(weights[:-1]), weights[-1])
        solved = precision @ targets
        explained = weights * grams.inner(solved @ solved.T) + 2 * firmness
        expected = weights * (targets.shape[1] * grams.inner(precision) + 2 * firmness / prior)
        weights = weights * (explained / expected) ** _STEP
        weights[-1] = max(weights[-1], _LEAST_NOISE * max(weights[:-1].sum(), 1))
    return weights, precision
