"""A + Aᵀ on all cores; SciPy's own sum takes four times as long."""

import numpy as np

from ..runtime.jit import compiled
from ..runtime.threads import each, thread_count
from .csr import Csr, weight_at


def plus_transpose(matrix: Csr, *, loops_twice: bool | None) -> Csr:
    """The sum, for a matrix with sorted rows and no repeats.

    With `loops_twice` None, the diagonal is doubled only if some other entry has a mirror.
    """
    mirror = transposed(matrix)
    indptr = np.zeros(matrix.n + 1, np.int64)

    def merge(twice: bool, indices: np.ndarray, weights: np.ndarray) -> int:
        out = indptr, indices, weights
        return sum(matrix.over_rows(lambda *rows: _merge(matrix, mirror, twice, *rows, *out)))

    doubled = merge(bool(loops_twice), np.empty(0, np.int32), np.empty(0))
    np.cumsum(indptr, out=indptr)
    indices = np.empty(indptr[-1], np.int32)
    weights = np.empty(indptr[-1] if doubled or len(matrix.weights) else 0)
    if len(indices):
        merge(doubled > 0 if loops_twice is None else loops_twice, indices, weights)
    return Csr.of(indptr, indices, weights)


def transposed(matrix: Csr) -> Csr:
    """Aᵀ, with sorted rows."""
    cursor = np.zeros(matrix.n + 2, np.int64)
    _count(matrix.indices, cursor[2:])
    np.cumsum(cursor, out=cursor)
    indices, weights = np.empty_like(matrix.indices), np.empty_like(matrix.weights)
    # Each thread reads every entry, and moves those in its own share of the columns.
    shares = thread_count() if matrix.is_large else 1
    cuts = np.searchsorted(cursor[1:], np.linspace(0, len(indices), shares + 1))
    each(
        lambda at: _scatter(matrix, cuts[at], cuts[at + 1], cursor[1:], indices, weights),
        range(shares),
    )
    return Csr.of(cursor[:-1], indices, weights)


@compiled
def _count(indices: np.ndarray, counts: np.ndarray) -> None:
    for column in indices:
        counts[np.uint32(column)] += 1


@compiled
def _scatter(
    matrix: Csr, low: int, high: int, cursor: np.ndarray, indices: np.ndarray, weights: np.ndarray
) -> None:
    for row in range(len(matrix.indptr) - 1):
        for entry in range(matrix.indptr[row], matrix.indptr[row + 1]):
            column = np.uint32(matrix.indices[np.uint64(entry)])
            if low <= column < high:
                indices[np.uint64(cursor[column])] = row
                if len(weights):
                    weights[cursor[column]] = matrix.weights[entry]
                cursor[column] += 1


@compiled
def _merge(
    a: Csr,
    b: Csr,
    loops_twice: bool,
    start: int,
    stop: int,
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
) -> int:
    """With no room in `indices`, only count each row into `indptr`. Return the sums made."""
    sums, past = 0, np.int32(len(indptr))
    for row in range(start, stop):
        i, i_stop, j, j_stop = a.indptr[row], a.indptr[row + 1], b.indptr[row], b.indptr[row + 1]
        at = indptr[row] if len(indices) else 0
        while i < i_stop or j < j_stop:
            left = a.indices[np.uint64(i)] if i < i_stop else past
            right = b.indices[np.uint64(j)] if j < j_stop else past
            if len(indices):
                indices[np.uint64(at)] = left if left < right else right
            if len(weights):
                source, entry = (a.weights, i) if left < right else (b.weights, j)
                weights[np.uint64(at)] = source[entry] if len(source) else 1.0
            if left == right and (loops_twice or left != row):
                sums += 1
                if len(weights):
                    weights[at] += weight_at(a, i)
            i, j, at = i + (left <= right), j + (right <= left), at + 1
        if not len(indices):
            indptr[row + 1] = at
    return sums
