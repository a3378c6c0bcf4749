"""A rooted spanning forest, numbered so that parents come before their children."""

from typing import NamedTuple

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal
from ..runtime.jit import compiled


class Edges(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    weights: np.ndarray


class Forest(NamedTuple):
    """Arrays by place, except `place` itself."""

    place: np.ndarray  # by node
    parent: np.ndarray  # -1 at roots
    resistance: np.ndarray  # of the edge to the parent; 0 at roots

    def edges(self) -> Edges:
        node = np.argsort(self.place).astype(np.int32)
        child = np.flatnonzero(self.parent >= 0)
        return Edges(node[child], node[self.parent[child]], 1 / self.resistance[child])


def rooted(n: int, edges: Edges, root: int = -1) -> Forest:
    """Root `edges` by peeling leaves; `root`, if given, is the root of its tree."""
    forest = Forest(np.empty(n, np.int32), np.empty(n, np.int32), np.zeros(n))
    source, target = (np.array(end, np.int32) for end in edges[:2])
    _peel(source, target, 1 / edges.weights, root, np.zeros((n, 4), np.int32), forest)
    return forest


def as_searched(matrix: Csr, traversal: Traversal) -> Forest:
    """A graph that is itself a forest, which its search has already rooted."""
    places, place = np.arange(matrix.n, dtype=np.int32), np.empty(matrix.n, np.int32)
    place[traversal.order] = places
    parent = place[traversal.parent[traversal.order]]
    parent[parent == places] = -1
    resistance = (parent >= 0).astype(np.float64)
    if len(matrix.weights):
        rows = matrix.rows()
        upward = (matrix.indices == traversal.parent[rows]) & (matrix.indices != rows)
        resistance[place[rows[upward]]] = 1 / matrix.weights[upward]
    return Forest(place, parent, resistance)


@compiled
def _peel(
    source: np.ndarray,
    target: np.ndarray,
    resistance: np.ndarray,
    root: int,
    state: np.ndarray,
    out: Forest,
) -> None:
    """A node's neighbours and edges are kept XORed together, so a leaf's last one is at hand."""
    degree, other, edge = 0, 1, 2
    for number in range(len(source)):
        for u, v in ((source[number], target[number]), (target[number], source[number])):
            state[u, degree] += 1
            state[u, other] ^= v
            state[u, edge] ^= number
    free = len(state)
    for start in range(len(state)):
        node = start
        while state[node, degree] == 1 and node <= start and node != root:
            parent = state[node, other]
            free -= 1
            out.place[node], out.parent[free] = free, parent
            out.resistance[free] = resistance[state[node, edge]]
            state[node, degree] = -1
            state[parent, degree] -= 1
            state[parent, other] ^= node
            state[parent, edge] ^= state[node, edge]
            node = parent
    roots = free
    for node in range(len(state)):
        if state[node, degree] == 0:
            free -= 1
            out.place[node], out.parent[free] = free, -1
    for place in range(roots, len(state)):
        out.parent[place] = out.place[out.parent[place]]


def subtree_sizes(forest: Forest) -> np.ndarray:
    sizes = np.ones(len(forest.parent))
    sum_upwards(forest.parent, sizes[:, None])
    return sizes


def depths(forest: Forest) -> np.ndarray:
    """Each place's resistance to its root."""
    depth = forest.resistance.copy()
    sum_downwards(forest.parent, depth[:, None])
    return depth


def roots(forest: Forest) -> np.ndarray:
    """The root of each place."""
    root = np.where(forest.parent < 0, np.arange(len(forest.parent), dtype=np.float64), 0.0)
    sum_downwards(forest.parent, root[:, None])
    return root.astype(np.int32)


@compiled
def sum_upwards(parent: np.ndarray, values: np.ndarray) -> None:
    """Replace each row by the sum over its subtree."""
    for place in range(len(parent) - 1, -1, -1):
        if parent[place] >= 0:
            for column in range(values.shape[1]):
                values[parent[place], column] += values[place, column]


@compiled
def sum_downwards(parent: np.ndarray, values: np.ndarray) -> None:
    """Replace each row by the sum over its path to the root."""
    for place in range(len(parent)):
        if parent[place] >= 0:
            for column in range(values.shape[1]):
                values[place, column] += values[parent[place], column]


def depth_first(forest: Forest) -> Forest:
    """The same forest in depth-first order, each node followed by its largest child."""
    n = len(forest.parent)
    renumbered = np.empty(n, np.int32)
    sizes = subtree_sizes(forest).astype(np.int32)
    _number_depth_first(
        forest.parent, sizes, np.zeros(n, np.int32), renumbered, np.empty_like(sizes)
    )
    parent, resistance = np.empty_like(forest.parent), np.empty(n)
    parent[renumbered] = np.where(forest.parent < 0, -1, renumbered[forest.parent])
    resistance[renumbered] = forest.resistance
    return Forest(renumbered[forest.place], parent, resistance)


@compiled
def _number_depth_first(
    parent: np.ndarray, sizes: np.ndarray, largest: np.ndarray, number: np.ndarray, free: np.ndarray
) -> None:
    for place in range(len(parent)):
        if parent[place] >= 0 and sizes[place] > largest[parent[place]]:
            largest[parent[place]] = sizes[place]
    next_root = 0
    for place in range(len(parent)):
        above = parent[place]
        if above < 0:
            number[place] = next_root
            next_root += sizes[place]
        elif sizes[place] == largest[above]:
            number[place], largest[above] = number[above] + 1, 0
        else:
            number[place] = free[above]
            free[above] += sizes[place]
        free[place] = number[place] + 1 + largest[place]
