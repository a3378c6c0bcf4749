"""Breadth-first search: components, and the nodes around a set."""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import compiled
from .csr import Csr, fetch_ahead

_NO_LIMIT = 2**31 - 1


class Traversal(NamedTuple):
    """A breadth-first forest over the whole graph."""

    order: np.ndarray  # every component in one run, parents before children
    parent: np.ndarray  # by node; a root is its own parent
    component: np.ndarray  # by node, numbered from 0
    sizes: np.ndarray  # by component

    def roots(self) -> np.ndarray:
        """Where the search of each component began."""
        return self.order[self.sizes.cumsum() - self.sizes]


def traverse(matrix: Csr) -> Traversal:
    """Search from the node with most neighbours, then from each node not yet reached."""
    counts = np.diff(matrix.indptr)
    order, parent, component = (np.full(matrix.n, -1, np.int32) for _ in range(3))
    if matrix.n:
        _traverse(matrix, counts.argmax(), np.count_nonzero(counts), order, parent, component)
    return Traversal(order, parent, component, np.bincount(component))


@compiled
def _traverse(
    matrix: Csr,
    first: int,
    unreached: int,
    order: np.ndarray,
    parent: np.ndarray,
    component: np.ndarray,
) -> None:
    head = tail = count = 0
    for candidate in range(-1, len(order)):
        root = first if candidate < 0 else candidate
        if parent[root] >= 0:
            continue
        parent[root] = order[tail] = root
        tail += 1
        unreached -= matrix.indptr[root + 1] > matrix.indptr[root]
        while head < tail:
            node = order[head]
            component[node] = count
            head += 1
            if not unreached:  # a dense graph is covered long before its edges are all read
                continue
            fetch_ahead(matrix, order, head, tail)
            for entry in range(matrix.indptr[node], matrix.indptr[node + 1]):
                neighbour = np.uint32(matrix.indices[np.uint64(entry)])
                if parent[neighbour] < 0:
                    parent[neighbour] = node
                    order[tail] = neighbour
                    tail += 1
                    unreached -= 1
        count += 1


def around(
    matrix: Csr, sources: np.ndarray, allowed: np.ndarray, depth: int = _NO_LIMIT
) -> tuple[np.ndarray, np.ndarray]:
    """`sources`, then the `allowed` nodes within `depth` hops by distance; and the hops."""
    nodes, hops = np.empty(matrix.n, np.int32), np.empty(matrix.n, np.int32)
    nodes[: len(sources)], hops[: len(sources)] = sources, 0
    seen = np.zeros(matrix.n, bool)
    seen[sources] = True
    count = _expand(matrix, allowed, depth, len(sources), seen, nodes, hops)
    return nodes[:count], hops[:count]


@compiled
def _expand(
    matrix: Csr,
    allowed: np.ndarray,
    depth: int,
    tail: int,
    seen: np.ndarray,
    nodes: np.ndarray,
    hops: np.ndarray,
) -> int:
    head = 0
    while head < tail < len(nodes) and hops[head] < depth:
        fetch_ahead(matrix, nodes, head, tail)
        for entry in range(matrix.indptr[nodes[head]], matrix.indptr[nodes[head] + 1]):
            neighbour = np.uint32(matrix.indices[np.uint64(entry)])
            if not seen[neighbour] and allowed[neighbour]:
                seen[neighbour] = True
                nodes[tail], hops[tail] = neighbour, hops[head] + 1
                tail += 1
        head += 1
    return tail
