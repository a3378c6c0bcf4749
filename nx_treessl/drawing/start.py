"""A rough first picture of a graph. The forces settle its detail, but cannot unfold it."""

import numpy as np
from scipy.sparse.csgraph import dijkstra

from ..linalg.csr import Csr
from ..linalg.spectrum import leading_eigenpairs
from ..linalg.traversal import Traversal

_WIDTH, _NOISE = 6, 0.05  # in the units of the forces, where a close pair is under 1 apart
_VECTORS = 16  # enough to tell that many communities apart
_DEGREE_PADDING = 0.2  # of the mean; keeps dangling chains out of the leading vectors
_FAINTEST = 1e-12  # of the heaviest edge; the eigenvectors are in single precision
_LONG = 12  # hops from the hub to a typical node: more in maps and meshes, fewer in social graphs
_PIVOTS = 20
_SMALL = 100  # nodes in a component
_MAP_SPREAD = 0.06  # over the square root of the size: about where the forces leave a grid


def first_points(matrix: Csr, traversal: Traversal, rng: np.random.Generator) -> np.ndarray:
    points = rng.normal(0, _NOISE, (matrix.n, 2))
    if not len(matrix.indices):
        return points
    points += _WIDTH * _widest_axes(_spectral_embedding(matrix))
    for nodes in large_components(traversal):
        if _is_long(nodes, traversal.parent):
            flat = _widest_axes(_hops_from_pivots(matrix, nodes))
            points[nodes] = flat * (_MAP_SPREAD * len(nodes) ** 0.5 / flat.std())
            points[nodes] += rng.normal(0, _NOISE, flat.shape)
    return points


def large_components(traversal: Traversal) -> list[np.ndarray]:
    """The nodes of each, in the order of the search. The forces alone lay out the others well."""
    ends, sizes = traversal.sizes.cumsum(), traversal.sizes
    return [
        traversal.order[ends[at] - sizes[at] : ends[at]] for at in np.flatnonzero(sizes > _SMALL)
    ]


def _is_long(in_search_order: np.ndarray, parent: np.ndarray) -> bool:
    node = in_search_order[len(in_search_order) // 2]
    for _ in range(_LONG):
        node = parent[node]
    return bool(parent[node] != node)


def _hops_from_pivots(matrix: Csr, nodes: np.ndarray) -> np.ndarray:
    """Distances from a few nodes that lie far apart, as in Brandes and Pich's pivot MDS."""
    links = matrix.induced(nodes).to_scipy().copy()  # older SciPy refuses read-only arrays
    hops = dijkstra(links, unweighted=True, indices=[0])
    for _ in range(_PIVOTS):
        farthest = hops.min(axis=0).argmax()
        hops = np.vstack([hops, dijkstra(links, unweighted=True, indices=farthest)])
    squares = hops.T**2
    return squares - squares.mean(axis=1, keepdims=True)


def _spectral_embedding(matrix: Csr) -> np.ndarray:
    """Each node's row of the leading eigenvectors, at length 1."""
    if len(matrix.weights):
        relative = np.maximum(matrix.weights / matrix.weights.max(), _FAINTEST)
        matrix = Csr.of(matrix.indptr, matrix.indices, relative)
    degrees = matrix.row_sums()
    padded = degrees + _DEGREE_PADDING * degrees.mean()
    vectors = leading_eigenpairs(matrix, padded, _VECTORS, rounds=2)[1]
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-20)


def _widest_axes(rows: np.ndarray) -> np.ndarray:
    """The rows along their two principal axes."""
    rows = np.pad(rows - rows.mean(axis=0), [(0, 0), (0, 1)])  # there may be a single column
    return rows @ np.linalg.eigh(rows.T @ rows)[1][:, -2:]
