"""Whether a graph has more communities than chance would give it."""

from collections.abc import Callable

import numpy as np

from ...linalg.csr import Csr
from ...runtime.hashing import below, pair_hash
from ...runtime.jit import compiled, inlined
from .division import Division
from .levels import Level
from .moves import improve

_SURE = 7.0  # nats of evidence: odds of a thousand to one
_MOST_SHUFFLES, _ENTRIES = 10, 60_000  # fewer for a large graph, whose modularity hardly varies
_DEVIATIONS, _MARGIN = 2.5, 0.03  # by which the graph must beat the shuffled ones
_SWAPS = 3  # tried per edge, after which few edges are where they were


def has_structure(nodes: Level, divisions: list[Division], stream: np.ndarray) -> bool:
    """Yes if some partition is evidence enough, or the graph is more modular than its shuffles.

    Any sparse random graph has parts of a high modularity, so that alone would say nothing.
    """
    links = nodes.links
    edges = len(links.indices) / 2
    if len(links.weights):  # a few heavy edges tell less than many even ones
        edges = nodes.volumes.sum() ** 2 / (2 * np.square(links.weights).sum())
    if any(edges * division.saving - division.cost > _SURE for division in divisions):
        return True

    rows = links.rows()
    once = rows < links.indices
    ends = np.column_stack([rows[once], links.indices[once]])
    shuffles = nodes.affords(_MOST_SHUFFLES, _ENTRIES)

    def modularity(ends: np.ndarray, weights: np.ndarray) -> float:
        """What one pass of Leiden reaches, on edges that give each node as many links as now."""
        indices, values = np.empty(ends.size, np.int32), np.empty(2 * len(weights))
        _fill_rows(ends, weights, links.indptr.copy(), indices, values)
        matrix = Csr.of(links.indptr, indices, values)
        level = nodes._replace(links=matrix, volumes=matrix.row_sums())
        alone = np.arange(links.n, dtype=np.int32)
        return Division.of(*improve(level, alone, 1.0, stream)).modularity

    def beats(real: float, shuffled: Callable[[], float]) -> bool:
        others = np.array([shuffled() for _ in range(shuffles)])
        return bool(real > others.mean() * (1 + _MARGIN) + _DEVIATIONS * others.std())

    unweighted = np.empty(0)
    if beats(modularity(ends, unweighted), lambda: modularity(rewired(ends, stream), unweighted)):
        return True
    if not len(links.weights):
        return False
    weights, rng = links.weights[once], np.random.default_rng(stream)
    return beats(modularity(ends, weights), lambda: modularity(ends, rng.permutation(weights)))


def rewired(ends: np.ndarray, stream: np.ndarray) -> np.ndarray:
    """Random edges with the same degrees, no self-loops and no repeats."""
    ends, taken = ends.copy(), np.zeros(16 << len(ends).bit_length(), np.uint8)
    _mark_edges(ends, taken)
    for _ in range(_SWAPS):
        _swap_ends(ends, taken, stream)
    return ends


@inlined
def _slot(u: int, v: int, taken: np.ndarray) -> int:
    """Where a pair is counted. Pairs that share a slot only keep a swap from being made."""
    return pair_hash(u, v, 0) & np.uint64(len(taken) - 1)


@compiled
def _mark_edges(ends: np.ndarray, taken: np.ndarray) -> None:
    for edge in range(len(ends)):
        taken[_slot(ends[edge, 0], ends[edge, 1], taken)] += 1


@compiled
def _swap_ends(ends: np.ndarray, taken: np.ndarray, stream: np.ndarray) -> None:
    """For each edge a–b and a random edge c–d, try a–d and c–b instead."""
    for edge in range(len(ends)):
        other, side = below(stream, len(ends)), below(stream, 2)
        a, b, c, d = ends[edge, 0], ends[edge, 1], ends[other, side], ends[other, 1 - side]
        if a == d or c == b or taken[_slot(a, d, taken)] or taken[_slot(c, b, taken)]:
            continue
        taken[_slot(a, b, taken)] -= 1
        taken[_slot(c, d, taken)] -= 1
        taken[_slot(a, d, taken)] += 1
        taken[_slot(c, b, taken)] += 1
        ends[edge, 1], ends[other, 1 - side] = d, b


@compiled
def _fill_rows(
    ends: np.ndarray,
    weights: np.ndarray,
    cursor: np.ndarray,
    indices: np.ndarray,
    values: np.ndarray,
) -> None:
    for edge in range(len(ends)):
        for side in range(2):
            node = ends[edge, side]
            indices[cursor[node]] = ends[edge, 1 - side]
            if len(weights):
                values[cursor[node]] = weights[edge]
            cursor[node] += 1
