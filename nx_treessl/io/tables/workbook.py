"""Sheets of an xlsx workbook."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...columns.vocabulary import plain
from ...files.limits import SHEET_CELLS, check_unpacked
from ...files.source import Source, Unreadable, parsed_as
from ...report import Report
from ...runtime.errors import InputError, Option, TooLargeError
from .table import HEAD_ROWS, Purpose, Table, from_rows

NODE_SHEETS = ("nodes", "vertices")
_WIDE_CELL = re.compile(rb"""\sr=["']([A-Za-z]{2,})\d""")
_LOW_CELL = re.compile(rb"""\sr=["'][A-Za-z]+(\d{5,})""")
_ERROR_CELL = re.compile(rb"""(<(?:\w+:)?c\s[^>]*?\bt=["'])e(["'])""")


def read_sheet(source: Source, sheet: str | None, purpose: Purpose) -> Table:
    """The sheet asked for, else the one named for its purpose, else the one that fits it."""
    book = _open(source)
    name = _only_sheet(book, purpose) if sheet is None else _named_sheet(book, sheet)
    others = [other for other in book.sheet_names if other != name and plain(other) in NODE_SHEETS]
    report = Report(sheet=name, node_sheet=others[0] if others else None)
    return replace(_table(_load(book, name), None, purpose), report=report)


def _named_sheet(book: Any, sheet: str) -> str:
    for name in book.sheet_names:
        if name.casefold() == str(sheet).casefold():
            return name
    listed = ", ".join(map(repr, book.sheet_names))
    raise InputError(Option("sheet", repr(sheet)), f" is not one of {listed}")


def _only_sheet(book: Any, purpose: Purpose) -> str:
    if len(book.sheet_names) == 1:
        return book.sheet_names[0]
    heads = {}
    for name in book.sheet_names:
        with suppress(InputError):  # an empty sheet
            heads[name] = _table(_load(book, name), HEAD_ROWS, purpose)
    tables = [name for name, head in heads.items() if len(head.names) > 1] or book.sheet_names[:1]
    named = [name for name in tables if plain(name) in purpose.sheet_names]
    fitting = named or [name for name in tables if _fits(heads.get(name), purpose)] or tables
    if len(fitting) != 1:
        listed = ", ".join(map(repr, fitting))
        raise InputError("choose one of its sheets with ", Option("sheet"), f": {listed}")
    return fitting[0]


def _fits(head: Table | None, purpose: Purpose) -> bool:
    try:
        return head is not None and purpose.fits(head)
    except InputError:  # it may fit, and would need an option
        return True


def _load(book: Any, name: str) -> Any:
    with parsed_as("xlsx"):
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _table(sheet: Any, count: int | None, purpose: Purpose) -> Table:
    with parsed_as("xlsx"):
        rows = [[_text(cell) for cell in row] for row in sheet.to_python(nrows=count)]
    top = sheet.start[0] if sheet.start else 0
    return from_rows(
        rows, lambda at: f"sheet {sheet.name!r}, row {top + at + 1}", purpose.is_header
    )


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
