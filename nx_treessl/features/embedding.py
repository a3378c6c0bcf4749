"""The leading directions of a wide matrix of features."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from .matrices import sampled

_DIMENSIONS = 128  # more gain nothing with a few hundred labels, and cost time
_POWER_ITERATIONS = 3
_FITTED_ROWS = 50_000
_ROUNDING = 1e-5  # of the first singular value; a direction below it is arbitrary


class Projection(NamedTuple):
    """From a matrix to ``(matrix @ axes - centre) / scale``."""

    axes: np.ndarray | None  # None where the matrix is narrow enough to keep its own columns
    centre: np.ndarray
    scale: float


class Embedding(NamedTuple):
    """Projected rows. Those that were fitted have a mean of 0 and a mean squared length of 1."""

    rows: np.ndarray
    known: np.ndarray  # the rows that hold anything
    projection: Projection

    @property
    def axes(self) -> np.ndarray | None:
        return self.projection.axes


def embed(matrix: Any, fitted: Projection | None = None) -> Embedding:
    known = np.diff(matrix.indptr) > 0 if sp.issparse(matrix) else matrix.any(axis=1)
    axes = fitted.axes if fitted else _leading_axes(matrix, known)
    if axes is not None:
        rows = matrix @ axes
    else:
        rows = matrix.toarray() if sp.issparse(matrix) else matrix.copy()
    # A text with no words says nothing, but in a narrow table having nothing is a value too.
    placed = known if axes is not None else np.ones(len(rows), bool)
    count = max(np.count_nonzero(placed), 1)
    centre = fitted.centre if fitted else (rows.sum(axis=0, dtype=np.float64) / count).astype("f4")
    rows -= centre
    rows[~placed] = 0
    if fitted is None:
        squares = np.einsum("ij,ij->i", rows, rows).sum(dtype=np.float64)
        fitted = Projection(axes, centre, float(np.sqrt(squares / count)) or 1)
    rows /= np.float32(fitted.scale)
    return Embedding(rows, known, fitted)


def _leading_axes(matrix: Any, known: np.ndarray) -> np.ndarray | None:
    if matrix.shape[1] <= _DIMENSIONS or not known.any():
        return None
    from sklearn.utils.extmath import randomized_svd

    sample = sampled(matrix if known.all() else matrix[known], _FITTED_ROWS)
    # Not transposed, the random start belongs to the columns, and the rows' order does not matter.
    _, values, axes = randomized_svd(
        sample, _DIMENSIONS, n_iter=_POWER_ITERATIONS, transpose=False, random_state=0
    )
    return np.ascontiguousarray(axes[values > _ROUNDING * values[0]].T)
