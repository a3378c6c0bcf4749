"""What `classify` needs of a graph that no labels change. Built once per prepared graph."""

from typing import NamedTuple

import numpy as np

from .graph import LocalEdges, Nodes, PreparedGraph
from .linalg.csr import Csr
from .linalg.mirror import transposed
from .linalg.overlap import edge_overlaps, overlap_cost
from .linalg.product import multiply

_MOST_ENTRIES, _MOST_STEPS = 5_000_000, 500_000_000


class Links(NamedTuple):
    """A matrix of weights that average about 1, with its row sums as a column."""

    matrix: Csr
    degrees: np.ndarray

    @classmethod
    def of(cls, matrix: Csr) -> "Links":
        return cls(matrix, np.maximum(matrix.row_sums(), 1e-30).astype(np.float32)[:, None])

    def total(self, values: np.ndarray) -> np.ndarray:
        """The weighted sum of `values` over each node's neighbours."""
        return multiply(self.matrix, values)

    def mean(self, values: np.ndarray) -> np.ndarray:
        sums = self.total(values)
        sums /= self.degrees
        return sums


class Views(NamedTuple):
    sharpened: PreparedGraph
    close: Links  # the links of `sharpened`
    plain: Links
    ways: list[Links]  # outward and inward, or just `plain`
    profile: np.ndarray  # nodes × standardized measures of degree


def views_of(graph: PreparedGraph) -> Views:
    return graph.cached("views", lambda: _build(graph))


def _build(graph: PreparedGraph) -> Views:
    matrix, arcs = _near_one(graph.adjacency), graph.arcs and _near_one(graph.arcs)
    plain = Links.of(matrix)
    ways = [plain] if arcs is None else [Links.of(arcs), Links.of(transposed(arcs))]
    sharpened = _sharpened(graph, plain)
    measures = [np.log1p(way.degrees) for way in ways] + [plain.mean(np.log1p(plain.degrees))]
    profile = np.hstack(measures).astype(np.float64)
    profile = (profile - profile.mean(axis=0)) / (profile.std(axis=0) + 1e-2)
    close = plain if sharpened is graph else Links.of(sharpened.adjacency)
    return Views(sharpened, close, plain, ways, profile)


def _near_one(matrix: Csr) -> Csr:
    """Weights over their mean, so that a sum of weights reads as a count of neighbours."""
    mean = matrix.weights.mean() if len(matrix.weights) else 1.0
    if len(matrix.weights) > _MOST_ENTRIES and 0.5 < mean < 2:  # not worth a copy
        return matrix
    return Csr.of(matrix.indptr, matrix.indices, matrix.weights / mean)


def _sharpened(graph: PreparedGraph, plain: Links) -> PreparedGraph:
    """Strengthen edges that lie in triangles, and weaken those of hubs, where that is quick."""
    matrix = plain.matrix
    if not 0 < len(matrix.indices) <= _MOST_ENTRIES or overlap_cost(matrix) > _MOST_STEPS:
        return graph
    boosted = Csr.of(
        matrix.indptr, matrix.indices, matrix.values() * (1 + 5 * edge_overlaps(matrix))
    )
    damping = np.maximum(boosted.row_sums(), 1e-30) ** -0.3
    weights = boosted.values() * (damping[matrix.rows()] * damping[matrix.indices])
    sharp = Csr.of(matrix.indptr, matrix.indices, weights / weights.mean())
    return PreparedGraph(Nodes(graph.nodes), LocalEdges(sharp), graph.report)
