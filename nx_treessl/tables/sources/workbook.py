"""Sheets of an xlsx workbook."""

import io
import re
import zipfile
from dataclasses import replace
from typing import Any

from ...files.limits import SHEET_CELLS, check_unpacked
from ...files.source import Source, Unreadable, parsed_as
from ...report import Report
from ...runtime.errors import InputError, Option, TooLargeError
from ..grid import Grid
from ..header import HEAD_ROWS, find_start
from .text import from_rows

_WIDE_CELL = re.compile(rb"""\sr=["']([A-Za-z]{2,})\d""")
_LOW_CELL = re.compile(rb"""\sr=["'][A-Za-z]+(\d{5,})""")
_ERROR_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^>]*?\bt=["'])e(["'])""")


class Workbook:
    def __init__(self, source: Source) -> None:
        self._book = _open(source)
        self.sheets: list[str] = self._book.sheet_names

    def named(self, sheet: str) -> str:
        for name in self.sheets:
            if name.casefold() == str(sheet).casefold():
                return name
        listed = ", ".join(map(repr, self.sheets))
        raise InputError(Option("sheet", repr(sheet)), f" is not one of {listed}")

    def read(self, name: str, n_rows: int | None = None) -> Grid:
        with parsed_as("xlsx"):
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            rows = [[_text(cell) for cell in row] for row in sheet.to_python(nrows=n_rows)]
        top, start = sheet.start[0] if sheet.start else 0, find_start(rows[:HEAD_ROWS])
        grid = from_rows(rows, start, lambda at: f"sheet {name!r}, row {top + at + 1}")
        return replace(grid, report=Report(sheet=name))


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


def _text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
