"""The neighbours that an edge's two ends have in common."""

import numpy as np

from ..runtime.jit import compiled
from .csr import Csr
from .mirror import transposed


def overlap_cost(matrix: Csr) -> int:
    """The steps that `edge_overlaps` takes."""
    counts = np.diff(matrix.indptr).astype(np.int32)
    return int(np.minimum(counts.repeat(counts), counts[matrix.indices]).sum()) // 2


def edge_overlaps(matrix: Csr) -> np.ndarray:
    """|N(u) ∩ N(v)| / min(|N(u)|, |N(v)|) for each entry of a symmetric matrix."""
    half = np.zeros(len(matrix.indices))
    matrix.over_rows(
        lambda start, stop: _count(matrix, start, stop, np.zeros(matrix.n, np.uint8), half)
    )
    return half + transposed(Csr.of(matrix.indptr, matrix.indices, half)).values()


@compiled
def _count(matrix: Csr, start: int, stop: int, marked: np.ndarray, overlaps: np.ndarray) -> None:
    """Fill in each edge at its end with more neighbours, by reading those of the other."""
    indptr, indices, _ = matrix
    for node in range(start, stop):
        first, last = indptr[node], indptr[node + 1]
        for entry in range(first, last):
            marked[indices[entry]] = indices[entry] != node
        for entry in range(first, last):
            other = indices[entry]
            size = indptr[other + 1] - indptr[other]
            if size < last - first or (size == last - first and other < node):
                common = marked[other] = 0
                for at in range(indptr[other], indptr[other + 1]):
                    common += marked[np.uint32(indices[np.uint64(at)])]
                marked[other], overlaps[entry] = 1, common / size
        for entry in range(first, last):
            marked[indices[entry]] = 0
