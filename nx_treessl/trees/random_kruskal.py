"""Kruskal's algorithm on edges in uniformly random order, reading only a few per node.

The order is revealed lazily. Each round picks every edge that could still matter with one
probability, and shuffles the picks: that is the next stretch of a uniform order. An edge
can matter only if it has an end outside its component's anchor set, and on a
well-connected graph few nodes stay outside for long.
"""

import math

import numpy as np

from ..linalg.csr import Csr
from ..linalg.traversal import Traversal
from ..runtime.hashing import below, new_stream, uniform
from ..runtime.jit import compiled
from ..runtime.threads import checkpoint
from .union_find import kruskal, leaders, singletons


def random_kruskal(
    matrix: Csr, traversal: Traversal, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The rows and entries of a random spanning forest. Weights are ignored."""
    counts, anchors = np.diff(matrix.indptr), traversal.roots()
    sets, stream = singletons(matrix.n), new_stream(rng)
    outside = np.ones(matrix.n, bool)
    outside[anchors] = False
    active = np.flatnonzero(outside)
    rows, entries, rate = [np.empty(0, np.int32)], [np.empty(0, np.int64)], 0.0
    while len(active):
        checkpoint()
        volume = int(counts[active].sum())
        rate = max(2 * rate, 1.5 * len(active) / volume)
        rate = 1.0 if rate > 0.4 else rate
        room = min(volume, int(2 * rate * volume) + 1000)
        source, target = np.empty(room, np.int32), np.empty(room, np.int32)
        entry = np.empty(room, np.int64)
        count = _pick(matrix, active, outside, rate, stream, source, target, entry)
        joined = np.flatnonzero(kruskal(sets, source[:count], target[:count]))
        rows.append(source[joined])
        entries.append(entry[joined])
        anchored = leaders(sets, active) == leaders(sets, anchors)[traversal.component[active]]
        outside[active] = ~anchored
        active = active[~anchored]
    return np.concatenate(rows), np.concatenate(entries)


@compiled
def _pick(
    matrix: Csr,
    active: np.ndarray,
    outside: np.ndarray,
    rate: float,
    stream: np.ndarray,
    source: np.ndarray,
    target: np.ndarray,
    entry: np.ndarray,
) -> int:
    """Pick each edge of the `active` nodes with probability `rate`, in random order."""
    stride = 1 / math.log1p(-rate) if rate < 1 else 0.0
    picked, skip = 0, int(math.log(1 - uniform(stream)) * stride)
    for node in active:
        at = matrix.indptr[node] + skip
        while at < matrix.indptr[node + 1] and picked < len(entry):
            source[picked], entry[picked] = node, at
            picked += 1
            at += 1 + (int(math.log(1 - uniform(stream)) * stride) if rate < 1 else 0)
        skip = at - matrix.indptr[node + 1]
    count = 0
    for at in range(picked):
        node, neighbour = source[at], matrix.indices[entry[at]]
        source[count], target[count], entry[count] = node, neighbour, entry[at]
        # An edge between two active nodes is seen from both; only one view may count.
        count += (node < neighbour) | (not outside[neighbour])
    for at in range(1, count):
        other = below(stream, at + 1)
        source[at], source[other] = source[other], source[at]
        target[at], target[other] = target[other], target[at]
        entry[at], entry[other] = entry[other], entry[at]
    return count
