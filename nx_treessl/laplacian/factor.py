"""A partial Cholesky factor of a Laplacian, and the inverse's entries on its pattern."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr, weight_at
from ..runtime.jit import compiled, inlined
from ..runtime.threads import checkpoint

_ROWS_PER_CALL = 500


class Factor(NamedTuple):
    """Rows are in elimination order, with the core last, and list only later rows."""

    order: np.ndarray  # the node in each row
    later: Csr  # an eliminated row's weights over their sum; the core's upper triangle
    resistance: np.ndarray  # 1 / that sum, for the eliminated rows; 0 at a component's last

    @property
    def reaches_core_edges(self) -> bool:
        """Whether any eliminated row has two neighbours, and so needs the entry between them."""
        return bool((np.diff(self.later.indptr[: len(self.resistance) + 1]) > 1).any())

    def solve(
        self, vector: np.ndarray, solve_core: Callable[[np.ndarray], np.ndarray]
    ) -> np.ndarray:
        values, eliminated = vector[self.order], len(self.resistance)
        _forward(self.later, eliminated, values)
        values[eliminated:] = solve_core(values[eliminated:])
        _backward(self.later, self.resistance, values)
        return self._by_node(values)

    def inverse_diagonal(self, core_diagonal: np.ndarray, core_edges: np.ndarray) -> np.ndarray:
        """Takahashi's recurrence, from the inverse's entries on the core."""
        diagonal = np.concatenate([self.resistance, core_diagonal])
        entries = np.zeros(len(self.later.indices))
        entries[len(entries) - len(core_edges) :] = core_edges
        for stop in range(len(self.resistance), 0, -_ROWS_PER_CALL):
            checkpoint()
            _recur(self.later, max(stop - _ROWS_PER_CALL, 0), stop, diagonal, entries)
        return self._by_node(diagonal)

    def _by_node(self, by_row: np.ndarray) -> np.ndarray:
        values = np.empty_like(by_row)
        values[self.order] = by_row
        return values


@compiled
def _forward(later: Csr, eliminated: int, values: np.ndarray) -> None:
    for row in range(eliminated):
        for entry in range(later.indptr[row], later.indptr[row + 1]):
            values[later.indices[entry]] += weight_at(later, entry) * values[row]


@compiled
def _backward(later: Csr, resistance: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(resistance) - 1, -1, -1):
        values[row] *= resistance[row]
        for entry in range(later.indptr[row], later.indptr[row + 1]):
            values[row] += weight_at(later, entry) * values[later.indices[entry]]


@compiled
def _recur(later: Csr, start: int, stop: int, diagonal: np.ndarray, entries: np.ndarray) -> None:
    indptr, indices, _ = later
    for row in range(stop - 1, start - 1, -1):
        for first in range(indptr[row], indptr[row + 1]):
            neighbour, share = indices[first], weight_at(later, first)
            total, at, end = share * diagonal[neighbour], indptr[neighbour], indptr[neighbour + 1]
            for second in range(first + 1, indptr[row + 1]):
                wanted = indices[np.uint64(second)]
                if at < end and indices[np.uint64(at)] != wanted:  # it is usually the very next
                    at = _search(indices, at, end, wanted)
                if at < end and indices[np.uint64(at)] == wanted:
                    total += weight_at(later, second) * entries[np.uint64(at)]
                    entries[np.uint64(second)] += share * entries[np.uint64(at)]
                    at += 1
            entries[first] += total
            diagonal[row] += share * entries[first]


@inlined
def _search(indices: np.ndarray, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if indices[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low
