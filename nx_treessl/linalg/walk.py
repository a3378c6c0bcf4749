"""A fixed number of steps of a walk, in single precision, for any number of columns."""

from functools import partial
from typing import Any

import numpy as np

from ..runtime.jit import compiled
from .csr import Csr, weight_at
from .lanes import load, new_block, store, width_of
from .product import gather

_WIDTH = 16  # single-precision columns in one cache line


def walk(
    matrix: Csr,
    start: np.ndarray,
    scale: np.ndarray,
    steps: int = 1,
    restart: np.ndarray | None = None,
) -> np.ndarray:
    """Repeat ``x = scale * (matrix @ x) + restart * start`` from ``x = start``.

    `scale` and `restart` have a float32 for each row. The result is column-major.
    """
    n, result = len(start), np.empty(start.shape, np.float32, order="F")
    columns_in, restart = np.ascontiguousarray(start.T, np.float32), _or_empty(restart)
    for first in range(0, start.shape[1], _WIDTH):
        columns = slice(first, first + _WIDTH)
        origin = x = new_block(n, len(columns_in[columns]), np.float32)
        _interleave(columns_in[columns], origin)
        spare = [new_block(n, x.shape[1], np.float32) for _ in range(min(steps, 2))]
        for step in range(steps):
            following = spare[step % 2]
            arguments = matrix, x, scale.ravel(), origin, restart, following, width_of(x)
            matrix.over_rows(partial(_step, *arguments))
            x = following
        _separate(x, result.T[columns])
    return result


def push(matrix: Csr, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """``matrix[rows].T @ values``, at the cost of just those rows. The result is column-major."""
    columns = np.zeros((values.shape[1], matrix.n), np.float32)
    at, column = np.nonzero(values)
    _push(matrix, rows[at], np.ascontiguousarray(column), values[at, column], columns)
    return columns.T


@compiled
def _push(
    matrix: Csr, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, out: np.ndarray
) -> None:
    for at in range(len(rows)):
        for entry in range(matrix.indptr[rows[at]], matrix.indptr[rows[at] + 1]):
            out[columns[at], matrix.indices[entry]] += values[at] * weight_at(matrix, entry)


def _or_empty(values: np.ndarray | None) -> np.ndarray:
    return np.empty(0, np.float32) if values is None else values.ravel()


@compiled
def _step(
    matrix: Csr,
    x: np.ndarray,
    scale: np.ndarray,
    origin: np.ndarray,
    restart: np.ndarray,
    out: np.ndarray,
    width: Any,
    start: int,
    stop: int,
) -> None:
    indptr, indices, weights = matrix
    for row in range(start, stop):
        value = gather(indices, weights, indptr[row], indptr[row + 1], x, width) * scale[row]
        if len(restart):
            value = value + load(origin, row, width) * restart[row]
        store(out, row, value + _TINY - _TINY)


_TINY = np.float32(1e-25)  # adding and subtracting it flushes subnormals, which are slow


@compiled
def _interleave(columns: np.ndarray, block: np.ndarray) -> None:
    for row in range(len(block)):
        for column in range(len(columns)):
            block[row, column] = columns[column, row]


@compiled
def _separate(block: np.ndarray, columns: np.ndarray) -> None:
    for start in range(0, len(block), 256):  # in tiles that stay in the cache
        for column in range(len(columns)):
            for row in range(np.uint64(start), np.uint64(min(start + 256, len(block)))):
                columns[column, row] = block[row, column]
