"""What every result with one class for each node has."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse as sp

from ..graph import LocalEdges
from ..labels import encode
from ..linalg.csr import frozen
from ..runtime.errors import InputError
from .by_node import ByNode
from .display import as_html
from .explanation import Explanation, explain_node
from .model import Model, Outcome
from .suggestion import choose_nodes

if TYPE_CHECKING:
    import pandas as pd


class Prediction(ByNode):
    """A read-only mapping of node → class, with None where nothing speaks for any class.

    It is a `Classification` from `classify`, a `Scoring` from `generalized_ssl` and
    `tree_ensemble_predict`, and a `Partition` from `find_communities`. Those say what their
    `scores` and `confidence` are.

    Attributes
    ----------
    graph : PreparedGraph
        The graph that was classified.
    classes : tuple
        The classes, sorted, whatever the order of the labels.
    class_index : ndarray
        Each node's position in `classes`, or -1 where it has no class.
    is_seed : ndarray
        Whether each node's class was given.
    """

    # Only a `Classification` has the probabilities to forecast these; `evaluate` can for any.
    expected_accuracy: float | None = None
    interval: tuple[float, float] | None = None

    def __init__(self, model: Model, rows: np.ndarray | None = None) -> None:
        self.model, self._rows = model, rows
        self.graph, self.classes = model.graph, model.seeds.classes
        scores, choice, confidence, tied = model.predict(rows)
        at, labels = model.seeds.nodes, model.seeds.labels
        if rows is not None:
            asked = np.isin(at, rows)
            at, labels = np.searchsorted(rows, at[asked]), labels[asked]
        is_seed = np.zeros(len(choice), bool)
        choice[at], confidence[at], tied[at], is_seed[at] = labels, 1.0, False, True
        self.class_index, self.is_seed = frozen(choice, np.int32), frozen(is_seed, bool)
        self.outcome = Outcome(scores, self.class_index, frozen(confidence, np.float64), tied)

    @cached_property
    def scores(self) -> np.ndarray:
        """An array of nodes × classes, in the order of `nodes` and `classes`.

        A node's class is its best score, except at seeds, which keep their class, and where
        scores underflow.
        """
        scores = self.outcome.scores
        return frozen(scores.toarray() if sp.issparse(scores) else scores, np.float64)

    @cached_property
    def confidence(self) -> "pd.Series":
        """A read-only pandas Series by node, from 0 to 1: 1 at seeds, 0 where there is no class.

        ``np.asarray`` of it is in node order.
        """
        import pandas as pd

        return pd.Series(self.outcome.confidence, self._index, name="confidence", copy=False)

    @cached_property
    def method(self) -> dict[str, Any]:
        """The ``name`` of the function, and what it was given or chose."""
        return self.model.describe()

    @property
    def seeds(self) -> dict[Hashable, Hashable]:
        """The labels that were given."""
        return self.model.seeds.to_dict(self.graph)

    @cached_property
    def tied(self) -> frozenset[Hashable]:
        """The nodes whose best classes are level.

        They take the first of those in `classes`. From `classify`, where the names of the classes
        play no part, they take the class whose first seed comes first by name.
        """
        return frozenset(self.graph.names(self.positions[self.outcome.tied]))

    @property
    def disputed(self) -> frozenset[Hashable]:
        """The seeds that the other seeds would put in another class. Computed on first use."""
        return frozenset(self._disputes)

    @property
    def second_opinions(self) -> Mapping[Hashable, Hashable]:
        """The class that the other seeds give each `disputed` seed, the surest first."""
        return MappingProxyType(self._disputes)

    def ranking(self, label: Hashable, n: int | None = None) -> "pd.DataFrame":
        """Only a `Classification` has the probabilities to rank by; others raise `InputError`."""
        raise InputError(f"{self.method['name']} gives no probabilities to rank by; classify does")

    def explain(self, node: Hashable) -> Explanation:
        """Say why `node` has its class, as `explain` does.

        Parameters
        ----------
        node : node
            Any node of the prediction.
        """
        position = self.graph.position(node)
        row = np.flatnonzero(self.positions == position)
        if not len(row):
            raise InputError(f"node {node!r} is not among those that the prediction covers")
        self.graph.store.check_unchanged()
        return explain_node(self.model, position, self.outcome.at(row), self._neighbours(position))

    def suggest(self, n: int = 1, exclude: Iterable[Hashable] = ()) -> list[Hashable]:
        """The nodes most worth labelling next, best first, as `suggest_nodes` gives them.

        Parameters
        ----------
        n : int
            How many.
        exclude : iterable
            Nodes never to suggest.
        """
        self.graph.store.check_unchanged()
        doubt = np.zeros(len(self.graph))
        doubt[self.positions] = 1 - self.outcome.confidence if len(self.classes) > 1 else 1
        seed = self.method.get("seed", 0)
        return choose_nodes(
            self.graph, self.model.proximity(), self.model.seeds, doubt, n, exclude, seed
        )

    def with_labels(self, changes: Mapping[Any, Any]) -> "Prediction":
        """A new prediction by the same method, with labels added, changed or removed.

        It equals that of a fresh call but for near ties, and reuses this one's work.

        Parameters
        ----------
        changes : mapping
            Node → its class, or None to remove its label.
        """
        self.graph.store.check_unchanged()
        if not hasattr(changes, "items"):
            raise InputError(f"changes must map nodes to classes, not {type(changes).__name__}")
        nodes = self.graph.names(self.graph.positions(changes.keys()))
        changed = dict(zip(nodes, (label for _, label in changes.items()), strict=True))
        seeds = encode(self.graph, self.seeds | changed)
        return self._presenting(self.model.refit(seeds), self._rows)

    def apply(self, G: Any, *, features: Any = None, prior: Any = None) -> "Prediction":
        """The prediction for a later graph, by the model that `classify` fitted.

        It keeps the labels, the columns' formats, the weights of the evidence and the
        calibration. Nothing is fitted again.

        Parameters
        ----------
        G : any graph
            It may have new nodes and edges, and lack old ones.
        features, prior : optional
            Those of `G`, as `classify` takes them.
        """
        return self._presenting(self.model.applied(G, features, prior))

    def communities(self) -> dict[Hashable, set[Hashable]]:
        """Class → its nodes. Unreachable nodes are in none."""
        members: dict[Hashable, set[Hashable]] = {label: set() for label in self.classes}
        for node, label in self.items():
            if label is not None:
                members[label].add(node)
        return members

    def to_pandas(self, scores: bool = False) -> "pd.DataFrame":
        """A table by node: ``class``, ``confidence``, ``seed``, and ``label`` if it has names.

        Parameters
        ----------
        scores : bool
            Add a column of `scores` for each class, named by the class. A class whose name is
            taken by another column gets ``score_`` before it.
        """
        import pandas as pd

        classes = pd.Series(self._cells(), self._index, dtype=object)
        table = self._table({"class": classes, "confidence": self.outcome.confidence})
        return self._with_scores(table, self.scores, self.classes) if scores else table

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} by {self.method['name']}: {len(self):,} nodes, "
            f"{len(self.classes):,} classes, {len(self.model.seeds.nodes):,} seeds, "
            f"{np.count_nonzero(self.class_index < 0):,} unreachable>"
        )

    def __getstate__(self) -> dict[str, Any]:
        # `method` may need edges that a pickle leaves on their cluster. The rest is derived.
        kept = "model", "graph", "classes", "class_index", "is_seed", "outcome", "method", "_rows"
        return {name: getattr(self, name) for name in kept}

    def _repr_html_(self) -> str:
        return as_html(self, self._findings())

    def _findings(self) -> list[str]:
        """What a notebook says of the result, above its tables."""
        return []

    def _presenting(self, model: Model, rows: np.ndarray | None = None) -> "Prediction":
        """The result of a model that was derived from this one's."""
        return type(self)(model, rows)

    def _neighbours(self, position: int) -> dict[Hashable, int]:
        if self._rows is not None or not isinstance(self.graph.whole.store, LocalEdges):
            return {}
        others = self.graph.adjacency.indices[self.graph.adjacency.row(position)]
        counts = Counter(self.class_index[others[others != position]].tolist())
        return {self.classes[k]: count for k, count in counts.most_common() if k >= 0}

    def __getitem__(self, node: Hashable) -> Any:
        try:
            return self._by_node[node]
        except KeyError:  # a node with a kind may be given by its id or by its pair
            if not self.graph.whole.kinds or (position := self.graph.find(node)) is None:
                raise
        return self._by_node[self.graph.nodes[position]]

    def _cells(self) -> list[Any]:
        return np.fromiter((*self.classes, None), object)[self.class_index].tolist()

    @cached_property
    def _disputes(self) -> dict[Hashable, Hashable]:
        graph, seeds = self.graph, self.model.seeds
        graph.store.check_unchanged()
        opinion, sureness = self.model.second_opinions()
        surest_first = np.argsort(-sureness, kind="stable")
        disputed = surest_first[(opinion != seeds.labels)[surest_first]]
        return seeds._replace(labels=opinion).only(disputed).to_dict(graph)
