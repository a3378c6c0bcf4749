"""Columns of attributes, with numbers as numbers and gaps as nulls."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...columns.cells import MISSING, missing_markers
from ...columns.class_cells import real_markers
from ...runtime.errors import InputError
from ...tables.arrow import from_numpy, from_texts
from ..options import Options
from .names import among, tidy
from .numbers import numbers_from_text
from .table import Table

_INTEGER = r"^-?(0|[1-9]\d*)$"
# With no leading zero or plus sign, which mark a code or a telephone number.
_NUMBER = (
    r"^-?((0|[1-9]\d*)?([.,]\d+)?|[1-9]\d{0,2}([,'\x{a0}\x{202f}]\d{3})+([.,]\d+)?"
    r"|[1-9]\d{0,2}(\.\d{3})+,\d+|\d+(\.\d+[eE][-+]?|[eE][-+])\d+)$"
)
_BOOLEAN = r"^(?i:true|false)$"


class TypedColumns(Mapping[Hashable, Sequence[Any]]):
    """Some columns of a table, converted when asked for. What is not surely a number stays text."""

    def __init__(self, table: Table, without: Collection[int | None], options: Options) -> None:
        self.positions = {title: at for at, title in table.titles(without).items()}
        self._columns: Any = table.columns
        if isinstance(table.columns, list):  # so that the memory of the others is freed
            self._columns = {at: table.columns[at] for at in self.positions.values()}
        self._is_typed = table.is_typed
        self._options = options._replace(delimiter=table.report.delimiter)

    def array(self, title: Any) -> Any:
        column = self._columns[self.positions[title]]
        return _as_stored(column) if self._is_typed else _from_text(column, self._options)

    def __getitem__(self, title: Hashable) -> list[Any]:
        return self.array(title).to_pylist()

    def __iter__(self) -> Iterator[str]:
        return iter(self.positions)

    def __len__(self) -> int:
        return len(self.positions)


def _from_text(column: Any, options: Options) -> Any:
    coded = pc.dictionary_encode(pc.utf8_trim_whitespace(column)).combine_chunks()
    cells, gaps = coded.dictionary, missing_markers(options.missing)
    if options.missing is None and among(cells, MISSING).any():
        gaps -= real_markers(set(cells.to_pylist()))
    is_filled = ~among(cells, gaps)
    values = _typed(cells.filter(from_numpy(is_filled)), options)
    with_gap = pa.concat_arrays([values, pa.nulls(1, values.type)])
    places = np.where(is_filled, is_filled.cumsum() - 1, len(values))
    return with_gap.take(from_numpy(places).take(coded.indices))


def _as_stored(column: Any) -> Any:
    kind = column.type
    if pa.types.is_decimal(kind):
        return column.cast(pa.float64())
    if pa.types.is_floating(kind):
        return pc.if_else(pc.is_nan(column), None, column)
    if pa.types.is_temporal(kind):
        return column.cast(pa.string())
    return column


def _typed(cells: Any, options: Options) -> Any:
    def all_match(pattern: str) -> bool:
        return bool(pc.all(pc.match_substring_regex(cells, pattern)).as_py())

    with suppress(pa.ArrowInvalid, InputError):  # too many digits, or a mark that may mean either
        if all_match(_INTEGER):
            return cells.cast(pa.int64())
        if all_match(_BOOLEAN):
            return cells.cast(pa.bool_())
        if all_match(_NUMBER) and "-" not in cells.to_pylist():
            numbers = numbers_from_text(
                pa.chunked_array([cells]), options.decimal, options.delimiter
            )
            if np.isfinite(numbers).all():
                return from_numpy(numbers)
    return from_texts(tidy(cell, options.delimiter is not None) for cell in cells.to_pylist())
