"""What every classifier returns."""

from collections.abc import Hashable, ItemsView, Iterator, KeysView, Mapping, Sequence, ValuesView
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from .graph import PreparedGraph
from .labels import Seeds, folds
from .linalg.csr import frozen
from .runtime.memory import require_memory

if TYPE_CHECKING:
    import pandas as pd

_DISPUTE_FOLDS = 5


class Outcome(NamedTuple):
    """A method's answer, a row for each node asked for."""

    scores: np.ndarray
    choice: np.ndarray  # -1 where unreachable
    confidence: np.ndarray
    tied: np.ndarray


class Model(Protocol):
    """A method with its settings fixed, randomness included."""

    def describe(self) -> dict[str, Any]:
        """The function's ``name`` and its settings."""

    def predict(self, graph: PreparedGraph, seeds: Seeds, rows: np.ndarray | None) -> Outcome:
        """Classify `rows`, or every node."""

    def influence(self, graph: PreparedGraph, seeds: Seeds, node: int) -> np.ndarray:
        """How much each seed adds to its own class's score at `node`, in any one unit."""


def require_room_for_scores(rows: int, seeds: Seeds, copies: float) -> None:
    """Refuse a table of nodes × classes that cannot fit."""
    require_memory(
        8 * copies * rows * len(seeds.classes),
        f"scoring {rows:,} nodes for {len(seeds.classes):,} classes",
        "merge classes, or check that the labels are classes and not names",
    )


class Prediction(Mapping[Hashable, Any]):
    """A read-only mapping of node → class, with None where no path leads to a seed.

    Attributes
    ----------
    graph : PreparedGraph
        The graph that was classified.
    classes : tuple
        The classes, sorted, whatever the order of the labels.
    scores : ndarray
        Nodes × classes. A node's class is its best score, except at seeds, which keep their
        class, and where scores underflow.
    confidence : ndarray
        From 0 to 1 for each node: 1 at seeds, 0 where unreachable. From `classify` it is the
        probability that the class is right. From the other methods it is the best score's
        lead over the next, as a share of the node's total: it ranks nodes, and no more.
    class_index : ndarray
        Each node's position in `classes`, or -1 where unreachable.
    """

    def __init__(
        self,
        graph: PreparedGraph,
        seeds: Seeds,
        model: Model,
        rows: np.ndarray | None = None,
        outcome: Outcome | None = None,
    ) -> None:
        scores, choice, confidence, tied = outcome or model.predict(graph, seeds, rows)
        self.graph, self.classes = graph, seeds.classes
        self._seeds, self._model, self._rows = seeds, model, rows
        at, labels = seeds.nodes, seeds.labels
        if rows is not None:
            asked = np.isin(at, rows)
            at, labels = np.searchsorted(rows, at[asked]), labels[asked]
        choice[at], confidence[at], tied[at] = labels, 1.0, False
        self._seed_rows, self._tied = at, tied
        self.scores = frozen(scores, np.float64)
        self.confidence = frozen(confidence, np.float64)
        self.class_index = frozen(choice, np.int32)

    @cached_property
    def nodes(self) -> Sequence[Hashable]:
        """The nodes, in the graph's order."""
        return self.graph.nodes if self._rows is None else tuple(self.graph.names(self._rows))

    @property
    def positions(self) -> np.ndarray:
        """Where `nodes` are in ``graph.nodes``."""
        return np.arange(len(self)) if self._rows is None else self._rows

    @property
    def method(self) -> dict[str, Any]:
        """The ``name`` of the function, and what it was given or chose."""
        return self._model.describe()

    @property
    def seeds(self) -> dict[Hashable, Hashable]:
        """The labels that were given."""
        return self._seeds.to_dict(self.graph)

    @cached_property
    def tied(self) -> frozenset[Hashable]:
        """The nodes whose best classes are level. They take the first of those in `classes`."""
        return frozenset(self.graph.names(self.positions[self._tied]))

    @property
    def disputed(self) -> frozenset[Hashable]:
        """The seeds that the other seeds would put in another class. Computed on first use."""
        return frozenset(self._disputes)

    @property
    def second_opinions(self) -> Mapping[Hashable, Hashable]:
        """The class that the other seeds give each `disputed` seed, the surest first."""
        return MappingProxyType(self._disputes)

    def communities(self) -> dict[Hashable, set[Hashable]]:
        """Class → its nodes. Unreachable nodes are in none."""
        members: dict[Hashable, set[Hashable]] = {label: set() for label in self.classes}
        for node, label in self.items():
            if label is not None:
                members[label].add(node)
        return members

    def to_dict(self) -> dict[Hashable, Any]:
        """A plain dict; quicker than ``dict(prediction)``."""
        return dict(zip(self.nodes, self._class_column().tolist(), strict=True))

    def to_pandas(self) -> "pd.DataFrame":
        """A table by node: ``class``, ``confidence``, ``seed``, and ``label`` if it has names."""
        import pandas as pd

        index = pd.Index(self.nodes, name="node", tupleize_cols=False, dtype=object)
        table = pd.DataFrame({"class": pd.Series(self._class_column(), index, dtype=object)})
        table["confidence"] = self.confidence
        table["seed"] = np.isin(np.arange(len(self)), self._seed_rows)
        if (shown := self.graph.display_names) is not None:
            table["label"] = [shown[at] for at in self.positions.tolist()]
        return table

    def __getitem__(self, node: Hashable) -> Any:
        return self._by_node[node]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self.nodes)

    def __len__(self) -> int:
        return len(self.class_index)

    def keys(self) -> KeysView[Hashable]:
        return self._by_node.keys()

    def values(self) -> ValuesView[Any]:
        return self._by_node.values()

    def items(self) -> ItemsView[Hashable, Any]:
        return self._by_node.items()

    def __repr__(self) -> str:
        return (
            f"<Prediction by {self.method['name']}: {len(self):,} nodes, "
            f"{len(self.classes):,} classes, {len(self._seeds.nodes):,} seeds, "
            f"{np.count_nonzero(self.class_index < 0):,} unreachable>"
        )

    def _class_column(self) -> np.ndarray:
        return np.fromiter((*self.classes, None), object)[self.class_index]

    @cached_property
    def _by_node(self) -> dict[Hashable, Any]:
        return self.to_dict()

    @cached_property
    def _disputes(self) -> dict[Hashable, Hashable]:
        graph, seeds = self.graph, self._seeds
        graph.check_unchanged()
        groups = seeds.groups(graph.component)
        fold = folds(groups, _DISPUTE_FOLDS, np.random.default_rng(0))
        fold[np.bincount(groups)[groups] == 1] = -1
        opinion, sureness = seeds.labels.copy(), np.zeros(len(fold))
        for number in np.unique(fold[fold >= 0]):
            held = fold == number
            outcome = self._model.predict(graph, seeds.only(~held), seeds.nodes[held])
            opinion[held] = np.where(outcome.tied, seeds.labels[held], outcome.choice)
            sureness[held] = outcome.confidence
        surest_first = np.argsort(-sureness, kind="stable")
        disputed = surest_first[(opinion != seeds.labels)[surest_first]]
        return seeds._replace(labels=opinion).only(disputed).to_dict(graph)
