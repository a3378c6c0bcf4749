"""Arrow arrays from NumPy arrays and text.

`pa.array` and `pa.scalar` import pandas, and so does any Arrow function that is given a Python
value. That would add a fifth of a second to every command.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa

from ..runtime.errors import InputError


def from_bytes(data: bytes) -> Any:
    """A copy that Arrow owns. Its readers' threads may hold their input after they return, and
    one that lets go of a Python object while Python is exiting aborts the process."""
    buffer = pa.allocate_buffer(len(data))
    memoryview(buffer).cast("B")[:] = data
    return buffer


def from_numpy(values: np.ndarray) -> Any:
    """A flat array of numbers or booleans."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values
    buffer = pa.py_buffer(np.ascontiguousarray(data))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def from_texts(texts: Iterable[str | None]) -> Any:
    texts = list(texts)
    try:
        encoded = [(text or "").encode() for text in texts]
    except UnicodeError as error:
        raise InputError(f"a name is not valid Unicode: {error}") from None
    offsets = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(texts)), out=offsets[1:])
    present = None
    if None in texts:
        present = from_numpy(np.array([text is not None for text in texts])).buffers()[1]
    buffers = [present, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(texts), buffers).cast(pa.string())


def from_text(text: str) -> Any:
    return from_texts([text])[0]


def to_numpy(values: Any) -> np.ndarray:
    """Numbers or booleans with no nulls."""
    if pa.types.is_boolean(values.type):
        return to_numpy(values.cast(pa.uint8())).view(bool)
    whole = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values
    dtype = np.dtype(str(whole.type).replace("float", "single"))  # NumPy knows Arrow's other names
    return np.frombuffer(
        whole.buffers()[1] or b"", dtype, len(whole), whole.offset * dtype.itemsize
    )
