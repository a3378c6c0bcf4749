"""Edge tables in pandas."""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..columns.edges import EdgeColumns, EdgeOptions, choose_edge_columns
from ..columns.sample import Sample
from ..graph import Nodes, PreparedGraph
from ..report import Report
from ..runtime.errors import InputError
from .edge_list import EdgeList
from .weights import as_numbers, check_weights


def from_pandas(table: pd.DataFrame, options: EdgeOptions, directed: bool | None) -> PreparedGraph:
    """The graph of a table with a row per edge. Names keep their type."""
    table = with_index_as_columns(table)
    columns = frame_columns(table, options)
    has_gaps = table.iloc[:, columns.ends.target.at].hasnans
    rows = without_roots(table, columns.used) if has_gaps and columns.ends.is_hierarchy else table
    source, target, weights = checked_columns(rows, columns.used)
    codes, names = pd.factorize(both_ends(source, target))
    report = Report(
        weight=options.weight,
        columns=columns.by_role(),
        rows_left_out=len(table) - len(rows) or None,
    )
    edges = EdgeList(
        Nodes(tuple(names.tolist())),
        codes[: len(rows)],
        codes[len(rows) :],
        weights,
        report=report,
        attributes=_Columns(rows, columns.not_attributes),
    ).in_order_of_appearance()
    return (edges.with_two_kinds(columns.kinds) if columns.kinds else edges).to_graph(directed)


class _Columns(Mapping[Hashable, Sequence[Any]]):
    """A copy of a table's other columns, as lists only when asked for."""

    def __init__(self, table: pd.DataFrame, without: Collection[int]) -> None:
        kept = [at for at in range(table.shape[1]) if at not in without]
        self._columns = {table.columns[at]: table.iloc[:, at].copy() for at in kept}

    def __getitem__(self, name: Hashable) -> Sequence[Any]:
        column = self._columns[name]
        return column.astype(object).where(column.notna(), None).tolist()

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def with_index_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    """A named index, such as `groupby` leaves, may hold the ends."""
    if len(table.columns) > 3 and table.index.equals(table.columns):
        raise InputError(
            "this DataFrame is a square matrix, not a table of edges; "
            "convert it with nx.from_pandas_adjacency"
        )
    names = table.index.names
    return table.reset_index() if all(n is not None and n not in table for n in names) else table


def frame_sample(table: pd.DataFrame) -> Sample:
    def read(at: int, rows: list[slice]) -> list[str]:
        cells = pd.concat([table.iloc[run, at] for run in rows])
        return [
            "" if gap else str(cell) for cell, gap in zip(cells.tolist(), cells.isna(), strict=True)
        ]

    names = table.columns.tolist()
    return Sample(names, len(table), read, has_header=names != list(range(len(names))))


def frame_columns(table: pd.DataFrame, options: EdgeOptions) -> EdgeColumns:
    try:
        return choose_edge_columns(
            frame_sample(table), options._replace(surely_edges=options.surely_edges or table.empty)
        )
    except InputError as error:  # only `prepare` has all the options
        where = " in prepare" * bool({"source", "target", "bipartite"} & set(error.options))
        raise type(error)("the DataFrame: ", *error.parts, where) from None


def without_roots(table: pd.DataFrame, used: Sequence[int]) -> pd.DataFrame:
    """The rows of a hierarchy that name a parent."""
    return table[table.iloc[:, used[1]].notna().to_numpy()]


def checked_columns(
    table: pd.DataFrame, used: Sequence[int]
) -> tuple[pd.Series, pd.Series, np.ndarray | None]:
    """The ends and the weights in the columns `used`, or an error that names the bad row."""
    source, target = table.iloc[:, used[0]], table.iloc[:, used[1]]
    for end in (source, target):
        if end.hasnans:
            raise InputError(f"row {end.isna().idxmax()!r} has no value in column {end.name!r}")
    source, target = _as_integers(source, target), _as_integers(target, source)
    if len(used) == 2:
        return source, target, None

    def ends(row: int) -> tuple[Hashable, Hashable]:
        return source.iloc[[row]].item(), target.iloc[[row]].item()

    cells = table.iloc[:, used[2]]
    if pd.api.types.is_numeric_dtype(cells) and cells.dtype.kind != "c":
        weights = cells.to_numpy(np.float64, na_value=np.nan)
    else:
        weights = as_numbers(cells.tolist(), ends)
    check_weights(weights, ends)
    return source, target, weights


def _as_integers(end: pd.Series, other: pd.Series) -> pd.Series:
    """pandas turns a column of integers that had a gap into floats."""
    were_integers = end.dtype.kind == "f" and other.dtype.kind in "iu" and (end % 1 == 0).all()
    return end.astype(np.int64) if were_integers else end


def both_ends(source: pd.Series, target: pd.Series) -> pd.Series:
    if source.dtype != target.dtype:  # pandas would turn integers into floats
        source, target = source.astype(object), target.astype(object)
    return pd.concat([source, target], ignore_index=True)
