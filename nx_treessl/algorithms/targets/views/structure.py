"""Tables that say where each node is in a graph."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra

from ....graph import PreparedGraph
from ....keys import node_keys
from ....linalg.spectrum import subspace_iteration
from ....links import normalized, random_start, unit_rows, views_of

_MOST_CIRCLES, _LEAST_CIRCLES, _CIRCLE_CELLS = 256, 32, 2**25
_NODES_PER_CIRCLE = 8
_LAZINESS = 0.25  # lifts the small eigenvalues of a dense graph over the iteration's cut
_ROUNDS, _POWER = 2, 2  # of the iteration; of the eigenvalues, by which the vectors count
_SIDES = 8
_FAR = 25  # links; walks and eigenvectors reach across a graph that is no wider
_PIVOTS = 8


def tf_idf(weights: sp.csr_array, with_self: bool) -> sp.csr_array:
    """Each node's neighbours as a row of length 1, in which a hub counts for little."""
    rows = sp.csr_array(weights / np.median(weights.data), dtype=np.float32)
    if with_self:
        rows = rows + sp.eye_array(rows.shape[0], dtype=np.float32, format="csr")
    rows_with = np.bincount(rows.indices, minlength=rows.shape[1])
    rows.data *= np.log((1 + rows.shape[0]) / np.maximum(rows_with, 1), dtype="f4")[rows.indices]
    lengths = np.sqrt((rows**2).sum(axis=1)) + np.float32(1e-20)
    rows.data /= lengths.repeat(np.diff(rows.indptr))
    return rows


def circles(graph: PreparedGraph) -> np.ndarray:
    """A unit vector for each node, with room for a few hundred communities that overlap."""

    def compute() -> np.ndarray:
        room = np.clip(_CIRCLE_CELLS // len(graph), _LEAST_CIRCLES, _MOST_CIRCLES)
        start = random_start(graph, int(min(room, len(graph) // _NODES_PER_CIRCLE + 2)))
        walk = normalized(views_of(graph).sharp)

        def lazy_walk(vectors: np.ndarray) -> np.ndarray:
            product = walk(vectors)
            product *= 1 - _LAZINESS
            product += _LAZINESS * vectors
            return product

        values, vectors = subspace_iteration(lazy_walk, start, _ROUNDS)
        strengths = np.maximum(values - _LAZINESS, 0) ** _POWER
        rows = unit_rows(vectors * strengths.astype(np.float32))
        rows -= rows.mean(axis=0, dtype=np.float64).astype(np.float32)
        return np.ascontiguousarray(unit_rows(views_of(graph).plain.smooth(rows, 1, 0.7)))

    return graph.cached("circles", compute)


def sides(graph: PreparedGraph) -> np.ndarray:
    """The directions in which linked nodes differ most, as the two sides of a market do."""

    def compute() -> np.ndarray:
        walk = normalized(views_of(graph).plain)
        start = random_start(graph, min(_SIDES, len(graph)))
        values, vectors = subspace_iteration(lambda x: -walk(x), start, _ROUNDS)
        return unit_rows(vectors / (1.05 - values).astype(np.float32) ** 2)

    return graph.cached("sides", compute)


def hop_coordinates(graph: PreparedGraph) -> np.ndarray | None:
    """The distances to a few nodes that are far apart, in a graph as wide as a map or a mesh.

    Nodes outside the largest component get the mean of the others.
    """

    def compute() -> np.ndarray | None:
        keys, matrix = node_keys(graph), graph.to_scipy()
        sizes = np.bincount(graph.component)[graph.component]
        first = np.lexsort((keys, -sizes))[0]
        inside = graph.component == graph.component[first]
        nearest, columns = dijkstra(matrix, indices=first, unweighted=True), list[np.ndarray]()
        if 2 * nearest[inside].max() <= _FAR:
            return None
        for _ in range(_PIVOTS):
            farthest = np.flatnonzero(nearest == nearest[inside].max())
            hops = dijkstra(matrix, indices=farthest[keys[farthest].argmin()], unweighted=True)
            nearest = np.minimum(nearest, hops) if columns else hops
            columns.append(np.where(inside, hops, hops[inside].mean()).astype(np.float32))
        return np.column_stack(columns) if max(map(np.max, columns)) > _FAR else None

    return graph.cached("hop coordinates", compute)
