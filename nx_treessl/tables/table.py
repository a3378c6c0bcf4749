"""`Table`: a source of rows and columns, with what the person has said of it."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from ..files.source import errors_prefixed
from ..graph import PreparedGraph
from ..runtime.errors import InputError
from . import rows
from .classes import FileLabels, check_one_class_each
from .column import Column
from .formats.arrays import as_array
from .formats.inference import FORMATS
from .grid import Grid
from .header import Find, with_header
from .join import Join, finder_of
from .known import classes_in
from .names import position_of
from .options import ROLES, Options
from .origin import FOR_NODES, Origin, Purpose, which_sheet

if TYPE_CHECKING:
    import pandas as pd


class Table:
    """Every row and column of a table, as it came. Make one with `open_table`.

    It can be given wherever a DataFrame or a table's file can.

    Attributes
    ----------
    name : str
        That of its file.
    ROLES, FORMATS : tuple of str
        What ``columns=`` may say of a column.
    """

    ROLES, FORMATS = ROLES, FORMATS

    def __init__(self, origin: Origin, options: Options) -> None:
        self.origin, self.options, self.name = origin, options, origin.name
        with errors_prefixed(self.name):
            origin.check(options)

    def __len__(self) -> int:
        return len(self._grid)

    def __repr__(self) -> str:
        return f"<Table: {self.name}>"

    @property
    def sheets(self) -> list[str]:
        """The sheets of a workbook. Other tables have none."""
        with errors_prefixed(self.name):
            return list(self.origin.sheets)

    @property
    def sheet(self) -> str | None:
        """The sheet that is read."""
        return self._grid.report.sheet

    @property
    def has_header(self) -> bool:
        """Whether the first row names the columns. If not, they are named "1", "2" and so on."""
        return self._grid.has_header

    @property
    def names(self) -> list[Hashable]:
        """The columns' names. One that is empty or repeated has its number added."""
        return list(self._grid.titles)

    @property
    def roles(self) -> dict[Hashable, str]:
        """The roles that were stated, by column."""
        return {self._grid.titles[at]: role for at, role in self._grid.stated.roles.items()}

    @property
    def formats(self) -> dict[Hashable, str]:
        """The formats that were stated, by column."""
        return {self._grid.titles[at]: form for at, form in self._grid.stated.formats.items()}

    def head(self, n: int = 5) -> list[list[str]]:
        """The first rows, as text.

        Parameters
        ----------
        n : int
            How many.
        """
        first = self._grid.take(np.arange(min(n, len(self))))
        return list(map(list, zip(*map(first.cells, range(len(first.names))), strict=True)))

    def cells(self, column: Hashable) -> list[str]:
        """A column as text.

        Parameters
        ----------
        column : str or int
            Its name, or its number from 1.
        """
        return self._grid.cells(position_of(self.names, column, "column"))

    def to_arrow(self) -> Any:
        """Every row and column, in order. The cells of a text file or a workbook are text."""
        columns = [c if isinstance(c, pa.ChunkedArray) else as_array(c) for c in self._grid.columns]
        names = list(map(str, self.names))
        if self._grid.has_own_index:
            columns, names = [as_array(self._grid.index.to_flat_index()), *columns], ["", *names]
        return pa.table(columns, names)

    def original(self) -> "pd.DataFrame":
        """`to_arrow` as a DataFrame. One that was opened comes back as it was."""
        return self.origin.frame.copy() if self._grid.is_frame else self.to_arrow().to_pandas()

    def id_column(self) -> Hashable:
        """The column that names the rows, or None."""
        return self._rows[2] and self._rows[2].title

    def class_columns(self) -> list[Hashable]:
        """The columns that look like the classes of some rows: so named, or mostly empty."""
        return [column.title for column in rows.class_columns(self._rows[0], self._rows[2])]

    def class_column(self) -> Hashable:
        """The one of `class_columns`, or None. If there are several, the error asks which."""
        column = self._class_column()
        return column and column.title

    @cached_property
    def row_ids(self) -> list[Hashable]:
        """For each row, its key in `to_pandas`; None for a blank row, a comment or a total."""
        with self.errors():
            keys = dict(zip(self._rows[1].tolist(), rows.row_keys(*self._rows), strict=True))
        return list(map(keys.get, range(len(self))))

    def labels(self, ignore_case: bool | None = None) -> FileLabels:
        """The class of each row that has one in `class_column`, by its key in `to_pandas`.

        Parameters
        ----------
        ignore_case : bool, optional
            Whether classes such as "Spam" and "spam" are one.
        """
        if (column := self._class_column()) is None:
            return FileLabels()
        with self.errors():
            grid, keys = self._rows[0], rows.row_keys(*self._rows)
            classes = classes_in(grid, column, len(grid), ignore_case)
            labels = FileLabels((k, c) for k, c in zip(keys, classes, strict=True) if c is not None)
            check_one_class_each(list(dict.fromkeys(labels.values())), len(labels), len(grid))
        labels.unlabelled, labels.columns = len(grid) - len(labels), {"class": str(column.title)}
        return labels

    def to_pandas(self, graph: PreparedGraph | None = None) -> "pd.DataFrame":
        """The rows, with numbers as numbers. See `read_table`.

        Parameters
        ----------
        graph : PreparedGraph, optional
            If it is given, the rows are matched to its nodes, and other rows are left out.
        """
        if graph is None:
            with self.errors():
                self._grid.check_roles(rows.ROLES, "a table of rows")
                self.options.refuse(["match_by"], "there is no graph to match")
                grid, _, ids = self._rows
                return rows.to_frame(grid, rows.row_keys(*self._rows), ids)
        with self.joined_to(graph) as (grid, found, ids):
            is_node = found.nodes >= 0
            frame = rows.to_frame(grid.only(is_node), graph.names(found.nodes[is_node]), ids)
        frame.attrs["matched"] = str(found)
        return frame

    # The rest serves the readers, and is not part of the public interface.

    def match(self, graph: PreparedGraph) -> Join:
        """The node of every row of the table, or -1."""
        with self.errors():
            found, _ = rows.join_rows(self._rows[0], graph, once_each=True)
        nodes = np.full(len(self), -1)
        nodes[self._rows[1]] = found.nodes
        return replace(found, nodes=nodes)

    def beside(self, graph: PreparedGraph) -> "Table":
        """The table with its header settled: a first row that names a node is none."""
        with self.reading(FOR_NODES, find=finder_of(graph).find) as grid:
            return self if grid.is_typed or grid.has_header else self.saying(header=False)

    def saying(self, **options: Any) -> "Table":
        return Table(self.origin, self.options._replace(**options))

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Put the table's name before any input error, and the table itself on it."""
        try:
            with errors_prefixed(self.name):
                yield
        except InputError as error:
            error.table = self if error.table is None else error.table
            raise

    def on_sheet(self, purpose: Purpose) -> "Table":
        """The table with its sheet settled."""
        with errors_prefixed(self.name):
            sheets = self.origin.sheets_for(self.options, purpose)
        table = self.saying(sheet=sheets[0]) if sheets else self
        if len(sheets) > 1:
            with table.errors():
                raise which_sheet(sheets)
        return table

    def all_rows(self) -> Grid:
        """The grid of a table whose sheet is settled, with any header as its first row."""
        with errors_prefixed(self.name):
            return self.origin.grid(self.options)

    @contextmanager
    def reading(
        self, purpose: Purpose, holds_edges: bool = False, find: Find | None = None
    ) -> Iterator[Grid]:
        """The grid below its header. An error carries the table as it was being read."""
        table = self.on_sheet(purpose)
        grid = table.all_rows()
        with table.errors():
            grid = with_header(grid, holds_edges, find)
        if not grid.is_typed and (grid.has_header or grid.names[0] == "1"):
            table = table.saying(header=grid.has_header)
        with table.errors():
            yield grid

    @contextmanager
    def joined_to(self, graph: PreparedGraph) -> Iterator[tuple[Grid, Join, Column | None]]:
        """As a table of nodes: its rows, the node of each, and its column of ids."""
        with self.reading(FOR_NODES, find=finder_of(graph).find) as grid:
            grid.check_roles(rows.ROLES, "a table of nodes")
            grid = grid.only(rows.are_rows(grid))
            yield grid, *rows.join_rows(grid, graph, once_each=True)

    @cached_property
    def _grid(self) -> Grid:
        with self.reading(FOR_NODES) as grid:
            return grid

    @cached_property
    def _rows(self) -> tuple[Grid, np.ndarray, Column | None]:
        """The grid of the rows that hold something, their numbers, and their column of ids."""
        grid = self._grid
        with self.errors():
            is_row = rows.are_rows(grid)
            grid = grid.only(is_row)
            return grid, np.flatnonzero(is_row), rows.id_column(grid)

    def _class_column(self) -> Column | None:
        grid, _, ids = self._rows
        with self.errors():
            columns = rows.class_columns(grid, ids)
            return rows.only_column(columns, "classes", "class_column") if columns else None
