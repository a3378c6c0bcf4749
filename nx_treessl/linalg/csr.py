"""The square sparse matrix that every kernel reads."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
import scipy.sparse as sp

from ..runtime.jit import compiled, inlined
from ..runtime.threads import each, thread_count
from .lanes import prefetch

R = TypeVar("R")

# Below this many entries, handing work to other threads costs more than it saves.
PARALLEL_ENTRIES = 1_500_000
MAX_NODES = 2**30


class Csr(NamedTuple):
    """Compressed rows with positive entries. Build one with `Csr.of`."""

    indptr: np.ndarray  # int64, so that entries may pass 2**31
    indices: np.ndarray  # int32
    weights: np.ndarray  # float64, or empty when every entry is 1

    @classmethod
    def of(cls, indptr: Any, indices: Any, weights: Any = ()) -> "Csr":
        """Read-only views, all of one Numba type so that each kernel compiles once."""
        if len(weights) and weights[0] == 1 and weights.min() == weights.max():
            weights = ()
        return cls(frozen(indptr, np.int64), frozen(indices, np.int32), frozen(weights, np.float64))

    @classmethod
    def from_scipy(cls, matrix: Any) -> "Csr":
        """Share the arrays of a SciPy CSR array."""
        return cls.of(matrix.indptr, matrix.indices, matrix.data)

    @property
    def n(self) -> int:
        return len(self.indptr) - 1

    @property
    def is_large(self) -> bool:
        return len(self.indices) >= PARALLEL_ENTRIES

    def values(self, entries: Any = slice(None)) -> np.ndarray:
        """The weights of these entries, ones included."""
        return self.weights[entries] if len(self.weights) else np.ones(len(self.indices[entries]))

    def with_weights(self, weights: Any) -> "Csr":
        """The same entries with other weights."""
        return Csr.of(self.indptr, self.indices, weights)

    def rows(self) -> np.ndarray:
        """The row of every entry."""
        return np.repeat(np.arange(self.n, dtype=np.int32), np.diff(self.indptr))

    def row_of(self, entries: Any) -> Any:
        """The rows of a few entries."""
        return np.searchsorted(self.indptr, entries, side="right") - 1

    def row(self, node: int) -> slice:
        """The entries of one row."""
        return slice(self.indptr[node], self.indptr[node + 1])

    def row_sums(self) -> np.ndarray:
        counts = np.diff(self.indptr)
        sums = counts.astype(np.float64)
        if len(self.weights):
            with np.errstate(over="ignore"):
                sums[counts > 0] = np.add.reduceat(self.weights, self.indptr[:-1][counts > 0])
        return sums

    def log_range(self) -> float:
        """How far the logs of the weights spread, leaving out the rarest at either end."""
        if not len(self.weights):
            return 0.0
        sample = np.sort(self.weights[:: len(self.weights) // 10_000 + 1])
        rare = len(sample) // 50
        return float(np.log(sample[-1 - rare]) - np.log(sample[rare]))

    def count_loops(self) -> int:
        return int(np.count_nonzero(self.to_scipy(bool).diagonal()))

    def to_scipy(self, dtype: Any = np.float64) -> sp.csr_array:
        """A read-only SciPy array over the same indices."""
        data = self.weights if len(self.weights) else np.ones(len(self.indices), dtype)
        indptr = self.indptr.astype(np.int32) if len(self.indices) < 2**31 else self.indptr
        return sp.csr_array((data, self.indices, indptr), shape=(self.n, self.n))

    def over_rows(self, work: Callable[[int, int], R]) -> list[R]:
        """``work(start, stop)`` on runs of rows with about equal numbers of entries."""
        if not self.is_large:
            return [work(0, self.n)]
        shares = np.linspace(0, len(self.indices), 2 * thread_count() + 1)[:-1]
        cuts = [*np.searchsorted(self.indptr, shares).tolist(), self.n]
        return each(lambda run: work(*run), list(pairwise(cuts)))

    def induced(self, nodes: np.ndarray) -> "Csr":
        """The rows and columns `nodes`, in that order."""
        place = np.zeros(self.n, np.int32)
        place[nodes] = np.arange(1, len(nodes) + 1)
        most = (self.indptr[nodes + 1] - self.indptr[nodes]).sum()
        indptr, indices = np.zeros(len(nodes) + 1, np.int64), np.empty(most, np.int32)
        weights = np.empty(most if len(self.weights) else 0)
        _copy_induced(self, nodes.astype(np.int32), place, indptr, indices, weights)
        return Csr.of(indptr, indices[: indptr[-1]], weights[: indptr[-1]])


def frozen(values: Any, dtype: Any) -> np.ndarray:
    """A read-only, contiguous view, copied only if the type differs."""
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


@inlined
def weight_at(matrix: Csr, entry: int) -> float:
    return matrix.weights[entry] if len(matrix.weights) else 1.0


@inlined
def fetch_ahead(matrix: Csr, queue: np.ndarray, at: int, stop: int) -> None:
    """While reading row ``queue[at]``, bring later rows of ``queue[:stop]`` into the cache."""
    if at + 12 < stop:
        prefetch(matrix.indptr, queue[at + 12], (0,))
        start = matrix.indptr[queue[at + 6]]
        prefetch(matrix.indices, start, (0,))
        if len(matrix.weights):
            prefetch(matrix.weights, start, (0,))


@compiled
def _copy_induced(
    matrix: Csr,
    nodes: np.ndarray,
    place: np.ndarray,
    indptr: np.ndarray,
    indices: np.ndarray,
    weights: np.ndarray,
) -> None:
    count = 0
    for row in range(len(nodes)):
        fetch_ahead(matrix, nodes, row, len(nodes))
        for entry in range(matrix.indptr[nodes[row]], matrix.indptr[nodes[row] + 1]):
            column = place[matrix.indices[entry]]
            if column:
                indices[count] = column - 1
                if len(weights):
                    weights[count] = matrix.weights[entry]
                count += 1
        indptr[row + 1] = count
