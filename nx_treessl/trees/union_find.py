"""Disjoint sets for Kruskal's algorithm. A leader holds minus its set's size."""

import numpy as np

from ..runtime.jit import compiled, inlined


def singletons(n: int) -> np.ndarray:
    return np.full(n, -1, np.int32)


@inlined
def find(sets: np.ndarray, node: int) -> int:
    at = np.uint32(node)
    while sets[at] >= 0:
        above = np.uint32(sets[at])
        if sets[above] >= 0:
            sets[at] = sets[above]
        at = above
    return np.int64(at)  # type: ignore[return-value]


@inlined
def join(sets: np.ndarray, u: int, v: int) -> bool:
    """Merge the sets of `u` and `v`; False if they were one already."""
    u, v = find(sets, u), find(sets, v)
    if u == v:
        return False
    if sets[u] > sets[v]:
        u, v = v, u
    sets[u] += sets[v]
    sets[v] = u
    return True


def kruskal(sets: np.ndarray, source: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Join the edges in order. Return which of them joined two sets."""
    joined = np.empty(len(source), bool)
    _kruskal(sets, source, target, joined)
    return joined


def leaders(sets: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    found = np.array(nodes, np.int32)
    _find_all(sets, found)
    return found


@compiled
def _kruskal(sets: np.ndarray, source: np.ndarray, target: np.ndarray, joined: np.ndarray) -> None:
    for edge in range(len(source)):
        joined[edge] = join(sets, source[edge], target[edge])


@compiled
def _find_all(sets: np.ndarray, nodes: np.ndarray) -> None:
    for at in range(len(nodes)):
        nodes[at] = find(sets, nodes[at])
