"""Tables in memory. All are kept as pandas columns, whose values keep their types."""

from typing import Any

import pandas as pd
import pyarrow as pa

from ...runtime.errors import InputError
from .. import is_instance
from ..formats.arrays import as_array
from ..grid import Grid


def as_frame(source: Any) -> pd.DataFrame:
    """A pandas, polars or Arrow table, or one column of any of these or of Python."""
    if is_instance(source, "polars", "LazyFrame"):
        source = source.collect()
    if is_instance(source, "polars", "Series"):
        source = source.rename(source.name or "text").to_frame()
    if is_instance(source, "polars", "DataFrame"):
        source = source.to_arrow()
    if isinstance(source, pa.Table | pa.RecordBatch):
        source = source.cast(
            pa.schema(map(_with_signed_codes, source.schema), source.schema.metadata)
        )
        return source.to_pandas(integer_object_nulls=True)  # floats would round long ids
    if isinstance(source, pa.Array | pa.ChunkedArray):
        source = as_array(source).to_pylist()
    if isinstance(source, list | tuple) and not any(
        isinstance(c, list | tuple | dict) for c in source
    ):
        source = pd.Series(source, dtype=object)
    if isinstance(source, pd.Series):
        return source.to_frame("text" if source.name is None else source.name)
    if not isinstance(source, pd.DataFrame):
        raise InputError(
            "a table must be a path, a file, a pandas, polars or Arrow table, or a list of texts, "
            f"not {type(source).__name__}"
        )
    return source


def _with_signed_codes(field: Any) -> Any:
    """polars numbers its categories without a sign, which PyArrow 18 cannot give to pandas."""
    if not pa.types.is_dictionary(field.type):
        return field
    return field.with_type(pa.dictionary(pa.int32(), field.type.value_type))


def read_frame(frame: pd.DataFrame) -> Grid:
    """An index with a name, such as `groupby` leaves, comes first among the columns."""
    index, levels = frame.index, frame.index.names
    is_named = all(level is not None and level not in frame.columns for level in levels)
    if is_named:
        frame = frame.reset_index()
    names = frame.columns.tolist()
    return Grid(
        [cells for _, cells in frame.items()],
        names,
        len(frame),
        lambda row: f"row {index[row : row + 1].tolist()[0]!r}",
        has_header=names != list(range(len(names))),
        is_typed=True,
        index=frame.index,
        starts_with_index=is_named,
    )
