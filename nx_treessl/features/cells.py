"""What a column of a node table holds, going by its cells and its name."""

import re
import warnings
from collections.abc import Hashable
from typing import Literal

import numpy as np
import pandas as pd

from ..columns.cells import MISSING, is_date

Content = Literal["number", "date", "vector", "category", "list", "text", "id", "constant", "empty"]

_GAPS = frozenset({"", "-", "--", ".", *map(str.lower, MISSING)})
_ID_NAME = re.compile(r"(^|[^a-z])(id|uid|uuid|guid|key|index|unnamed)([^a-z]|$)")
_CODE_NAME = re.compile(r"(^|[^a-z])(code|zip|zipcode|postcode|fips)([^a-z]|$)")
_DECORATION = r"[\s$€£¥₹%'’\u00a0\u202f]"
_GROUPED = r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?"
_LIST_SEPARATOR = r"\s*[;|,]\s*"

_SAMPLE = 5000  # cells that are looked at to tell what a column holds
_NEARLY_ALL = 0.9  # a few stray cells, such as "unknown" among numbers, are gaps
_FEW_VALUES = 12  # so few are categories even in a tiny table
_MOST_WORDS_IN_TAG = 3


def interpret(name: Hashable, cells: pd.Series) -> tuple[Content, pd.Series]:
    """What the column holds, and its cells in the form that `as_content` gives."""
    content = _content(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)).lower(), cells)
    values = as_content(content, cells)
    filled = values.dropna()
    if not len(filled):
        return "empty", values
    # A flag is often given only where it is true, so gaps make a second value.
    if content in ("number", "category") and (filled == filled.iloc[0]).all():
        if len(filled) == len(values):
            return "constant", values
        return "category", as_content("category", cells)
    return content, values


def as_content(content: Content, cells: pd.Series) -> pd.Series:
    """Floats for numbers and dates, lists for lists and vectors, else text; NA for gaps."""
    if content == "number":
        return as_numbers(cells)
    if content == "date":
        return _as_seconds(cells)
    if content in ("list", "vector"):
        return cells.astype(object).map(_as_list, na_action="ignore")
    return _as_text(cells)


def as_numbers(cells: pd.Series) -> pd.Series:
    """Numbers as people write them, such as "$58,343", "12%" or "1.234,5". Others are gaps."""
    if cells.dtype.kind == "m":
        cells = cells.dt.total_seconds()
    if not pd.api.types.is_numeric_dtype(cells):
        text = _as_text(cells).str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
        text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # an accountant's minus
        with_comma = text[text.str.fullmatch(r"[-+]?[\d.]*,[\d.,]*", na=False)]
        if with_comma.str.fullmatch(_GROUPED).all():
            text = text.str.replace(",", "")
        else:
            text = text.str.replace(".", "").str.replace(",", ".")
        cells = pd.to_numeric(text, errors="coerce")
    values = cells.to_numpy(np.float64, na_value=np.nan)
    return pd.Series(np.where(np.isfinite(values), values, np.nan), cells.index)


def _content(name: str, cells: pd.Series) -> Content:
    if cells.dtype.kind == "M":
        return "date"
    sample = cells.dropna()
    if len(sample) > _SAMPLE:
        sample = sample.sample(_SAMPLE, random_state=0)
    if sample.dtype == object and sample.map(_is_collection).any():
        return "vector" if _are_vectors(sample) else "list"
    if pd.api.types.is_numeric_dtype(sample) or sample.dtype.kind == "m":
        return _numeric_content(name, as_numbers(cells).dropna())
    text = _as_text(sample).dropna()
    if not len(text):
        return "empty"
    if text.str.fullmatch(r"0\d+").mean() > 1 - _NEARLY_ALL or isinstance(
        cells.dtype, pd.CategoricalDtype
    ):
        return "id" if text.is_unique else "category"
    if sample.astype(str).map(is_date).mean() >= _NEARLY_ALL:
        return "date"
    if as_numbers(text).notna().mean() >= _NEARLY_ALL:
        return _numeric_content(name, as_numbers(cells).dropna())
    return _text_content(name, text)


def _numeric_content(name: str, numbers: pd.Series) -> Content:
    if len(numbers) < 2 or (numbers % 1).any():
        return "number"
    is_named_so = _ID_NAME.search(name) or _CODE_NAME.search(name)
    if not numbers.is_unique:
        return "category" if is_named_so else "number"
    counts_rows = numbers.max() - numbers.min() < len(numbers) and len(numbers) > _FEW_VALUES
    return "id" if is_named_so or counts_rows else "number"


def _text_content(name: str, text: pd.Series) -> Content:
    distinct = text.nunique()
    has_list_marks = text.str.contains(r"[;|]|^\[.*\]$").mean() > 1 - _NEARLY_ALL
    if has_list_marks or text.str.contains(",").any():
        tags = text.map(_as_list).explode().dropna().astype(str)
        are_short = tags.str.count(" ").mean() < _MOST_WORDS_IN_TAG
        if are_short and tags.nunique() < (len(tags) / 2 if has_list_marks else distinct / 2):
            return "list"
    if distinct < len(text) and distinct <= max(len(text) / 3, _FEW_VALUES):
        return "category"
    are_codes = text.str.fullmatch(r"\S*\d\S*").mean() >= _NEARLY_ALL
    if are_codes or _ID_NAME.search(name):
        return "id" if distinct == len(text) else "category"
    return "text"


def _as_seconds(cells: pd.Series) -> pd.Series:
    """Dates, with the day before the month if more of them can be read so."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        readings = [
            pd.to_datetime(cells, errors="coerce", utc=True, dayfirst=dayfirst)
            for dayfirst in (False, True)
        ]
    return (max(readings, key=pd.Series.count) - pd.Timestamp(0, tz="UTC")).dt.total_seconds()


def _as_text(cells: pd.Series) -> pd.Series:
    """Without the differences of case and spacing that typing brings."""
    text = cells.astype("string").str.strip().str.lower()
    if pd.api.types.is_float_dtype(cells):  # as a column of codes with gaps is
        text = text.str.removesuffix(".0")
    return text.mask(text.isin(_GAPS))


def _is_collection(cell: object) -> bool:
    return isinstance(cell, list | tuple | set | frozenset | dict | np.ndarray)


def _as_list(cell: object) -> list[object]:
    if _is_collection(cell):
        return list(cell)  # type: ignore[call-overload]
    parts = re.split(_LIST_SEPARATOR, str(cell).strip().strip("[]"))
    return [tag for part in parts if (tag := part.strip("'\" ")).lower() not in _GAPS]


def _are_vectors(sample: pd.Series) -> bool:
    try:
        return np.array(sample.tolist()).dtype.kind in "fiub" and len(sample.iloc[0]) > 0
    except ValueError:  # of different lengths
        return False
