"""How well a few labels cover the graph, whatever their classes."""

from typing import NamedTuple

import numpy as np

from ....labels import Seeds
from ..inputs import Inputs

_MOST_LABELS = 60  # with more, the hidden ones say all that this would
_MOST_WORK = 1_000_000  # entries, with ten for each node; past it the embedding is too dear
_NODES = 600
_CLOSE = 100  # a node's close neighbours are the nearest hundredth of the nodes


class Coverage(NamedTuple):
    gap: float  # from 0 to 1, how much less like its nearest seed a node is than a close neighbour
    # The share of the nodes to which a random draw of as many nodes would have one nearer than any
    # seed, on average. It is about 1/e for random seeds, and far less for suggested ones.
    missed: float
    agreement: float  # the share of the seeds that are of the class of the nearest other one


def measure_coverage(inputs: Inputs, seeds: Seeds, sample: np.ndarray) -> Coverage | None:
    """At a `sample` of unlabelled nodes, in the embedding that suggestions use."""
    work = inputs.views.n_entries + 10 * len(inputs.graph.whole)
    if len(seeds.nodes) > _MOST_LABELS or work > _MOST_WORK or len(sample) < 3:
        return None
    embedding = inputs.proximity.embedding
    return coverage_of(embedding[seeds.nodes], seeds.labels, embedding[sample[:_NODES]])


def coverage_of(seeds: np.ndarray, labels: np.ndarray, nodes: np.ndarray) -> Coverage:
    """From unit vectors for the `seeds` and for some other `nodes`."""
    to_seed, to_nodes, among_seeds = (nodes @ seeds.T).max(axis=1), _cosines(nodes), _cosines(seeds)
    place = -1 - max(len(nodes) // _CLOSE, 1)
    to_close = np.maximum(np.partition(to_nodes, place, axis=1)[:, place], 0.05)
    nearer = (to_nodes > to_seed[:, None] + 1e-4).mean(axis=1)
    is_nearest = among_seeds > among_seeds.max(axis=1, keepdims=True) - 1e-4
    agrees = (is_nearest & (labels[:, None] == labels)).sum(axis=1) / is_nearest.sum(axis=1)
    return Coverage(
        gap=float(1 - np.clip(to_seed / to_close, 0, 1).mean()),
        missed=float(np.mean(nearer * len(seeds) > 1)),
        agreement=float(agrees.mean()),
    )


def _cosines(rows: np.ndarray) -> np.ndarray:
    """Between each two rows. None is near itself."""
    cosines = rows @ rows.T
    np.fill_diagonal(cosines, -2)
    return cosines
