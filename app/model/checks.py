"""Checks that classify the graph again and again, and so on a large one wait to be asked for."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from .analysis import Analysis

_QUICK_EDGES = 100_000


class Checked(NamedTuple):
    result: Any
    labels: Mapping[Hashable, Any]  # that it was run on


class Checks:
    """A slow check's result outlives changes to the seeds, so its list can be worked through."""

    def __init__(self) -> None:
        self._asked: object = None
        self._results: dict[Hashable, Checked] = {}

    def ask_for(self, analysis: Analysis, what: Any) -> None:
        self._asked = analysis.key, what

    def latest(self, analysis: Analysis, what: Any, compute: Callable[[], Any]) -> Checked | None:
        key = analysis.dataset.key, analysis.basis, repr(what)
        is_quick = analysis.dataset.summary["pairs"] < _QUICK_EDGES or analysis.knows(what)
        if is_quick or self._asked == (analysis.key, what):
            self._results[key] = Checked(analysis.once(what, compute), analysis.labels)
        return self._results.get(key)
