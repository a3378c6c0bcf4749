"""Random minimum spanning forests: least total resistance, with ties broken uniformly.

Heavier edges join the same sets of nodes however their ties fall. So the choice among the
edges of one weight is a choice of spanning forest on those sets, independent of the other
weights. The *tie graph* holds all these choices side by side; it is built once, and each
tree is an unweighted random forest of it.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal, traverse
from ..runtime.jit import compiled
from .forest import Edges
from .random_kruskal import random_kruskal
from .union_find import find, join, leaders, singletons


class MinimumTrees:
    def __init__(self, matrix: Csr, traversal: Traversal) -> None:
        self._matrix, self._ties, self._traversal = matrix, matrix, traversal
        self._origin = None
        self.is_fixed = False
        if len(matrix.weights):
            self._ties, self._origin = _tie_graph(matrix, matrix.n - len(traversal.sizes))
            self._traversal = traverse(self._ties)
            self.is_fixed = len(self._origin) == 2 * (self._ties.n - len(self._traversal.sizes))

    def draw(self, rng: np.random.Generator, root: int | None = None) -> Edges:
        rows, entries = random_kruskal(self._ties, self._traversal, rng)
        if self._origin is not None:
            entries = np.sort(self._origin[entries])
            rows = self._matrix.row_of(entries)
        return Edges(rows, self._matrix.indices[entries], self._matrix.values(entries))


def _tie_graph(matrix: Csr, tree_edges: int) -> tuple[Csr, np.ndarray]:
    """The tie graph, and the entry of `matrix` behind each of its entries."""
    entry_type: Any = np.int32 if len(matrix.indices) < 2**31 else np.int64
    sets, member = singletons(matrix.n), np.empty(2 * tree_edges, np.int32)
    vertex, n_vertices, batches = np.full(matrix.n, -1, np.int32), 0, []
    for high, low in _weight_ranges(matrix):
        if np.count_nonzero(sets >= 0) == tree_edges:
            break
        leader = leaders(sets, np.arange(matrix.n))
        batch = np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, entry_type)
        count = _crossing(matrix, leader, low, high, *batch)
        batch = np.empty(count, np.int32), np.empty(count, np.int32), np.empty(count, entry_type)
        _crossing(matrix, leader, low, high, *batch)
        weights = matrix.weights[batch[2]]
        if count and weights.min() < weights.max():
            order = np.argsort(weights)[::-1]
            batch = batch[0][order], batch[1][order], batch[2][order]
        del weights
        kept, n_vertices = _contract(matrix.weights, sets, vertex, member, n_vertices, *batch)
        batches.append([column[:kept] for column in batch])
    counts = np.zeros(n_vertices + 2, np.int64)
    for source, target, _ in batches:
        _count_ends(source, target, counts)
    cursor = counts.cumsum()
    indices, origin = np.empty(cursor[-1], np.int32), np.empty(cursor[-1], entry_type)
    for columns in batches:
        _place_ends(*columns, cursor, indices, origin)
    return Csr.of(cursor[:-1], indices), origin


def _weight_ranges(matrix: Csr) -> Iterator[tuple[float, float]]:
    """Ranges [low, high) from the heaviest down, growing fourfold, so that most light edges
    are never sorted. A very common weight gets a range of its own, which needs no sorting."""
    sample = np.sort(matrix.weights[:: len(matrix.weights) // 4096 + 1])[::-1]
    bounds, share = {np.inf, 0.0}, 4 * matrix.n / len(matrix.weights)
    while share < 1:
        bounds.add(sample[int(share * len(sample))])
        share *= 4
    values, counts = np.unique(sample, return_counts=True)
    common = values[counts > len(sample) / 4]
    return pairwise(sorted({*bounds, *common, *np.nextafter(common, np.inf)}, reverse=True))


@compiled
def _crossing(
    matrix: Csr,
    leader: np.ndarray,
    low: float,
    high: float,
    source: np.ndarray,
    target: np.ndarray,
    entry: np.ndarray,
) -> int:
    """Count the edges in the range that join two sets, and list them if there is room."""
    count = 0
    for node in range(len(leader)):
        for at in range(matrix.indptr[node + 1] - 1, matrix.indptr[node] - 1, -1):
            neighbour = matrix.indices[at]
            if neighbour <= node:
                break
            if low <= matrix.weights[at] < high and leader[node] != leader[neighbour]:
                if len(entry):
                    source[count], target[count], entry[count] = node, neighbour, at
                count += 1
    return count


@compiled
def _contract(
    weights: np.ndarray,
    sets: np.ndarray,
    vertex: np.ndarray,
    member: np.ndarray,
    n_vertices: int,
    source: np.ndarray,
    target: np.ndarray,
    entry: np.ndarray,
) -> tuple[int, int]:
    """Rewrite edges sorted by weight as edges of the tie graph, dropping those that lose."""
    kept = at = 0
    while at < len(entry):
        weight, first_edge, first_vertex = weights[entry[at]], kept, n_vertices
        while at < len(entry) and weights[entry[at]] == weight:
            u, v = find(sets, source[at]), find(sets, target[at])
            if u != v:
                for leader in (u, v):
                    if vertex[leader] < first_vertex:
                        vertex[leader], member[n_vertices] = n_vertices, leader
                        n_vertices += 1
                source[kept], target[kept], entry[kept] = vertex[u], vertex[v], entry[at]
                kept += 1
            at += 1
        for edge in range(first_edge, kept):
            join(sets, member[source[edge]], member[target[edge]])
    return kept, n_vertices


@compiled
def _count_ends(source: np.ndarray, target: np.ndarray, counts: np.ndarray) -> None:
    for edge in range(len(source)):
        counts[source[edge] + 2] += 1
        counts[target[edge] + 2] += 1


@compiled
def _place_ends(
    source: np.ndarray,
    target: np.ndarray,
    entry: np.ndarray,
    cursor: np.ndarray,
    indices: np.ndarray,
    origin: np.ndarray,
) -> None:
    for edge in range(len(source)):
        for u, v in ((source[edge], target[edge]), (target[edge], source[edge])):
            indices[cursor[u + 1]], origin[cursor[u + 1]] = v, entry[edge]
            cursor[u + 1] += 1
