"""What evidence is computed from: the inputs, and one set of visible labels."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np

from ....graph import PreparedGraph
from ....labels import Seeds
from ....links import Views, unit_rows
from ....prediction.suggestion import Proximity, proximity_by_links
from .feature_views import FeatureViews
from .ridge import Basis

T = TypeVar("T")

_DEPENDENT = 1  # linked nodes' features covary e times as much as by chance
_LINKS_IN_PROXIMITY = 0.5  # beside the 1 of the features, which are smoothed along the links
# With fewer, threads cost more than they save. With more, trials crowd each other out of the cache.
_SIDE_BY_SIDE_ENTRIES = range(20_000, 10_000_000)
_CELLS_PER_ENTRY = 10  # of the features, which are read in order, for the cost of one link


@dataclass(frozen=True, eq=False)
class Inputs:
    """All that `classify` is given but the labels, prepared once for any number of them."""

    graph: PreparedGraph
    views: Views
    features: FeatureViews | None
    prior: Any  # an `OtherModel`, or None

    @property
    def has_links(self) -> bool:
        return len(self.graph.adjacency.indices) > 0

    @property
    def is_directed(self) -> bool:
        return len(self.views.directions) == 2

    @property
    def side_by_side(self) -> bool:
        """Whether trials are best run at once, a thread each."""
        cells = 0 if self.features is None else self.features.own.rows.size // _CELLS_PER_ENTRY
        return len(self.graph.adjacency.indices) + cells in _SIDE_BY_SIDE_ENTRIES

    @property
    def knows_nodes(self) -> bool:
        """Whether a node may get a class without a path to a seed."""
        return self.features is not None or self.prior is not None

    @property
    def described(self) -> np.ndarray:
        """The nodes that have features or a prior."""
        described = np.zeros(len(self.graph), bool)
        if self.features is not None:
            described |= self.features.encoded.has_row
        if self.prior is not None:
            described |= self.prior.has_row
        return described

    @cached_property
    def proximity(self) -> Proximity:
        """For suggestions. Features carry a label across components."""
        if self.features is None:
            return proximity_by_links(self.graph)
        joint, n = self.features.joint, len(self.graph)
        basis = joint.smoothed if joint and joint.dependence > _DEPENDENT else self.features.own
        by_features = unit_rows(basis.rows)
        if not self.has_links:
            return Proximity(by_features, np.zeros(n, int), np.ones(n))
        embedding, _, reliability = proximity_by_links(self.graph)
        embedding = unit_rows(np.hstack([by_features, _LINKS_IN_PROXIMITY * embedding]))
        return Proximity(embedding, np.zeros(n, int), reliability)


class Trial:
    """The inputs with all of the labels, or with some hidden.

    Tables are nodes × classes, single-precision and column-major, which NumPy sums fastest.
    """

    def __init__(self, inputs: Inputs, seeds: Seeds, spectrum: Basis | None) -> None:
        self.inputs, self.seeds, self.spectrum = inputs, seeds, spectrum
        self.sharp, self.plain = inputs.views.sharp, inputs.views.plain
        self.counts = np.bincount(seeds.labels, minlength=len(seeds.classes))
        self.reachable = seeds.reachable(inputs.graph.component)
        self.n_reachable = int(np.count_nonzero(self.reachable))
        self.known_alike = False  # whether hidden seeds have shown that linked nodes are alike
        self.shared: dict[Any, Any] = {}

    @property
    def features(self) -> FeatureViews:
        assert self.inputs.features is not None
        return self.inputs.features

    def marks(self) -> np.ndarray:
        """A mark at each seed, sized so that every class has the same total."""
        marks = np.zeros((len(self.reachable), len(self.counts)), np.float32, order="F")
        labels = self.seeds.labels
        marks[self.seeds.nodes, labels] = self.counts.mean() / self.counts[labels]
        return marks

    def clamped(self, classes: np.ndarray) -> np.ndarray:
        """Give the seeds their own classes, in place."""
        classes[self.seeds.nodes] = 0
        classes[self.seeds.nodes, self.seeds.labels] = 1
        return classes

    def settle(self, classes: np.ndarray, steps: int, alpha: float = 1.0) -> np.ndarray:
        """Average soft classes over neighbours again and again, while the seeds keep theirs."""
        alphas = np.full((len(classes), 1), alpha, np.float32)
        alphas[self.seeds.nodes] = 0
        return self.sharp.smooth(classes, steps, alphas)


def shared(compute: Callable[[Trial], T]) -> Callable[[Trial], T]:
    """Compute once for each trial what several kinds of evidence need."""

    @wraps(compute)
    def once(trial: Trial) -> T:
        if compute not in trial.shared:
            trial.shared[compute] = compute(trial)
        return trial.shared[compute]

    return once
