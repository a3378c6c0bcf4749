"""Features as they were given: a table's columns, or a matrix."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from ..runtime.errors import InputError, Option
from ..runtime.tensors import from_tensor
from ..tables import is_instance, is_table
from ..tables.arrow import from_numpy, to_numpy
from ..tables.formats.arrays import as_array, decoded
from ..tables.formats.format import Format
from ..tables.formats.inference import infer_format
from ..tables.join import Index, Join
from ..tables.table import Table
from .matrices import as_matrix

_ADDED = re.compile(
    r"(?:predicted_)?(class|confidence|labels|value|low|high|seed|score_.*?)(_\d+)?"
)
_RUNS = ["class", "confidence", "seed"], ["value", "low", "high", "seed"], ["labels", "seed"]


@dataclass(frozen=True, eq=False)
class Source:
    """Columns or a matrix, and which of their rows belongs to each node."""

    n_rows: int
    columns: Mapping[Hashable, Any] = field(default_factory=dict)  # of Arrow arrays
    matrix: Any = None
    index: Index | None = None  # None for an array or a list, whose rows go by position
    stated: Mapping[Hashable, Any] = field(default_factory=dict)  # formats
    join: Join | None = None  # None where the rows are the nodes already

    @classmethod
    def of(cls, given: Any) -> Self:
        given = from_tensor(given)
        if isinstance(given, Table):
            given = given.to_pandas()
        if _is_one_column(given):
            return cls(len(given), {getattr(given, "name", None) or "text": as_array(given)})
        if is_table(given) or is_instance(given, "pandas", "Series"):
            from ..tables.sources.frames import as_frame  # which imports pandas

            given = as_frame(given)
            columns = _by_name(list(given.columns), [cells for _, cells in given.items()])
            index = Index(given.index.name, given.index.tolist())
            stated = given.attrs.get("formats", {})
            return cls(len(given), columns, index=index, stated=stated)
        matrix = as_matrix(given)
        if hasattr(matrix, "columns"):
            return replace(cls.of(matrix), index=None)
        return cls(matrix.shape[0], matrix=matrix)

    def __len__(self) -> int:
        return self.n_rows if self.join is None else self.join.n_nodes

    def without(self, name: Hashable) -> Self:
        if name is None or name not in self.columns:
            return self
        return replace(self, columns={n: cells for n, cells in self.columns.items() if n != name})

    @cached_property
    def formats(self) -> dict[Hashable, Format]:
        stated = dict.fromkeys(_earlier_results(list(self.columns)), Format("result"))
        stated |= self.stated
        return {n: infer_format(cells, stated.get(n), name=n) for n, cells in self.columns.items()}

    def cells(self, name: Hashable) -> Any:
        """A column, in the order of the nodes."""
        if name not in self.columns:
            raise InputError(
                Option("features"), f" has no column {name!r}, which the fitted rows had"
            )
        cells = decoded(self.columns[name])
        return cells if self._places is None else cells.take(self._places)

    @cached_property
    def has_row(self) -> np.ndarray:
        """The nodes of which anything is given."""
        found = np.full(self.n_rows, self.matrix is not None)
        for cells in self.columns.values():
            found |= to_numpy(cells.is_valid())
        return found if self.join is None else np.append(found, False)[self.join.rows]

    def numbers(self) -> Any:
        """The matrix, in the order of the nodes."""
        return self.matrix if self._places is None or not self.join else self.matrix[self.join.rows]

    @cached_property
    def _places(self) -> Any:
        if self.join is None or np.array_equal(self.join.rows, np.arange(self.n_rows)):
            return None
        rows, valid = (from_numpy(a).buffers()[1] for a in (self.join.rows, self.join.rows >= 0))
        return pa.Array.from_buffers(pa.int64(), len(self), [valid, rows])


def _earlier_results(names: list[Hashable]) -> list[Hashable]:
    """The columns that an export added to this table, which repeat the labels."""
    ours = [_ADDED.fullmatch(str(name)) for name in names]
    words = [found[1] if found else "" for found in ours]
    starts = (at for at in range(1, len(names)) if any(words[at : at + len(r)] == r for r in _RUNS))
    start = next(starts, len(names))
    return [name for name, found in zip(names[start:], ours[start:], strict=True) if found]


def _is_one_column(given: Any) -> bool:
    """A list of texts, or another library's column."""
    if isinstance(given, pa.Array | pa.ChunkedArray) or is_instance(given, "polars", "Series"):
        return True
    is_flat = isinstance(given, list | tuple) or getattr(given, "ndim", 0) == 1
    if not is_flat or sp.issparse(given) or is_instance(given, "pandas", "Series"):
        return False
    return any(isinstance(cell, str) for cell in given)


def _by_name(names: list[Hashable], columns: list[Any]) -> dict[Hashable, Any]:
    found = dict(zip(names, map(as_array, columns), strict=True))
    if len(found) < len(names):
        name = next(name for name in names if names.count(name) > 1)
        raise InputError(f"the table has two columns named {name!r}")
    return found
