"""The nearest rows: exactly where that is quick, and otherwise nearly all of them.

The rows are divided into the cells of a k-means. A query searches its own cell, and then each cell
whose border is nearer than the k-th row found so far. That is exact; to be quicker, it may search
only within a share of that radius. Matrix products pick the candidates, and their distances are
then summed one by one, so no answer depends on the other queries or on the number of threads.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...runtime.blas import serial_blas
from ...runtime.jit import compiled, inlined
from ...runtime.progress import tracked
from ...runtime.threads import checkpoint, in_order

_EXACT_ROWS = 20_000  # a few seconds of exact search
_EXACT_COLUMNS = 8  # with so few, a query is near few borders, at any size
_RECALL, _TRIAL_QUERIES = 0.975, 500
_LEAST_CELL = 400  # rows; smaller products are no quicker
_TRAINING_ROUNDS, _TRAINING_ROWS = 5, 40  # of k-means; and for each of its centres
_BATCH = 2048
_SPARSE_CELLS = 2**21  # queries × rows in one product


class NeighbourIndex:
    """Finds the `k` nearest of `points`, dense or sparse. Of equally near rows, the first win."""

    def __init__(self, points: Any, k: int) -> None:
        self.points, self.k = points, min(k, points.shape[0])
        with serial_blas():
            self._searcher = _Scan(points) if sp.issparse(points) else _Cells(points, self.k)

    def search(self, queries: Any) -> tuple[np.ndarray, np.ndarray]:
        """Squared distances to each query's nearest points, and which they are, nearest first."""
        squares = np.empty((queries.shape[0], self.k))
        found = np.empty(squares.shape, np.int64)

        def fill(rows: np.ndarray) -> None:
            squares[rows], found[rows] = self._searcher.search(queries[rows], self.k)

        with serial_blas():
            batches = self._searcher.batches(queries)
            done = in_order(fill, batches, parallel=len(batches) > 1)
            list(tracked("Finding neighbours", done, len(batches)))
        return squares, found


class _Scan:
    """Sparse rows, each compared with all the others."""

    def __init__(self, points: sp.csr_array) -> None:
        self._columns, self._norms = sp.csr_array(-2 * points.T), _squared_norms(points)

    def batches(self, queries: sp.csr_array) -> list[np.ndarray]:
        return _in_parts(np.arange(queries.shape[0]), _SPARSE_CELLS // len(self._norms) + 1)

    def search(self, queries: sp.csr_array, k: int) -> tuple[np.ndarray, np.ndarray]:
        distances = (queries @ self._columns).toarray() + self._norms
        squares, found = _nothing_found(len(distances), k)
        _keep_least(distances, squares, found)
        return np.maximum(squares + _squared_norms(queries)[:, None], 0), found


class _Cells:
    """Dense rows, in the cells of a k-means."""

    def __init__(self, points: np.ndarray, k: int) -> None:
        (n, width), rng = points.shape, np.random.default_rng(0)
        count = max(n // max(_LEAST_CELL, int(n**0.5)), 1)
        sample = points[rng.permutation(n)[: _TRAINING_ROWS * count]]
        self._points, self._origin = points, np.median(sample, axis=0)
        self._unit = max(points.max() - self._origin.min(), self._origin.max() - points.min()) or 1
        self._centres = _k_means(self._scaled(sample), count)
        self._apart = np.sqrt(_squares_between(self._centres, self._centres)) + 1e-300
        self._slack = (width + 8) * 2.0**-22  # more than rounding can change a product
        homes = self._homes(points)
        self._members = np.split(np.argsort(homes), np.bincount(homes, minlength=count).cumsum())
        self._factors = [self._as_factor(points[members]) for members in self._members[:count]]
        self._reach = 1.0
        if n > _EXACT_ROWS and width > _EXACT_COLUMNS:
            trial = points[rng.choice(n, _TRIAL_QUERIES, replace=False)]
            squares, found = self.search(trial, k)
            borders = np.take_along_axis(self._borders(trial)[1].T, homes[found[:, 1:]], axis=1)
            radii = np.sqrt(squares[:, -1:]) + 1e-300
            self._reach = float(np.quantile(borders / radii, _RECALL)) if k > 1 else 1.0

    def batches(self, queries: np.ndarray) -> list[np.ndarray]:
        """Queries of one cell go together, since they search the same cells."""
        return _in_parts(np.argsort(self._homes(queries), kind="stable"), _BATCH)

    def search(self, queries: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        squares, found = _nothing_found(len(queries), k)
        scaled = self._scaled(queries)
        floors = _squared_norms(scaled) * (1 - self._slack)
        with np.errstate(over="ignore", invalid="ignore"):  # a wild query makes all candidates
            extended = np.c_[scaled, np.ones(len(scaled))].astype(np.float32)
            for cell, rows in self._visits(queries, squares):
                checkpoint()
                estimates, members = extended[rows] @ self._factors[cell], self._members[cell]
                known = queries, self._points, squares, found
                _keep_nearest(estimates, floors, self._unit**-2.0, rows, members, *known)
        return squares, found

    def _visits(self, queries: np.ndarray, squares: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Each cell with the queries that must search it, as their `squares` fall."""
        homes, borders = self._borders(queries)
        for cell in np.unique(homes):
            yield cell, np.flatnonzero(homes == cell)
        for cell, border in enumerate(borders):
            is_far = border > (self._reach + 1e-9) * np.sqrt(squares[:, -1])
            if len(rows := np.flatnonzero(~is_far & (homes != cell))):
                yield cell, rows

    def _borders(self, queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each query's cell; and cells × queries, the distance to the plane between the two."""
        excess = _squares_between(self._centres, self._scaled(queries))
        homes = excess.argmin(axis=0)
        excess -= excess.min(axis=0)
        with np.errstate(over="ignore"):
            return homes, excess / self._apart[:, homes] * (self._unit / 2)

    def _homes(self, rows: np.ndarray) -> np.ndarray:
        parts = np.split(rows, range(_BATCH, len(rows), _BATCH))
        return np.concatenate([_nearest(self._centres, self._scaled(part)) for part in parts])

    def _as_factor(self, rows: np.ndarray) -> np.ndarray:
        """Times (q, 1), it gives a little under ‖p − q‖² − ‖q‖² for each of `rows`."""
        scaled = self._scaled(rows)
        return np.r_[-2 * scaled.T, [_squared_norms(scaled) * (1 - self._slack)]].astype(np.float32)

    def _scaled(self, rows: np.ndarray) -> np.ndarray:
        return np.asarray((rows - self._origin) / self._unit)


def _k_means(rows: np.ndarray, count: int) -> np.ndarray:
    """Lloyd's rounds. scikit-learn's run on OpenMP, which hangs in a forked process."""
    centres = rows[:count].copy()
    for _ in range(_TRAINING_ROUNDS):
        homes = _nearest(centres, rows)
        members = sp.csr_array((np.ones(len(rows)), (homes, range(len(rows)))), (count, len(rows)))
        sizes = members.sum(axis=1)[:, None]
        np.divide(members @ rows, sizes, out=centres, where=sizes > 0)
    return centres


def _nearest(centres: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return np.asarray((rows @ centres.T - _squared_norms(centres) / 2).argmax(axis=1))


def _squares_between(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    squares = -2 * rows @ others.T + _squared_norms(rows)[:, None] + _squared_norms(others)
    return np.asarray(np.maximum(squares, 0, out=squares))


def _squared_norms(rows: Any) -> np.ndarray:
    return np.asarray((rows * rows).sum(axis=1))


def _in_parts(rows: np.ndarray, size: int) -> list[np.ndarray]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _nothing_found(count: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    return np.full((count, k), np.inf), np.full((count, k), np.iinfo(np.int64).max)


@compiled
def _keep_nearest(
    estimates: np.ndarray,
    floors: np.ndarray,
    scale: float,
    rows: np.ndarray,
    members: np.ndarray,
    queries: np.ndarray,
    points: np.ndarray,
    squares: np.ndarray,
    found: np.ndarray,
) -> None:
    """Offer `members` to the queries `rows`. An estimate plus a floor bounds a scaled square."""
    for at, row in enumerate(rows):
        limit = np.float32(squares[row, -1] * scale - floors[row])
        for place in range(len(members)):
            if not estimates[at, place] > limit:
                square = _square(queries[row], points[members[place]])
                _offer(square, members[place], squares[row], found[row])
                limit = np.float32(squares[row, -1] * scale - floors[row])


@compiled
def _keep_least(distances: np.ndarray, squares: np.ndarray, found: np.ndarray) -> None:
    for row in range(len(distances)):
        for point in range(distances.shape[1]):
            if distances[row, point] <= squares[row, -1]:
                _offer(distances[row, point], point, squares[row], found[row])


@inlined
def _square(query: np.ndarray, point: np.ndarray) -> float:
    square = 0.0
    for column in range(len(query)):
        square += (query[column] - point[column]) ** 2
    return square


@inlined
def _offer(square: float, point: int, squares: np.ndarray, found: np.ndarray) -> None:
    """Insert into a sorted list, from which the last falls."""
    at = len(squares)
    while at and (
        square < squares[at - 1] or (square == squares[at - 1] and point < found[at - 1])
    ):
        at -= 1
        if at + 1 < len(squares):
            squares[at + 1], found[at + 1] = squares[at], found[at]
    if at < len(squares):
        squares[at], found[at] = square, point
