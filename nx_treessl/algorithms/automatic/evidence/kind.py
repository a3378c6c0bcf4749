"""What a kind of evidence is."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from .trial import Inputs, Trial

Source = Literal["links", "features", "both", "prior"]


class Kind(NamedTuple):
    """One way to score every node for every class.

    Its table treats all classes alike and is scaled to about 1, so that one prior for its weight
    serves any graph. Adding the same number to all of a node's classes changes nothing.
    """

    name: str
    sentence: str  # completes "Evidence for this class comes from …"
    source: Source
    table: Callable[[Trial], np.ndarray]  # nodes × classes, float32
    # If true, it is used only where hidden labels can vouch for it.
    needs_check: bool = False
    applies: Callable[[Inputs], bool] = lambda _: True
    # The Gaussian prior of its weight, until prior.json has a fitted one.
    mean: float = 0.05
    spread: float = 0.2
