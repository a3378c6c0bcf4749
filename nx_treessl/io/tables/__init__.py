"""Rows and columns from text, xlsx and Parquet, read as edges, matrices, nodes or labels."""

from ...files.source import Source
from ...runtime.errors import InputError
from ..options import Options
from .delimited import read_delimited
from .table import Purpose, Table
from .workbook import read_sheet


def open_table(source: Source, kind: str, options: Options, purpose: Purpose) -> Table:
    """The table in a file of format `kind`, with its first row not yet taken as a header."""
    if kind == "parquet":
        from .parquet import read_parquet  # which imports pandas

        return read_parquet(source)
    if kind == "xlsx":
        return read_sheet(source, options.sheet, purpose)
    if kind == "csv":
        return read_delimited(source, options.delimiter, purpose.is_header)
    raise InputError(f"expected a table (CSV, TSV, text, xlsx or Parquet), but it is {kind}")
