"""What follows from a piece of work as it stands. Nothing is computed before it is asked for."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

import nx_treessl as ts

from .colouring import Colouring, Legend
from .communities import Communities
from .dataset import SEED, Dataset
from .memo import Memo
from .text import shortened
from .work import MethodChoice, Work

T = TypeVar("T")

_FOLDS = 5
_EXCERPT_LETTERS = 160
_SKIPS_TO_LEAVE = 3
_LATEST_KEPT = 2  # the method in use, and its rival


class Analysis:
    """With no seeds there are communities; with one class, a ranking; with more, a prediction."""

    def __init__(self, work: Work, dataset: Dataset) -> None:
        self.work, self.dataset, self.graph = work, dataset, dataset.graph
        self.name_column = dataset.name_column(work.name_column)
        self.names = dataset.names(self.name_column)
        self.features = [column for column in work.features if column in dataset.columns]
        self._failures: dict[str, Exception] = {}

    @cached_property
    def seeds(self) -> dict[int, str]:
        """Position → class, for the seeds that this reading of the file has."""
        known = self.names.position_of
        return {known[node]: name for node, name in self.work.labels.items() if node in known}

    @cached_property
    def labels(self) -> dict[Hashable, str]:
        return {self.graph.nodes[at]: name for at, name in self.seeds.items()}

    @cached_property
    def class_count(self) -> int:
        return len(set(self.seeds.values()))

    @cached_property
    def key(self) -> Hashable:
        """Equal for two analyses of a dataset that learn from the same."""
        return frozenset(self.seeds.items()), tuple(self.features)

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
        return {"features": self.features} if self.features else {}

    def arguments(self, choice: MethodChoice) -> dict[str, Any]:
        """The keywords for a method, but for its random seed."""
        return choice.options | (self.feature_option if choice.method.takes_features else {})

    @property
    def prediction(self) -> ts.Prediction:
        """By the method in use. It needs seeds of two classes."""
        return self.predict(self.work.choice())

    @property
    def is_classified(self) -> bool:
        """Whether there is a `prediction`. If the method fails, the seeds can still be edited."""
        try:
            return self.class_count > 1 and self.prediction is not None
        except Exception:  # the canvas says why
            return False

    def predict(self, choice: MethodChoice) -> ts.Prediction:
        return self.once(("predict", choice), lambda: self._predict(choice), self.dataset.models)

    def _predict(self, choice: MethodChoice) -> ts.Prediction:
        """Update the last prediction with these settings, which is quicker than starting over."""
        arguments, latest = self.arguments(choice), self.dataset.latest
        settings = repr((choice.name, arguments))
        if (last := latest.get(settings)) is None:
            prediction = choice.method.run(self.graph, self.labels, seed=SEED, **arguments)
        else:
            prediction = last.with_labels(_changes(last.seeds, self.labels))
        others = [pair for pair in latest.items() if pair[0] != settings]
        self.dataset.latest = dict([*others, (settings, prediction)][-_LATEST_KEPT:])
        return prediction

    def disagreement(self) -> np.ndarray:
        """1 where the rival method gives another class, 0 for the same, and NaN if neither does."""
        ours = self.prediction.class_index
        theirs = self.predict(self.work.choice("rival")).class_index
        return np.where((ours < 0) & (theirs < 0), np.nan, ours != theirs)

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

    def explain(self, position: int) -> ts.Explanation:
        what, node = ("why", self.work.choice(), position), self.graph.nodes[position]
        return self.once(what, lambda: self.prediction.explain(node))

    def evaluate(self, choice: MethodChoice) -> ts.Evaluation:
        return ts.evaluate(
            self.graph, self.labels, choice.name, folds=_FOLDS, seed=SEED, **self.arguments(choice)
        )

    def suggestion(self) -> int | None:
        """The node most worth labelling, or None if all are labelled or skipped."""
        skipped = self.graph.names(self._passed_over())
        if self.class_count > 1:
            found = self.prediction.suggest(1, skipped)
        else:
            found = ts.suggest_nodes(
                self.graph, self.labels, exclude=skipped, seed=SEED, **self.feature_option
            )
        return self.graph.position(found[0]) if found else None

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
            lambda: ts.rank_similar(self.graph, examples, **self.feature_option),
        )

    def review_list(self, name: str) -> pd.DataFrame:
        """The nodes that are not seeds, by node, the likeliest to be of a class first."""
        if self.class_count == 1 or not self.work.choice().method.gives_probabilities:
            others = {k: v for k, v in self.likeness(name).items() if k not in self.labels}
            index = pd.Index(list(others), object, tupleize_cols=False)
            return pd.DataFrame({"likeness": list(others.values())}, index, dtype=float)
        what = "ranking", self.work.choice(), name
        return self.once(what, lambda: self.prediction.ranking(name))

    @cached_property
    def communities(self) -> Communities:
        """As many as the person has asked for."""
        return Communities(self.dataset, self.names, self.features, self.work.community_count)

    @cached_property
    def colouring(self) -> Colouring | None:
        """What gives the nodes their classes on screen, if anything does."""
        if not self.seeds:
            return self.communities.colouring
        return Colouring.of(self.prediction, self.legend) if self.class_count > 1 else None

    @cached_property
    def legend(self) -> Legend:
        """Of the person's classes."""
        return {name: (name, colour) for name, colour in self.work.colours.items()}


def _changes(old: Mapping[Hashable, Any], new: Mapping[Hashable, Any]) -> dict[Hashable, Any]:
    return {
        node: new.get(node) for node in old.keys() | new.keys() if old.get(node) != new.get(node)
    }
