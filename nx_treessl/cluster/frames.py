"""A Dask DataFrame of edges, whose columns mean what they would in pandas."""

from typing import Any

import pandas as pd
from dask import delayed

from ..columns.edges import EdgeOptions
from ..convert.frames import frame_columns, without_roots
from ..report import Report
from .blocks import SAMPLED_ROWS, Parts


def frame_parts(table: Any, options: EdgeOptions) -> Parts:
    columns = frame_columns(_first_rows(table), options)
    parts = table.iloc[:, columns.used].to_delayed()
    if columns.ends.is_hierarchy:
        parts = [delayed(without_roots)(part, (0, 1)) for part in parts]
    report = Report(
        weight=options.weight, columns=columns.by_role(), weighted=columns.weight is not None
    )
    return Parts(parts, report, columns.kinds)


def _first_rows(table: Any) -> pd.DataFrame:
    heads: list[pd.DataFrame] = []
    for part in table.to_delayed():
        heads.append(part.head(SAMPLED_ROWS).compute())
        if sum(map(len, heads)) >= SAMPLED_ROWS:
            break
    return pd.concat([head for head in heads if len(head)] or heads[:1])
