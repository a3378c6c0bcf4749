"""What `classify` fitted, as plain data. It holds no graph."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from ...graph import PreparedGraph
from .evidence.trial import Settings
from .forecast import Forecast

if TYPE_CHECKING:
    from ...features.encoder import Encoder


class Arguments(NamedTuple):
    """Those of the call that a refit or a later graph takes over."""

    class_shares: Mapping[Hashable, float]
    random_seed: int
    weight: Hashable = "weight"
    attributes: Any = None  # `features`, if it named node attributes
    label_column: Hashable = None  # `labels`, if it named one


class Fitted(NamedTuple):
    arguments: Arguments
    kind: Hashable  # of the nodes that were asked about
    labels: dict[Hashable, Hashable]
    background: dict[Hashable, Hashable]  # ordinary nodes, with the class presumed of them
    classes: tuple[Hashable, ...]  # in the order of all arrays here, which ignores their names
    encoders: dict[Hashable, "Encoder"]  # of the features, by kind of node
    strengths: Mapping[str, float] | None  # of the paths, in a graph of relations
    has_prior: bool
    prior_was_trained: bool  # on these very labels
    settings: Settings
    learnt: dict[str, Any]  # what families of evidence keep
    weights: dict[str, float]  # by piece of evidence
    effects: dict[str, float]  # how far each piece moves the log-odds of most nodes
    regime: str
    n_tested: int
    forecast: Forecast


def attributes_named(graph: PreparedGraph, features: Any) -> Any:
    """`features` if it says which node attributes to use, and None if it holds values."""
    if isinstance(features, Mapping) and graph.whole.kinds:
        named = {k: attributes_named(graph.whole.of_kind(k), own) for k, own in features.items()}
        return None if None in named.values() else named
    if isinstance(features, list | tuple):
        are_names = all(isinstance(name, str) and name in graph.attributes for name in features)
        return list(features) if are_names else None
    return features if features is True or isinstance(features, str) else None
