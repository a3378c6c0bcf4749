"""A graph's links in the forms that walks need. They depend on no labels, and are built once."""

from typing import Any, NamedTuple

import numpy as np

from .graph import LocalEdges, Nodes, PreparedGraph
from .linalg.csr import Csr
from .linalg.mirror import transposed
from .linalg.overlap import edge_overlaps, overlap_cost
from .linalg.spectrum import leading_eigenpairs
from .linalg.walk import push, walk

_TRIANGLE_BOOST = 5  # an edge whose ends share all their neighbours counts six times
_HUB_DAMPING = 0.3  # an edge is divided by this power of each end's degree
_MOST_ENTRIES, _MOST_STEPS = 5_000_000, 500_000_000  # past these, sharpening costs over a second
# Walks are trapped on the heaviest edges if the logs of the weights spread more than this. A root
# of the weights keeps their order, and of a Gaussian kernel's it is just a wider kernel.
_WIDEST_LOG_RANGE = 5
_FAINT = 1e-12  # of the usual weight; single precision would lose what such a node passes on
_EIGENVECTORS, _EIGENVECTORS_IF_LARGE = 48, 32
_PADDING = 0.1  # of the mean degree; keeps small dangling clusters out of the leading vectors


class Links(NamedTuple):
    """Weights that average about 1, so that a sum of them reads as a count of neighbours.

    Its methods take and give tables of nodes × columns in single precision.
    """

    matrix: Csr
    to_mean: np.ndarray  # by row, what makes the row of `matrix` add up to 1
    degrees: np.ndarray  # a column, and never quite 0

    @classmethod
    def of(cls, matrix: Csr) -> "Links":
        sums = matrix.row_sums()
        degrees = np.maximum(sums, _FAINT).astype(np.float32)[:, None]
        if not (sums[sums > 0] < _FAINT).any():
            return cls(matrix, 1 / degrees, degrees)
        shares = matrix.with_weights(matrix.weights / sums[matrix.rows()])
        return cls(shares, np.ones_like(degrees), degrees)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """The weighted mean of `values` over each node's neighbours."""
        return walk(self.matrix, values, self.to_mean)

    def total(self, values: np.ndarray) -> np.ndarray:
        """The weighted sum of `values` over each node's neighbours."""
        return walk(self.matrix, values, self.to_mean * self.degrees)

    def sent_from(self, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """What each node gets if a few `nodes` send their rows of `values` along their links."""
        return push(self.matrix, nodes, values[nodes] * self.to_mean[nodes] * self.degrees[nodes])

    def smooth(self, values: np.ndarray, steps: int, alpha: Any) -> np.ndarray:
        """Repeat ``x = alpha * mean(x) + (1 - alpha) * values``; `alpha` may be a column."""
        alpha = np.broadcast_to(np.asarray(alpha, np.float32), self.degrees.shape)
        return walk(self.matrix, values, alpha * self.to_mean, steps, 1 - alpha)


class Views(NamedTuple):
    sharpened: PreparedGraph  # with edges in triangles strengthened, and those of hubs weakened
    sharp: Links  # the links of `sharpened`
    plain: Links
    directions: list[Links]  # outward and inward, or just `plain`
    clustering: float | None  # the mean share of neighbours that an edge's ends have in common


def views_of(graph: PreparedGraph) -> Views:
    return graph.cached("views", lambda: _build(graph))


def eigenpairs_of(graph: PreparedGraph) -> tuple[np.ndarray, np.ndarray]:
    """The smoothest directions of the sharpened graph, and their eigenvalues over the largest."""

    def compute() -> tuple[np.ndarray, np.ndarray]:
        matrix = views_of(graph).sharpened.adjacency
        degrees = np.maximum(matrix.row_sums(), _FAINT)
        count = _EIGENVECTORS if len(matrix.indices) < _MOST_ENTRIES else _EIGENVECTORS_IF_LARGE
        values, vectors = leading_eigenpairs(matrix, degrees + _PADDING * degrees.mean(), count)
        # What a whole component shares says nothing about the places within it.
        root, component = np.sqrt(degrees), graph.component
        volumes = np.bincount(component, degrees)
        for column in vectors.T:
            column -= root * (np.bincount(component, root * column) / volumes)[component]
        return values / max(values[0], 1e-9), vectors

    return graph.cached("eigenpairs", compute)


def spectral_embedding(graph: PreparedGraph, power: float) -> np.ndarray:
    """A unit vector for each node. A higher `power` gives more weight to the broadest shapes."""
    values, vectors = eigenpairs_of(graph)
    return unit_rows(vectors / ((1.05 - values) ** power).astype(np.float32))


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """A copy with rows of length 1, or 0."""
    return rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + np.float32(1e-20))


def _build(graph: PreparedGraph) -> Views:
    matrix, arcs = _near_one(graph.adjacency), graph.arcs and _near_one(graph.arcs)
    plain = Links.of(matrix)
    directions = [plain] if arcs is None else [Links.of(arcs), Links.of(transposed(arcs))]
    sharp, clustering = matrix, None
    if 0 < len(matrix.indices) <= _MOST_ENTRIES and overlap_cost(matrix) <= _MOST_STEPS:
        overlaps = edge_overlaps(matrix)
        sharp, clustering = _sharpened(matrix, overlaps), float(overlaps.mean())
    store = graph.store if sharp is graph.adjacency else LocalEdges(sharp)
    sharpened = PreparedGraph(Nodes(graph.nodes), store, graph.report)
    return Views(
        sharpened, plain if sharp is matrix else Links.of(sharp), plain, directions, clustering
    )


def _near_one(matrix: Csr) -> Csr:
    """Weights that average 1, and that differ by no more than a walk can cross."""
    if not len(weights := matrix.weights):
        return matrix
    if (log_range := matrix.log_range()) > _WIDEST_LOG_RANGE:
        weights = weights ** (_WIDEST_LOG_RANGE / log_range)
    mean = weights.mean()
    if len(weights) > _MOST_ENTRIES and 0.5 < mean < 2:  # not worth a copy
        return matrix.with_weights(weights)
    return matrix.with_weights(np.maximum(weights / mean, 1e-300))


def _sharpened(matrix: Csr, overlaps: np.ndarray) -> Csr:
    weights = matrix.values() * (1 + _TRIANGLE_BOOST * overlaps)
    degrees = matrix.with_weights(weights).row_sums()
    damping = np.maximum(degrees, 1e-300) ** -_HUB_DAMPING
    weights *= damping.repeat(np.diff(matrix.indptr)) * damping[matrix.indices]
    return matrix.with_weights(weights / weights.mean())
