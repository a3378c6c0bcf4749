"""All that a fit is given but the labels. Nothing here knows what is to be predicted."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from ...features import Features, encode_features
from ...graph import PreparedGraph
from ...keys import node_keys
from ...links import Views, views_of
from ...prediction.suggestion import Proximity, proximity_by_links, proximity_with_features
from ...runtime.blas import serial_blas
from ...runtime.progress import report
from ..kinds import features_by_kind
from ..kinds.walked import walked_graph
from .feature_views import FeatureViews
from .given import OtherModel

T = TypeVar("T")

_DEPENDENT = 1  # linked nodes' features covary e times as much as by chance
# With fewer, threads cost more than they save. With more, trials crowd each other out of the cache.
_PARALLEL_ENTRIES = range(20_000, 10_000_000)
_CELLS_PER_ENTRY = 10  # of the features, which are read in order, for the cost of one link
_MANY_ENTRIES = 1_500_000  # from here on, evidence takes short cuts


@dataclass(frozen=True, eq=False)
class Inputs:
    """Prepared once for any number of fits. What is derived is not pickled."""

    graph: PreparedGraph
    encoded: Features | None = None
    prior: OtherModel | None = None
    other_features: Mapping[Hashable, Features] = field(default_factory=dict)  # by kind of node
    strengths: Mapping[str, float] | None = None  # of the paths, in a graph of relations
    is_later: bool = False  # whether a model that was fitted elsewhere is being applied

    @property
    def keys(self) -> np.ndarray:
        return node_keys(self.graph)

    @cached_property
    def walked(self) -> PreparedGraph:
        """The same nodes, with the links that evidence sees: `graph`, unless it has relations."""
        return walked_graph(self.graph, self.strengths)

    @property
    def views(self) -> Views:
        return views_of(self.walked)

    @property
    def encoders(self) -> dict[Hashable, Any]:
        """By kind of node; None is that of a graph without kinds."""
        given = {self.graph.kind: self.encoded, **self.other_features}
        return {kind: encoded.encoder for kind, encoded in given.items() if encoded is not None}

    @property
    def features(self) -> FeatureViews | None:
        encoded = self.encoded
        if encoded is None:
            return None
        return self.cached("features", lambda: FeatureViews(encoded, self.views, self.keys))

    @property
    def has_links(self) -> bool:
        return self.views.n_entries > 0

    @property
    def is_directed(self) -> bool:
        return len(self.views.directions) == 2

    @property
    def is_large(self) -> bool:
        return self.views.n_entries >= _MANY_ENTRIES

    @property
    def parallel(self) -> bool:
        """Whether trials are best run at once, a thread each. No result depends on it."""
        cells = 0 if self.features is None else self.features.own.rows.size // _CELLS_PER_ENTRY
        return self.views.n_entries + cells in _PARALLEL_ENTRIES

    @property
    def knows_nodes(self) -> bool:
        """Whether a node may get an answer without a path to a labelled one."""
        return self.encoded is not None or self.prior is not None or bool(self.other_features)

    @property
    def described(self) -> np.ndarray:
        """The nodes that have features or a prior, or a path to features of another kind."""
        described = np.zeros(len(self.graph), bool)
        for table in (self.encoded, self.prior):
            if table is not None:
                described |= table.has_row
        for path in self.graph.paths if self.other_features else ():
            if path.end in self.other_features:
                described |= path.sizes > 0
        return described

    @cached_property
    def proximity(self) -> Proximity:
        """For suggestions. Features carry a label across components."""
        if self.features is None:
            return proximity_by_links(self.graph)
        joint, has_row = self.features.joint, self.features.encoded.has_row
        basis = joint.smoothed if joint and joint.dependence > _DEPENDENT else self.features.own
        by_links = proximity_by_links(self.graph) if self.has_links else None
        return proximity_with_features(basis.rows, has_row, by_links)

    def for_labels(self, nodes: np.ndarray, values: Any = None, numeric: bool = False) -> "Inputs":
        """For a fit: without the columns that give these labels away, as in `Features`."""
        encoded = None if self.encoded is None else self.encoded.for_labels(nodes, values, numeric)
        if encoded is self.encoded and not self.is_later:
            return self
        return replace(self, encoded=encoded, is_later=False)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something derived from the inputs alone, computed once."""
        if key not in self._cache:
            with serial_blas():
                self._cache[key] = compute()
        return self._cache[key]

    @cached_property
    def _cache(self) -> dict[Hashable, Any]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {given.name: getattr(self, given.name) for given in fields(self)}


@serial_blas()
def prepare_inputs(
    graph: PreparedGraph,
    features: Any = None,
    prior: Any = None,
    *,
    without: Hashable = None,
    encoders: Mapping[Hashable, Any] | None = None,
) -> Inputs:
    """From the arguments as the user gave them. The column `without` is no feature.

    With the `encoders` of earlier inputs, none is fitted.
    """
    other_model = None if prior is None else OtherModel(graph, prior)
    if features is not None:
        report("Reading the features")
    (own, others), encoders = features_by_kind(graph, features), encoders or {}
    encoded = encode_features(graph, own, without, encoder=encoders.get(graph.kind))
    for kind, given in others.items():
        others[kind] = encode_features(graph.whole.of_kind(kind), given, encoder=encoders.get(kind))
    return Inputs(graph, encoded, other_model, others)
