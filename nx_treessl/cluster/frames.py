"""A Dask DataFrame of edges, whose columns mean what they would in pandas."""

from dataclasses import replace
from typing import Any

import pandas as pd
from dask import delayed

from ..convert.frames import check_edges
from ..tables.graphs.edges import ROLES, EdgeColumns, edge_columns, read_edges
from ..tables.graphs.reading import edge_grid
from ..tables.grid import Grid
from ..tables.opening import opened
from ..tables.options import Options
from ..tables.sources.frames import read_frame
from .blocks import SAMPLED_ROWS, Parts


def frame_parts(table: Any, options: Options) -> Parts:
    with edge_grid(opened(_first_rows(table), options)) as grid:
        columns, used, said = columns_in_use(grid)
    names = [grid.names[at] for at in used]
    table = table if set(names) <= set(table.columns) else table.reset_index()
    parts = [delayed(_read)(part, columns, said) for part in table[names].to_delayed()]
    return Parts(parts, columns.report, columns.kinds)


def columns_in_use(grid: Grid) -> tuple[EdgeColumns, list[int], Options]:
    """The meaning of the columns that a worker reads, their places, and the options for them."""
    grid.check_roles(set(ROLES) - {"end"}, "a table on a cluster")
    columns = edge_columns(grid)
    used = [at for at in (columns.source, columns.target, columns.weight) if at is not None]
    formats = {
        grid.titles[at]: (None, form) for at, form in grid.stated.formats.items() if at in used
    }
    said = Options(
        formats,
        missing=grid.options.missing,
        decimal=grid.options.decimal,
        ignore_case=grid.options.ignore_case,
    )
    report = replace(columns.report, weighted=len(used) > 2)
    return (
        columns._replace(source=0, target=1, weight=2 if used[2:] else None, report=report),
        used,
        said,
    )


def edges_in_part(grid: Grid, columns: EdgeColumns) -> pd.DataFrame:
    """The source, the target and any weight, checked."""
    edges = read_edges(grid, columns)
    check_edges(edges)
    names = pd.Index([name for name in edges.names if name is not None], tupleize_cols=False)
    ends = [pd.Categorical.from_codes(end, names) for end in (edges.source, edges.target)]
    return pd.DataFrame(dict(enumerate(ends if edges.weights is None else [*ends, edges.weights])))


def _read(part: pd.DataFrame, columns: EdgeColumns, options: Options) -> pd.DataFrame:
    return edges_in_part(replace(read_frame(part.rename_axis(None)), options=options), columns)


def _first_rows(table: Any) -> pd.DataFrame:
    heads: list[pd.DataFrame] = []
    for part in table.to_delayed():
        heads.append(part.head(SAMPLED_ROWS).compute())
        if sum(map(len, heads)) >= SAMPLED_ROWS:
            break
    return pd.concat([head for head in heads if len(head)] or heads[:1])
