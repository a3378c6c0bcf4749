"""Evidence from the graph's broad shape: a ridge regression on its leading eigenvectors."""

from typing import NamedTuple

import numpy as np

from ....graph import PreparedGraph
from ....keys import signs
from ....links import count_smooth_directions, eigenpairs_of, spectral_embedding, views_of
from ..inputs import Inputs
from ..ridge import Basis
from .family import single
from .trial import Trial, shared

_POWER, _PENALTY = 1.4, 1.5
_MOST_ENTRIES = 2_500_000  # past this, the eigenvectors would cost more than all else
# The leading eigenvalues of paths and grids crowd closer, and their vectors are not found.
_LEAST_RANGE = 0.01
# That takes about this many crowded ones, which on a large graph are worth counting first.
_MOST_SMOOTH, _MANY_NODES = 1200, 30_000
_SAME_SHAPE = 0.8  # the cosine between two graphs' edges, from which their scores carry over
_EXTENSION_STEPS = 4


class _Scores(NamedTuple):
    """What the fit keeps, so that a graph that has grown a little needs no new eigenvectors."""

    keys: np.ndarray
    fingerprints: np.ndarray
    table: np.ndarray


def has_spectrum(inputs: Inputs) -> bool:
    """Whether the broad shape is quick to find. A later graph is asked only if it must be."""
    return inputs.is_later or _basis(inputs.walked) is not None


@shared
def spectral(trial: Trial) -> np.ndarray:
    graph, keys = trial.inputs.walked, trial.inputs.keys

    def learn() -> _Scores:
        basis = _basis(graph) or Basis(spectral_embedding(graph, _POWER))
        return _Scores(keys, _fingerprints(trial.inputs), basis.fit_seeds(trial.seeds, _PENALTY))

    kept = trial.learnt("spectral", learn)
    scores = _extended(kept, trial) if trial.is_applied else kept.table
    return (learn().table if scores is None else scores) * np.float32(3) * trial.reachable[:, None]


def _basis(graph: PreparedGraph) -> Basis | None:
    def compute() -> Basis | None:
        if not 0 < views_of(graph).n_entries <= _MOST_ENTRIES:
            return None
        if len(graph) > _MANY_NODES and count_smooth_directions(graph) > _MOST_SMOOTH:
            return None
        if 1 - eigenpairs_of(graph)[0][-1] < _LEAST_RANGE:
            return None
        return Basis(spectral_embedding(graph, _POWER))

    return graph.cached("spectral basis", compute)


def _fingerprints(inputs: Inputs) -> np.ndarray:
    """A random projection of each node's links, which keeps the cosine between two graphs."""

    def compute() -> np.ndarray:
        links = inputs.views.plain
        return np.asarray(links.total(signs(inputs.keys, 4)) / np.sqrt(links.degrees))

    return inputs.walked.cached("fingerprints", compute)


def _extended(kept: _Scores, trial: Trial) -> np.ndarray | None:
    """The kept scores, with each new node's from its neighbours; None if the graph is another."""
    keys, now = trial.inputs.keys, _fingerprints(trial.inputs)
    order = np.argsort(kept.keys)
    rows = order[np.searchsorted(kept.keys, keys, sorter=order) % len(order)]
    is_old = (kept.keys[rows] == keys)[:, None]
    overlap = np.sum(now * kept.fingerprints[rows] * is_old)
    if overlap < _SAME_SHAPE * np.linalg.norm(now) * np.linalg.norm(kept.fingerprints):
        return None
    return trial.sharp.smooth(kept.table[rows] * is_old, _EXTENSION_STEPS, ~is_old)


FAMILIES = [
    single(
        "spectral",
        "its place in the graph's broad shape",
        "links",
        spectral,
        applies=has_spectrum,
        needs_holdout=True,
    )
]
