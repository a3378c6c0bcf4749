"""A graph's links in the forms that walks need. They depend on no labels, and are built once."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from .graph import LocalEdges, Nodes, PreparedGraph
from .keys import node_keys, signs
from .linalg.csr import Csr
from .linalg.mirror import transposed
from .linalg.overlap import edge_overlaps, overlap_cost
from .linalg.spectrum import Operator, count_leading, subspace_iteration
from .linalg.walk import push, walk
from .runtime.blas import serial_blas

_TRIANGLE_BOOST = 5  # an edge whose ends share all their neighbours counts six times
_HUB_DAMPING = 0.3  # an edge is divided by this power of each end's degree
MOST_ENTRIES, _MOST_STEPS = 5_000_000, 500_000_000  # past these, sharpening costs over a second
# Walks are trapped on the heaviest edges if the logs of the weights spread more than this. A root
# of the weights keeps their order, and of a Gaussian kernel's it is just a wider kernel.
_WIDEST_LOG_RANGE = 5
FAINT = 1e-12  # of the usual weight; single precision would lose what such a node passes on
_EIGENVECTORS, _EIGENVECTORS_IF_LARGE, _PROBES = 48, 32, 2
_PADDING = 0.1  # of the mean degree; keeps small dangling clusters out of the leading vectors
_MINOR_COMPONENT = 0.02  # of the largest one's nodes; such scraps would each take up a vector


class Links(ABC):
    """All that evidence sees of a graph: its degrees, and products with its weights W.

    The weights average about 1, so that a sum of them reads as a count of neighbours. Tables of
    nodes × columns are in single precision, and come back new and column-major.
    """

    degrees: np.ndarray  # a column, and at least `FAINT`

    @abstractmethod
    def total(self, values: np.ndarray) -> np.ndarray:
        """The weighted sum of `values` over each node's neighbours: W @ values."""

    def mean(self, values: np.ndarray) -> np.ndarray:
        """The weighted mean of `values` over each node's neighbours."""
        return self.total(values) / self.degrees

    def sent_from(self, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        """What each node gets if a few `nodes` send their rows of `values` along their links.

        It is a product with Wᵀ, so links that have a direction must override it.
        """
        sent = np.zeros_like(values)
        sent[nodes] = values[nodes]
        return self.total(sent)

    def smooth(self, values: np.ndarray, steps: int, alpha: Any) -> np.ndarray:
        """Repeat ``x = alpha * mean(x) + (1 - alpha) * values``; `alpha` may be a column."""
        smoothed, alpha = values, np.asarray(alpha, np.float32)
        for _ in range(steps):
            smoothed = alpha * self.mean(smoothed) + (1 - alpha) * values
        return np.asfortranarray(smoothed)


@dataclass(frozen=True, eq=False)
class LocalLinks(Links):
    """The links of a matrix in memory."""

    matrix: Csr
    to_mean: np.ndarray  # by row, what makes the row of `matrix` add up to 1
    degrees: np.ndarray

    @classmethod
    def of(cls, matrix: Csr) -> "LocalLinks":
        sums = matrix.row_sums()
        degrees = np.maximum(sums, FAINT).astype(np.float32)[:, None]
        if not (sums[sums > 0] < FAINT).any():
            return cls(matrix, 1 / degrees, degrees)
        shares = matrix.with_weights(matrix.weights / sums[matrix.rows()])
        return cls(shares, np.ones_like(degrees), degrees)

    def total(self, values: np.ndarray) -> np.ndarray:
        return walk(self.matrix, values, self.to_mean * self.degrees)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return walk(self.matrix, values, self.to_mean)

    def sent_from(self, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
        return push(self.matrix, nodes, values[nodes] * self.to_mean[nodes] * self.degrees[nodes])

    def smooth(self, values: np.ndarray, steps: int, alpha: Any) -> np.ndarray:
        alpha = np.broadcast_to(np.asarray(alpha, np.float32), self.degrees.shape)
        return walk(self.matrix, values, alpha * self.to_mean, steps, 1 - alpha)


class Views(NamedTuple):
    """One graph's links, in each form that some evidence reads."""

    plain: Links
    sharp: Links  # with edges in triangles strengthened, and those of hubs weakened
    directions: list[Links]  # outward and inward, or just `plain`
    n_entries: int  # of W: what one product costs
    sharpened: PreparedGraph  # the graph of `sharp`, for the solver
    clustering: float | None  # the mean share of neighbours that an edge's ends have in common
    left_out: tuple[str, ...] = ()  # in words, what the store of the edges cannot give


def views_of(graph: PreparedGraph) -> Views:
    return graph.cached("views", lambda: new_views(graph.store, graph))


@singledispatch
def new_views(store: Any, graph: PreparedGraph) -> Views:
    """For edges in memory. Another kind of store registers its own."""
    matrix, arcs = near_one(store.adjacency), store.arcs and near_one(store.arcs)
    plain, n_entries = LocalLinks.of(matrix), len(matrix.indices)
    directions: list[Links] = [plain]
    if arcs is not None:
        directions = [LocalLinks.of(arcs), LocalLinks.of(transposed(arcs))]
    matrix, clustering = sharpen(matrix)
    sharp = plain if clustering is None else LocalLinks.of(matrix)
    store = store if matrix is store.adjacency else LocalEdges(matrix)
    sharpened = PreparedGraph(Nodes(graph.nodes), store, graph.report)
    return Views(plain, sharp, directions, n_entries, sharpened, clustering)


def eigenpairs_of(graph: PreparedGraph, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The smoothest directions of the sharpened graph, and their eigenvalues over the largest."""
    views = views_of(graph)
    count = count or (_EIGENVECTORS if views.n_entries < MOST_ENTRIES else _EIGENVECTORS_IF_LARGE)

    @serial_blas()  # or the rounding of what is kept would depend on who asked first
    def compute() -> tuple[np.ndarray, np.ndarray]:
        links, component = views.sharp, graph.component
        values, vectors = subspace_iteration(normalized(links), random_start(graph, count))
        # What a whole component shares says nothing about the places within it.
        degrees = links.degrees[:, 0].astype(np.float64)
        root, volumes = np.sqrt(degrees), np.bincount(component, degrees)
        for column in vectors.T:
            column -= root * (np.bincount(component, root * column) / volumes)[component]
        return values / max(values[0], 1e-9), vectors

    return graph.cached(("eigenpairs", count), compute)


def count_smooth_directions(graph: PreparedGraph) -> float:
    """How many are about as smooth as the smoothest, for a small part of the eigenvectors' cost."""
    return count_leading(normalized(views_of(graph).sharp), random_start(graph, _PROBES))


def normalized(links: Links) -> Operator:
    """D^-½ W D^-½, with padded degrees."""
    scale = (links.degrees + np.float32(_PADDING * links.degrees.mean(dtype=float))) ** -0.5

    def times(vectors: np.ndarray) -> np.ndarray:
        product = links.total(vectors * scale)
        product *= scale
        return product

    return times


def random_start(graph: PreparedGraph, count: int) -> np.ndarray:
    """Columns of random signs. They are 0 on minor components, and products keep them so."""
    sizes, start = np.bincount(graph.component), signs(node_keys(graph), count)
    start[(sizes < _MINOR_COMPONENT * sizes.max())[graph.component]] = 0
    return np.asfortranarray(start)


def spectral_embedding(graph: PreparedGraph, power: float) -> np.ndarray:
    """A unit vector for each node. A higher `power` gives more weight to the broadest shapes."""
    values, vectors = eigenpairs_of(graph)
    return unit_rows(vectors / ((1.05 - values) ** power).astype(np.float32))


def unit_rows(rows: np.ndarray) -> np.ndarray:
    """A copy with rows of length 1, or 0."""
    return rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + np.float32(1e-20))


def near_one(matrix: Csr) -> Csr:
    """Weights that average 1, and that differ by no more than a walk can cross."""
    if not len(weights := matrix.weights):
        return matrix
    if (power := weight_power(matrix.log_range())) < 1:
        weights = weights**power
    mean = weights.mean()
    if len(weights) > MOST_ENTRIES and 0.5 < mean < 2:  # not worth a copy
        return matrix.with_weights(weights)
    return matrix.with_weights(np.maximum(weights / mean, 1e-300))


def weight_power(log_range: float) -> float:
    """The power, at most 1, that narrows weights whose logs spread so far."""
    return _WIDEST_LOG_RANGE / max(log_range, _WIDEST_LOG_RANGE)


def sharpen(matrix: Csr) -> tuple[Csr, float | None]:
    """The weights of `Views.sharp` and the clustering; or `matrix` and None, if that is slow."""
    if not 0 < len(matrix.indices) <= MOST_ENTRIES or overlap_cost(matrix) > _MOST_STEPS:
        return matrix, None
    overlaps = edge_overlaps(matrix)
    weights = matrix.values() * (1 + _TRIANGLE_BOOST * overlaps)
    degrees = matrix.with_weights(weights).row_sums()
    damping = np.maximum(degrees, 1e-300) ** -_HUB_DAMPING
    weights *= damping.repeat(np.diff(matrix.indptr)) * damping[matrix.indices]
    return matrix.with_weights(weights / weights.mean()), float(overlaps.mean())
