"""A file's column as an attribute: numbers and flags as such, where that loses nothing."""

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import from_numpy
from .arrays import Distinct, as_array, is_text, matches
from .gaps import Missing
from .inference import infer_format
from .numbers import likeliest_mark, parse_numbers

_INTEGER = r"^-?(0|[1-9]\d*)$"
_FLAG = r"^(?i:true|false)$"
# With no leading zero or plus sign, which mark a code or a telephone number.
_PLAIN_NUMBER = r"^-?(0?[.,]\d|0$|[1-9])[\d.,'\x{a0}\x{202f}]*([eE][-+]\d+)?$|^-?\d\.\d+[eE]\d+$"


def typed(
    column: Any,
    stated: str | None = None,
    *,
    name: Hashable = "",
    missing: Missing = None,
    decimal: str | None = None,
) -> Any:
    """An Arrow array with nulls for gaps. Text stays text, unless every cell is a plain number."""
    array = as_array(column)
    if stated is not None:
        found = infer_format(array, stated, name=name, missing=missing, decimal=decimal)
        if found.kind == "number":
            return _as_stored(from_numpy(found.read(array)))
    if not is_text(array):
        return _as_stored(array)
    cells = Distinct.of(array)
    cells = cells.without(cells.markers(missing))
    values = None if stated else _numbers_or_flags(cells, decimal)
    return cells.by_row(cells.texts.cast(pa.string()) if values is None else values)


def _as_stored(array: Any) -> Any:
    if pa.types.is_decimal(array.type):
        return array.cast(pa.float64())
    if pa.types.is_floating(array.type):
        return pc.if_else(pc.is_nan(array), pa.nulls(1, array.type)[0], array)
    return array.cast(pa.string()) if pa.types.is_temporal(array.type) else array


def _numbers_or_flags(cells: Distinct, decimal: str | None) -> Any:
    texts = cells.texts
    if matches(texts, _INTEGER).all():
        with suppress(pa.ArrowInvalid):  # too many digits
            return texts.cast(pa.int64())
    elif matches(texts, _FLAG).all():
        return texts.cast(pa.bool_())
    elif matches(texts, _PLAIN_NUMBER).all():
        numbers = parse_numbers(texts, decimal or likeliest_mark(cells))
        # Sections 1.1 and 1.10 are two names for one number; 1.5 and 1.50 are rare in one column.
        fractions = numbers[numbers % 1 != 0]
        if np.isfinite(numbers).all() and len(np.unique(fractions)) == len(fractions):
            return from_numpy(numbers)
    return None
