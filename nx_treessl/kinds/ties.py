"""The ties along several paths at once, as two products with their bags side by side."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from ..linalg.csr import Csr
from ..linalg.lanes import column_blocks, new_block
from ..linalg.product import multiply_block
from .paths import Path, without_own


class Ties:
    """The sum of the paths' ties among `n` nodes, each times its weight."""

    def __init__(self, paths: Sequence[tuple[Path, float]], n: int) -> None:
        bags, weights = [sp.csr_array((n, 0), dtype=np.float32)], [np.empty(0)]
        direct, self._own = sp.csr_array((n, n)), np.zeros((n, 1), np.float32)
        for path, weight in paths:
            if path.is_direct:
                direct += weight * path.bag
                continue
            is_shared = path.end_weights > 0
            bags.append(path.bag if is_shared.all() else path.bag[:, is_shared])
            weights.append(weight * path.end_weights[is_shared])
            self._own[:, 0] += weight * path.own_ties
        bag = sp.hstack(bags, format="csr")
        self._size = max(bag.shape)  # the compiled product is for square matrices
        self._direct, self._bag, self._ends = map(self._square, (direct, bag, bag.T.tocsr()))
        self._end_weights = np.concatenate(weights).astype(np.float32)[:, None]

    def times(self, values: np.ndarray) -> np.ndarray:
        """The product with nodes × columns, in single precision and column-major."""
        n, product = len(values), np.empty(values.shape, np.float32, order="F")
        for columns in column_blocks(values.shape[1]):
            width = columns.stop - columns.start
            block = new_block(self._size, width, np.float32)
            block[:n, :width] = values[:, columns]
            at_ends = multiply_block(self._ends, block)
            at_ends[: len(self._end_weights)] *= self._end_weights
            total = without_own(multiply_block(self._bag, at_ends)[:n], self._own * block[:n])
            if len(self._direct.indices):
                total += multiply_block(self._direct, block)[:n]
            product[:, columns] = total[:, :width]
        return product

    def _square(self, matrix: sp.csr_array) -> Csr:
        indptr = np.pad(matrix.indptr, (0, self._size - matrix.shape[0]), "edge")
        return Csr.of(indptr, matrix.indices, matrix.data)
