"""What follows from a piece of work as it stands. Nothing is computed before it is asked for."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

import nx_treessl as ts

from .colouring import Colouring, Legend
from .communities import Communities
from .controls import with_warnings
from .dataset import SEED, Dataset
from .meaning import table_of, with_meanings
from .memo import Memo
from .text import natural_key, shortened
from .work import MethodChoice, Work

T = TypeVar("T")

# The other jobs have one function each, where classes have `ts.METHODS`.
FUNCTIONS: dict[str, Any] = {"numbers": ts.regress, "labels": ts.classify_multilabel}
READERS: dict[str, Any] = {
    "classes": ts.read_labels,
    "numbers": ts.read_values,
    "labels": ts.read_label_sets,
}
_EXCERPT_LETTERS = 160
_SKIPS_TO_LEAVE = 3
_LATEST_KEPT = 2  # the method in use, and its rival


class Analysis:
    """With no seeds there are communities; with one class, a ranking; with more, a prediction.

    Positions are in the whole `graph`, which is drawn. Nodes are those of the `asked` one, which
    the library's results are for. The two differ if the nodes have kinds.
    """

    def __init__(self, work: Work, dataset: Dataset) -> None:
        self.work, self.dataset, self.graph, self.job = work, dataset, dataset.graph, work.job
        self.name_column = dataset.name_column(work.name_column)
        self.names = dataset.names(self.name_column)
        self.features = [column for column in work.features if column in dataset.columns]
        self._failures: dict[str, Exception] = {}

    @cached_property
    def _known(self) -> dict[int, Any]:
        found = self.names.position_of
        return {found[node]: known for node, known in self.work.known.items() if node in found}

    @cached_property
    def asked(self) -> ts.PreparedGraph:
        """The nodes of the kind that was chosen, or else of the seeds' kind, or of the first."""
        if (index := self.graph.kind_index) is None:
            return self.graph
        kinds = {str(kind): kind for kind in self.graph.kinds}
        if (chosen := self.work.settings.get("kind")) in kinds:
            return self.graph.of_kind(kinds[chosen])
        first, *others = set(index[list(self._known)].tolist()) or {0}
        return self.graph if others else self.graph.of_kind(list(self.graph.kinds)[first])

    @cached_property
    def places(self) -> np.ndarray:
        """Each position's place in `asked`, and so in a result's arrays; -1 for another kind."""
        places = np.full(len(self.graph), -1)
        places[self.asked.rows] = np.arange(len(self.asked))
        return places

    def node(self, position: int) -> Hashable:
        return self.asked.nodes[self.places[position]]

    def positions(self, nodes: Iterable[Hashable]) -> np.ndarray:
        return self.asked.rows[self.asked.positions(nodes)]

    def spread(self, values: Any) -> np.ndarray:
        """A result's numbers by position, with NaN for other kinds of node."""
        return np.append(np.asarray(values, float), np.nan)[self.places]

    @cached_property
    def seeds(self) -> dict[int, Any]:
        """Position → its class, number or set of labels, for the seeds that are asked about."""
        return {at: known for at, known in self._known.items() if self.places[at] >= 0}

    @cached_property
    def labels(self) -> dict[Hashable, Any]:
        """`seeds` by node."""
        return {self.node(at): known for at, known in self.seeds.items()}

    @cached_property
    def class_names(self) -> list[str]:
        """The classes or labels that some seed has, in order."""
        given = self.seeds.values() if self.job != "numbers" else ()
        return sorted(set().union(*given) if self.job == "labels" else set(given), key=natural_key)

    @property
    def class_count(self) -> int:
        return len(self.class_names)

    @cached_property
    def can_predict(self) -> bool:
        """Whether two of the seeds differ."""
        return len(set(self.seeds.values())) > 1

    @property
    def has_one_class(self) -> bool:
        return self.job == "classes" and self.class_count == 1

    @cached_property
    def key(self) -> Hashable:
        """Equal for two analyses of a dataset that learn from the same."""
        return frozenset(self.seeds.items()), self.basis

    @property
    def basis(self) -> Hashable:
        """All that is learnt from, but the seeds."""
        return self.job, self.asked.kind, tuple(self.features), self.work.by_meaning

    def once(self, what: Any, compute: Callable[[], T], memo: Memo | None = None) -> T:
        """A result that depends on the seeds, the features and `what`."""
        if failure := self._failures.get(repr(what)):
            raise failure  # several parts of a page ask, and a failure may take long
        try:
            return (memo or self.dataset.memo).get((self.key, repr(what)), compute)
        except Exception as error:
            self._failures[repr(what)] = error
            raise

    def knows(self, what: Any) -> bool:
        return (self.key, repr(what)) in self.dataset.memo

    @property
    def feature_option(self) -> dict[str, Any]:
        """The keyword that gives the library the ticked columns, if there are any."""
        if not self.features:
            return {}
        if self.asked is self.graph:
            return {"features": self._features_of(self.graph)}
        kinds = (self.graph.of_kind(kind) for kind in self.graph.kinds)
        having = (kind for kind in kinds if kind.attributes.keys() & self.features)
        return {"features": {kind.kind: self._features_of(kind) for kind in having}}

    @property
    def own_feature_option(self) -> dict[str, Any]:
        """`feature_option` without the other kinds' columns, which communities cannot use."""
        features = self.feature_option.get("features")
        own = features.get(self.asked.kind) if isinstance(features, dict) else features
        return {} if own is None else {"features": own}

    def _features_of(self, nodes: ts.PreparedGraph) -> Any:
        columns = [column for column in self.features if column in nodes.attributes]
        if not self.work.by_meaning or self.dataset.rows is not None:  # rows have their vectors
            return columns
        return self.dataset.models.get(
            ("meanings", nodes.kind, *columns), lambda: with_meanings(table_of(nodes, columns))
        )

    def arguments(self, choice: MethodChoice) -> dict[str, Any]:
        """The keywords for a method, but for its random seed."""
        return choice.options | (self.feature_option if choice.method.takes_features else {})

    @property
    def choice(self) -> MethodChoice:
        """The method in use. Numbers and several labels are always found automatically."""
        return self.work.choice(name=None if self.job == "classes" else "classify")

    @property
    def prediction(self) -> Any:
        """A `ts.Prediction`, `ts.Regression` or `ts.MultilabelPrediction`, if `can_predict`."""
        return self.predict(self.choice)

    @property
    def is_classified(self) -> bool:
        """Whether there is a `prediction`. If the method fails, the seeds can still be edited."""
        try:
            return self.can_predict and self.prediction is not None
        except Exception:  # the canvas says why
            return False

    @property
    def warnings(self) -> list[str]:
        """Those that the prediction came with."""
        return self._predicted(self.choice)[1] if self.is_classified else []

    def predict(self, choice: MethodChoice) -> Any:
        return self._predicted(choice)[0]

    def _predicted(self, choice: MethodChoice) -> tuple[Any, list[str]]:
        return self.once(
            ("predict", choice), lambda: with_warnings(self._predict, choice), self.dataset.models
        )

    def _predict(self, choice: MethodChoice) -> Any:
        """Update the last prediction with these settings, which is quicker than starting over."""
        settings, latest = repr((choice, self.basis)), self.dataset.latest
        if (last := latest.get(settings)) is None:
            run = FUNCTIONS.get(self.job, choice.method.run)
            prediction = run(self.asked, self.labels, seed=SEED, **self.arguments(choice))
        else:
            prediction = last.with_labels(_changes(last.seeds, self.labels))
        others = [pair for pair in latest.items() if pair[0] != settings]
        self.dataset.latest = dict([*others, (settings, prediction)][-_LATEST_KEPT:])
        return prediction

    def disagreement(self) -> np.ndarray:
        """1 where the rival method gives another class, 0 for the same, and NaN if neither does."""
        ours = self.prediction.class_index
        theirs = self.predict(self.work.choice("rival")).class_index
        return self.spread(np.where((ours < 0) & (theirs < 0), np.nan, ours != theirs))

    def column_uses(self) -> dict[str, str]:
        """Column → how it was used, once something has learnt from the columns."""
        method = self.prediction.method if self.is_classified else {}
        if self.job == "classes" and self.features and not self.seeds:
            method = self.communities.found.method
        taken = dict.fromkeys(self.work.class_columns, "the labels, so never learnt from")
        return {**method["features"], **taken} if method.get("features") else {}

    def search(self, query: str) -> list[int]:
        """The nodes that `query` finds: by name or id first, and then by their attributes."""
        return self.dataset.searches.get(
            (self.name_column, query),
            lambda: list(dict.fromkeys(self.names.search(query) + self.dataset.mentioning(query))),
        )

    def excerpt(self, position: int) -> str:
        """The start of a node's chief text, if it has one besides its name."""
        titles = (title for title in self.dataset.text_columns if title != self.name_column)
        text = next((self.dataset.columns[title][position] for title in titles), None)
        return shortened(str(text or ""), _EXCERPT_LETTERS)

    def explain(self, position: int, *label: str) -> Any:
        what, node = ("why", self.choice, position, label), self.node(position)
        return self.once(what, lambda: self.prediction.explain(node, *label))

    def evaluate(self, choice: MethodChoice) -> Any:
        method = FUNCTIONS.get(self.job, choice.name)
        return ts.evaluate(self.asked, self.labels, method, seed=SEED, **self.arguments(choice))

    def suggestion(self) -> int | None:
        """The node most worth labelling, or None if all are labelled or skipped."""
        places = self.places[self._passed_over()]
        skipped = self.asked.names(places[places >= 0])
        if self.can_predict:
            found = self.prediction.suggest(1, skipped)
        else:
            alike = dict.fromkeys(self.labels, "seed")
            found = ts.suggest_nodes(
                self.asked, alike, exclude=skipped, seed=SEED, **self.feature_option
            )
        return int(self.positions(found)[0]) if found else None

    def _passed_over(self) -> np.ndarray:
        """The skipped nodes, and the rest of any lesser component where the person gave up.

        A component with no seed is served first, so its every node would have to be skipped.
        """
        known = self.names.position_of
        skipped = np.array([known[node] for node in self.work.skipped if node in known], int)
        if len(skipped) < _SKIPS_TO_LEAVE:
            return skipped
        component = self.dataset.component
        sizes = np.bincount(component)
        is_left = np.bincount(component[skipped], minlength=len(sizes)) >= _SKIPS_TO_LEAVE
        is_left[component[list(self.seeds)]] = is_left[sizes.argmax()] = False
        return np.union1d(skipped, np.flatnonzero(is_left[component]))

    def likeness(self, name: str) -> dict[Hashable, float]:
        """Node → its likeness to the seeds of a class, the most alike first."""
        examples = {node: label for node, label in self.labels.items() if label == name}
        return self.once(
            ("likeness", name),
            lambda: ts.rank_similar(self.asked, examples, **self.feature_option),
        )

    def review_list(self, name: str) -> pd.DataFrame:
        """The nodes that are not seeds, by node, the likeliest to have a class or label first."""
        if self.has_one_class or not self.choice.method.gives_probabilities:
            others = {k: v for k, v in self.likeness(name).items() if k not in self.labels}
            index = pd.Index(list(others), object, tupleize_cols=False)
            return pd.DataFrame({"likeness": list(others.values())}, index, dtype=float)
        what = "ranking", self.choice, name
        return self.once(what, lambda: self.prediction.ranking(name))

    @cached_property
    def communities(self) -> Communities:
        """As many as the person has asked for."""

        def find(count: int | None) -> ts.Prediction:
            return ts.find_communities(self.asked, count, seed=SEED, **self.own_feature_option)

        return Communities(self.dataset, self.names, find, self.basis, self.work.community_count)

    @cached_property
    def colouring(self) -> Colouring | None:
        """What gives the nodes their classes on screen, if anything does."""
        if self.job != "classes":
            return None
        if not self.seeds:
            return self.communities.colouring
        return Colouring.of(self.prediction, self.legend) if self.can_predict else None

    @cached_property
    def legend(self) -> Legend:
        """Of the person's classes."""
        return {name: (name, colour) for name, colour in self.work.colours.items()}


def _changes(old: Mapping[Hashable, Any], new: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
    return {
        node: new.get(node) for node in old.keys() | new.keys() if old.get(node) != new.get(node)
    }
