"""Rows and columns from text, xlsx and Parquet, read as edges, matrices, nodes or labels."""

from ...runtime.errors import InputError
from ..options import Options
from ..source import Source
from .delimited import read_delimited
from .parquet import read_parquet
from .table import IsHeader, Table
from .workbook import read_sheet


def read_table(source: Source, kind: str, options: Options, is_header: IsHeader) -> Table:
    """The table in a file of format `kind`; `is_header` knows the caller's usual header."""
    if kind == "parquet":
        return read_parquet(source)
    if kind == "xlsx":
        return read_sheet(source, options.sheet, is_header)
    if kind in ("csv", "edges", "matrix"):
        return read_delimited(source, options.delimiter, is_header)
    raise InputError(f"expected a table (CSV, TSV, text, xlsx or Parquet), but it is {kind}")
