"""Matrices of features, dense or sparse."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from ..keys import lowest
from ..runtime.errors import InputError
from ..runtime.tensors import from_tensor

WIDE = 50  # this many numeric columns may be a bag of words or an embedding
NARROW = 256  # fewer columns are kept dense, and each may mean something on its own


def as_matrix(values: Any) -> Any:
    """An array or sparse array of numbers in two dimensions, or else a DataFrame of its cells."""
    values = from_tensor(values)
    try:
        matrix = sp.csr_array(values) if sp.issparse(values) else np.asarray(values)
    except ValueError:
        raise InputError("the rows of features must all have the same length") from None
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise InputError(f"features need rows and columns, but their shape is {matrix.shape}")
    if matrix.dtype.kind in "biuf":
        return matrix
    if matrix.dtype.kind == "c":
        raise InputError("features must be real numbers, not complex")
    import pandas as pd

    return pd.DataFrame(matrix if isinstance(values, np.ndarray) else list(values)).infer_objects()


def dense(values: Any) -> np.ndarray:
    return values.toarray() if sp.issparse(values) else values


def canonical(values: Any) -> sp.csr_array:
    """Rows with no repeats, zeros or gaps, sharing the arrays where they already are."""
    rows = sp.csr_array(values, dtype=np.float32)
    if not (rows.has_canonical_format and rows.data.all() and np.isfinite(rows.data).all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.data[~np.isfinite(rows.data)] = 0
        rows.eliminate_zeros()
    return rows


def side_by_side(blocks: list[Any]) -> Any:
    if len(blocks) == 1:
        return blocks[0]
    if sum(block.shape[1] for block in blocks if sp.issparse(block)) > NARROW:
        return sp.hstack([sp.csr_array(block) for block in blocks], "csr")
    return np.hstack(list(map(dense, blocks)))


def sampled(matrix: Any, count: int) -> Any:
    """At most `count` rows, drawn by their contents so that their order does not matter."""
    if matrix.shape[0] <= count:
        return matrix
    if sp.issparse(matrix):
        cells = _bits(matrix.data) * _odd_numbers(matrix.shape[1])[matrix.indices]
        keys = np.diff(np.append(np.uint64(0), cells.cumsum())[matrix.indptr])
    else:
        factors = _odd_numbers(matrix.shape[1])
        parts = np.array_split(matrix, matrix.shape[0] // count)  # to spare memory
        keys = np.concatenate([np.einsum("ij,j->i", _bits(part), factors) for part in parts])
    return matrix[lowest(keys, count, seed=0)]


def _bits(values: np.ndarray) -> np.ndarray:
    return values.astype(np.float32).view(np.uint32)


def _odd_numbers(count: int) -> np.ndarray:
    return np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64) | np.uint64(1)
