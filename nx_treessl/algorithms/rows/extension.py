"""Values at the fitted rows, in a form that extends to any other row."""

from typing import NamedTuple, Self

import numpy as np
import scipy.sparse as sp

from ...features import Features
from ...runtime.blas import serial_blas

_PENALTY = 1e-3  # of the mean eigenvalue, which only keeps the system regular
_TERM_DAMPING, _TERM_ITERATIONS = 0.5, 12  # for terms scaled to length 1


class Extension(NamedTuple):
    """A linear trend in the features, and what it leaves for the nearest rows to say."""

    mean: np.ndarray
    slopes: np.ndarray  # of the leading directions
    term_slopes: np.ndarray | None  # of single words and categories, which those may not hold
    residuals: np.ndarray | None  # None if they are too slight to look for

    @classmethod
    @serial_blas()
    def fit(cls, features: Features, values: np.ndarray) -> Self:
        """`values` is nodes × any."""
        rows, mean = features.embedding.astype(float), values.mean(axis=0, dtype=float)
        penalty = _PENALTY * len(rows) / rows.shape[1] * np.eye(rows.shape[1])
        slopes = np.linalg.solve(rows.T @ rows + penalty, rows.T @ (values - mean))
        residuals = values - mean - rows @ slopes
        if not sp.issparse(features.matrix):
            return cls(mean, slopes, None, residuals)
        term_slopes = _term_slopes(features.matrix.astype(float), residuals)
        return cls(mean, slopes, term_slopes, residuals - features.matrix @ term_slopes)

    def trend(self, features: Features) -> np.ndarray:
        by_terms = 0 if self.term_slopes is None else features.matrix @ self.term_slopes
        return np.asarray(self.mean + features.embedding @ self.slopes + by_terms)


def _term_slopes(matrix: sp.csr_array, targets: np.ndarray) -> np.ndarray:
    from scipy.sparse.linalg import lsqr

    scale = ((matrix * matrix).sum(axis=0) + 1) ** -0.5
    scaled = sp.csr_array(matrix * scale)
    slopes = [
        lsqr(scaled, column, _TERM_DAMPING, iter_lim=_TERM_ITERATIONS)[0] for column in targets.T
    ]
    return np.transpose(slopes * scale)
