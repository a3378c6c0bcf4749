"""Any library's column as an Arrow array, and as its different texts."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrow import from_numpy, from_text, from_texts, to_numpy
from .gaps import MISSING, Missing, missing_markers, real_markers

_COLLECTIONS = list, tuple, set, frozenset, dict, np.ndarray
_TO_ONES = bytes.maketrans(b"23456789", b"11111111")


def as_array(values: Any) -> Any:
    """A column of pandas, polars, Arrow or NumPy, or a list. Cells of mixed types become text."""
    if hasattr(values, "to_arrow"):  # polars
        values = values.to_arrow()
    elif hasattr(values, "sparse"):  # which only a sparse pandas column has
        values = values.sparse.to_dense()
    if not isinstance(values, pa.Array | pa.ChunkedArray):
        values = _from_objects(values)
    if isinstance(values, pa.ChunkedArray):
        values = values.combine_chunks()
    return values.cast(pa.large_string()) if pa.types.is_string_view(values.type) else values


def _from_objects(values: Any) -> Any:
    with suppress(pa.ArrowException, OverflowError, TypeError, ValueError):
        array = pa.array(values, from_pandas=True)
        cell_type = getattr(array.type, "value_type", array.type)
        if not (pa.types.is_nested(cell_type) or isinstance(cell_type, pa.BaseExtensionType)):
            return array
    return from_texts(map(_as_text, values))


def _as_text(cell: Any) -> str | None:
    if isinstance(cell, _COLLECTIONS):
        return f"[{', '.join(_as_text(item) or 'nan' for item in cell)}]"
    return None if cell is None else str(cell)  # NaN, NA and NaT are then markers of a gap


def is_list(array: Any) -> bool:
    return pa.types.is_nested(array.type) and hasattr(array.type, "value_type")


def is_numeric(array: Any) -> bool:
    """Whether it holds numbers, flags or lengths of time, and not their texts."""
    types, kind = pa.types, array.type
    tests = types.is_integer, types.is_floating, types.is_decimal, types.is_boolean
    return any(test(kind) for test in tests) or types.is_duration(kind)


def is_text(array: Any) -> bool:
    return pa.types.is_string(array.type) or pa.types.is_large_string(array.type)


def decoded(array: Any) -> Any:
    """A categorical column as its values."""
    if not pa.types.is_dictionary(array.type):
        return array
    return as_array(array.dictionary).take(array.indices)


def as_floats(array: Any) -> np.ndarray:
    """Numbers as float64, with NaN for a gap or an infinity."""
    floats = pc.fill_null(array.cast(pa.float64(), safe=False), from_numpy(np.array([np.nan]))[0])
    values = to_numpy(floats)
    return np.where(np.isfinite(values), values, np.nan)


def as_texts(array: Any) -> Any:
    """The cells as text without the spaces around it, and "" for a null."""
    array = decoded(array)
    try:
        texts = array.cast(pa.large_string())
    except pa.ArrowException:  # nested cells, or bytes that are no text
        texts = from_texts(map(_as_text, array.to_pylist()))
    return pc.utf8_trim_whitespace(pc.fill_null(texts, from_text("").cast(texts.type)))


def matches(texts: Any, pattern: str) -> np.ndarray:
    """Which texts hold the pattern, in RE2's syntax."""
    return to_numpy(pc.match_substring_regex(texts, pattern))


def among(texts: Any, wanted: Iterable[str]) -> np.ndarray:
    return to_numpy(pc.is_in(texts, from_texts(wanted)))


class Distinct(NamedTuple):
    """A column as its different texts, so that each is looked at once."""

    texts: Any  # an Arrow array, with no gap
    codes: np.ndarray  # for each row its place in `texts`, or -1 for a gap

    @classmethod
    def of(cls, array: Any, gaps: Collection[str] = ("",)) -> "Distinct":
        coded = pc.dictionary_encode(as_texts(array))
        return cls(coded.dictionary, to_numpy(coded.indices)).without(gaps)

    def without(self, gaps: Collection[str]) -> "Distinct":
        is_filled = ~among(self.texts, gaps)
        places = np.append(np.where(is_filled, is_filled.cumsum() - 1, -1), -1)
        return Distinct(self.texts.filter(from_numpy(is_filled)), places[self.codes])

    def markers(self, missing: Missing) -> frozenset[str]:
        """The texts that mean a gap in this column."""
        if missing is None and among(self.texts, MISSING).any():
            return missing_markers(None) - real_markers(set(self.texts.to_pylist()))
        return missing_markers(missing)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def share(self, is_so: np.ndarray) -> float:
        """The share of the filled rows whose text is one of those marked."""
        counts = self.counts
        return float(counts[is_so].sum() / max(counts.sum(), 1))

    def shapes(self) -> "Distinct":
        """The `texts` with 1 for each digit but 0. A million numbers have only a few shapes."""
        texts = self.texts
        *layout, data = texts.buffers()
        data = pa.py_buffer(data.to_pybytes().translate(_TO_ONES) if data else b"")
        same = pa.Array.from_buffers(texts.type, len(texts), [*layout, data], offset=texts.offset)
        coded = pc.dictionary_encode(same)
        return Distinct(coded.dictionary, to_numpy(coded.indices))

    def by_row(self, values: Any) -> Any:
        """From a value for each text to one for each row: NaN, or in Arrow a null, for a gap."""
        if isinstance(values, np.ndarray):
            return np.concatenate([values, np.full((1, *values.shape[1:]), np.nan)])[self.codes]
        with_gap = pa.concat_arrays([values, pa.nulls(1, values.type)])
        return with_gap.take(from_numpy(self.codes % len(with_gap)))
