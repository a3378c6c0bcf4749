"""The colours on a canvas, by class or by a number, and what the legend says of them."""

import re
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from ..colours import class_colours
from ..graph import PreparedGraph
from ..prediction import Prediction
from ..runtime.errors import InputError

# Each scale's stops on light paper and on dark. The high end stands out on both.
SCALES = {
    "grey": (["#d4d4d4", "#000000"], ["#484b52", "#ffffff"]),
    "blue": (  # viridis, reversed; its darkest stop would vanish on dark paper
        ["#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"],
        ["#fde725", "#5ec962", "#21918c", "#3b528b", "#55399b"],
    ),
    "flag": (["#c9cdd3", "#d55e00"], ["#484b52", "#ff8a3d"]),
}
_LEVELS = 64
_LOG_RATIO = 20  # past it, an even scale would leave nearly every node pale
_MANY, _TRIMMED = 200, 0.02  # of so many values, this share at each end may fall off the scale


def by_class(
    prediction: Prediction,
    part: np.ndarray,
    hollow: np.ndarray,
    colours: Mapping[Any, str],
    class_names: Mapping[Any, str],
    missing: str,
) -> dict[str, Any]:
    """Each node's class, numbered from 1 so that 0 can stand for none."""
    classes, number = prediction.classes, prediction.class_index + 1
    number[hollow] = 0
    usual = zip(classes, class_colours(len(classes)), strict=True)
    return {
        "classes": [missing, *(str(class_names.get(k, k)) for k in classes)],
        "palette": [None, *(_checked(colours.get(k, colour)) for k, colour in usual)],
        "counts": np.bincount(number, minlength=len(classes) + 1).tolist(),
        "classOf": number[part].tolist(),
        "percentSure": (100 * np.asarray(prediction.confidence)[part]).astype(int).tolist(),
    }


def shade_values(graph: PreparedGraph, shade: Any) -> np.ndarray:
    """The numbers of `shade` in the graph's order, with NaN where it has none."""
    try:
        if hasattr(shade, "keys"):
            by_node: Mapping[Hashable, Any] = dict(shade.items())
            return np.array([by_node.get(node, np.nan) for node in graph.nodes], float)
        if np.shape(shade) == (len(graph),):
            return np.asarray(shade, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"shade must hold numbers: {error}") from None
    raise InputError("shade must be a mapping of node → number, or a number for each node")


def by_value(
    values: np.ndarray,
    part: np.ndarray,
    scale: str,
    title: str,
    ends: Sequence[str] | None,
    missing: str,
) -> dict[str, Any]:
    """Each node's level on a scale, numbered from 1 so that 0 can stand for no value.

    The scale and the counts are those of all the nodes, whichever `part` is drawn.
    """
    if ends is not None and (isinstance(ends, str) or len(ends) != 2):
        raise InputError(f"ends must be two texts, for the low end and the high, not {ends!r}")
    has_value = np.isfinite(values)
    known = values[has_value] if has_value.any() else np.zeros(1)
    low, high = _range(known, scale)
    is_log = bool(scale == "grey" and 0 < _LOG_RATIO * low < high)
    stretch = np.log if is_log else np.asarray
    level = stretch(np.clip(values, low, high)) - stretch(low)
    level *= (_LEVELS - 1) / ((stretch(high) - stretch(low)) or 1)
    levels = np.where(has_value, level.round() + 1, 0).astype(int)
    numbers = (
        f"{'≤ ' if low > known.min() else ''}{low:.3g}",
        f"{'≥ ' if high < known.max() else ''}{high:.3g}",
    )
    if scale == "flag":
        texts = list(ends or ("no", "yes"))
    elif ends:
        texts = [f"{meaning} ({number})" for meaning, number in zip(ends, numbers, strict=True)]
    else:
        texts = list(numbers)
    return {
        "title": f"{title} (log scale)".strip() if is_log else title,
        "ends": texts,
        "isFlag": scale == "flag",
        "ramps": [_ramp(stops) for stops in SCALES[scale]],
        "levels": levels[part].tolist(),
        "counts": np.bincount(np.minimum(levels, 2), minlength=3).tolist(),  # none, lowest, higher
        "values": [f"{value:.3g}" for value in values[part].tolist()],
        "missing": missing,
    }


def _range(known: np.ndarray, scale: str) -> tuple[float, float]:
    """The ends of the scale. A few extreme values do not stretch it."""
    if scale == "flag":
        return 0, 1
    # A lone node's G⁺ is 0, which says nothing of the range of the others.
    typical = known[known != 0] if scale == "grey" and known.any() else known
    trimmed = _TRIMMED if len(known) > _MANY else 0
    low, high = np.quantile(typical, [trimmed, 1 - trimmed])
    return (low, high) if low < high else (known.min(), known.max())


def _ramp(stops: list[str]) -> list[str]:
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in stops]).T
    steps = np.linspace(0, len(stops) - 1, _LEVELS)
    mixed = np.array([np.interp(steps, range(len(stops)), channel) for channel in channels])
    return ["#" + bytes(rgb).hex() for rgb in mixed.T.round().astype(int).tolist()]


def _checked(colour: str) -> str:
    if not (isinstance(colour, str) and re.fullmatch("#[0-9a-fA-F]{6}", colour)):
        raise InputError(f"a colour must be written like '#0072b2', not {colour!r}")
    return colour
