"""Labelling in memory, with the caller's own nodes, classes and features."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

import nx_treessl as ts

from ..model import commands
from ..model.analysis import Analysis
from ..model.dataset import SEED, Dataset
from ..model.labelling import Labelling
from ..model.work import Work


class _GivenFeatures(Analysis):
    """Its features are any that `classify` takes, where the app's are columns of the graph."""

    def __init__(self, work: Work, dataset: Dataset, features: Any) -> None:
        super().__init__(work, dataset)
        self._features = features

    @property
    def feature_option(self) -> dict[str, Any]:
        return {} if self._features is None else {"features": self._features}


class InMemory(Labelling):
    """The app's model names nodes and classes by text. This turns them back."""

    def __init__(
        self, graph: ts.PreparedGraph, labels: Mapping[Hashable, Hashable], features: Any
    ) -> None:
        super().__init__()
        self._graph, self._features, self._dataset = graph, features, Dataset(graph.whole)
        whole = graph.whole.names(graph.rows)
        self._own_nodes = dict(zip(_texts(whole, "nodes"), graph.nodes, strict=True))
        classes = list(dict.fromkeys(labels.values()))
        self._classes = dict(zip(_texts(classes, "classes"), classes, strict=True))
        work = Work("", settings={"kind": graph.kind})
        given = {str(whole[graph.position(node)]): str(label) for node, label in labels.items()}
        work = work.after(commands.add_labels(work, given, "")) if given else work
        self._analysis = _GivenFeatures(replace(work, undo=()), self._dataset, features)

    def analyse(self) -> Analysis:
        return self._analysis

    def update(self, step: Callable[[Work], Work]) -> tuple[Work, Work]:
        before = self._analysis.work
        if (after := step(before)) is not before:
            self._analysis = _GivenFeatures(after, self._dataset, self._features)
        return before, after

    @property
    def labels(self) -> dict[Hashable, Hashable]:
        named = self._analysis.work.labels
        return {self._own_nodes[node]: self._class_named(name) for node, name in named.items()}

    @property
    def prediction(self) -> ts.Prediction | None:
        analysis, labels = self._analysis, self.labels
        if analysis.class_count < 2:
            return None
        if all(isinstance(label, str) for label in labels.values()):
            return analysis.prediction
        return analysis.once(
            "with the caller's classes",
            lambda: ts.classify(self._graph, labels, features=self._features, seed=SEED),
            self._dataset.models,
        )

    def _class_named(self, name: str) -> Hashable:
        """A new class is a number if it is typed as one, and all that were given are."""
        given = self._classes.values()
        are_numbers = given and all(isinstance(label, Integral) for label in given)
        is_number = name.removeprefix("-").isdecimal() and str(int(name)) == name
        return self._classes.get(name, int(name) if are_numbers and is_number else name)


def _texts(values: list[Hashable], what: str) -> list[str]:
    seen: dict[str, Hashable] = {}
    for value in values:
        if (twin := seen.setdefault(str(value), value)) is not value:
            raise ts.InputError(f"the {what} {twin!r} and {value!r} would look alike; rename one")
    return list(seen)
