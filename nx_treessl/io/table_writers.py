"""Tables as CSV, TSV, xlsx and Parquet, in which text stays text."""

import io
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..files.escaping import PLAIN_NUMBER, RISKY
from ..runtime.errors import InputError, TooLargeError
from ..tables.arrow import from_numpy, from_text, from_texts

TABLE_FORMATS = ("csv", "tsv", "xlsx", "parquet")
_SHEET_ROWS, _SHEET_COLUMNS, _CELL_LENGTH = 2**20, 2**14, 32_767


def write_table(table: pa.Table, stream: IO[bytes], kind: str) -> int:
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
    cells = pc.fill_null(column.cast(pa.string()), nothing)
    if not pa.types.is_string(column.type):
        return cells, 0
    matches, join = pc.match_substring_regex, pc.binary_join_element_wise
    risky = pc.and_not(matches(cells, RISKY), matches(cells, PLAIN_NUMBER))
    cells = pc.if_else(risky, join(apostrophe, cells, nothing), cells)
    # Semicolons and tabs too, as some spreadsheets split on them whatever the file uses.
    awkward = matches(cells, r'[",;\t\r\n]|^[\s#%]|\s$')
    quoted = join(quote, pc.replace_substring(cells, '"', '""'), quote, nothing)
    return pc.if_else(awkward, quoted, cells), risky.true_count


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
        for at, (title, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
            for row, cell in enumerate([title, *column.to_pylist()]):
                if isinstance(cell, str):
                    _write_text(sheet, row, at, cell)
                elif cell is not None:
                    sheet.write(row, at, cell)
    stream.write(packed.getbuffer())


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _CELL_LENGTH:
        raise InputError(f"{text[:40]!r}… is too long for a cell of a sheet; use CSV or Parquet")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would write it as markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
