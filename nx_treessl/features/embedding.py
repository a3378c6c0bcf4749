"""The leading directions of a wide matrix of features."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

_DIMENSIONS = 128  # more gain nothing with a few hundred labels, and cost time
_POWER_ITERATIONS = 3
_FITTED_ROWS = 50_000


class Embedding(NamedTuple):
    """``rows`` is ``matrix @ axes``, centred, and scaled to a mean squared length of 1."""

    rows: np.ndarray
    axes: np.ndarray | None  # None where the matrix is narrow enough to keep its own columns
    known: np.ndarray  # the rows that hold anything


def embed(matrix: Any) -> Embedding:
    known = np.diff(matrix.indptr) > 0 if sp.issparse(matrix) else matrix.any(axis=1)
    axes = None
    if matrix.shape[1] > _DIMENSIONS and known.any():
        from sklearn.utils.extmath import randomized_svd

        sample = matrix[:: matrix.shape[0] // _FITTED_ROWS + 1]
        count = min(_DIMENSIONS, sample.shape[0])
        _, _, axes = randomized_svd(sample, count, n_iter=_POWER_ITERATIONS, random_state=0)
        axes = np.ascontiguousarray(axes.T)
        rows = matrix @ axes
    else:
        rows = matrix.toarray() if sp.issparse(matrix) else matrix.copy()
    # A text with no words says nothing, but in a narrow table having nothing is a value too.
    placed = known if axes is not None else np.ones(len(rows), bool)
    count = max(np.count_nonzero(placed), 1)
    rows -= (rows.sum(axis=0, dtype=np.float64) / count).astype(np.float32)
    rows[~placed] = 0
    rows /= np.float32(np.sqrt(np.einsum("ij,ij->i", rows, rows).sum() / count) or 1)
    return Embedding(rows, axes, known)
