"""What evidence is computed from: the inputs, and one set of visible labels."""

from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ....labels import Seeds
from ..feature_views import FeatureViews
from ..inputs import Inputs

T = TypeVar("T")


class Settings(NamedTuple):
    """What all the trials of one fit share, and a later graph's too."""

    random_seed: int
    uses_spectrum: bool = False
    is_homophilous: bool = False  # as hidden seeds have shown, on a large graph


class Trial:
    """The inputs with all of the labels, or with some hidden.

    Tables are nodes × classes, single-precision and column-major, which NumPy sums fastest.
    """

    def __init__(
        self, inputs: Inputs, seeds: Seeds, settings: Settings, memory: dict[str, Any] | None = None
    ) -> None:
        self.inputs, self.seeds, self.settings = inputs, seeds, settings
        self.sharp, self.plain = inputs.views.sharp, inputs.views.plain
        self.counts = np.bincount(seeds.labels, minlength=len(seeds.classes))
        self.reachable = seeds.reachable(inputs.graph.component)
        self.n_reachable = int(np.count_nonzero(self.reachable))
        self.memory = dict(memory or {})
        self.shared: dict[Any, Any] = {}

    @property
    def random_seed(self) -> int:
        return self.settings.random_seed

    @property
    def is_applied(self) -> bool:
        """Whether this is a later graph, on which nothing is to be learnt."""
        return self.inputs.is_later

    def learnt(self, name: str, learn: Callable[[], T]) -> T:
        """What `learn` gives in the fit. It is pickled with the model, and serves later graphs."""
        if name not in self.memory:
            self.memory[name] = learn()
        return self.memory[name]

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
    """Compute once for each trial what several pieces of evidence need."""

    @wraps(compute)
    def once(trial: Trial) -> T:
        if compute not in trial.shared:
            trial.shared[compute] = compute(trial)
        return trial.shared[compute]

    return once
