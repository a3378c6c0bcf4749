"""Number the distinct values of two columns, several times faster than Arrow's dictionaries.

Values are told apart by a salted 96-bit hash: among a billion names, two collide with
chance below 1e-11. Hashing runs side by side, ahead of the table's look-ups.
"""

import secrets
from typing import Any

import numpy as np
import pyarrow as pa

from ..linalg.lanes import prefetch
from ..runtime.hashing import mix
from ..runtime.jit import compiled
from ..runtime.threads import in_order
from .arrow import from_numpy, to_numpy

_BATCH = 2**16
_LOOK_AHEAD = 16
_LOW = np.uint64(2**32 - 1)


def number_values(first: Any, second: Any) -> tuple[Any, np.ndarray]:
    """The values in order of appearance, row by row, and each row's two positions among them.

    Both columns are strings, or both 64-bit integers, with no nulls.
    """
    batches = pa.table({"first": first, "second": second}).to_batches(_BATCH)
    salt, numbers = np.uint64(secrets.randbits(64)), np.empty((2, len(first)), np.int32)
    slots, values, count, row = np.zeros((2**10, 2), np.uint64), [pa.nulls(0, first.type)], 0, 0
    hashed = in_order(lambda batch: _hashes(batch, salt), batches, parallel=len(batches) > 1)
    for batch, hashes in zip(batches, hashed, strict=True):
        while len(slots) < 1.5 * (count + len(hashes)):
            slots, full = np.zeros((4 * len(slots), 2), np.uint64), slots
            _move(full, slots)
        found = np.empty(len(hashes), np.int32)
        new = np.empty(len(hashes), np.int32)
        added = _look_up(slots, hashes, count, found, new)
        numbers[:, row : row + len(batch)] = found.reshape(-1, 2).T
        new_row, new_side = np.divmod(new[:added], 2)
        values.append(
            pa.concat_arrays(batch.columns).take(from_numpy(new_side * len(batch) + new_row))
        )
        count, row = count + added, row + len(batch)
    return pa.concat_arrays(values), numbers


def _hashes(batch: Any, salt: np.uint64) -> np.ndarray:
    """Two words for each cell, row by row."""
    hashes = np.empty((len(batch), 2, 2), np.uint64)
    for side, column in enumerate(batch.columns):
        if pa.types.is_integer(column.type):
            data, offsets = to_numpy(column).view(np.uint8), np.arange(0, 8 * len(batch) + 1, 8)
        else:
            _, bounds, text = column.buffers()
            offsets = np.frombuffer(bounds, np.int32, len(batch) + 1, 4 * column.offset)
            data = np.frombuffer(text or b"", np.uint8)[offsets[0] : offsets[-1]]
        padded = np.append(data, np.zeros(8, np.uint8))
        words = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))  # one starts at each byte
        _hash_cells(words, offsets.astype(np.int64) - offsets[0], salt, side, hashes)
    return hashes.reshape(-1, 2)


@compiled
def _hash_cells(
    words: np.ndarray, offsets: np.ndarray, salt: Any, side: int, out: np.ndarray
) -> None:
    for cell in range(len(out)):
        stop = offsets[cell + 1]
        first = mix(salt + np.uint64(stop - offsets[cell]))
        second = ~first
        for at in range(offsets[cell], stop, 8):
            word = words[at] << np.uint64(8 * (at + 8 - stop) if at + 8 > stop else 0)
            first, second = mix(first ^ word), mix(second + word)
        out[cell, side, 0], out[cell, side, 1] = first, second & ~_LOW


@compiled
def _look_up(
    slots: np.ndarray, hashes: np.ndarray, count: int, found: np.ndarray, new: np.ndarray
) -> int:
    """A slot holds the hash, with one more than its value's number in the last 32 bits."""
    mask, added = np.uint64(len(slots) - 1), 0
    for cell in range(len(hashes)):
        if cell + _LOOK_AHEAD < len(hashes):
            prefetch(slots, hashes[cell + _LOOK_AHEAD, 0] & mask, (0, 0))
        first, second = hashes[cell, 0], hashes[cell, 1]
        at = first & mask
        while slots[at, 1] and (slots[at, 0] != first or slots[at, 1] & ~_LOW != second):
            at = (at + np.uint64(1)) & mask
        if not slots[at, 1]:
            new[added] = cell
            added += 1
            slots[at, 0], slots[at, 1] = first, second | np.uint64(count + added)
        found[cell] = np.int64(slots[at, 1] & _LOW) - 1
    return added


@compiled
def _move(full: np.ndarray, slots: np.ndarray) -> None:
    mask = np.uint64(len(slots) - 1)
    for old in range(len(full)):
        if full[old, 1]:
            at = full[old, 0] & mask
            while slots[at, 1]:
                at = (at + np.uint64(1)) & mask
            slots[at, 0], slots[at, 1] = full[old, 0], full[old, 1]
