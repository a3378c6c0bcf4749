"""Tables, from files, frames and pasted text: what their columns hold and mean.

`opening.open_table` is the door, and gives a `table.Table`. Behind it:

- `sources/` turns each kind of source into a `grid.Grid` of cells, and `header` finds its header.
- `formats/` says what a column holds, and `join` matches its ids to a graph's nodes.
- `graphs/` reads a grid as edges, `rows` as a row for each node, and `known` as labels or values.

A reading is taken when just one fits the cells. Otherwise the error carries the candidates.
"""

import sys
from typing import Any

_TABLES = (
    ("pandas", "DataFrame"),
    ("polars", "DataFrame"),
    ("polars", "LazyFrame"),
    ("pyarrow", "Table"),
    ("pyarrow", "RecordBatch"),
    (f"{__name__}.table", "Table"),
)


def is_instance(value: Any, module: str, name: str) -> bool:
    """`isinstance`, without importing a heavy module that nobody has used."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_table(value: Any) -> bool:
    """Whether it is a pandas, polars or Arrow table, or a `Table`."""
    return any(is_instance(value, *kind) for kind in _TABLES)
