"""A random sample of a symmetric matrix's edges, in which every node keeps some."""

import numpy as np

from ..runtime.hashing import pair_hash
from ..runtime.jit import compiled
from .csr import Csr, weight_at

_HASH_RANGE = np.float32(2**24)


def thinned(matrix: Csr, degrees: np.ndarray, per_node: float) -> Csr:
    """Unweighted edges, at least about `per_node` at each node, drawn by their weights.

    An edge stays with the chance ``per_node * weight / degree``, for its end of lesser degree.
    """
    rates = (per_node * _HASH_RANGE / np.maximum(degrees, 1e-30)).astype(np.float32)
    is_kept, counts = np.empty(len(matrix.indices), bool), np.empty(matrix.n, np.int64)
    matrix.over_rows(lambda start, stop: _draw(matrix, rates, start, stop, is_kept, counts))
    return Csr.of(np.append(0, counts.cumsum()), matrix.indices[is_kept])


@compiled
def _draw(
    matrix: Csr, rates: np.ndarray, start: int, stop: int, is_kept: np.ndarray, counts: np.ndarray
) -> None:
    for row in range(start, stop):
        count, own = 0, rates[row]
        for entry in range(np.uint64(matrix.indptr[row]), np.uint64(matrix.indptr[row + 1])):
            column = matrix.indices[entry]
            draw = np.int64(pair_hash(row, column, 2) >> np.uint64(40))
            is_kept[entry] = draw < weight_at(matrix, entry) * max(own, rates[np.uint32(column)])
            count += is_kept[entry]
        counts[row] = count
