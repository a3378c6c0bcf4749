"""The graph that `classify` walks on where there are relations: its paths' ties, mixed."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...convert.kinds import from_relations
from ...graph import LocalEdges, Nodes, PreparedGraph
from ...graph.stores import EdgesAmong
from ...kinds.paths import Path
from ...kinds.ties import Ties
from ...links import FAINT, Links, Views, new_views, views_of

Mix = list[tuple[Path, float]]

_USUAL_DEGREE = 8  # the ties are scaled to this mean, so that they read as counts of neighbours
_EVENNESS = 0.7  # 0 would count each tie alike, and 1 would give each path the same total
_FAR_STRENGTH = 0.5  # of a relation that no short path reaches
_PADDING = 0.4  # of the mean degree; else each small group that shares an end would trap a walk


def walked_graph(graph: PreparedGraph, strengths: Mapping[str, float] | None) -> PreparedGraph:
    """The nodes of `graph`, linked along each path by its strength. By default all count alike."""
    is_local_view = graph.kind is not None and isinstance(graph.whole.store, LocalEdges)
    if not graph.paths and not is_local_view:
        return graph
    mix = [
        (path, 1.0 if strengths is None else strengths.get(path.name, 0)) for path in graph.paths
    ]
    mix = [(path, strength) for path, strength in mix if strength]
    latest: dict[Any, PreparedGraph] = graph.cached("walked", dict)  # just one: each may be large
    key = tuple(mix)
    if (walked := latest.get(key)) is None:
        walked = PreparedGraph(Nodes(graph.nodes), _MixedPaths(graph, mix), graph.report)
        latest.clear()
        latest[key] = walked
    return walked


def shares_of_walks(walked: PreparedGraph) -> dict[str, float]:
    """Each path's share of the ties in a `walked_graph`."""
    assert isinstance(walked.store, _MixedPaths)
    total = _USUAL_DEGREE * len(walked)
    return {path.name: w * float(path.degrees.sum()) / total for path, w in walked.store.weights}


def merged_links(walked: PreparedGraph) -> Links:
    """Those of the whole graph, with its relations as strong as in a `walked_graph`."""
    assert isinstance(walked.store, _MixedPaths)
    return walked.store.merged.sharp


class _MixedPaths:
    """An `EdgeStore` of ties, which are known only by their products."""

    def __init__(self, graph: PreparedGraph, mix: Mix) -> None:
        weights = np.array([strength / _usual_degree(path) ** _EVENNESS for path, strength in mix])
        total = weights @ [path.degrees.mean(dtype=np.float64) for path, _ in mix]
        weights *= _USUAL_DEGREE / (total or 1)
        self._graph, self._mix = graph, mix
        self.weights = [(path, w) for (path, _), w in zip(mix, weights.tolist(), strict=True)]
        self.component, self.check_unchanged = graph.component, graph.store.check_unchanged

    @cached_property
    def merged(self) -> Views:
        return views_of(_merged(self._graph, self._mix))

    def row_sums(self) -> np.ndarray:
        return sum((w * path.degrees for path, w in self.weights), np.zeros(len(self._graph)))

    def count_entries(self) -> tuple[int, int]:
        return sum(path.cost for path, _ in self.weights), 0

    def in_memory(self) -> LocalEdges:
        raise TypeError("the ties along paths of relations are never formed")


def _usual_degree(path: Path) -> float:
    """Of the nodes that the path ties to any other."""
    tied = path.degrees[path.degrees > 0]
    return float(tied.mean()) if len(tied) else 1.0


class _MixedLinks(Links):
    def __init__(self, ties: Ties, degrees: np.ndarray) -> None:
        self._ties, self.degrees = ties, np.maximum(degrees, FAINT).astype(np.float32)[:, None]

    def total(self, values: np.ndarray) -> np.ndarray:
        return self._ties.times(values)


@new_views.register
def _views(store: _MixedPaths, graph: PreparedGraph) -> Views:
    ties, degrees = Ties(store.weights, len(graph)), store.row_sums()
    plain, padded = (_MixedLinks(ties, degrees + pad) for pad in (0, _PADDING * _USUAL_DEGREE))
    return Views(plain, padded, [plain], store.count_entries()[0], store.merged.sharpened, None)


class _TwoSteps(Links):
    """Among the nodes of one kind: to any neighbour in the whole graph, and on to one of them."""

    def __init__(self, whole: Links, rows: np.ndarray) -> None:
        self._whole, self._rows, self.degrees = whole, rows, whole.degrees[rows]

    def total(self, values: np.ndarray) -> np.ndarray:
        everywhere = np.zeros((len(self._whole.degrees), values.shape[1]), np.float32)
        everywhere[self._rows] = values
        return np.asfortranarray(self._whole.total(self._whole.mean(everywhere))[self._rows])


@new_views.register
def _views_on_cluster(store: EdgesAmong, graph: PreparedGraph) -> Views:
    """A cluster holds the merged graph of two kinds, and no relations to follow."""
    whole = views_of(graph.whole)
    plain, sharp = (_TwoSteps(links, graph.rows) for links in (whole.plain, whole.sharp))
    return whole._replace(plain=plain, sharp=sharp, directions=[plain])


def _merged(graph: PreparedGraph, mix: Mix) -> PreparedGraph:
    """All the nodes, with each relation as strong as its strongest path."""
    whole = graph.whole
    strongest = {step.relation.name: 0.0 for path in graph.paths for step in path.steps}
    for path, strength in mix:
        for relation, _ in path.steps:
            strongest[relation.name] = max(strongest[relation.name], strength)
    strongest = dict.fromkeys(whole.relations, _FAR_STRENGTH) | strongest
    relations = [
        replace(relation, matrix=relation.matrix * (strongest[name] / relation.matrix.data.mean()))
        for name, relation in whole.relations.items()
        if strongest[name] and relation.matrix.nnz
    ]
    merged = from_relations(Nodes(whole.nodes), relations, whole.report)
    return PreparedGraph(Nodes(range(len(whole))), merged.store, merged.report)
