"""The numbers on which trees split: a table's own columns, and what lies around each node."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from ....keys import lowest
from ....links import Views

if TYPE_CHECKING:
    from ....features.columns import Column

_SAMPLE = 5000  # rows that set a column's scale
_TELLING_GAPS = 0.02  # if so many rows lack a number, that is an input of its own
_COMMON = 0.04  # of the rows; rarer categories are told apart by their codes
_LARGEST = 1e30
_GRID = 2**10  # means are rounded, lest a split fall between two that differ by the order of a sum

Part = Literal["value", "gap", "flag", "code"]


class Input(NamedTuple):
    """One part of a column. Trees see arcsinh((part − centre) / spread), with 0 for a gap."""

    column: int  # its place in `Features.columns`
    part: Part
    category: int = 0  # that a flag stands for
    centre: float = 0.0
    spread: float = 1.0
    is_binary: bool = False

    def of(self, values: np.ndarray) -> np.ndarray:
        """This part of the column's `values`, in its own unit."""
        if self.part == "gap":
            return np.isnan(values).astype(float)
        return np.asarray(values == self.category, float) if self.part == "flag" else values

    def unscaled(self, seen: float) -> float:
        return float(np.sinh(seen) * self.spread + self.centre)


def plan_inputs(columns: Sequence["Column"], keys: np.ndarray) -> list[Input]:
    """The parts of the `columns` that vary, each with its scale."""
    plan, rows = [], np.sort(lowest(keys, _SAMPLE, 0))
    for at, column in enumerate(columns):
        for entry in _parts(at, column):
            values = entry.of(column.values)
            if not np.fmin.reduce(values) < np.fmax.reduce(values):
                continue
            known = np.sort(values[rows][~np.isnan(values[rows])])
            centre = float(known[len(known) // 2]) if len(known) else 0.0
            distances = np.abs(known - centre)[known != centre]
            spread = float(np.median(distances)) if len(distances) else 1.0
            is_binary = len(np.unique(known)) <= 2
            plan.append(entry._replace(centre=centre, spread=spread, is_binary=is_binary))
    return plan


def own_inputs(plan: list[Input], columns: Sequence["Column"]) -> np.ndarray:
    """Nodes × the inputs of the `plan`."""
    return np.ascontiguousarray(np.arcsinh(_scaled(plan, columns)))


def averaged(plan: list[Input]) -> list[Input]:
    """The inputs whose mean over a node's neighbours means something."""
    return [entry for entry in plan if entry.part in ("value", "flag")]


def inputs_around(plan: list[Input], columns: Sequence["Column"], views: Views) -> np.ndarray:
    """Nodes × the neighbours' means of the `averaged` inputs, and then `degrees_of`."""
    means = views.plain.mean(_scaled(averaged(plan), columns))
    inputs = np.arcsinh(np.hstack([means, *degrees_of(views)]))
    return np.asarray(np.round(inputs * _GRID) / _GRID)


def degrees_of(views: Views) -> list[np.ndarray]:
    """All of a node's links; and where they have a direction, those out of it and into it."""
    directions = views.directions if len(views.directions) == 2 else ()
    return [links.degrees for links in (views.plain, *directions)]


def _parts(at: int, column: "Column") -> list[Input]:
    values = column.values
    if column.kind == "category":
        shares = np.bincount(values[~np.isnan(values)].astype(int)) / len(values)
        common = np.flatnonzero(shares >= _COMMON)
        if len(shares) <= 2:  # one flag tells both
            parts = [Input(at, "flag", max(len(shares) - 1, 0))]
        else:
            parts = [Input(at, "flag", int(code)) for code in common]
            parts += [Input(at, "code")] * (len(common) < len(shares) or len(shares) > 4)
    else:
        parts = [Input(at, "value")]
    return parts + [Input(at, "gap")] * bool(np.isnan(values).mean() >= _TELLING_GAPS)


def _scaled(plan: list[Input], columns: Sequence["Column"]) -> np.ndarray:
    scaled = np.empty((len(columns[0].values), len(plan)), np.float32, order="F")
    for at, entry in enumerate(plan):
        with np.errstate(over="ignore"):
            values = (entry.of(columns[entry.column].values) - entry.centre) / entry.spread
        scaled[:, at] = np.where(np.isnan(values), 0, values.clip(-_LARGEST, _LARGEST))
    return scaled
