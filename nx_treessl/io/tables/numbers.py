"""A column of weights, as people and spreadsheets write numbers."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...convert.weights import first_bad_weight
from ...runtime.errors import InputError, Option
from ...tables.arrow import to_numpy
from .table import as_text

_GROUPED = {
    ".": re.compile(r"[1-9]\d{0,2}([, '\xa0\u202f]\d{3})+(\.\d*)?"),
    ",": re.compile(r"[1-9]\d{0,2}([. '\xa0\u202f]\d{3})+(,\d*)?"),
}

Complain = Callable[[int, Any], InputError]


def read_weights(
    column: Any, decimal: str | None, delimiter: str | None, bad: Complain
) -> np.ndarray:
    """Checked weights, 1 where a cell is empty. ``bad(row, value)`` makes the error."""
    if decimal not in (None, ".", ","):
        raise InputError(f"decimal must be '.' or ',', not {decimal!r}")
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        weights = to_numpy(pc.fill_null(column.cast(pa.float64(), safe=False), 1.0))
    else:
        weights = numbers_from_text(as_text(column), decimal, delimiter)
    if (row := first_bad_weight(weights)) is not None:
        raise bad(row, column[row].as_py())
    return weights


def numbers_from_text(column: Any, decimal: str | None, delimiter: str | None) -> np.ndarray:
    """NaN for a cell that is no number. Raises if the marks in them can be read in two ways."""
    if decimal == "." or (decimal is None and delimiter != ";"):
        with suppress(pa.ArrowInvalid):
            return to_numpy(column.cast(pa.float64()))
    coded = pc.dictionary_encode(column).combine_chunks()
    cells = [cell.strip() for cell in coded.dictionary.to_pylist()]
    readings = {mark: np.array([_number(cell, mark) for cell in cells]) for mark in decimal or ".,"}
    failures = {mark: np.isnan(values).sum() for mark, values in readings.items()}
    best = [mark for mark in readings if failures[mark] == min(failures.values())]
    differs = np.flatnonzero(readings[best[0]] != readings[best[-1]])
    if len(differs) and not failures[best[0]]:
        raise InputError(
            f"the weight {cells[differs[0]]!r} may have a decimal mark or a thousands separator; "
            "set ",
            Option("decimal"),
            " to '.' or ','",
        )
    return readings[best[0]][to_numpy(coded.indices)]


def _number(cell: str, mark: str) -> float:
    if _GROUPED[mark].fullmatch(cell):
        cell = "".join(char for char in cell if char.isdigit() or char == mark)
    elif "_" in cell or (mark == "," and "." in cell):
        return np.nan
    try:
        return float(cell.replace(mark, ".") or 1)
    except ValueError:
        return np.nan
