"""Parquet parts that the workers read, by the same code as `read_graph`."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from dask import delayed
from fsspec.core import url_to_fs

from ..files.source import note_as_read
from ..runtime.errors import InputError, Option
from ..tables.arrow import from_texts
from ..tables.graphs.edges import EdgeColumns, stated_direction
from ..tables.ids import Ids, case_twins, merge_spellings
from ..tables.options import Options
from ..tables.sources.parquet import Columns, decoded, grid_of, open_dataset
from .blocks import BLOCK_ENTRIES, SAMPLED_ROWS, Merged, Parts
from .frames import columns_in_use, edges_in_part


def parquet_parts(place: str, options: Options, directed: bool | None) -> Parts:
    """`place` is a path or a URL that the workers can read too."""
    filesystem, path = url_to_fs(place)
    dataset = open_dataset(path, filesystem)
    for file in dataset.files if "://" not in place else ():
        note_as_read(file)
    n_rows = dataset.count_rows()
    first = Columns(dataset, min(n_rows, SAMPLED_ROWS))
    grid = replace(grid_of(first, first.names, min(n_rows, SAMPLED_ROWS)), options=options)
    columns, used, said = columns_in_use(grid)
    fields = [first.fields[at] for at in used]
    if not all(isinstance(field, str) for field in fields):
        raise InputError(
            "a cluster cannot read edges from a pandas range index; save it as a column"
        )
    stated = (
        np.unique(found).tolist() if (found := stated_direction(grid)[0]) is not None else [None]
    )
    if len(stated) > 1 and directed is None:
        raise InputError("a cluster cannot mix arcs and undirected edges; set ", Option("directed"))
    read = partial(_read, dataset.schema, fields, columns, said)
    parts = [delayed(read)(piece, start) for piece, start in _pieces(dataset)]
    report = replace(columns.report, format="parquet")
    merge = partial(_merged, options.ignore_case)
    return Parts(parts, report, columns.kinds, stated[0], merge, n_rows)


def _pieces(dataset: Any) -> Iterator[tuple[Any, int]]:
    """Runs of row groups of about a block each, and the row at which each starts."""
    start = 0
    for file in dataset.get_fragments():
        groups, rows = [], 0
        for group in file.row_groups:
            groups.append(group.id)
            rows += group.num_rows
            if rows >= BLOCK_ENTRIES or group.id == file.num_row_groups - 1:
                if rows:
                    yield file.subset(row_group_ids=groups), start
                groups, rows, start = [], 0, start + rows


def _read(
    schema: Any, fields: list[str], columns: EdgeColumns, options: Options, piece: Any, start: int
) -> pd.DataFrame:
    stored = piece.to_table(schema=schema, columns=fields)
    grid = grid_of(list(map(decoded, stored.columns)), fields, len(stored), start)
    return edges_in_part(replace(grid, options=options), columns)


def _merged(ignore_case: bool | None, names: Sequence[Hashable]) -> Merged:
    """Different parts may spell a name differently."""
    texts = from_texts(map(str, names))
    texts, numbers, _ = merge_spellings(texts, False, ignore_case) or Ids(
        texts, np.arange(len(texts))
    )
    note = case_twins(texts) if ignore_case is None else None
    return Merged(tuple(texts.to_pylist()), numbers, note)
