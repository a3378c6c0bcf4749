"""What a piece of evidence is, and a family of them."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from ..inputs import Inputs
from .trial import Trial

Source = Literal["links", "features", "both", "relations", "prior"]
Table = Callable[[Trial], np.ndarray]
Phrases = Callable[[Trial, int, int, int], dict[str, float]]


class Evidence(NamedTuple):
    """One way to score every node for every class. It gets one weight.

    Its table treats all classes alike and is scaled to about 1, so that one prior for its weight
    serves any graph. Adding the same number to all of a node's classes changes nothing.
    """

    name: str  # the same on a later graph
    sentence: str  # completes "Evidence for this class comes from …"
    table: Table  # nodes × classes, float32
    share: float = 1.0  # of the mean and the variance that the prior gives its family
    # Of a node, a class and its rival: phrase → its part in the table's margin between the two.
    phrases: Phrases | None = None


class Family(NamedTuple):
    """Evidence with one entry in the prior. Its members may depend on the inputs."""

    name: str
    source: Source
    members: Callable[[Inputs], list[Evidence]]  # none where it does not apply
    needs_holdout: bool = False  # used only where hidden labels can vouch for it
    # If true, a table scores each seed without that seed's label, as out-of-bag votes do. So it
    # is computed once, from all the labels.
    cross_fitted: bool = False
    default: tuple[float, float] | None = None  # the mean and spread, if prior.json has none
    # Entries for `method`, given how far each piece of evidence moves the log-odds of most nodes.
    summary: Callable[[Inputs, Mapping[str, float]], dict[str, Any]] | None = None


def single(
    name: str,
    sentence: str,
    source: Source,
    table: Table,
    applies: Callable[[Inputs], bool] = lambda _: True,
    phrases: Phrases | None = None,
    **fields: Any,
) -> Family:
    """A family of one, with any other `fields` of a `Family`."""
    member = Evidence(name, sentence, table, phrases=phrases)
    return Family(name, source, lambda inputs: [member] if applies(inputs) else [], **fields)
