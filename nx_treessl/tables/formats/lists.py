"""Cells that hold several items: tags such as "a;b", and vectors such as "[0.1, 0.2]"."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import from_numpy, to_numpy
from .arrays import among, as_floats, as_texts, is_numeric
from .gaps import missing_markers
from .numbers import parse_numbers

BRACKETED = r"(?s)^(\[.*\]|\{.*\})$"


def split_items(texts: Any, separator: str) -> Any:
    """Each text as a list. With no `separator`, any of the usual ones parts the items."""
    inner = pc.replace_substring_regex(texts, r"(?s)^[\[{](.*)[\]}]$", r"\1")
    if separator:
        return pc.split_pattern(inner, separator)
    return pc.split_pattern_regex(inner, "[;|,]")


def split_numbers(texts: Any) -> Any:
    """Each text as a list, also as NumPy prints one."""
    return pc.split_pattern_regex(pc.utf8_trim(texts, "[]{}() \n"), r"\s*[;|,]\s*|\s+")


def lengths(lists: Any) -> np.ndarray:
    return np.nan_to_num(as_floats(pc.list_value_length(lists))).astype(np.int64)


def as_tags(lists: Any) -> Any:
    """Lists of text in lower case, without quotes or empty items."""
    items = pc.utf8_trim(as_texts(lists.flatten()), "'\" ")
    is_kept = ~among(items, missing_markers(None))
    offsets = np.append(0, is_kept.cumsum())[np.append(0, lengths(lists).cumsum())]
    tags = pc.utf8_lower(items.filter(from_numpy(is_kept)))
    is_gap = lists.is_null() if to_numpy(lists.is_null()).any() else None
    return pa.LargeListArray.from_arrays(from_numpy(offsets), tags, mask=is_gap)


def as_vectors(lists: Any, size: int) -> np.ndarray:
    """A row for each list; NaN for one of another length."""
    fits = lengths(lists) == size
    items = (lists if fits.all() else lists.filter(from_numpy(fits))).flatten()
    if items.type == pa.float32() and not items.null_count:  # an embedding, which may be large
        numbers = to_numpy(items)
    else:
        numbers = as_floats(items) if is_numeric(items) else parse_numbers(as_texts(items), ".")
    if fits.all():
        return numbers.reshape(-1, size)
    vectors = np.full((len(lists), size), np.nan, numbers.dtype)
    vectors[fits] = numbers.reshape(-1, size)
    return vectors
