"""What a method gives when it is fitted: a model, which nothing changes afterwards."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np

from ..graph import PreparedGraph
from ..labels import Seeds
from ..runtime.memory import require_memory
from .folds import deal_folds

_DISPUTE_FOLDS = 5


class Outcome(NamedTuple):
    """A model's answer, with a row for each node asked for."""

    scores: Any  # nodes × classes: an array, or a sparse one where classes are thousands
    choice: np.ndarray  # the column chosen, or -1 where nothing is known of the node
    confidence: np.ndarray
    tied: np.ndarray

    def at(self, rows: np.ndarray | None) -> "Outcome":
        return self if rows is None else Outcome(*(column[rows] for column in self))


class Model(ABC):
    """A method fitted to a graph and its seeds, with its settings and its randomness fixed."""

    graph: PreparedGraph
    seeds: Seeds

    @abstractmethod
    def describe(self) -> dict[str, Any]:
        """The function's ``name``, and what it was given or chose."""

    @abstractmethod
    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        """Classify `rows`, or every node, in new arrays."""

    @abstractmethod
    def refit(self, seeds: Seeds) -> "Model":
        """The same method and settings on other seeds."""

    @abstractmethod
    def influence(self, node: int) -> np.ndarray:
        """How much each seed adds to its own class's score at `node`, in any one unit."""

    def evidence(self, node: int, label: int, rival: int) -> dict[str, float]:
        """What each kind of evidence adds to the log-odds of `label` over `rival` at `node`."""
        return {}

    def second_opinions(self) -> tuple[np.ndarray, np.ndarray]:
        """The class that each seed gets when its own label is hidden, and how surely."""
        seeds = self.seeds
        groups = seeds.groups(self.graph.component)
        fold = deal_folds(groups, _DISPUTE_FOLDS, np.random.default_rng(0))
        fold[np.bincount(groups)[groups] == 1] = -1
        opinion, sureness = seeds.labels.copy(), np.zeros(len(fold))
        for number in np.unique(fold[fold >= 0]):
            hidden = fold == number
            outcome = self.refit(seeds.only(~hidden)).predict(seeds.nodes[hidden])
            opinion[hidden] = np.where(outcome.tied, seeds.labels[hidden], outcome.choice)
            sureness[hidden] = outcome.confidence
        return opinion, sureness


def require_room_for_scores(rows: int, seeds: Seeds, copies: float) -> None:
    """Refuse `copies` double-precision tables of nodes × classes if they cannot fit."""
    require_memory(
        8 * copies * rows * len(seeds.classes),
        f"scoring {rows:,} nodes for {len(seeds.classes):,} classes",
        "merge classes, or check that the labels are classes and not names",
    )
