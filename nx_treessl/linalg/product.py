"""A sparse matrix times a few dense columns."""

from functools import partial
from typing import Any

import numpy as np

from ..runtime.jit import compiled, inlined
from .csr import Csr, weight_at
from .lanes import (
    as_block,
    column_blocks,
    load,
    new_block,
    prefetch,
    rounded_product,
    store,
    width_of,
    zeros,
)

_LOOK_AHEAD = 32
_CACHED_ROWS = 100_000


def multiply(matrix: Csr, dense: np.ndarray) -> np.ndarray:
    """``matrix @ dense`` for any number of columns, in the precision of `dense`."""
    product = np.empty_like(dense)
    for columns in column_blocks(dense.shape[1]):
        block = multiply_block(matrix, as_block(dense[:, columns], dense.dtype))
        product[:, columns] = block[:, : columns.stop - columns.start]
    return product


def multiply_block(matrix: Csr, block: np.ndarray) -> np.ndarray:
    """``matrix @ block`` for an array from `new_block`."""
    product = new_block(len(block), block.shape[1], block.dtype)
    width = width_of(block)
    matrix.over_rows(lambda start, stop: _multiply(matrix, block, product, start, stop, width))
    return product


@compiled
def _multiply(
    matrix: Csr, block: np.ndarray, product: np.ndarray, start: int, stop: int, width: Any
) -> None:
    indptr, indices, weights = matrix
    for row in range(start, stop):
        store(product, row, gather(indices, weights, indptr[row], indptr[row + 1], block, width))


def iterate(matrix: Csr, constant: np.ndarray, steps: int) -> np.ndarray:
    """Repeat ``x = matrix @ x + constant`` from zero, rounding exactly as SciPy does."""
    # Rows of equal length together make the inner loop predictable; each keeps its own order.
    order = np.argsort(np.minimum(np.diff(matrix.indptr), 255).astype(np.uint8), kind="stable")
    matrix, constant, result = matrix.induced(order), constant[order], np.empty_like(constant)
    for columns in column_blocks(constant.shape[1]):
        added = as_block(constant[:, columns])
        x, following = new_block(*added.shape), new_block(*added.shape)
        for _ in range(steps):
            matrix.over_rows(partial(_step, matrix, x, added, following, width_of(x)))
            x, following = following, x
        result[order, columns] = x[:, : columns.stop - columns.start]
    return result


@compiled
def _step(
    matrix: Csr,
    x: np.ndarray,
    added: np.ndarray,
    out: np.ndarray,
    width: Any,
    start: int,
    stop: int,
) -> None:
    for row in range(start, stop):
        total = zeros(x, width)
        for entry in range(matrix.indptr[row], matrix.indptr[row + 1]):
            neighbour = load(x, matrix.indices[np.uint64(entry)], width)
            total = total + rounded_product(neighbour, weight_at(matrix, entry))
        store(out, row, total + load(added, row, width))


@inlined
def gather(
    indices: np.ndarray, weights: np.ndarray, start: int, stop: int, block: np.ndarray, width: Any
) -> Any:
    """The weighted sum of the rows ``block[indices[start:stop]]``."""
    at, end = np.uint64(start), np.uint64(stop)
    one, two, ahead = np.uint64(1), np.uint64(2), np.uint64(_LOOK_AHEAD)
    fetch = len(block) > _CACHED_ROWS and stop + _LOOK_AHEAD < len(indices)
    even = odd = zeros(block, width)  # two sums, so that additions overlap
    while at + one < end:
        if fetch:
            prefetch(block, indices[at + ahead], width)
            prefetch(block, indices[at + ahead + one], width)
        first, second = load(block, indices[at], width), load(block, indices[at + one], width)
        if len(weights):
            first, second = first * weights[at], second * weights[at + one]
        even, odd = even + first, odd + second
        at += two
    if at < end:
        last = load(block, indices[at], width)
        even = even + (last * weights[at] if len(weights) else last)
    return even + odd
