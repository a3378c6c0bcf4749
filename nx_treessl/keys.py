"""Randomness that hangs on the nodes' names.

A number drawn for a node depends on its name and the seed alone. So it stays the same when the
nodes come in another order, or when others are added.
"""

from collections.abc import Hashable, Iterable, Sequence
from itertools import repeat
from numbers import Number
from zlib import crc32

import numpy as np

from .graph import PreparedGraph

_GOLDEN = 0x9E3779B97F4A7C15


def node_keys(graph: PreparedGraph) -> np.ndarray:
    """The `name_keys` of a graph's nodes."""
    return graph.cached("keys", lambda: name_keys(graph.nodes))


def name_keys(names: Sequence[Hashable]) -> np.ndarray:
    """64 bits for each name, from its text: a file's "7" has the key of 7."""
    texts = map(str.encode, name_texts(names), repeat("utf-8"), repeat("surrogatepass"))
    return mixed(np.fromiter(map(crc32, texts), np.uint64, len(names)))


def uniforms(keys: np.ndarray, seed: int, stream: int = 0) -> np.ndarray:
    """A number in (0, 1) for each key. Each `seed` and `stream` gives independent ones."""
    salt = np.random.SeedSequence([seed, stream]).generate_state(1, np.uint64)
    return ((mixed(keys.astype(np.uint64) ^ salt) >> np.uint64(12)) + 0.5) * 2.0**-52


def lowest(keys: np.ndarray, count: int, seed: int, stream: int = 0) -> np.ndarray:
    """The positions of a random sample of at most `count` of the `keys`, in random order."""
    turns = uniforms(keys, seed, stream)
    drawn = np.argpartition(turns, count)[:count] if count < len(keys) else np.arange(len(keys))
    return drawn[np.argsort(turns[drawn], kind="stable")]


def signs(keys: np.ndarray, count: int) -> np.ndarray:
    """A row of `count` random ±1 for each key, in single precision."""
    words = mixed(keys[:, None] + np.arange(-(-count // 64), dtype=np.uint64))
    bits = np.unpackbits(words.astype("<u8").view(np.uint8), axis=1, count=count)
    return 2 * bits.astype(np.float32) - 1


def mixed(values: np.ndarray) -> np.ndarray:
    """One step of SplitMix64 from each value."""
    bits = values + np.uint64(_GOLDEN)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


def name_texts(names: Sequence[Hashable]) -> Iterable[str]:
    """Each name as text that is the same in every process."""
    types = {int} if isinstance(names, range) else set(map(type, names))
    if all(issubclass(kind, str | Number) for kind in types):
        return map(str, names)
    return map(_text, names, range(len(names)))


def _text(name: Hashable, position: int) -> str:
    """A set's own text has no fixed order, and a bare object's holds its address."""
    if isinstance(name, str | int):
        return str(name)
    if isinstance(name, tuple | frozenset):
        parts = list(map(_text, name, repeat(position)))
        return "\x1f".join(parts if isinstance(name, tuple) else sorted(parts))
    text = str(name)
    return f"\x1e{position}" if " at 0x" in text else text
