"""Groups that the app proposes when nobody has labelled anything, named by their leaders."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import nx_treessl as ts

from .colouring import Colouring
from .commands import Group
from .dataset import SEED, Dataset
from .names import Names
from .text import shortened

_LEADERS, _LEADER_LETTERS = 2, 26  # in a group's name
_NOTABLE_SHARE = 0.01  # of the nodes: a smaller component is not worth a class
_FEW, _STEP = 12, 1.5  # past so many communities, Fewer and More go by this factor


class Communities:
    def __init__(
        self, dataset: Dataset, names: Names, features: Sequence[str], count: int | None
    ) -> None:
        self._dataset, self._names, self._features, self._count = dataset, names, features, count

    def best(self) -> "Communities":
        """Those that are found when no count is given."""
        return Communities(self._dataset, self._names, self._features, None)

    @cached_property
    def found(self) -> ts.Prediction:
        def find() -> ts.Prediction:
            features = list(self._features) or None
            with warnings.catch_warnings(action="ignore"):  # the page says as much
                return ts.find_communities(
                    self._dataset.graph, self._count, features=features, seed=SEED
                )

        return self._dataset.memo.get(("communities", self._count, *self._features), find)

    @property
    def has_structure(self) -> bool:
        return bool(self.found.method["has_structure"])

    def summary(self, columns: Sequence[str] = ()) -> pd.DataFrame:
        """By community, with the marks found in these columns."""
        return self._dataset.memo.get(
            ("summary", self._count, tuple(self._features), tuple(columns)),
            lambda: ts.summarize_communities(self.found, features=list(columns) or False),
        )

    @cached_property
    def _is_member(self) -> np.ndarray:
        """Which nodes are shown in their community, and not as part of a small component."""
        component = self._dataset.component
        if self._count is None:
            is_notable = np.bincount(component) >= max(_NOTABLE_SHARE * len(component), 2)
        else:  # the components that were left over have no confidence at all
            is_notable = np.bincount(component, self.found.confidence) > 0
        return (is_notable | ~is_notable.any())[component]

    @cached_property
    def sizes(self) -> dict[Hashable, int]:
        """Community → its members, for those that are shown."""
        counts = np.bincount(self.found.class_index[self._is_member]).tolist()
        return {k: size for k, size in zip(self.found.classes, counts, strict=False) if size}

    @cached_property
    def names(self) -> dict[Hashable, str]:
        leaders, graph = self.summary()["leaders"].to_dict(), self._dataset.graph

        def name(number: Hashable) -> str:
            chief = graph.positions(leaders[number])
            return _group_name(
                self._names, chief[np.argsort(~self._is_member[chief], kind="stable")]
            )

        return {number: name(number) for number in self.sizes}

    @cached_property
    def colouring(self) -> Colouring:
        """A name in the legend starts with the number that exports give the community."""
        named = zip(self.names.items(), ts.class_colours(len(self.names)), strict=True)
        legend = {k: (f"{k} · {name}", colour) for (k, name), colour in named}
        return Colouring(self.found, legend, self._is_member, "in small components")

    def next_count(self, direction: int) -> int | None:
        """Fewer or more, or None if there can be no such count."""
        now = len(self.sizes)
        count = now + direction if now <= _FEW else round(now * _STEP**direction)
        return count if 2 <= count <= len(self.found) else None

    def groups(self) -> list[Group]:
        seeds, members = _by_value(self.found.seeds.items()), _by_value(self.found.items())
        return [
            Group(name, seeds[k], set(members[k])) for k, name in self.names.items() if k in seeds
        ]


def candidates(dataset: Dataset, settings: Mapping[str, Any]) -> pd.DataFrame:
    """The nodes that PageRank and common neighbours would make seeds, and those passed over."""
    key = "candidates", *settings.items()
    return dataset.memo.get(key, lambda: ts.seed_candidates(dataset.graph, **settings))


def candidate_groups(names: Names, table: pd.DataFrame) -> list[Group]:
    """The groups in a table of `candidates`."""
    return [
        Group(_group_name(names, [names.position_of[node] for node in seeds]), seeds, seeds)
        for seeds in _by_value(table["group"].dropna().items()).values()
    ]


def _group_name(names: Names, leaders: Any) -> str:
    return " & ".join(shortened(names[at], _LEADER_LETTERS) for at in leaders[:_LEADERS])


def _by_value(pairs: Iterable[tuple[Hashable, Any]]) -> dict[Any, list[str]]:
    groups: dict[Any, list[str]] = {}
    for node, value in pairs:
        groups.setdefault(value, []).append(str(node))
    return groups
