"""What methods need to serve one kind of node in a graph that has several."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...graph import PreparedGraph
from ...labels import Seeds
from ...prediction.model import Model, Outcome
from ...runtime.errors import InputError


def seeds_in_whole(graph: PreparedGraph, seeds: Seeds) -> Seeds:
    return seeds._replace(nodes=graph.rows[seeds.nodes])


def on_whole(
    graph: PreparedGraph, seeds: Seeds, fit: Callable[[PreparedGraph, Seeds], Model]
) -> Model:
    """A model of `graph` from a method that knows no kinds, and so `fit`s the merged graph."""
    if graph.kind is None:
        return fit(graph, seeds)
    return _OnWhole(graph, seeds, fit(graph.whole, seeds_in_whole(graph, seeds)))


class _OnWhole(Model):
    """A model of the merged graph, asked about one kind of node."""

    def __init__(self, graph: PreparedGraph, seeds: Seeds, merged: Model) -> None:
        self.graph, self.seeds, self._merged = graph, seeds, merged

    def describe(self) -> dict[str, Any]:
        return self._merged.describe() | {"kind": self.graph.kind}

    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        return self._merged.predict(self.graph.rows if rows is None else self.graph.rows[rows])

    def refit(self, seeds: Seeds) -> Model:
        return _OnWhole(self.graph, seeds, self._merged.refit(seeds_in_whole(self.graph, seeds)))

    def influence(self, node: int) -> np.ndarray:
        return self._merged.influence(int(self.graph.rows[node]))

    def second_opinions(self) -> tuple[np.ndarray, np.ndarray]:
        return self._merged.second_opinions()


def features_by_kind(graph: PreparedGraph, features: Any) -> tuple[Any, dict[Hashable, Any]]:
    """The `features` argument for the nodes of `graph`, and that for each other kind."""
    whole = graph.whole
    if features is True and graph.kind is not None:
        features = {kind: True for kind in whole.kinds if whole.of_kind(kind).attributes} or True
    if not isinstance(features, Mapping) or not whole.kinds:
        if graph.kind is None:
            return features, {}
        if _is_matrix(features) and features.shape[0] == len(whole) > len(graph):
            return _rows(features, graph.rows), {}  # a row for each node of every kind
        return _by_id(graph, features), {}
    for kind in features:
        if kind not in whole.kinds:
            known = ", ".join(map(repr, whole.kinds))
            raise InputError(f"features has the kind {kind!r}, but the graph's kinds are {known}")
    if graph.kind is None:
        raise InputError("features are given by kind, so the labels must be of one kind of node")
    given = {
        kind: _by_id(whole.of_kind(kind), features[kind])
        for kind in whole.kinds
        if features.get(kind) is not None and features[kind] is not False
    }
    return given.pop(graph.kind, None), given


def _is_matrix(features: Any) -> bool:
    return sp.issparse(features) or (isinstance(features, np.ndarray) and features.ndim == 2)


def _by_id(graph: PreparedGraph, features: Any) -> Any:
    """A matrix whose row i is the id i, in the order of the nodes. All else stays as it is."""
    if not _is_matrix(features):
        return features
    matrix, ids = features, graph.nodes
    if ids == range(matrix.shape[0]):
        return matrix
    rows = np.array([int(text) if text.isdecimal() else -1 for text in map(str, ids)])
    lacking = (rows < 0) | (rows >= matrix.shape[0])
    if lacking.any():
        raise InputError(
            f"row i of a matrix of features is the {graph.kind} with the id i, but its "
            f"{matrix.shape[0]:,} rows have none for {ids[int(lacking.argmax())]!r}; "
            "give a DataFrame indexed by id"
        )
    return _rows(matrix, rows)


def _rows(matrix: Any, rows: np.ndarray) -> Any:
    return (sp.csr_array(matrix) if sp.issparse(matrix) else matrix)[rows]
