"""The columns and ranges by which trees decided a node, in words.

Each split on a node's path is credited with the change that it makes in the margin between two
classes. A column's range is where the splits that agree with its verdict mostly fall.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..inputs import Inputs
from .forest_inputs import Input, averaged, degrees_of

_LEAST_SIDE = 0.15  # of a column's effect; an end of its range with less is not worth naming
_NEGLIGIBLE = 0.01
_DIGITS = 3  # of a column's spread, to which a threshold is shown
_DAY, _WEEK = 86_400, 7 * 86_400
_DEGREES = "its degree", "its out-degree", "its in-degree"


class Split(NamedTuple):
    input: int  # the place among a node's own inputs and then those around it
    value: float  # the node's
    threshold: float
    change: float


def deciding_ranges(
    inputs: Inputs, plan: list[Input], node: int, splits: list[Split], evidence: list[Split]
) -> dict[str, float]:
    """Phrase → its part of the changes that `splits` make. The ranges go by all the `evidence`."""
    by_input: dict[int, list[Split]] = defaultdict(list)
    for split in evidence:
        by_input[split.input].append(split)
    changes = np.bincount(np.array([s.input for s in splits], int), [s.change for s in splits])
    parts: dict[str, float] = defaultdict(float)
    for at in np.flatnonzero(np.abs(changes) >= _NEGLIGIBLE).tolist():
        parts[_phrase(inputs, plan, node, by_input[at])] += float(changes[at])
    return parts


def _phrase(inputs: Inputs, plan: list[Input], node: int, splits: list[Split]) -> str:
    assert inputs.encoded is not None
    entries, (at, seen, _, _) = plan + averaged(plan), splits[0]
    if at >= len(entries):
        degree = degrees_of(inputs.views)[at - len(entries)][node, 0]
        bounds = _range(splits, lambda threshold: f"{round(2 * np.sinh(threshold)) / 2:g}")
        return (
            f"{_DEGREES[at - len(entries)]} is {round(float(degree), int(degree < 10)):g}{bounds}"
        )
    entry = entries[at]
    column = inputs.encoded.columns[entry.column]

    def show(threshold: float) -> str:
        unit = _DAY if column.kind == "date" and entry.spread > _WEEK else 1
        digits = 0 if unit > 1 else _DIGITS - 1 - int(np.floor(np.log10(entry.spread)))
        return column.show(unit * round(entry.unscaled(threshold) / unit, digits))

    if at < len(plan):
        value = column.values[node]
        has_range = entry.part == "value" and np.isfinite(value) and not entry.is_binary
        return f"{column.name} is {column.show(value)}{_range(splits, show) if has_range else ''}"
    if entry.part == "flag":
        share = abs(entry.unscaled(seen))
        return f"{column.name} is {column.show(entry.category)} for {share:.0%} of its neighbours"
    return f"its neighbours' mean {column.name} is {show(seen)}{_range(splits, show)}"


def _range(splits: list[Split], show: Callable[[float], str]) -> str:
    """Such as ", between 35 and 50"; or nothing."""
    _, values, thresholds, changes = np.array(sorted(splits)).T
    support = np.maximum(changes * np.sign(changes.sum()), 0) ** 2
    low, high = (
        show(thresholds[side][np.argmax(2 * support[side].cumsum() >= support[side].sum())])
        if support[side].sum() > _LEAST_SIDE**2 * support.sum()
        else None
        for side in (thresholds < values, thresholds >= values)
    )
    if low and high:
        return f", between {low} and {high}" if low != high else ""
    return f", above {low}" if low else f", below {high}" if high else ""
