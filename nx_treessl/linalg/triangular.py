"""A symmetric matrix reordered and split into triangles, laid out for sweeps.

Rows come in stages of equal work, and each stage in parts that run side by side. An entry
between two parts of one stage belongs to neither triangle: it is stored with the lower one,
with n added to its column. The parts depend on the matrix alone, never on the threads.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..runtime.jit import compiled
from ..runtime.threads import each
from .csr import Csr, fetch_ahead
from .traversal import Traversal

_PARTS_PER_STAGE = 4
_STAGE_ENTRIES = 1_000_000  # more stages mean fewer iterations, but more waiting for threads
_MESH_NEIGHBOURS, _UNEVEN_LOG_RANGE = 5, np.log(1e5)
# On a mesh, modified pivots halve the iterations. On a random graph they would triple them.
_MESH_DETOUR, _SOUNDINGS = 1.5, 7
_MESH_LOG_RANGE = np.log(100)  # with wider weights, a smooth error is no longer a constant one


class TriangularSplit(NamedTuple):
    """Row i of part p has ``lower[i + p]:lower[i + p + 1]`` and ``upper[i + p + 1]:upper[i + p]``.

    The upper triangle is stored last row first, so both sweeps read memory forwards.
    """

    order: np.ndarray  # the node in each row
    cuts: np.ndarray  # the first row of each part, then n
    parts_per_stage: int
    lower: np.ndarray
    upper: np.ndarray
    indices: np.ndarray
    weights: np.ndarray  # of diag(scale) W diag(scale); empty if W is unweighted
    scale: np.ndarray  # by row, like the next two
    degrees: np.ndarray  # scaled like the weights
    loops: np.ndarray
    is_mesh: bool  # then the rows are in breadth-first order, deepest first


def split(matrix: Csr, degrees: np.ndarray, traversal: Traversal, dtype: Any) -> TriangularSplit:
    """Lay `matrix` out with weights of `dtype`."""
    n, entries, weighted = matrix.n, len(matrix.indices), len(matrix.weights) > 0
    counts = np.diff(matrix.indptr)
    # Where weights differ widely, the heaviest edges must lie within a part and in the right
    # order. A sparse mesh gains more from the order that suits the cache.
    log_range, is_sparse = matrix.log_range(), entries <= _MESH_NEIGHBOURS * n
    is_uneven = log_range > _UNEVEN_LOG_RANGE and not is_sparse
    # A mesh's pivots need one part, which is worth the threads only where sweeps are short.
    may_be_mesh = log_range < _MESH_LOG_RANGE and (is_sparse or not matrix.is_large)
    is_mesh = may_be_mesh and _detour(counts, traversal) > _MESH_DETOUR
    if is_mesh:
        order = traversal.order[::-1].copy()
    else:
        order = _lightest_first(matrix) if is_uneven else _elimination_order(counts, traversal)
    rank = np.empty(n, np.int32)
    rank[order] = np.arange(n, dtype=np.int32)
    offsets = np.concatenate([[0], np.cumsum(counts[order])])
    # Tree-like graphs stay in one part, where the sweeps solve them exactly.
    if matrix.is_large and entries > 3 * n and not (is_uneven or is_mesh):
        work = offsets + 8 * np.arange(n + 1)
        parts = _PARTS_PER_STAGE * int(np.clip(entries // _STAGE_ENTRIES, 3, 16))
        cuts = np.searchsorted(work, np.linspace(0, work[-1], parts + 1))
        per_stage = _PARTS_PER_STAGE
    else:
        cuts, per_stage = np.array([0, n]), 1
    # Unit diagonals keep any weights within single precision; ones need no array at all.
    scale = degrees[order] ** -0.5 if weighted else np.ones(n)
    triangles = TriangularSplit(
        order,
        cuts,
        per_stage,
        np.empty(n + len(cuts), np.int64),
        np.empty(n + len(cuts), np.int64),
        np.zeros(entries, np.int32),
        np.empty(entries if weighted else 0, dtype),
        scale,
        np.ones(n) if weighted else degrees[order],
        np.zeros(n),
        is_mesh,
    )
    each(lambda part: _fill(matrix, triangles, rank, offsets, part), range(len(cuts) - 1))
    return triangles


def _detour(counts: np.ndarray, traversal: Traversal) -> float:
    """The usual depth of the largest component, over that of a random graph with these degrees.

    It is about 1 for a random graph, and is measured only up to about 3.
    """
    largest = traversal.sizes.argmax()
    size, stop = traversal.sizes[largest], traversal.sizes[: largest + 1].sum()
    branching = max(np.square(counts, dtype=float).sum() / max(counts.sum(), 1), 2)
    expected = max(math.log(size, branching), 1)
    nodes = traversal.order[stop - 1 - size * np.arange(1, _SOUNDINGS + 1) // (_SOUNDINGS + 1)]
    depth = 0.0
    for _ in range(math.ceil(3 * expected)):
        parents = traversal.parent[nodes]
        depth, nodes = depth + np.count_nonzero(parents != nodes) / _SOUNDINGS, parents
    return depth / expected


def _elimination_order(counts: np.ndarray, traversal: Traversal) -> np.ndarray:
    """Children before parents, which makes the sweeps exact on trees; otherwise by degree,
    which keeps hubs together in the cache and loop lengths predictable."""
    key = np.minimum(counts, 2**16 - 1).astype(np.uint16)  # 16 bits sort in linear time
    _raise_parents(key, traversal.order, traversal.parent)
    deepest_first = traversal.order[::-1]
    return deepest_first[np.argsort(key[deepest_first], kind="stable")]


def _lightest_first(matrix: Csr) -> np.ndarray:
    """By each node's heaviest edge, which leads to a later node: in effect a tree of those."""
    heaviest = np.full(matrix.n, 1e-300)
    linked = np.flatnonzero(np.diff(matrix.indptr))
    heaviest[linked] = np.maximum.reduceat(matrix.weights, matrix.indptr[linked])
    return np.argsort((16 * np.log2(heaviest)).astype(np.int16), kind="stable").astype(np.int32)


@compiled
def _raise_parents(key: np.ndarray, order: np.ndarray, parent: np.ndarray) -> None:
    for position in range(len(order) - 1, -1, -1):
        node = order[position]
        if key[parent[node]] < key[node]:
            key[parent[node]] = key[node]


@compiled
def _fill(
    matrix: Csr, out: TriangularSplit, rank: np.ndarray, offsets: np.ndarray, part: int
) -> None:
    n, start, stop = len(rank), out.cuts[part], out.cuts[part + 1]
    stage = part - part % out.parts_per_stage
    stage_start, stage_stop = out.cuts[stage], out.cuts[stage + out.parts_per_stage]
    low, high = offsets[start], offsets[stop]
    for row in range(start, stop):
        out.lower[row + part], out.upper[row + part] = low, high
        fetch_ahead(matrix, out.order, row, stop)
        node = out.order[row]
        for entry in range(matrix.indptr[node], matrix.indptr[node + 1]):
            column = np.int64(rank[np.uint32(matrix.indices[np.uint64(entry)])])
            value = 1.0
            if len(out.weights):
                value = matrix.weights[entry] * out.scale[row] * out.scale[column]
            if column == row:
                out.loops[row] = value
                continue
            # No branches: which triangle an entry falls in is unpredictable.
            beside = (stage_start <= column) & (column < stage_stop)
            beside &= (column < start) | (stop <= column)
            above = np.int64((column > row) & (not beside))
            high -= above
            slot = np.uint64(low + above * (high - low))
            low += 1 - above
            out.indices[slot] = column + n * beside
            if len(out.weights):
                out.weights[slot] = value
    out.lower[stop + part], out.upper[stop + part] = low, high
