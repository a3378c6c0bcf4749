"""What `classify` fitted, as plain data. It holds no graph."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

from .evidence.trial import Settings
from .inference import Inference


class Arguments(NamedTuple):
    """Those of the call that a refit or a later graph takes over."""

    class_shares: Mapping[Hashable, float]
    random_seed: int
    weight: Hashable = "weight"
    attributes: Any = None  # `features`, if it named node attributes


class Fitted(NamedTuple):
    arguments: Arguments
    labels: dict[Hashable, Hashable]
    classes: tuple[Hashable, ...]  # in the order of all arrays here, which ignores their names
    encoder: Any  # of the features, or None
    has_prior: bool
    settings: Settings
    learnt: dict[str, Any]  # what families of evidence keep
    weights: dict[str, float]  # by piece of evidence
    effects: dict[str, float]  # how far each piece moves the log-odds of most nodes
    regime: str
    n_tested: int
    forecast: Inference


def attributes_named(features: Any) -> Any:
    """`features` if it says which node attributes to use, and None if it holds values."""
    if isinstance(features, list | tuple) and all(isinstance(name, str) for name in features):
        return list(features)
    return features if features is True or isinstance(features, str) else None
