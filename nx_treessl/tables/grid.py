"""The cells of a table, whatever they came from, with what the person has said of them."""

import re
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..files.escaping import RISKY
from ..report import Report
from ..runtime.errors import InputError, Option, Part, ask, either
from .arrow import from_numpy, from_text, to_numpy
from .column import Column
from .formats.arrays import as_array, as_floats, as_texts, decoded, is_numeric, is_text
from .formats.numbers import decimal_marks, read_numbers
from .formats.stored import typed
from .options import Options, Stated

COMMENT = re.compile(r"\s*([#%]([\s#%]|$)|```)")  # or the fence around a table from a chat

# Runs of rows from all over the table, since many tables are sorted. Two columns drawn from ten
# million nodes still share a few values in so many rows.
_RUNS, _RUN_ROWS = 20, 500


@dataclass(frozen=True)
class Grid:
    """Until a header is found, the first row is data and the columns are named "1", "2", …"""

    columns: Sequence[Any]  # Arrow chunked arrays, or from a frame pandas Series
    names: list[Any]
    n_rows: int
    where: Callable[[int], str]  # a row's place in the source, for messages
    has_header: bool = False
    is_typed: bool = False  # if not, every cell is text
    index: Any = None  # a frame's pandas index
    starts_with_index: bool = False  # if that had a name, and became the first column
    width: int | None = None  # of the first row, if later rows are longer
    above: Sequence[Sequence[str]] = ()  # the titles and comments that were passed over
    report: Report = field(default_factory=Report)
    options: Options = field(default_factory=Options)

    def __len__(self) -> int:
        return self.n_rows

    @property
    def is_frame(self) -> bool:
        return self.index is not None

    @cached_property
    def has_own_index(self) -> bool:
        """Whether it is a frame whose unnamed index does more than count its rows."""
        return self.is_frame and self.index.tolist() != list(range(self.n_rows))

    @property
    def is_delimited(self) -> bool:
        return self.report.delimiter is not None

    @property
    def is_sampled(self) -> bool:
        return self.n_rows > _RUNS * _RUN_ROWS

    @cached_property
    def titles(self) -> list[Any]:
        """The names, with its number after each that is empty or repeated."""
        titles: dict[Hashable, None] = {}
        taken = set(self.names)
        for at, name in enumerate(self.names):
            title = name
            while title == "" or title in titles or (title != name and title in taken):
                title = f"{title} {at + 1}".strip()
            titles[title] = None
        return list(titles)

    @cached_property
    def stated(self) -> Stated:
        return self.options.stated(self.titles)

    @cached_property
    def profile(self) -> list[Column]:
        named = enumerate(zip(self.names, self.titles, strict=True))
        return [Column(at, *both, partial(self._sample, at)) for at, both in named]

    def _sample(self, at: int) -> list[str]:
        if not self.is_sampled:
            return self.cells(at)
        column = self.columns[at].array if self.is_frame else self.columns[at]
        starts = (run * (self.n_rows - _RUN_ROWS) // (_RUNS - 1) for run in range(_RUNS))
        runs = (as_text(column[start : start + _RUN_ROWS]) for start in starts)
        return [cell for run in runs for cell in run.to_pylist()]

    def having(self, role: str) -> list[Column]:
        """The columns that the person has given this role."""
        return [self.profile[at] for at, said in self.stated.roles.items() if said == role]

    @property
    def free(self) -> list[Column]:
        """The columns whose role is ours to find."""
        return [column for column in self.profile if column.at not in self.stated.roles]

    def check_roles(self, usable: Collection[str], reading: str) -> None:
        for at, role in self.stated.roles.items():
            if role not in (*usable, "feature", "ignore"):
                raise InputError(
                    Option("columns"),
                    f" gives {self.profile[at]} the role {role!r}, which has no use in {reading}",
                )

    def row(self, at: int) -> list[str]:
        return [column[at].as_py().strip() for column in self.columns]

    def text(self, at: int) -> Any:
        """A column as Arrow text, without spaces around it or the escape of a CSV export."""
        return _tidied(as_text(self.columns[at]), self.is_delimited)

    def cells(self, at: int) -> list[str]:
        return self.text(at).to_pylist()

    def values(self, at: int) -> list[Any]:
        """A frame's own values, with None for a gap. A file's are text."""
        return _as_list(with_integers(self.columns[at])) if self.is_frame else self.cells(at)

    def numbers(self, at: int) -> np.ndarray:
        """A column as floats, with NaN for a cell that is no number."""
        _, _, mark = self.stated.formats.get(at, "").partition(":")
        return self.as_numbers(self.columns[at], mark or self.options.decimal)

    def as_numbers(self, cells: Any, mark: str | None) -> np.ndarray:
        cells = decoded(as_array(cells))
        if is_numeric(cells) or mark == "." or (not mark and self.report.delimiter != ";"):
            with suppress(pa.ArrowException):
                return as_floats(cells)
        if len(mark := mark or decimal_marks(cells)) > 1:
            readings = read_numbers(cells, "."), read_numbers(cells, ",")
            example = cells[int(np.nanargmax(np.abs(readings[0] - readings[1])))].as_py()
            if re.search("[$€£¥₹]", example):  # money has no three decimals
                return max(readings, key=lambda numbers: np.nansum(np.abs(numbers)))
            choices = either("decimal", {".": "a decimal point", ",": "a decimal comma"})
            advice = "set ", Option("decimal"), " to '.' or ','"
            raise ask(f"numbers such as {example!r} may be written with", choices, *advice)
        return read_numbers(cells, mark)

    def is_filled(self) -> np.ndarray:
        """Which rows are not blank."""
        is_filled = np.zeros(len(self), bool)
        for at in range(len(self.names)):
            if not is_filled.all():
                is_filled |= to_numpy(pc.utf8_length(self.text(at))) > 0
        return is_filled

    def check_widths(self, *advice: Part) -> None:
        """Raise if a row has more cells than the first, as when a comma was not quoted."""
        if self.width is None:
            return
        extra = replace(self, columns=self.columns[self.width :], names=self.names[self.width :])
        for row in np.flatnonzero(extra.is_filled()).tolist():
            if not COMMENT.match(self.row(row)[0]):
                first = "the header" if self.has_header else "the first row"
                raise InputError(
                    f"{self.where(row)} has more cells than the {self.width} of {first}; put "
                    f"quotation marks around a cell that holds {self.report.delimiter!r}",
                    *advice,
                )

    def saying(self, **options: Any) -> "Grid":
        return replace(self, options=self.options._replace(**options))

    def only(self, keep: np.ndarray) -> "Grid":
        return self if keep.all() else self.take(np.flatnonzero(keep))

    def take(self, rows: np.ndarray) -> "Grid":
        columns = [c.take(rows if self.is_frame else from_numpy(rows)) for c in self.columns]
        return replace(
            self,
            columns=columns,
            n_rows=len(rows),
            index=self.index[rows] if self.is_frame else None,
            where=lambda row: self.where(int(rows[row])),
        )


class Attributes(Mapping[Hashable, Sequence[Any]]):
    """A snapshot of a grid's other columns, which are typed only when asked for."""

    def __init__(self, grid: Grid, without: Collection[int | None]) -> None:
        kept = [c for c in grid.profile if c.at not in without and c not in grid.having("ignore")]
        self._positions = {column.title: column.at for column in kept}
        self._columns: Any = grid.columns
        if isinstance(grid.columns, list):  # so that the memory of the others is freed
            keep = copy if grid.is_frame else lambda cells: cells
            self._columns = {column.at: keep(grid.columns[column.at]) for column in kept}
        self.formats = {c.title: form for c in kept if (form := grid.stated.formats.get(c.at))}
        self._options, self._is_typed = grid.options, grid.is_typed
        self._is_escaped = grid.is_delimited

    def array(self, title: Hashable) -> Any:
        """An Arrow array, or a frame's own Series."""
        cells, form = self._columns[self._positions[title]], self.formats.get(title)
        said = self._options
        if hasattr(cells, "iloc") and form in (None, "text", "category") and said.missing is None:
            return cells
        if self._is_typed and form is None and is_text(cells := as_array(cells)):
            return cells if said.missing is None else typed(cells, "text", missing=said.missing)
        cells = _tidied(cells, True) if self._is_escaped else cells
        return typed(cells, form, name=title, missing=said.missing, decimal=said.decimal)

    def __getitem__(self, title: Hashable) -> list[Any]:
        return _as_list(self.array(title))

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._positions)


def as_text(cells: Any) -> Any:
    """Any column as Arrow text, with "" for gaps and whole numbers written as integers."""
    cells = cells if isinstance(cells, pa.ChunkedArray) else decoded(as_array(cells))
    if pa.types.is_floating(cells.type):
        cells = pc.if_else(pc.is_nan(cells), None, cells)
        with suppress(pa.ArrowInvalid):
            cells = cells.cast(pa.int64())
    try:
        cells = cells.cast(pa.string())
    except pa.ArrowException:  # lists and the like
        cells = as_texts(as_array(cells)).cast(pa.string())
    return pc.fill_null(cells, from_text("")) if cells.null_count else cells


def with_integers(cells: Any) -> Any:
    """A Series as it was before a gap made pandas turn its integers into floats."""
    if cells.dtype.kind != "f":
        return cells
    filled = cells.dropna().to_numpy(float)
    are_whole = (np.abs(filled) < 2**63).all() and not (filled % 1).any()
    return cells.astype("Int64" if len(filled) < len(cells) else np.int64) if are_whole else cells


def _tidied(texts: Any, is_escaped: bool) -> Any:
    texts = pc.utf8_trim_whitespace(texts)
    return pc.replace_substring_regex(texts, f"^'({RISKY[1:]})", r"\1") if is_escaped else texts


def _as_list(cells: Any) -> list[Any]:
    if hasattr(cells, "iloc"):
        cells = cells.astype(object).where(cells.notna(), None)
    return cells.tolist()
