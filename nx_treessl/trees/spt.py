"""Shortest-path trees under length 1/W, from random roots, with ties broken at random."""

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal, around
from ..runtime.hashing import below, new_stream
from ..runtime.jit import compiled, inlined
from .forest import Edges

_LEVEL = 1e-12  # path lengths that differ by less than this share are tied
_UNSEEN, _SETTLED = -1, -2


class ShortestPathTrees:
    is_fixed = False

    def __init__(self, matrix: Csr, traversal: Traversal) -> None:
        self._matrix, self._traversal = matrix, traversal

    def draw(self, rng: np.random.Generator, root: int | None = None) -> Edges:
        matrix, (order, _, component, sizes) = self._matrix, self._traversal
        roots = order[sizes.cumsum() - 1 - rng.integers(sizes)]
        if root is not None:
            roots[component[root]] = root
        n, stream = matrix.n, new_stream(rng)
        parent, via = np.full(n, -1, np.int32), np.empty(n, np.int64)
        if len(matrix.weights):
            heap = np.empty(n, np.int32), np.empty(n), np.full(n, _UNSEEN, np.int32)
            _dijkstra(
                matrix, roots, stream, heap, np.full(n, np.inf), np.empty(n, np.int32), parent, via
            )
        else:
            nodes, hops = around(matrix, roots, np.ones(n, bool))
            level = np.empty(n, np.uint8)
            level[nodes] = hops % 3  # enough to tell neighbours apart, and fits the cache
            parent[nodes[len(roots) :]] = 0
            _choose_parents(matrix, level, stream, parent, via)
        children = np.flatnonzero(parent >= 0)
        return Edges(children, parent[children], matrix.values(via[children]))


@compiled
def _choose_parents(
    matrix: Csr, level: np.ndarray, stream: np.ndarray, parent: np.ndarray, via: np.ndarray
) -> None:
    """Give each node a uniformly chosen neighbour one hop nearer its root."""
    for node in range(len(level)):
        if parent[node] < 0:
            continue
        start, stop = matrix.indptr[node], matrix.indptr[node + 1]
        nearer, chosen = (level[node] + 2) % 3, -1
        for _ in range((stop - start) // 8):  # guessing is quicker where many qualify
            guess = start + below(stream, stop - start)
            if level[matrix.indices[guess]] == nearer:
                chosen = guess
                break
        if chosen < 0:
            count = 0
            for entry in range(start, stop):
                count += level[np.uint32(matrix.indices[np.uint64(entry)])] == nearer
            chosen, skip = start - 1, below(stream, count)
            while skip >= 0:
                chosen += 1
                skip -= level[matrix.indices[chosen]] == nearer
        parent[node], via[node] = matrix.indices[chosen], chosen


Heap = tuple[np.ndarray, np.ndarray, np.ndarray]  # nodes and keys by slot; slots by node


@compiled
def _dijkstra(
    matrix: Csr,
    roots: np.ndarray,
    stream: np.ndarray,
    heap: Heap,
    distance: np.ndarray,
    ties: np.ndarray,
    parent: np.ndarray,
    via: np.ndarray,
) -> None:
    nodes, _, slot = heap
    for root in roots:
        distance[root], size = 0.0, 1
        _rise(heap, 0, root, 0.0)
        while size:
            node = nodes[0]
            size -= 1
            _sink(heap, size)
            slot[node] = _SETTLED
            for entry in range(matrix.indptr[node], matrix.indptr[node + 1]):
                other, length = matrix.indices[entry], distance[node] + 1 / matrix.weights[entry]
                if length > distance[other] * (1 + _LEVEL) or slot[other] == _SETTLED:
                    continue
                if slot[other] == _UNSEEN:
                    slot[other] = size
                    size += 1
                elif length >= distance[other] * (1 - _LEVEL):
                    ties[other] += 1
                    if below(stream, ties[other]) == 0:
                        parent[other], via[other] = node, entry
                    continue
                distance[other], ties[other], parent[other], via[other] = length, 1, node, entry
                _rise(heap, slot[other], other, length)


@inlined
def _rise(heap: Heap, at: int, node: int, key: float) -> None:
    nodes, keys, slot = heap
    while at and keys[(at - 1) // 2] > key:
        above = (at - 1) // 2
        nodes[at], keys[at], slot[nodes[above]] = nodes[above], keys[above], at
        at = above
    nodes[at], keys[at], slot[node] = node, key, at


@inlined
def _sink(heap: Heap, size: int) -> None:
    """Fill the emptied top of the heap with the item that lies just past `size`."""
    nodes, keys, slot = heap
    at, child = 0, 1
    while child < size:
        child += (child + 1 < size) & (keys[child + 1] < keys[child])
        nodes[at], keys[at], slot[nodes[child]] = nodes[child], keys[child], at
        at, child = child, 2 * child + 1
    _rise(heap, at, nodes[size], keys[size])
