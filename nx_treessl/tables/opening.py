"""`open_table`: the one way in for files, frames and pasted text."""

from typing import Any

from ..runtime.errors import InputError, Option
from .formats.gaps import Missing
from .options import Columns, Options
from .origin import Origin
from .table import Table


def open_table(
    source: Any,
    *,
    columns: Columns | None = None,
    sheet: str | None = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    missing: Missing = None,
) -> Table:
    """Open a table, to look at it or to say what its columns are.

    The result can be given wherever a DataFrame or a table's file can: as edges, labels, values,
    features or rows.

    Parameters
    ----------
    source : path, bytes, file, DataFrame, list of str or Table
        CSV, TSV, other text, xlsx or Parquet; a pandas, polars or Arrow table; or a list or
        Series of texts, as one column. Give pasted text as an `io.StringIO`.
    columns : dict, optional
        A column's name, or its number from 1 → its role, its format, or a pair of the two.
        The roles are "id", "name", "class", "value", "source", "target", "end", "weight",
        "feature" and "ignore". The formats are "number", "date", "category", "text", "list" and
        "vector", perhaps with a detail, as in "number:,", "date:dmy" and "list:|".
    sheet : str, optional
        The sheet of a workbook.
    header : bool, optional
        Whether the first row names the columns.
    delimiter : str, optional
        The character between cells, or "none" if each line is one cell.
    decimal : str, optional
        The decimal mark, "." or ",".
    encoding : str, optional
        Needed only for text that is not UTF-8, UTF-16 or Windows-1252.
    missing : str or list of str, optional
        The texts that mean an empty cell. By default they are the usual ones, such as NA, NULL
        and #N/A. With ``""`` there are none.

    Returns
    -------
    Table

    Raises
    ------
    InputError
        If it is no table, or an option does not apply to it.

    See Also
    --------
    read_graph, read_labels, read_table

    Examples
    --------
    >>> table = ts.open_table(b"zip,size,kind\\n501,3,a\\n702,5,\\n", columns={"zip": "category"})
    >>> table.names, table.labels(), table.to_pandas()["zip"].tolist()
    (['zip', 'size', 'kind'], {0: 'a'}, ['501', '702'])
    """
    table = opened(source, Options(columns, sheet, header, delimiter, decimal, encoding, missing))
    if columns and (sheet is not None or len(table.sheets) < 2):
        with table.errors():
            _ = table.roles  # to refuse a wrong name now
    return table


def opened(source: Any, options: Options) -> Table:
    """`open_table` with any options, on top of those that a `Table` has already."""
    if options.decimal not in (None, ".", ","):
        raise InputError(Option("decimal"), f" must be '.' or ',', not {options.decimal!r}")
    if options.columns is not None and not hasattr(options.columns, "items"):
        raise InputError(Option("columns"), " must be a dict from a column to its role or format")
    if not isinstance(source, Table):
        return Table(Origin(source, options), options)
    if options.encoding not in (None, source.options.encoding):
        raise InputError(Option("encoding"), " must be given when the table is first opened")
    return Table(source.origin, options.over(source.options))
