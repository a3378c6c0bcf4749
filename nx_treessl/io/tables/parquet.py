"""Parquet tables, a column at a time."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...runtime.memory import require_memory
from ..limits import check_unpacked
from ..source import Source, parsed_as
from .table import Table


def read_parquet(source: Source) -> Table:
    """A file, or a folder of parts."""
    with parsed_as("Parquet"):
        parts = source.files if source.path else [pa.BufferReader(source.data)]
        files = [pq.ParquetFile(part) for part in parts]
        groups = [
            f.metadata.row_group(at) for f in files for at in range(f.metadata.num_row_groups)
        ]
        names = files[0].schema_arrow.names
    rows, unpacked = sum(g.num_rows for g in groups), sum(g.total_byte_size for g in groups)
    check_unpacked(max(unpacked, 8 * rows), source.size)
    require_memory(50 * rows, f"a table of {rows:,} rows", "use a Dask cluster")
    return Table(_Columns(files, names), names, True, lambda row: f"row {row + 1}")


class _Columns(Sequence[Any]):
    """Reads a column when asked and keeps none, so only those in use take memory."""

    def __init__(self, files: list[Any], names: list[str]) -> None:
        self._files, self._names = files, names

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, at: Any) -> Any:
        name = self._names[at]
        with parsed_as("Parquet"):
            column = pa.concat_tables(
                [file.read([name]) for file in self._files], promote_options="permissive"
            ).column(0)
            column.validate(full=True)
            if len(column) != sum(file.metadata.num_rows for file in self._files):
                raise ValueError(f"column {name!r} is incomplete")
            is_coded = pa.types.is_dictionary(column.type)
            return column.cast(column.type.value_type) if is_coded else column
