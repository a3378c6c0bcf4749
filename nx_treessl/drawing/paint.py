"""The colours on a canvas, by class or by a number, and what the legend says of them."""

import re
from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np

from ..colours import class_colours
from ..graph import PreparedGraph
from ..prediction import Prediction
from ..runtime.errors import InputError
from .shades import Shades

# Each scale's stops on light paper and on dark. The high end stands out on both.
SCALES = {
    "grey": (["#d4d4d4", "#000000"], ["#484b52", "#ffffff"]),
    "blue": (  # viridis, reversed; its darkest stop would vanish on dark paper
        ["#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"],
        ["#fde725", "#5ec962", "#21918c", "#3b528b", "#55399b"],
    ),
    "flag": (["#c9cdd3", "#d55e00"], ["#484b52", "#ff8a3d"]),
}
_KIND_COLOURS = ("#a9adb4", "#b9a58c", "#6f747c", "#94a896", "#a794ab", "#8a7660")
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
    classes, graph = prediction.classes, prediction.graph
    number, sure = np.zeros((2, len(graph.whole)), int)
    number[graph.rows], sure[graph.rows] = prediction.class_index + 1, 100 * prediction.confidence
    number[hollow] = 0
    usual = zip(classes, class_colours(len(classes)), strict=True)
    return {
        "classes": [missing, *(str(class_names.get(k, k)) for k in classes)],
        "palette": [None, *(_checked(colours.get(k, colour)) for k, colour in usual)],
        "counts": np.bincount(number[graph.rows], minlength=len(classes) + 1).tolist(),
        "classOf": number[part].tolist(),
        "percentSure": sure[part].tolist(),
    }


def by_kind(graph: PreparedGraph, part: np.ndarray) -> dict[str, Any]:
    """The kinds of node, in the place of classes."""
    return {
        "classes": ["", *map(str, graph.kinds)],
        "palette": [None, *class_colours(len(graph.kinds))],
        "counts": [0, *graph.kinds.values()],
        "classOf": (np.asarray(graph.kind_index)[part] + 1).tolist(),
    }


def other_kinds(graph: PreparedGraph, part: np.ndarray) -> dict[str, Any]:
    """The kinds that `graph` is not of, in quiet colours, numbered from 1 so that 0 is its own."""
    kinds = graph.whole.kinds
    is_other = np.array([kind != graph.kind for kind in kinds])
    others = [(str(kind), count) for kind, count in kinds.items() if kind != graph.kind]
    return {
        "otherKinds": [
            {"name": name, "count": count, "colour": colour}
            for (name, count), colour in zip(others, cycle(_KIND_COLOURS))
        ],
        "kindOf": (is_other * is_other.cumsum())[np.asarray(graph.whole.kind_index)[part]].tolist(),
    }


def by_value(
    shades: Shades, graph: PreparedGraph, part: np.ndarray, missing: str
) -> dict[str, Any]:
    """Each node's level on a scale, numbered from 1 so that 0 can stand for no value.

    The scale and the counts are those of all the nodes, whichever `part` is drawn.
    """
    values, scale, title, ends = shades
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
        f"{'≤ ' if low > known.min() else ''}{_as_text(low)}",
        f"{'≥ ' if high < known.max() else ''}{_as_text(high)}",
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
        "counts": [
            int(np.sum(is_it)) for is_it in (~has_value[graph.rows], levels == 1, levels > 1)
        ],
        "values": list(map(_as_text, values[part].tolist())),
        "missing": missing,
    }


def _as_text(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.3g}"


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
