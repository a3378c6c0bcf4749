"""Rows as they are given, and an order for them that goes by their cells alone."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from ...convert import is_instance
from ...keys import mixed
from ...runtime.tensors import from_tensor


def as_rows(X: Any) -> Any:
    """A DataFrame for any library's table, for texts, or for rows of mixed cells; else `X`."""
    X = from_tensor(X)
    if is_instance(X, "nx_treessl.tables.table", "Table"):
        answers = [name for name, role in X.roles.items() if role in ("class", "value")]
        return X.to_pandas().drop(columns=answers)
    if is_instance(X, "pandas", "DataFrame") or sp.issparse(X):
        return X
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OUT":
        return X
    import pandas as pd

    from ...tables.sources import frames

    if hasattr(type(X), "columns"):
        return frames.as_frame(X)
    try:
        cells = np.asarray(X, dtype=object)
    except ValueError:  # of uneven shapes, which the caller names
        return X
    if cells.ndim not in (1, 2) or not any(isinstance(cell, str) for cell in cells.flat):
        return X
    frame = pd.DataFrame(cells, X.index if isinstance(X, pd.Series) else None).infer_objects()
    return frame.set_axis(["text"], axis=1) if cells.ndim == 1 else frame


def take(table: Any, rows: np.ndarray) -> Any:
    return table.iloc[rows].reset_index(drop=True) if hasattr(table, "iloc") else table[rows]


def row_keys(table: Any) -> np.ndarray:
    """64 bits for each row of a DataFrame or a matrix, which equal rows share."""
    if sp.issparse(table):
        table = sp.csr_array(table, copy=True)
        table.sum_duplicates()
        table.eliminate_zeros()
        cells = mixed(_bits(table.data) ^ mixed(table.indices.astype(np.uint64)))
        return np.diff(np.append(np.uint64(0), cells.cumsum())[table.indptr])
    if hasattr(table, "iloc"):
        table = np.transpose([_cell_keys(cells) for _, cells in table.items()])
    else:
        table = _bits(table)
    keys, salts = np.empty(len(table), np.uint64), mixed(np.arange(table.shape[1], dtype=np.uint64))
    for start in range(0, len(table), step := 2**16 // table.shape[1] + 1):  # in the cache
        keys[start : start + step] = mixed(table[start : start + step] ^ salts).sum(axis=1)
    return keys


def distinct_keys(keys: np.ndarray) -> np.ndarray:
    """With each further copy of a key given the next number."""
    return keys + copy_numbers(keys).astype(np.uint64)


def copy_numbers(groups: np.ndarray) -> np.ndarray:
    """For each item, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    numbers = np.empty(len(groups), np.int64)
    numbers[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return numbers


def _bits(numbers: np.ndarray) -> np.ndarray:
    return np.add(numbers, 0.0, dtype=np.float64).view(np.uint64)  # −0 + 0 is 0


def _cell_keys(cells: Any) -> np.ndarray:
    import pandas as pd

    if pd.api.types.is_numeric_dtype(cells) and cells.dtype.kind != "c":
        return _bits(cells.to_numpy(np.float64, na_value=np.nan))
    try:
        codes, values = pd.factorize(cells)
    except (TypeError, NotImplementedError):  # lists or vectors
        codes, values = pd.factorize(cells.map(_as_text, na_action="ignore"))
    return np.append(pd.util.hash_array(np.asarray(values.astype(str), object)), np.uint64(0))[
        codes
    ]


def _as_text(cell: Any) -> str:
    if isinstance(cell, np.ndarray):  # which prints only its ends, and slowly
        return cell.tobytes().hex() if cell.dtype.kind in "biuf" else str(cell.tolist())
    return str(sorted(map(str, cell)) if isinstance(cell, set | frozenset) else cell)
