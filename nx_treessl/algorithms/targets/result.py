"""What the results of both targets have."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, ClassVar, Self

import numpy as np

from ...graph import PreparedGraph
from ...linalg.csr import frozen
from ...prediction.by_node import ByNode
from ...runtime.blas import serial_blas
from ...runtime.checks import check_integer
from ...runtime.errors import InputError
from .process import NOISE
from .record import Arguments, Record, given, read_later
from .suggestion import most_informative
from .views.sources import Sources

_FAINT = 0.85  # of the variance; if chance has more, nothing was found


class Result(ByNode):
    """A read-only mapping by node, of a model with a `process`, a `record` and `known` nodes."""

    _name: ClassVar[str]  # of the function
    _subject: ClassVar[str]  # "a node's value goes"

    def __init__(self, model: Any) -> None:
        self.model, self.graph = model, model.process.sources.graph
        is_seed = np.zeros(len(self.graph), bool)
        is_seed[model.known.nodes] = True
        self.is_seed = frozen(is_seed, bool)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model,)

    @property
    def seeds(self) -> dict[Hashable, Any]:
        """What was given of each known node."""
        return self.model.known.to_dict(self.graph)

    @property
    def method(self) -> dict[str, Any]:
        """The function's ``name``, its ``seed``, the ``weights`` of the views as shares of the
        variance, the main ``finding``, and how each column of the ``features`` was used."""
        record, features = self.model.record, self.model.process.sources.features
        total, falling = sum(record.weights.values()), sorted(record.weights.items(), key=_weight)
        shares = {phrase: round(weight / total, 3) for phrase, weight in falling}
        chief = next((phrase for phrase in shares if phrase != NOISE), None)
        found = chief is not None and shares[NOISE] < _FAINT
        method = {
            "name": self._name,
            "seed": record.arguments.random_seed,
            "finding": f"{self._subject} "
            + (f"mostly by {chief}" if found else "mostly by chance"),
            "weights": shares,
            "features": {} if features is None else self._notes(features),
        }
        return method if self.graph.kind is None else method | {"kind": self.graph.kind}

    def suggest(self, n: int = 1, exclude: Iterable[Hashable] = ()) -> list[Hashable]:
        """The unknown nodes that it would help most to know, best first.

        Parameters
        ----------
        n : int
            How many.
        exclude : iterable
            Nodes never to suggest.
        """
        allowed = ~self.is_seed
        allowed[self.graph.positions(exclude)] = False
        if not check_integer("n", n, 0) or not allowed.any():
            return []
        with serial_blas():
            chosen = most_informative(self.model.process, np.flatnonzero(~self.is_seed), allowed, n)
        return self.graph.names(chosen)

    def with_labels(self, changes: Mapping[Any, Any]) -> Self:
        """A new result, with known nodes added, changed or removed.

        It equals that of a fresh call, and reuses this one's views of the graph.

        Parameters
        ----------
        changes : mapping
            Node → what is now known of it, or None to make it unknown.
        """
        if not hasattr(changes, "items"):
            raise InputError(f"changes must be a mapping by node, not {type(changes).__name__}")
        cells = self._read(self.graph, changes)
        names = self.graph.names(self.graph.positions(cells))
        known = self.seeds | dict(zip(names, cells.values(), strict=True))
        return self._fit(self.model.process.sources, given(known), self.model.record.arguments)

    def apply(self, G: Any, *, features: Any = None) -> Self:
        """The result for a later graph, from what is known of the nodes that are still in it.

        The columns' formats, the weights of the views and the calibration are kept.

        Parameters
        ----------
        G : any graph
            It may have new nodes and edges, and lack old ones.
        features : optional
            Those of `G`, if the first call had features that were not node attributes.
        """
        return self._apply(self.model.record, *read_later(self.model.record, G, features))

    @staticmethod
    @abstractmethod
    def _read(graph: PreparedGraph, known: Any, /) -> dict[Hashable, Any]:
        """By node, with None for one that is unknown."""

    @classmethod
    @abstractmethod
    def _fit(cls, sources: Sources, known: dict[Hashable, Any], arguments: Arguments) -> Self: ...

    @classmethod
    @abstractmethod
    def _apply(cls, record: Record, sources: Sources, known: dict[Hashable, Any]) -> Self: ...

    def _notes(self, features: Any) -> dict[Hashable, str]:
        return features.report

    def _influence(self, position: int, among: Any = slice(None)) -> dict[Hashable, float]:
        """Known node → its share of what pulls the estimate its way, largest first."""
        process = self.model.process
        with serial_blas():
            pulls = np.maximum(process.influence(position), 0, dtype=np.float64)
        pulls[process.nodes == position] = 0
        nodes, pulls = process.nodes[among], pulls[among]
        order = np.argsort(-pulls, kind="stable")[: np.count_nonzero(pulls)]
        shares = (pulls[order] / pulls.sum()).tolist()
        return dict(zip(self.graph.names(nodes[order]), shares, strict=True))


def _weight(item: tuple[str, float]) -> float:
    return -item[1]
