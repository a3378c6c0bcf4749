"""Where a table comes from, and the grid of cells in it."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa

from ..files.formats import container, identify
from ..files.source import Source, is_file
from ..runtime.errors import InputError, Option, ask, either
from .grid import Grid
from .header import HEAD_ROWS, is_plain_header, names_nodes
from .names import plain
from .options import Options
from .sources.delimited import read_delimited
from .sources.workbook import Workbook

# The options that each kind of source has no use for.
_UNUSED = {
    "csv": ("sheet",),
    "xlsx": ("delimiter", "encoding"),
    "parquet": ("sheet", "delimiter", "encoding"),
    "frame": ("sheet", "delimiter", "encoding"),
}
_CALLED = {"csv": "text", "xlsx": "a workbook", "parquet": "Parquet", "frame": "a table in memory"}


class Purpose(NamedTuple):
    """What a table is opened for, which helps to find it among the sheets of a workbook."""

    sheet_names: Collection[str]
    fits: Callable[[Grid], bool]


FOR_NODES = Purpose(("nodes", "vertices"), lambda grid: names_nodes(grid.row(0)))
FOR_LABELS = Purpose(
    ("labels", "classes", "seeds"),
    lambda grid: is_plain_header(grid.row(0)) and FOR_NODES.fits(grid),
)


class Origin:
    """A file or a frame. It is parsed once for each sheet and delimiter."""

    def __init__(self, source: Any, options: Options) -> None:
        self._grids: dict[tuple[str | None, ...], Grid] = {}
        if not (isinstance(source, Source) or is_file(source)):
            from .sources.frames import as_frame  # which imports pandas

            self.frame, self.kind, self.name = as_frame(source), "frame", "the table"
            return
        self.file = source if isinstance(source, Source) else Source(source, options.encoding)
        self.name = self.file.name
        with self.file.errors_prefixed():
            self.kind = container(self.file, identify(self.file, options.format))
            if self.kind not in _UNUSED:
                raise InputError(
                    f"expected a table (CSV, TSV, text, xlsx or Parquet), but it is {self.kind}"
                )

    def check(self, options: Options) -> None:
        reason = f"it is {_CALLED[self.kind]}"
        options.refuse(_UNUSED[self.kind], reason)
        if options.header is False and self.kind in ("parquet", "frame"):
            options.refuse(["header"], reason)

    @cached_property
    def workbook(self) -> Workbook:
        return Workbook(self.file)

    @property
    def sheets(self) -> list[str]:
        return self.workbook.sheets if self.kind == "xlsx" else []

    def grid(self, options: Options) -> Grid:
        key = options.sheet, options.delimiter
        if key not in self._grids:
            self._grids[key] = self._read(*key)
        return replace(self._grids[key], options=options)

    def release(self) -> None:
        """Free the parsed cells, which may be gigabytes."""
        self._grids.clear()
        pa.default_memory_pool().release_unused()

    def _read(self, sheet: Any, delimiter: str | None) -> Grid:
        if self.kind == "csv":
            return read_delimited(self.file, delimiter)
        if self.kind == "xlsx":
            return self.workbook.read(sheet)
        from .sources import frames, parquet  # which import pandas

        return (
            frames.read_frame(self.frame)
            if self.kind == "frame"
            else parquet.read_parquet(self.file)
        )

    def sheets_for(self, options: Options, purpose: Purpose) -> list[str]:
        """The sheet that was stated, else those named for the purpose, else those that fit it."""
        if options.sheet is not None or len(self.sheets) < 2:
            return self.sheets if options.sheet is None else [self.workbook.named(options.sheet)]
        heads = {}
        for name in self.sheets:
            with suppress(InputError):  # an empty sheet
                heads[name] = self.workbook.read(name, HEAD_ROWS)
        tables = [name for name in heads if len(heads[name].names) > 1] or list(heads)
        named = [name for name in tables if plain(name) in purpose.sheet_names]
        return (
            named
            or [name for name in tables if purpose.fits(heads[name])]
            or tables
            or self.sheets[:1]
        )


def which_sheet(sheets: list[str]) -> InputError:
    choices = either("sheet", {name: repr(name) for name in sheets})
    return ask("the table could be on the sheet", choices, "choose one with ", Option("sheet"))
