"""Parquet files and folders, as Arrow finds their parts and partitions."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.dataset as ds

from ...files.limits import check_unpacked
from ...files.source import Source, note_as_read, parsed_as
from ...runtime.errors import InputError
from ...runtime.memory import require_memory
from ..arrow import from_bytes
from ..grid import Grid

_READ_AT_ONCE = 2**28  # bytes; of a larger table, only the columns in use are read


def read_parquet(source: Source) -> Grid:
    dataset = open_dataset(str(source.path) if source.path else from_bytes(source.data))
    with parsed_as("Parquet"):
        groups = [group for part in dataset.get_fragments() for group in part.row_groups]
    rows, unpacked = sum(g.num_rows for g in groups), sum(g.total_byte_size for g in groups)
    files = dataset.files if source.path else []
    check_unpacked(max(unpacked, 8 * rows), sum(map(note_as_read, files)) or len(source.data))
    require_memory(50 * rows, f"a table of {rows:,} rows", "use a Dask cluster")
    columns = Columns(dataset, rows)
    is_large = source.path and unpacked > _READ_AT_ONCE
    return grid_of(columns if is_large else list(columns), columns.names, rows)


def open_dataset(place: Any, filesystem: Any = None) -> Any:
    """The file or folder at a path, or the file in a buffer."""
    if isinstance(place, pa.Buffer):
        with parsed_as("Parquet"):
            part = ds.ParquetFileFormat().make_fragment(place)
            return ds.FileSystemDataset([part], part.physical_schema, part.format)
    with parsed_as("a Parquet file, or a folder of only such files"):
        found = ds.dataset(place, format="parquet", filesystem=filesystem, partitioning="hive")
        if not found.files:
            raise InputError("it is a folder with no Parquet files; name the file to read")
        if found.partitioning.schema != found.schema:  # which Arrow gives if there are none
            partitions = ds.partitioning(_as_written(found), flavor="hive")
            found = ds.dataset(
                place, format="parquet", filesystem=filesystem, partitioning=partitions
            )
        # A column may be whole numbers in one part and fractions in another.
        schemas = [found.schema, *(part.physical_schema for part in found.get_fragments())]
        return found.replace_schema(pa.unify_schemas(schemas, promote_options="permissive"))


def _as_written(dataset: Any) -> Any:
    """The types of the partitions. Arrow would take the folder "source=007" for the number 7."""
    folders = "/".join(dataset.files)
    return pa.schema(
        field.with_type(pa.string())
        if re.search(rf"/{re.escape(field.name)}=0\d", folders)
        else field
        for field in dataset.partitioning.schema
    )


def grid_of(columns: Sequence[Any], names: list[str], rows: int, first: int = 0) -> Grid:
    return Grid(columns, names, rows, lambda row: f"row {first + row + 1}", True, is_typed=True)


class Columns(Sequence[Any]):
    """The first `rows` of each column, read when asked for. A pandas index comes first."""

    def __init__(self, dataset: Any, rows: int) -> None:
        self._dataset, self._rows = dataset, rows
        with parsed_as("Parquet"):
            index = (dataset.schema.pandas_metadata or {}).get("index_columns", [])
            stored = dataset.schema.names
            # pandas stores a range as its bounds; with no name, it only numbers the rows.
            index = [f for f in index if (f in stored if isinstance(f, str) else f["name"])]
            self.fields = index + [name for name in stored if name not in index]
            names = [
                field if isinstance(field, str) else str(field["name"]) for field in self.fields
            ]
        self.names = ["" if name.startswith("__index_level_") else name for name in names]

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, at: Any) -> Any:
        field = self.fields[at]
        with parsed_as("Parquet"):
            if isinstance(field, str):
                column = self._dataset.head(self._rows, columns=[field]).column(0)
            else:
                column = pa.chunked_array([field["start"] + field["step"] * np.arange(self._rows)])
            if len(column) != self._rows:
                raise ValueError(f"column {self.names[at]!r} is incomplete")
            return decoded(column)


def decoded(column: Any) -> Any:
    column.validate(full=True)
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column
