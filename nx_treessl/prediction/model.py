"""What a method gives when it is fitted: a model, which nothing changes afterwards."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..graph import PreparedGraph
from ..keys import node_keys
from ..labels import Seeds
from ..runtime.errors import InputError
from ..runtime.memory import require_memory
from .folds import deal_folds
from .suggestion import Proximity, proximity_by_links

_DISPUTE_FOLDS = 5


class Outcome(NamedTuple):
    """A model's answer, with a row for each node asked for."""

    scores: Any  # nodes × classes: an array, or a sparse one where classes are thousands
    choice: np.ndarray  # the column chosen, or -1 where nothing is known of the node
    confidence: np.ndarray
    tied: np.ndarray

    def at(self, rows: np.ndarray | None) -> "Outcome":
        return self if rows is None else Outcome(*(column[rows] for column in self))

    def probability(self, rows: np.ndarray, columns: Any) -> np.ndarray:
        """That each row is in its column's class, if the scores are probabilities.

        Unlike the scores, it allows for classes that have no label or cannot reach the node.
        """
        best = np.maximum(self.scores[rows, self.choice[rows]], 1e-300)
        return np.asarray(self.scores[rows, columns] / best * self.confidence[rows])


class Accuracy(NamedTuple):
    """On the unlabelled nodes."""

    expected: float
    interval: tuple[float, float]  # holds the truth nine times in ten


class Reasons(NamedTuple):
    """What makes up the log-odds of one class over another at a node."""

    evidence: dict[str, tuple[str, float]]  # kind → what it is in words, and its part
    columns: dict[str, float]  # a phrase for one of the node's features → its part
    sentences: Sequence[str] = ()  # whole ones, such as what it shares with which seeds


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

    def applied(self, G: Any, features: Any, prior: Any) -> "Model":
        """The same labels, settings and all that was fitted, on a later graph."""
        raise InputError(
            f"{self.describe()['name']} fits nothing that could be applied; call it on the later "
            "graph, or use classify"
        )

    @abstractmethod
    def influence(self, node: int) -> np.ndarray:
        """How much each seed adds to its own class's score at `node`, in any one unit."""

    def reasons(self, node: int, label: int, rival: int) -> Reasons:
        """Why `label` leads `rival` at `node`, for a method that weighs several things."""
        return Reasons({}, {})

    def proximity(self) -> Proximity:
        """How much a label at one node would say of another."""
        return proximity_by_links(self.graph)

    def accuracy(self, outcome: Outcome) -> Accuracy | None:
        """The accuracy to expect of `outcome`, for a method that gives probabilities."""
        return None

    def second_opinions(self) -> tuple[np.ndarray, np.ndarray]:
        """The class that each seed gets when its own label is hidden, and how surely."""
        seeds = self.seeds
        groups = seeds.groups(self.graph.component)
        fold = deal_folds(groups, _DISPUTE_FOLDS, node_keys(self.graph)[seeds.nodes], 0)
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
