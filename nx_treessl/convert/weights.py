"""The one rule for weights."""

from array import array
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from ..runtime.errors import InputError


def first_bad_weight(weights: np.ndarray) -> int | None:
    """The position of the first negative, NaN or infinite weight."""
    if not len(weights) or (weights.min() >= 0 and weights.max() < np.inf):
        return None
    return int(np.argmin((weights >= 0) & (weights < np.inf)))


def bad_weight(source: Hashable, target: Hashable, value: Any, where: str = "") -> InputError:
    """The error that names an edge with an unusable weight."""
    shown = value.item() if isinstance(value, np.generic) else value
    return InputError(
        f"{where}edge ({source!r}, {target!r}) has weight {shown!r}; "
        "weights must be finite numbers, 0 or more"
    )


def check_weights(weights: np.ndarray, ends: Callable[[int], tuple[Hashable, Hashable]]) -> None:
    """Raise for the first bad weight, whose edge is ``ends(position)``."""
    if (bad := first_bad_weight(weights)) is not None:
        raise bad_weight(*ends(bad), weights[bad])


def as_numbers(values: list[Any], ends: Callable[[int], tuple[Hashable, Hashable]]) -> np.ndarray:
    """Python values as floats. Unlike NumPy, this refuses text such as "2"."""
    numbers = array("d")
    try:
        numbers.fromlist(values)
    except (TypeError, ValueError, OverflowError):
        for position, value in enumerate(values):
            try:
                numbers.append(value)
            except (TypeError, ValueError, OverflowError):
                raise bad_weight(*ends(position), value) from None
    return np.asarray(numbers)
