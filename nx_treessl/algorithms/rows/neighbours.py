"""Which rows are near which, with equal rows counted once."""

from typing import Any, Literal

import numpy as np
import scipy.sparse as sp

from ...runtime.memory import require_memory
from .search import NeighbourIndex
from .table import copy_numbers, row_keys

Gamma = float | Literal["local"] | None

_LOCAL_SHARPNESS = 4  # the k-th neighbour weighs about exp(−4)
_FAINTEST = 1e-30  # an outlier keeps its edges, which exp would round to nothing
_UNRELATED = 2 - 1e-4  # the squared distance of rows of length 1 that have nothing in common
_NEARNESS = 3  # a new row's k-th neighbour counts exp(−3) times as much as an equal row would


class Neighbourhoods:
    """The `k` nearest of `points`, for each of them or for new ones.

    With `is_cosine` they have length 1, or are 0 and then near nothing. `keys` are those of
    the rows that the points stand for, which may differ where the points are equal.
    """

    def __init__(self, points: Any, k: int, is_cosine: bool, keys: np.ndarray) -> None:
        n, self._keys = points.shape[0], keys
        self.k, self._is_cosine = min(k, n - 1), is_cosine
        require_memory(100 * n * self.k, f"{self.k:,} neighbours for each of {n:,} rows", "lower k")
        placed = self._placed(points)
        # The distinct points stay in the order of their first rows, which decides between ties.
        _, firsts, value = np.unique(row_keys(points[placed]), True, True)
        value = np.argsort(np.argsort(firsts))[value]
        self._members = sp.csr_array((np.ones(len(placed)), (value, placed)), (len(firsts), n))
        self._index = (
            NeighbourIndex(points[placed[np.sort(firsts)]], k + 1) if len(placed) else None
        )

    def links(self, gamma: Gamma) -> tuple[sp.coo_array, float]:
        """The upper triangle of the weights exp(−distance² / γ), and the usual γ.

        A "local" γ follows the reach of both ends, as in Zelnik-Manor and Perona, "Self-tuning
        spectral clustering", 2004.
        """
        n, rows, start = self._members.shape[1], self._members.indices, self._members.indptr
        if self._index is None:
            return sp.coo_array((n, n)), 1.0
        copies = np.diff(start)
        squares, near = self._index.search(self._index.points)
        others = np.argsort(near == np.arange(len(near))[:, None], axis=1, kind="stable")[:, :-1]
        squares, near = (np.take_along_axis(table, others, axis=1) for table in (squares, near))
        reach = _squared_reach(squares, copies[near], self.k)
        if gamma == "local":
            widths = np.sqrt(reach[:, None]) * np.sqrt(reach[near]) / _LOCAL_SHARPNESS
        else:
            widths = gamma or np.average(reach, weights=copies)
        weights = np.maximum(np.exp(-squares / widths), _FAINTEST) * self._related(squares)
        # Each copy of a point takes a different copy of each near point, and its own next copies.
        value = np.arange(len(copies)).repeat(copies)
        turn, ahead = copy_numbers(value)[:, None], np.arange(1, min(self.k, copies.max() - 1) + 1)
        near, own = near[value], value[:, None]
        ends = np.c_[start[near] + turn % copies[near], start[own] + (turn + ahead) % copies[own]]
        weights = np.c_[weights[value], ahead < copies[own]]
        kept = weights > 0
        arcs = sp.csr_array((weights[kept], (rows[kept.nonzero()[0]], rows[ends[kept]])), (n, n))
        return sp.triu(arcs.maximum(arcs.T), 1, format="coo"), float(
            np.median(widths)
        ) if squares.size else 1.0

    def mean_near(self, queries: Any, values: np.ndarray) -> np.ndarray:
        """For each query, a weighted mean of the `values` of its nearest rows; 0 if it has none."""
        means, placed = np.zeros((queries.shape[0], values.shape[1])), self._placed(queries)
        if self._index is None or not len(placed):
            return means
        squares, near = self._index.search(queries[placed])
        weights = np.exp(-_NEARNESS * squares / np.maximum(squares[:, -1:], 1e-300))
        weights *= self._related(squares)
        starts = np.arange(len(placed) + 1) * near.shape[1]
        shape = len(placed), self._members.shape[0]
        mixer = sp.csr_array((weights.ravel(), near.ravel(), starts), shape)
        counts = mixer @ np.diff(self._members.indptr)
        means[placed] = mixer @ (self._members @ values) / np.maximum(counts, 1e-300)[:, None]
        return means

    def mean_of_equals(self, values: np.ndarray, among: np.ndarray) -> np.ndarray:
        """`values`, rows × any, with equal rows `among` those marked given their mean."""
        means = values.astype(float)
        _, group, sizes = np.unique(self._keys[among], return_inverse=True, return_counts=True)
        for column in means.T:
            column[among] = (np.bincount(group, column[among]) / sizes)[group]
        return means

    def _placed(self, points: Any) -> np.ndarray:
        if self._is_cosine:
            return np.flatnonzero(abs(points).sum(axis=1))
        return np.arange(points.shape[0])

    def _related(self, squares: np.ndarray) -> np.ndarray:
        return np.asarray(squares < (_UNRELATED if self._is_cosine else np.inf))


def _squared_reach(squares: np.ndarray, sizes: np.ndarray, k: int) -> np.ndarray:
    """For each point, the squared distance within which lie `k` rows that differ from it."""
    if not squares.size:
        return np.ones(len(squares))
    last = np.minimum((sizes.cumsum(axis=1) < k).sum(axis=1), squares.shape[1] - 1)
    return np.maximum(squares[np.arange(len(squares)), last], 1e-300)
