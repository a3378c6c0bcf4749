"""Tables as CSV, TSV, xlsx and Parquet, in which text stays text."""

import datetime
import io
import json
import math
from decimal import Decimal
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..files.escaping import PLAIN_NUMBER, RISKY
from ..runtime.errors import InputError, TooLargeError
from ..tables.arrow import from_numpy, from_text, from_texts
from ..tables.formats.arrays import as_array, decoded, is_text

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 2**20, 2**14, 32_767
_EXACT_DIGITS = 15  # a spreadsheet rounds longer whole numbers
_MOMENTS = {datetime.datetime: "yyyy-mm-dd hh:mm:ss", datetime.date: "yyyy-mm-dd"}
_FIRST_YEAR = 1900  # of a spreadsheet's calendar


def as_column(cells: Any) -> Any:
    """An Arrow array, with nulls for NaN. Arrays of numbers and lists of text need no pandas."""
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
        array = from_numpy(cells)
        has_gaps = cells.dtype.kind == "f" and np.isnan(cells).any()
        return (
            pc.if_else(pc.is_nan(array), pa.nulls(1, array.type)[0], array) if has_gaps else array
        )
    if isinstance(cells, list) and set(map(type, cells)) <= {str, type(None)}:
        return from_texts(cells)
    return as_array(cells)


def write_arrow(table: pa.Table, stream: IO[bytes], kind: str) -> int:
    """Write `table`, and return the number of cells that had to be escaped."""
    if kind == "parquet":
        import pyarrow.parquet as pq

        pq.write_table(table, stream)
    elif kind == "xlsx":
        _write_sheet(table, stream)
    else:
        return _write_delimited(table, stream, "," if kind == "csv" else "\t")
    return 0


def _write_delimited(table: pa.Table, stream: IO[bytes], delimiter: str) -> int:
    # Arrow's writer quotes all text or none, so the lines are joined here, a column at a time.
    header, escaped = _cells(from_texts(table.column_names))
    stream.write(delimiter.join(header.to_pylist()).encode() + b"\n")
    for batch in table.to_batches(max_chunksize=200_000):
        columns, counts = zip(*map(_cells, batch.columns), strict=True)
        lines = pc.binary_join_element_wise(*columns, from_text(delimiter))
        bounds = from_numpy(np.array([0, len(lines)], np.int32))
        text = pc.binary_join(pa.ListArray.from_arrays(bounds, lines), from_text("\n"))[0]
        stream.writelines([text.as_buffer(), b"\n"] if len(lines) else [])
        escaped += sum(counts)
    return escaped


def _cells(column: Any) -> tuple[Any, int]:
    nothing, apostrophe, quote = from_texts(["", "'", '"'])
    column = decoded(column)
    if pa.types.is_nested(column.type) or pa.types.is_duration(column.type):
        column = from_texts(cell if cell is None else _as_text(cell) for cell in column.to_pylist())
    cells = pc.fill_null(column.cast(pa.string()), nothing)
    if not (is_text(column) or pa.types.is_binary(column.type)):
        return cells, 0
    matches, join = pc.match_substring_regex, pc.binary_join_element_wise
    risky = pc.and_not(matches(cells, RISKY), matches(cells, PLAIN_NUMBER))
    cells = pc.if_else(risky, join(apostrophe, cells, nothing), cells)
    # Semicolons and tabs too, as some spreadsheets split on them whatever the file uses.
    awkward = matches(cells, r'[",;\t\r\n]|^[\s#%]|\s$')
    quoted = join(quote, pc.replace_substring(cells, '"', '""'), quote, nothing)
    return pc.if_else(awkward, quoted, cells), risky.true_count


def _as_text(cell: Any) -> str:
    is_nested = isinstance(cell, list | dict)
    return json.dumps(cell, ensure_ascii=False, default=str) if is_nested else str(cell)


def _write_sheet(table: pa.Table, stream: IO[bytes]) -> None:
    import xlsxwriter

    if len(table) >= _SHEET_ROWS or table.num_columns > _SHEET_COLUMNS:
        raise TooLargeError(
            f"a sheet cannot hold {len(table):,} rows of {table.num_columns:,}; use CSV or Parquet"
        )
    packed = io.BytesIO()  # XlsxWriter would hide a full disk in an error of its own
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, table.num_columns - 1, 18)
        looks = {kind: book.add_format({"num_format": form}) for kind, form in _MOMENTS.items()}
        for at, (title, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
            for row, cell in enumerate([title, *column.to_pylist()]):
                if isinstance(cell, datetime.date) and _fits_calendar(cell):
                    has_time = isinstance(cell, datetime.datetime)
                    look = looks[datetime.datetime if has_time else datetime.date]
                    sheet.write_datetime(row, at, cell, look)
                elif _is_exact_number(cell):
                    sheet.write(row, at, cell)
                elif cell is not None and cell != "":
                    _write_text(sheet, row, at, _as_text(cell))
    stream.write(packed.getbuffer())


def _fits_calendar(moment: datetime.date) -> bool:
    return moment.year >= _FIRST_YEAR and getattr(moment, "tzinfo", None) is None


def _is_exact_number(cell: Any) -> bool:
    if isinstance(cell, int):
        return abs(cell) < 10**_EXACT_DIGITS
    return isinstance(cell, float | Decimal) and math.isfinite(cell)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _CELL_LENGTH:
        raise InputError(f"{text[:40]!r}… is too long for a cell of a sheet; use CSV or Parquet")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would write it as markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
