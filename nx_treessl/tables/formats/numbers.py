"""Numbers as people and spreadsheets write them: "$58,343", "12 %", "(15)" or "1.234,5"."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...runtime.errors import InputError, Option
from ..arrow import from_numpy
from .arrays import Distinct, as_array, as_floats, decoded, is_numeric, matches
from .dates import seconds_of

_SIGNS = r"(?:\b[A-Z]{1,2})?\p{Sc}|%|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)\b"
_SPACE = r"[\s\x{a0}\x{202f}]"
_REWRITES = (
    (rf"{_SPACE}*(?:{_SIGNS}){_SPACE}*", ""),
    ("−", "-"),
    (r"^\((.*)\)$", r"-\1"),  # an accountant's minus
    (r"^(\d.*)-$", r"-\1"),  # SAP's
    ("(?i)^true$", "1"),
    ("(?i)^false$", "0"),
)
_UNIT = re.compile(r"\d\s?([^\W\d_][^\d\s]*)$")
_MANY_MARKED = 10  # so many fractions would not all have three digits beside whole numbers


def read_numbers(column: Any, decimal: str | None = None, unit: str = "") -> np.ndarray:
    """A column as floats, with NaN for a cell that is no number."""
    array = decoded(as_array(column))
    if pa.types.is_duration(array.type):
        return seconds_of(array)
    if is_numeric(array):
        return as_floats(array)
    cells = Distinct.of(array)
    return cells.by_row(parse_numbers(cells.texts, decimal or likeliest_mark(cells), unit))


def parse_numbers(texts: Any, decimal: str, unit: str = "") -> np.ndarray:
    """The number that each text is, with this decimal mark and without this unit, or NaN."""
    if decimal not in (".", ","):
        raise InputError(Option("decimal"), f" must be '.' or ',', not {decimal!r}")
    if decimal == ".":
        with suppress(pa.ArrowInvalid):
            return as_floats(texts)
    if unit:
        texts = pc.utf8_rtrim_whitespace(pc.replace_substring_regex(texts, rf"\Q{unit}\E$", ""))
    shapes = Distinct(texts, np.empty(0, int)).shapes().texts
    for pattern, replacement in (pair for pair in _REWRITES if matches(shapes, pair[0]).any()):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    point, group = f"[{decimal}]", rf"(?:[{'.,'.replace(decimal, '')}'’]|{_SPACE})"
    whole = rf"(\d+|[1-9]\d{{0,2}}({group}\d{{2,3}})*{group}\d{{3}})"  # India groups by twos
    is_number = matches(texts, rf"^[-+]?({whole}({point}\d*)?|{point}\d+)([eE][-+]?\d+)?$")
    plain = pc.replace_substring_regex(texts.filter(from_numpy(is_number)), rf"{group}|^\+", "")
    numbers = np.full(len(texts), np.nan)
    numbers[is_number] = as_floats(pc.replace_substring(plain, decimal, "."))
    return numbers


def decimal_marks(column: Any, unit: str = "") -> str:
    """The mark with which most cells are numbers: ".", "," or, if both do and differ, ".,"."""
    cells = column if isinstance(column, Distinct) else Distinct.of(as_array(column))
    shapes = cells.shapes()
    by_point, by_comma = (shapes.by_row(parse_numbers(shapes.texts, m, unit)) for m in ".,")
    lead = cells.share(np.isnan(by_comma)) - cells.share(np.isnan(by_point))
    if lead:
        return "." if lead > 0 else ","
    if matches(shapes.texts, r"[$£¥₹]\s*[\d,]+$").all(where=matches(shapes.texts, "[.,]")):
        return "."  # those who write these signs first part thousands with commas
    return ".," if (np.abs(by_point - by_comma) > 0).any() else "."


def likeliest_mark(cells: Distinct, unit: str = "") -> str:
    """One of `decimal_marks`. The point is a decimal mark unless it is only ever in thousands."""
    marks = decimal_marks(cells, unit)
    if len(marks) == 1:
        return marks
    has_point = matches(cells.texts, r"\.")
    return "," if _MANY_MARKED <= has_point.sum() < len(has_point) else "."


def commonest_unit(cells: Distinct) -> str:
    """What follows the digits in most cells, as in "36 months"; "" if nothing does."""
    has_unit = matches(cells.texts, r"^[-+]?\d[\d.,\s]*\pL[^\d\s]*$")
    if cells.share(has_unit) <= 0.5:
        return ""
    units: Counter[str] = Counter()
    for text, count in zip(cells.texts.to_pylist(), cells.counts.tolist(), strict=True):
        units[found[1] if (found := _UNIT.search(text)) else ""] += count
    return max(sorted(units), key=units.__getitem__)
