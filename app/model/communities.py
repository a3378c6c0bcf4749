"""Groups that the app proposes when nobody has labelled anything, named by their leaders."""

import warnings
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import nx_treessl as ts

from .colouring import Colouring
from .commands import Group
from .dataset import Dataset
from .names import Names
from .text import shortened

_LEADERS, _LEADER_LETTERS = 2, 26  # in a group's name
_NOTABLE_SHARE = 0.01  # of the nodes: a smaller component is not worth a class
_FEW, _STEP = 12, 1.5  # past so many communities, Fewer and More go by this factor


class Communities:
    def __init__(
        self,
        dataset: Dataset,
        names: Names,
        find: Callable[[int | None], Any],
        basis: Hashable,
        count: int | None,
    ) -> None:
        """`find` gives so many communities, and `basis` tells its results from any others."""
        self._dataset, self._names, self._find, self._basis = dataset, names, find, basis
        self._count = count

    def best(self) -> "Communities":
        """Those that are found when no count is given."""
        return Communities(self._dataset, self._names, self._find, self._basis, None)

    @cached_property
    def found(self) -> Any:
        def find() -> Any:
            with warnings.catch_warnings(action="ignore"):  # the page says as much
                return self._find(self._count)

        return self._dataset.memo.get(("communities", self._count, self._basis), find)

    @property
    def has_structure(self) -> bool:
        return bool(self.found.has_structure)

    def summary(self, columns: Sequence[str] = ()) -> pd.DataFrame:
        """By community, with the marks found in these columns."""
        own = [column for column in columns if column in self.found.graph.attributes]
        return self._dataset.memo.get(
            ("summary", self._count, self._basis, *own),
            lambda: ts.summarize_communities(self.found, features=own or False),
        )

    @cached_property
    def _is_member(self) -> np.ndarray:
        """Which nodes are shown in their community, and not as part of a small component."""
        component = self._dataset.component[self.found.graph.rows]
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
        leaders, graph = self.summary()["leaders"].to_dict(), self.found.graph

        def name(number: Hashable) -> str:
            chief = graph.positions(leaders[number])
            members_first = chief[np.argsort(~self._is_member[chief], kind="stable")]
            return _group_name(self._names, graph.rows[members_first])

        return {number: name(number) for number in self.sizes}

    @cached_property
    def colouring(self) -> Colouring:
        """A name in the legend starts with the community's number."""
        named = zip(self.names.items(), ts.class_colours(len(self.names)), strict=True)
        legend = {k: (f"{k} · {name}", colour) for (k, name), colour in named}
        return Colouring(self.found, legend, self._is_member, "in small components")

    def next_count(self, direction: int) -> int | None:
        """Fewer or more, or None if there can be no such count."""
        now = len(self.sizes)
        count = now + direction if now <= _FEW else round(now * _STEP**direction)
        return count if 2 <= count <= len(self.found) else None

    def groups(self) -> list[Group]:
        seeds, members = (
            _by_value(self._names, self.found.graph, k) for k in (self.found.seeds, self.found)
        )
        return [
            Group(name, seeds[k], set(members[k])) for k, name in self.names.items() if k in seeds
        ]


def candidates(
    dataset: Dataset, asked: ts.PreparedGraph, settings: Mapping[str, Any]
) -> pd.DataFrame:
    """The nodes that PageRank and common neighbours would make seeds, and those passed over."""
    key = "candidates", asked.kind, *settings.items()
    return dataset.memo.get(key, lambda: ts.seed_candidates(asked, **settings))


def candidate_groups(names: Names, asked: ts.PreparedGraph, table: pd.DataFrame) -> list[Group]:
    """The groups in a table of `candidates`."""
    return [
        Group(_group_name(names, [names.position_of[node] for node in seeds]), seeds, seeds)
        for seeds in _by_value(names, asked, table["group"].dropna().to_dict()).values()
    ]


def _group_name(names: Names, leaders: Any) -> str:
    return " & ".join(shortened(names[at], _LEADER_LETTERS) for at in leaders[:_LEADERS])


def _by_value(
    names: Names, asked: ts.PreparedGraph, values: Mapping[Any, Any]
) -> dict[Any, list[str]]:
    """Each value → the ids of the nodes that have it."""
    groups: dict[Any, list[str]] = {}
    for at, value in zip(
        asked.rows[asked.positions(values)].tolist(), values.values(), strict=True
    ):
        groups.setdefault(value, []).append(names.ids[at])
    return groups
