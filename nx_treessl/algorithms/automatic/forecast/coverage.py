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
    # The share of the nodes nearest to a seed that would serve worse in its place, on average.
    # It is about a half for random seeds, and near 1 for suggested ones.
    merit: float
    agreement: float  # the share of the seeds that are of the class of the nearest other one


def measure_coverage(inputs: Inputs, seeds: Seeds, sample: np.ndarray) -> Coverage | None:
    """At a `sample` of unlabelled nodes, in the embedding that suggestions use."""
    work = inputs.views.n_entries + 10 * len(inputs.graph.whole)
    if len(seeds.nodes) > _MOST_LABELS or work > _MOST_WORK or len(sample) < 3:
        return None
    embedding, _, reliability = inputs.proximity
    nodes, n_seeds = np.append(seeds.nodes, sample[:_NODES]), len(seeds.nodes)
    cosines = embedding[nodes] @ embedding[nodes].T
    merit = _merit(np.maximum(cosines, 0) ** 2 * reliability[nodes, None], n_seeds)
    np.fill_diagonal(cosines, -2)  # from here on, no node is near itself
    return Coverage(_gap(cosines[n_seeds:], n_seeds), merit, _agreement(cosines, seeds.labels))


def _gap(cosines: np.ndarray, n_seeds: int) -> float:
    """From some nodes' `cosines` to the seeds, and then to each other."""
    place = -1 - max(len(cosines) // _CLOSE, 1)
    to_close = np.maximum(np.partition(cosines[:, n_seeds:], place, axis=1)[:, place], 0.05)
    return float(1 - np.clip(cosines[:, :n_seeds].max(axis=1) / to_close, 0, 1).mean())


def _merit(likeness: np.ndarray, n_seeds: int) -> float:
    """`likeness` is what a label at each row's node says of each column's; the seeds come first."""
    second, best = np.sort(likeness[:n_seeds], axis=0)[-2:]
    served_by, merits = np.where(best > second, likeness[:n_seeds].argmax(axis=0), -1), []
    for seed in range(n_seeds):
        covered = np.where(served_by == seed, second, best)
        rivals = n_seeds + np.flatnonzero(served_by[n_seeds:] == seed)
        gains = np.maximum(likeness[[seed, *rivals]] - covered, 0).sum(axis=1).round(3)
        merits.append(((gains < gains[0]).mean() + (gains <= gains[0]).mean()) / 2)
    return float(np.mean(merits))


def _agreement(cosines: np.ndarray, labels: np.ndarray) -> float:
    among_seeds = cosines[: len(labels), : len(labels)]
    is_nearest = among_seeds > among_seeds.max(axis=1, keepdims=True) - 1e-4
    agrees = is_nearest & (labels[:, None] == labels)
    return float(np.mean(agrees.sum(axis=1) / is_nearest.sum(axis=1)))
