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
    with parsed_as("Parquet"):
        file = pq.ParquetFile(source.path or pa.BufferReader(source.data))
        about, names = file.metadata, file.schema_arrow.names
        stored = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
    check_unpacked(max(stored, 8 * about.num_rows), source.size)
    require_memory(50 * about.num_rows, f"a table of {about.num_rows:,} rows", "use a Dask cluster")
    return Table(_Columns(file, names), names, True, lambda row: f"row {row + 1}")


class _Columns(Sequence[Any]):
    """Reads a column when asked and keeps none, so only those in use take memory."""

    def __init__(self, file: Any, names: list[str]) -> None:
        self._file, self._names = file, names

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, at: Any) -> Any:
        name = self._names[at]
        with parsed_as("Parquet"):
            column = self._file.read([name]).column(0)
            column.validate(full=True)
            is_coded = pa.types.is_dictionary(column.type)
            return column.cast(column.type.value_type) if is_coded else column
