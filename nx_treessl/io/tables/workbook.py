"""Sheets of an xlsx workbook."""

import io
import re
import zipfile
from dataclasses import replace
from typing import Any

from ...convert.columns import plain
from ...runtime.errors import InputError, Option, TooLargeError
from ..limits import SHEET_CELLS, check_unpacked
from ..source import Source, Unreadable, parsed_as
from .table import HEAD_ROWS, IsHeader, Table, filled, from_rows

NODE_SHEETS = ("nodes", "vertices")
_WIDE_CELL = re.compile(rb"""\sr=["']([A-Za-z]{2,})\d""")
_LOW_CELL = re.compile(rb"""\sr=["'][A-Za-z]+(\d{5,})""")
_ERROR_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^>]*?\bt=["'])e(["'])""")


def read_sheet(source: Source, sheet: str | None, is_header: IsHeader) -> Table:
    """The sheet named, else the one with a known header, else the only one with a table."""
    book = _open(source)
    names = book.sheet_names
    if sheet is not None:
        names = [name for name in names if name.casefold() == str(sheet).casefold()]
        if not names:
            raise InputError(
                Option("sheet", repr(sheet)),
                f" is not one of {', '.join(map(repr, book.sheet_names))}",
            )
    with parsed_as("xlsx"):
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        heads = {name: _rows(sheets[name], HEAD_ROWS) for name in names}
    tables = [name for name in names if any(filled(row) > 1 for row in heads[name])] or names[:1]
    fitting = [name for name in tables if any(map(is_header, heads[name][:30]))] or tables
    if len(fitting) != 1:
        raise InputError(
            "choose one of its sheets with ", Option("sheet"), f": {', '.join(map(repr, fitting))}"
        )
    (name,) = fitting
    with parsed_as("xlsx"):
        rows = _rows(sheets[name], None)
    top = sheets[name].start[0] if sheets[name].start else 0
    table = from_rows(rows, lambda at: f"sheet {name!r}, row {top + at + 1}", is_header)
    others = [other for other in book.sheet_names if other != name and plain(other) in NODE_SHEETS]
    return replace(table, report={"sheet": name} | ({"node_sheet": others[0]} if others else {}))


def _open(source: Source) -> Any:
    from python_calamine import CalamineWorkbook

    with parsed_as("xlsx"), zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise Unreadable("it is a zip archive, not an xlsx workbook; unpack it first")
        check_unpacked(sum(entry.file_size for entry in archive.infolist()), source.size)
        checked = io.BytesIO()
        with zipfile.ZipFile(checked, "w") as copy:
            for name in archive.namelist():
                part = archive.read(name)
                if b"sheetData" in part:
                    _check_extent(part)
                    # The reader gives "" for #DIV/0!, which would pass as a missing weight.
                    part = _ERROR_CELL.sub(rb"\1str\2", part) if b't="e"' in part else part
                copy.writestr(name, part)
        checked.seek(0)
        return CalamineWorkbook.from_filelike(checked)


def _check_extent(sheet: bytes) -> None:
    """The reader allocates the whole rectangle, so one stray far cell could end the process."""
    letters = max(set(_WIDE_CELL.findall(sheet)), key=lambda text: (len(text), text), default=b"Z")
    columns = sum(26**at * (letter & 31) for at, letter in enumerate(letters[:8][::-1]))
    rows = max((int(digits[:12]) for digits in _LOW_CELL.findall(sheet)), default=3000)
    if rows * columns > SHEET_CELLS:
        raise TooLargeError(
            f"a sheet reaches column {letters[:8].decode()} and row {rows:,}, past the limit of "
            f"{SHEET_CELLS:,} cells; delete stray cells, or save it as CSV"
        )


def _rows(sheet: Any, count: int | None) -> list[list[str]]:
    return [[_text(cell) for cell in row] for row in sheet.to_python(nrows=count)]


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
